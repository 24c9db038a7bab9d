/*
 * Splits one compiler job into stages:
 *
 *     source --clang, all its passes--> IR --libcaif--> IR --clang, no passes--> assembly
 *     assembly --libcaif--> assembly --clang's assembler--> object
 *
 * Every run of clang keeps the job's own options, so if libcaif changes nothing, the instructions
 * are those of the unsplit job.
 */
#include "cc/compile.h"

#include "cc/assembler.h"
#include "cc/facts.h"
#include "cc/flagged.h"
#include "cc/front_end.h"
#include "cc/fusion.h"
#include "common/message.h"
#include "common/scheduling.h"
#include "ir/module.h"
#include "jobs/job.h"

#include <llvm-c/Core.h>
#include <string.h>

struct compilation {
    const struct workspace *workspace;
    struct pipeline *pipeline;
    struct exact_build *exact_build;
    struct command job;      /* Clang's, with the fusion features added. */
    caif_assembly *assembly; /* NULL when the scheduler has no part in this job. */
    caif_exact *exact;       /* If there is one, it runs the scheduler. */
};

static LLVMModuleRef run_front_end(const struct workspace *workspace, const struct command *job,
                                   const struct pipeline *pipeline)
{
    struct command stage = {0};
    command_extend(&stage, job);
    job_stop_at_bitcode(&stage);

    /* The back end breaks ties by the order of a value's uses, which bitcode would forget. */
    command_insert(&stage, JOB_FIRST_OPTION, "-emit-llvm-uselists");

    struct path bitcode = workspace_path(workspace, "optimized.bc");
    bool done = front_end_run(workspace, &stage, pipeline, bitcode.text);
    command_destroy(&stage);
    return done ? module_read_trusted(bitcode.text) : NULL;
}

/* Assembly that is kept gets the counts too, for 'caif exact' to find. */
static bool marks_counts(const struct compilation *compilation)
{
    bool is_kept = job_product(&compilation->job) == JOB_ASSEMBLY;
    return compilation->exact || (is_kept && compilation->pipeline->is_guided);
}

/* Gives the stages after the back end what only the IR shows. */
static bool pass_down(struct compilation *compilation, LLVMModuleRef module)
{
    caif_assembly *assembly = compilation->assembly;
    if (assembly && !facts_pass_down(assembly, &compilation->job, module)) {
        return false;
    }
    if (assembly && exact_is_on(compilation->exact_build)) {
        compilation->exact =
            exact_create(compilation->exact_build, compilation->pipeline, assembly, module);
        if (!compilation->exact) {
            return false;
        }
    }
    if (!marks_counts(compilation)) {
        return true;
    }

    command_remove_all(&compilation->job, "-discard-value-names", 1);
    caif_status status = caif_exact_mark_counts(module);
    return status == CAIF_OK || message_error("%s", caif_status_text(status));
}

/* Takes the module, so that the back end can have its memory. */
static bool run_optimizer(struct compilation *compilation, LLVMModuleRef module,
                          enum module_format format, const char *result)
{
    const char *source = job_input(&compilation->job);
    LLVMSetModuleIdentifier(module, source, strlen(source)); /* Not the temporary file's name. */
    bool done = pipeline_run(compilation->pipeline, module, source) &&
                pass_down(compilation, module) && module_write(module, format, result);
    module_destroy(module);
    return done;
}

static bool run_back_end(const struct compilation *compilation, const struct command *job,
                         const char *bitcode, const char *code)
{
    struct command stage = {0};
    command_extend(&stage, job);
    front_end_skip(&stage, bitcode);
    command_insert(&stage, JOB_FIRST_OPTION, "-disable-llvm-passes");

    /* A caret would quote bitcode, and the optimiser has written the record. */
    command_insert(&stage, JOB_FIRST_OPTION, "-fno-caret-diagnostics");
    command_remove_all(&stage, "-opt-record-file", 2);

    bool done = job_run_into(compilation->workspace, &stage, code);
    command_destroy(&stage);
    return done || message_error("cannot generate code for %s; -fcaif=off may give the source line",
                                 job_input(job));
}

static bool generate_unscheduled(const struct compilation *compilation, const char *bitcode)
{
    struct path code = workspace_path(compilation->workspace, "code");
    return run_back_end(compilation, &compilation->job, bitcode, code.text) &&
           job_publish(code.text, job_value(&compilation->job, "-o"));
}

static bool rearrange(const struct compilation *compilation, const char *text, const char *result)
{
    const char *source = job_input(&compilation->job);
    char name[PATH_MAX];
    snprintf(name, sizeof name, "<assembly of %s>", source);
    return compilation->exact
               ? exact_run(compilation->exact_build, compilation->pipeline, compilation->exact,
                           &(struct exact_files){source, name, text, result})
               : scheduling_run(compilation->assembly, name, text, result);
}

static bool generate_assembly(const struct compilation *compilation, const char *bitcode,
                              const char *result)
{
    struct command job = {0};
    command_extend(&job, &compilation->job);
    if (job_product(&job) == JOB_OBJECT) {
        assembler_split_off(&job);
    }

    struct path text = workspace_path(compilation->workspace, "code");
    bool done = run_back_end(compilation, &job, bitcode, text.text) &&
                rearrange(compilation, text.text, result);
    command_destroy(&job);
    return done;
}

static void warn_unscheduled(const struct command *job, const char *reason)
{
    message_warning("%s is not scheduled: %s", job_input(job), reason);
}

static bool generate_object(struct compilation *compilation, const char *bitcode)
{
    struct command *job = &compilation->job;
    struct path text = workspace_path(compilation->workspace, "scheduled.s");
    struct path object = workspace_path(compilation->workspace, "object");
    if (!generate_assembly(compilation, bitcode, text.text)) {
        return false;
    }
    if (assembler_run(compilation->workspace, job, text.text, object.text)) {
        return job_publish(object.text, job_value(job, "-o"));
    }

    /*
     * LLVM cannot read back all that it writes, such as a call to a name in quotes. If the fault is
     * the program's instead, this run reports it. The warnings have been given.
     */
    command_insert(job, JOB_FIRST_OPTION, "-w");
    if (!generate_unscheduled(compilation, bitcode)) {
        return false;
    }
    warn_unscheduled(job, "clang cannot read its assembly back; -v shows why");
    return true;
}

static bool generate_code(struct compilation *compilation, const char *bitcode)
{
    if (!compilation->assembly) {
        return generate_unscheduled(compilation, bitcode);
    }
    return job_product(&compilation->job) == JOB_OBJECT
               ? generate_object(compilation, bitcode)
               : generate_assembly(compilation, bitcode, job_value(&compilation->job, "-o"));
}

/* The rules describe RV64. */
static bool can_schedule(const struct command *job)
{
    if (!after_prefix(job_value(job, "-triple"), "riscv64")) {
        return false;
    }

    const char *reason = job_product(job) == JOB_OBJECT ? assembler_obstacle(job) : NULL;
    if (reason) {
        warn_unscheduled(job, reason);
    }
    return !reason;
}

static bool create_scheduler(struct compilation *compilation, LLVMModuleRef module)
{
    const struct exact_build *build = compilation->exact_build;
    if (!exact_is_on(build) || exact_adjust_options(build, compilation->pipeline, module)) {
        compilation->assembly = scheduling_create(compilation->pipeline->options);
    }
    return compilation->assembly != NULL;
}

static bool run_stages(struct compilation *compilation, LLVMModuleRef module, bool schedules)
{
    enum job_product product = job_product(&compilation->job);
    if (product == JOB_BITCODE || product == JOB_TEXT_IR) {
        return run_optimizer(compilation, module,
                             product == JOB_TEXT_IR ? MODULE_TEXT : MODULE_BITCODE,
                             job_value(&compilation->job, "-o"));
    }

    if (schedules && can_schedule(&compilation->job) && !create_scheduler(compilation, module)) {
        module_destroy(module);
        return false;
    }
    struct path fused = workspace_path(compilation->workspace, "fused.bc");
    return run_optimizer(compilation, module, MODULE_BITCODE, fused.text) &&
           generate_code(compilation, fused.text);
}

bool compile_module(const struct workspace *workspace, const struct command *job,
                    struct request *request, LLVMModuleRef module)
{
    struct compilation compilation = {
        .workspace = workspace, .pipeline = &request->pipeline, .exact_build = &request->exact};
    command_extend(&compilation.job, job);

    bool done = run_stages(&compilation, module, !request->skips_scheduler);
    caif_exact_destroy(compilation.exact);
    caif_assembly_destroy(compilation.assembly);
    command_destroy(&compilation.job);
    return done;
}

bool compile_with_caif(const struct workspace *workspace, const struct command *job,
                       struct request *request)
{
    struct command fusing = {0};
    command_extend(&fusing, job);

    LLVMModuleRef module = fusion_enable_features(&fusing, request->pipeline.options)
                               ? run_front_end(workspace, &fusing, &request->pipeline)
                               : NULL;
    if (module && !flagged_report(workspace, &fusing, module)) {
        module_destroy(module);
        module = NULL;
    }
    bool done = module && compile_module(workspace, &fusing, request, module);
    command_destroy(&fusing);
    return done;
}

bool compile_for_later(const struct workspace *workspace, const struct command *job,
                       const struct request *request)
{
    struct path draft = workspace_path(workspace, "output");
    return front_end_run(workspace, job, &request->pipeline, draft.text) &&
           job_publish(draft.text, job_value(job, "-o"));
}

bool compile_for_link(const struct workspace *workspace, const struct command *job,
                      const struct request *request)
{
    struct command stage = {0};
    command_extend(&stage, job);

    /* ThinLTO never puts the program together. */
    command_replace(&stage, command_find(&stage, "-flto=*"), "-flto=full");

    bool done = fusion_enable_features(&stage, request->pipeline.options) &&
                compile_for_later(workspace, &stage, request);
    command_destroy(&stage);
    return done;
}
