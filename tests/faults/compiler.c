/* The table of libcaif's jobs, and their bench. */
#include "faults/compiler.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <string.h>

#include "support/common.h"

#define HINTS "hints=../speculate/fixtures/version1.model"

const struct job jobs[] = {
    {"pairs, paper", optimize, BUILT "calls.ll", "level=paper", "Packed"},
    {"pairs, full", optimize, BUILT "calls.ll", NULL, "summaries"},
    {"one function", optimize_function, BUILT "calls.ll", "pack=always", "CopyExpanded"},
    {"unroll, paper", optimize, "inputs/counted.ll", "level=paper", "Name:            Unrolled"},
    {"unroll, full", optimize, BUILT "sum.ll", "unroll_factor=4", "SumSplit"},
    {"jam", optimize, BUILT "columns.ll", "jam_factor=2 unroll=off", "Name:            Jammed"},
    {"version", optimize, BUILT "scale.ll", "unroll_factor=2", "Name:            Versioned"},
    {"speculate", optimize, BUILT "branch.ll", "speculate=always explain_branches=on " HINTS,
     "Name:            Speculated"},
    {"profile", optimize_with_profile, "inputs/counted.ll", "unroll_factor=2", "branch_weights"},
    {"instrument", instrument, BUILT "branch.ll", NULL, "caif-profile"},
    {"alias", query_aliases, BUILT "calls.ll", NULL, "summaries"},
    {"points-to", query_aliases, BUILT "escapes.ll", NULL, "points-to"},
    {"hoist", hoist_pairs, BUILT "calls.ll", NULL, "reason 0"},
    {"plan", plan_pairs, BUILT "calls.ll", NULL, "Packed"},
    {"probability", find_probabilities, BUILT "branch.ll", "hints=default", "need 1"},
    {"ise", discover_instructions, BUILT "mix.ll", "ise_unroll_factor=2 vector_width=2",
     "caif.ise.0"},
    {"facts", vouch_for_module, "inputs/counted.ll", NULL, "kernel"},
    {"rules", use_rules, "inputs/mine.rules", "rules=inputs/mine.rules", "shift-add"},
    {"hints", train_hints, "../speculate/fixtures/version1.branches", NULL, "combined"},
    {"assembly", schedule_assembly, "inputs/kernel.s", NULL, "pairs 0 to 2"},
    {"block", schedule_encoded, NULL, NULL, "pairs 0 to 1"},
    {"exact", solve_exactly, "inputs/kernel.s", NULL, "optimal"},
    {"stale counts", solve_with_stale_counts, "inputs/kernel.s", NULL, "the profile is stale"},
    {"suggest", suggest_rules, NULL, NULL, "slli"},
};
const int job_count = COUNT_OF(jobs);
const int memory_status = CAIF_ERROR_MEMORY;

void note_module(struct transcript *transcript, LLVMModuleRef module)
{
    bool is_broken = LLVMVerifyModule(module, LLVMPrintMessageAction, NULL);
    if (promise(transcript, !is_broken, "the module is valid") && !transcript->has_given_up) {
        char *text = LLVMPrintModuleToString(module);
        note(transcript, "%s", text);
        LLVMDisposeMessage(text);
    }
}

static bool set_options(struct transcript *transcript, caif_options *options, const char *settings)
{
    bool is_set = STEP(caif_options_set(options, "remarks", "on"));
    for (struct setting setting; is_set && job_next_setting(&settings, &setting);) {
        is_set = STEP(caif_options_set(options, setting.name, setting.value));
    }
    return is_set;
}

static void work_on_module(struct transcript *transcript, const struct job *job,
                           struct bench *bench)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(bench->input.text, bench->input.bytes, "input", true);
    bool is_read = !LLVMParseIRInContext(context, buffer, &bench->module, NULL);
    if (promise(transcript, is_read, "the input is IR")) {
        bench->function = LLVMGetNamedFunction(bench->module, "kernel");
        job->work(transcript, bench);
        note_module(transcript, bench->module);
    }
    LLVMContextDispose(context);
}

void bench_run(struct transcript *transcript, const struct job *job)
{
    struct bench bench = {0};
    if ((!job->input || job_read(transcript, job->input, &bench.input)) &&
        STEP(caif_options_create(&bench.options)) &&
        set_options(transcript, bench.options, job->settings)) {
        if (job->input && strcmp(strrchr(job->input, '.'), ".ll") == 0) {
            work_on_module(transcript, job, &bench);
        } else {
            job->work(transcript, &bench);
        }
    }
    caif_options_destroy(bench.options);
}
