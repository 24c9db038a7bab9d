/* Runs the jobs that clang plans, and decides which of them go through libcaif. */
#include "cc/build.h"

#include "cc/compile.h"
#include "cc/link.h"
#include "cc/plan.h"
#include "cc/screen.h"
#include "common/message.h"
#include "jobs/job.h"

#include <string.h>

static bool optimizes(const struct command *job)
{
    size_t level = command_find(job, "-O*");
    return job_product(job) != JOB_OTHER && level && strcmp(job->words[level], "-O0") != 0 &&
           !command_find(job, "-disable-llvm-passes");
}

/* With -save-temps, a job of its own makes the IR that the next one optimises. */
static bool is_saved_translation(const struct command *job)
{
    return job_product(job) == JOB_BITCODE && command_find(job, "-save-temps=*") &&
           command_find(job, "-disable-llvm-passes");
}

/* Why an optimising job must do without libcaif, or NULL. */
static const char *obstacle(const struct command *job)
{
    if (!is_riscv_triple(job_value(job, "-triple"))) {
        return "the target is not RISC-V";
    }
    if (command_find(job, "-ffat-lto-objects") && command_find(job, "-flto=*")) {
        return "it cannot split -ffat-lto-objects";
    }
    if (command_find(job, "-fthin-link-bitcode=*") || command_find(job, "-fthinlto-index=*")) {
        return "distributed ThinLTO never puts the program together";
    }
    return NULL;
}

/* The user would wait in vain for counts. */
static void warn_if_uncounted(const struct command *job, const struct request *request)
{
    bool is_link = command_find(job, "-plugin-opt=O0");
    bool compiles = job_product(job) != JOB_OTHER && !command_find(job, "-disable-llvm-passes");
    if (request->pipeline.counts_path && (is_link || compiles)) {
        message_warning("%s will write no %s: CAIF works from -O1 up",
                        is_link ? job_value(job, "-o") : job_input(job),
                        request->pipeline.collects ? "training file" : "profile");
    }
}

static bool run_job(const struct workspace *workspace, const struct command *job,
                    struct request *request)
{
    if (!screen_job(job)) {
        return false;
    }
    if (link_may_optimize(job)) {
        return link_with_caif(workspace, job, request);
    }
    if (job_product(job) != JOB_OTHER && command_find(job, "-flto=*") && !obstacle(job)) {
        return compile_for_link(workspace, job, request);
    }
    if (is_saved_translation(job)) {
        return compile_for_later(workspace, job, request);
    }
    if (!optimizes(job)) {
        warn_if_uncounted(job, request);
        return job_run(workspace, job);
    }

    const char *reason = obstacle(job);
    if (reason) {
        message_warning("%s is compiled without CAIF: %s", job_input(job), reason);
        return job_run(workspace, job);
    }
    return compile_with_caif(workspace, job, request);
}

static bool reads_any(const struct command *job, const struct command *files)
{
    for (size_t index = 0; index < files->count; index++) {
        if (command_find(job, files->words[index])) {
            return true;
        }
    }
    return false;
}

/* Like clang, it goes on after a failure with the jobs that do not depend on it. */
static bool run_jobs(const struct workspace *workspace, const struct plan *plan,
                     struct request *request)
{
    struct command missing_files = {0};
    bool all_done = true;

    for (const struct command *job = plan->jobs; job < plan->jobs + plan->job_count; job++) {
        if (reads_any(job, &missing_files) || !run_job(workspace, job, request)) {
            const char *output = job_value(job, "-o");
            if (output && *output && strcmp(output, "-") != 0) {
                command_append(&missing_files, output);
            }
            all_done = false;
        }
    }
    command_destroy(&missing_files);
    return all_done;
}

static bool generates_code(const struct plan *plan)
{
    for (size_t index = 0; index < plan->job_count; index++) {
        if (job_product(&plan->jobs[index]) != JOB_OTHER) {
            return true;
        }
    }
    return false;
}

static bool admits_results(const struct request *request, const struct plan *plan)
{
    for (const struct command *job = plan->jobs; job < plan->jobs + plan->job_count; job++) {
        if (!request_admits_result(request, job_value(job, "-o")) ||
            !request_admits_result(request, job_value(job, "-dependency-file"))) {
            return false;
        }
    }
    return true;
}

static bool run_plan(struct request *request, struct workspace *workspace, const struct plan *plan)
{
    if (command_find(&request->clang, "-MJ*")) {
        message_warning("-MJ writes nothing unless -fcaif=off");
    }

    if (!admits_results(request, plan)) {
        return false;
    }

    /* Makefiles link with CFLAGS too, and that must not wipe out the remarks. */
    if (generates_code(plan) && !request_start(request)) {
        return false;
    }

    workspace->verbose = request->verbose;
    return run_jobs(workspace, plan, request) && request_commit(request);
}

static bool plan_and_run(struct request *request, struct workspace *workspace)
{
    struct plan plan = {0};
    bool done = plan_make(&plan, workspace, &request->clang);

    if (done && plan.job_count == 0) {
        /* A query such as -dumpmachine, or nothing to do: clang's own answer is the right one. */
        done = process_run(workspace, &request->clang);
    } else {
        plan_print_diagnostics(&plan, request->verbose);
        done = done && run_plan(request, workspace, &plan);
    }
    plan_destroy(&plan);
    return done;
}

bool build(struct request *request, process_shortcut *shortcut)
{
    struct workspace workspace = {.shortcut = shortcut};
    bool done = workspace_open(&workspace) &&
                (request->plain || request->dry_run ? process_run(&workspace, &request->clang)
                                                    : plan_and_run(request, &workspace));
    workspace_close(&workspace);
    return done;
}
