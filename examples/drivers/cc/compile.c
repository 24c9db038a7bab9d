/*
 * Splits one compiler job into three stages:
 *
 *     source --clang, all its passes--> IR --libcaif--> IR --clang, no passes--> machine code
 *
 * Both runs of clang keep the job's own options, so if libcaif changes nothing, the instructions
 * are those of the unsplit job.
 */
#include "cc/compile.h"

#include "cc/job.h"
#include "common/message.h"
#include "ir/module.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

/* The back end would repeat what these print, or overwrite what they made the front end write. */
static const struct {
    const char *pattern;
    size_t words;
} front_end_options[] = {
    {"-v", 1},
    {"-ftime-trace=*", 1},
    {"-dependency-file", 2},
    {"-opt-record-file", 2},
    {"-serialize-diagnostic-file", 2},
};

/* Where an option can go and still be overridden by the user's: after the program and -cc1. */
enum {
    FIRST_OPTION = 2,
};

static bool run_front_end(const struct workspace *workspace, const struct command *job,
                          const char *bitcode, bool wants_locations)
{
    struct command stage = {0};
    command_extend(&stage, job);
    job_stop_at_bitcode(&stage);

    /* The back end breaks ties by the order of a value's uses, which bitcode would forget. */
    command_insert(&stage, FIRST_OPTION, "-emit-llvm-uselists");

    /* Asking for any remark makes clang track source locations, without emitting debug data. */
    if (wants_locations) {
        command_insert(&stage, FIRST_OPTION, "-Rpass=^caif$");
    }

    bool done = job_run_into(workspace, &stage, bitcode);
    command_destroy(&stage);
    return done;
}

static bool run_caif(struct pipeline *pipeline, const char *source, const char *bitcode,
                     enum module_format format, const char *result)
{
    LLVMModuleRef module = module_read(bitcode);
    if (!module) {
        return false;
    }

    LLVMSetModuleIdentifier(module, source, strlen(source)); /* Not the temporary file's name. */
    bool done = pipeline_run(pipeline, module, source) && module_write(module, format, result);
    module_destroy(module);
    return done;
}

static void remove_front_end_options(struct command *stage)
{
    for (size_t index = 0; index < sizeof front_end_options / sizeof *front_end_options; index++) {
        for (size_t position; (position = command_find(stage, front_end_options[index].pattern));) {
            command_remove(stage, position, front_end_options[index].words);
        }
    }

    /* Clang warns each time that it takes a higher level for this one. */
    size_t level = command_find(stage, "-O*");
    if (level && strtol(stage->words[level] + strlen("-O"), NULL, 10) > 3) {
        command_replace(stage, level, "-O3");
    }
}

static bool run_back_end(const struct workspace *workspace, const struct command *job,
                         const char *bitcode, const char *code)
{
    struct command stage = {0};
    command_extend(&stage, job);
    remove_front_end_options(&stage);

    size_t language = command_find(&stage, "-x");
    command_remove(&stage, language, stage.count - language);
    command_parse_line(&stage, "-disable-llvm-passes -Wno-unknown-warning-option -x ir");
    command_append(&stage, bitcode);

    bool done = job_run_into(workspace, &stage, code);
    command_destroy(&stage);
    return done || message_error("cannot generate code for %s; -fcaif=off may give the source line",
                                 job_input(job));
}

bool compile_with_caif(const struct workspace *workspace, const struct command *job,
                       struct pipeline *pipeline)
{
    struct path optimized = workspace_path(workspace, "optimized.bc");
    if (!run_front_end(workspace, job, optimized.text, pipeline->remarks_path != NULL)) {
        return false;
    }

    enum job_product product = job_product(job);
    if (product != JOB_MACHINE_CODE) {
        return run_caif(pipeline, job_input(job), optimized.text,
                        product == JOB_TEXT_IR ? MODULE_TEXT : MODULE_BITCODE,
                        job_value(job, "-o"));
    }

    struct path fused = workspace_path(workspace, "fused.bc");
    struct path code = workspace_path(workspace, "code");
    return run_caif(pipeline, job_input(job), optimized.text, MODULE_BITCODE, fused.text) &&
           run_back_end(workspace, job, fused.text, code.text) &&
           job_publish(code.text, job_value(job, "-o"));
}
