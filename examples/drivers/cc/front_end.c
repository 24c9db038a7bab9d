/*
 * Name hints need identifiers that the optimiser would lose, so for them it runs on its own:
 *
 *     source --clang, no passes--> IR --caif_names_keep--> IR --clang, all its passes--> IR
 */
#include "cc/front_end.h"

#include "common/message.h"
#include "ir/module.h"
#include "jobs/job.h"

#include <caif/names.h>
#include <stdlib.h>
#include <string.h>

/* A later stage would repeat what these print, or overwrite what they made the first one write. */
static const struct {
    const char *pattern;
    size_t words;
} first_stage_options[] = {
    {"-v", 1},
    {"-ftime-trace=*", 1},
    {"-dependency-file", 2},
    {"-serialize-diagnostic-file", 2},
};

/* With these no optimiser runs, or it builds its input's name or content into the code. */
static const char *const undivided_options[] = {
    "-disable-llvm-passes", "-disable-llvm-optzns", "-O0",
    "-fsanitize=*",         "-fembed-bitcode=*",    NULL,
};

void front_end_drop_reports(struct command *job)
{
    for (size_t index = 0; index < sizeof first_stage_options / sizeof *first_stage_options;
         index++) {
        command_remove_all(job, first_stage_options[index].pattern,
                           first_stage_options[index].words);
    }

    /* Clang warns each time that it takes a higher level for this one. */
    size_t level = command_find(job, "-O*");
    if (level && strtol(job->words[level] + strlen("-O"), NULL, 10) > 3) {
        command_replace(job, level, "-O3");
    }
}

void front_end_skip(struct command *job, const char *bitcode)
{
    front_end_drop_reports(job);

    /* Without the source, no pragma or system header can silence the optimiser's warnings. */
    size_t language = command_find(job, "-x");
    command_remove(job, language, job->count - language);
    command_parse_line(job, "-Wno-unknown-warning-option -Wno-error=pass-failed -x ir");
    command_append(job, bitcode);
}

static bool can_divide(const struct command *job)
{
    return !command_has_any(job, undivided_options) && command_find(job, "-O*");
}

static bool translate(const struct workspace *workspace, const struct command *job,
                      const char *bitcode)
{
    struct command stage = {0};
    command_extend(&stage, job);
    job_stop_at_bitcode(&stage);
    command_insert(&stage, JOB_FIRST_OPTION, "-disable-llvm-passes");
    command_insert(&stage, JOB_FIRST_OPTION, "-emit-llvm-uselists");
    bool done = job_run_into(workspace, &stage, bitcode);
    command_destroy(&stage);
    return done;
}

static bool keep_names(const char *bitcode)
{
    LLVMModuleRef module = module_read_trusted(bitcode);
    if (!module) {
        return false;
    }
    caif_status status = caif_names_keep(module);
    bool done = status == CAIF_OK ? module_write(module, MODULE_BITCODE, bitcode)
                                  : message_error("%s", caif_status_text(status));
    module_destroy(module);
    return done;
}

bool front_end_run(const struct workspace *workspace, const struct command *job,
                   const struct pipeline *pipeline, const char *result)
{
    struct command stage = {0};
    command_extend(&stage, job);

    /* Asking for any remark makes clang track source locations, without emitting debug data. */
    if (pipeline->remarks_path) {
        command_insert(&stage, JOB_FIRST_OPTION, "-Rpass=^caif$");
    }

    bool done = true;
    if (pipeline_needs_names(pipeline)) {
        command_remove_all(&stage, "-discard-value-names", 1);
        if (can_divide(&stage)) {
            struct path named = workspace_path(workspace, "named.bc");
            done = translate(workspace, &stage, named.text) && keep_names(named.text);
            front_end_skip(&stage, named.text);
        }
    }
    done = done && job_run_into(workspace, &stage, result);
    command_destroy(&stage);
    return done;
}
