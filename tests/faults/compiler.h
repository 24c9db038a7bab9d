/* The jobs of libcaif, and what they share. */
#ifndef FAULTS_COMPILER_H
#define FAULTS_COMPILER_H

#include <caif/caif.h>

#include "faults/job.h"

/* A job's settings as options, and its input as a module if that is IR. */
struct bench {
    caif_options *options;
    LLVMModuleRef module;
    LLVMValueRef function; /* The one called "kernel". */
    struct input input;
};

typedef void bench_work(struct transcript *transcript, const struct bench *bench);

void note_module(struct transcript *transcript, LLVMModuleRef module);

/* On IR. */
bench_work optimize, optimize_function, optimize_with_profile, instrument, query_aliases,
    hoist_pairs, plan_pairs, find_probabilities, discover_instructions, vouch_for_module;

/* Without LLVM. */
bench_work use_rules, train_hints, schedule_assembly, schedule_encoded, solve_exactly,
    solve_with_stale_counts, suggest_rules;

#endif
