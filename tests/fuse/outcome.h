/* Runs the optimizer on a module, through the public API alone, and keeps what came of it. */
#ifndef FUSE_OUTCOME_H
#define FUSE_OUTCOME_H

#include <caif/caif.h>
#include <string.h>

#include "harness/ir.h"
#include "harness/suite.h"
#include "harness/text.h"

#define WITH_FD "\"target-features\"=\"+f,+d\""

struct outcome {
    LLVMModuleRef module;
    caif_optimizer *optimizer;
    caif_counts counts;
    char *before; /* The module as text. */
    char *after;
    const char *remarks;
};

/* Options with remarks on, and one more setting unless `name` is NULL. */
static inline caif_options *options_with(const char *name, const char *value)
{
    caif_options *options;
    ck_assert_int_eq(caif_options_create(&options), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "remarks", "on"), CAIF_OK);
    ck_assert(!name || caif_options_set(options, name, value) == CAIF_OK);
    return options;
}

/* Takes over the module, which must come out valid, and the options. */
static inline struct outcome run_passes(caif_status (*run)(caif_optimizer *, LLVMModuleRef),
                                        LLVMModuleRef module, caif_options *options)
{
    struct outcome outcome = {
        .module = module, .counts.size = sizeof outcome.counts, .before = ir_print(module)};
    ck_assert_int_eq(caif_optimizer_create(options, &outcome.optimizer), CAIF_OK);
    caif_options_destroy(options);

    ck_assert_int_eq(run(outcome.optimizer, module), CAIF_OK);
    ck_assert_int_eq(caif_optimizer_get_counts(outcome.optimizer, &outcome.counts), CAIF_OK);
    ir_verify(module);
    outcome.after = ir_print(module);
    outcome.remarks = caif_optimizer_remarks(outcome.optimizer);
    return outcome;
}

static inline struct outcome optimize_with(LLVMModuleRef module, caif_options *options)
{
    return run_passes(caif_optimizer_run, module, options);
}

static inline struct outcome optimize(LLVMModuleRef module, const char *name, const char *value)
{
    return optimize_with(module, options_with(name, value));
}

/* The same at level paper. */
static inline struct outcome optimize_as_paper(LLVMModuleRef module, const char *name,
                                               const char *value)
{
    caif_options *options = options_with("level", "paper");
    ck_assert(!name || caif_options_set(options, name, value) == CAIF_OK);
    return optimize_with(module, options);
}

static inline void outcome_release(struct outcome *outcome)
{
    LLVMDisposeMessage(outcome->before);
    LLVMDisposeMessage(outcome->after);
    caif_optimizer_destroy(outcome->optimizer);
    ir_dispose(outcome->module);
}

#endif
