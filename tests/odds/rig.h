/* A function called `f`, with its probabilities. */
#ifndef ODDS_RIG_H
#define ODDS_RIG_H

#include <caif/probability.h>
#include <string.h>

#include "harness/ir.h"
#include "harness/suite.h"
#include "ir/walk.h"

#define WEIGHTS(first, second) ", !prof !{!\"branch_weights\", i32 " #first ", i32 " #second "} "

struct rig {
    LLVMModuleRef module;
    caif_probability *probability;
};

static inline LLVMModuleRef rig_parse(const char *body)
{
    return ir_parse_format("define void @f(ptr %%p, ptr %%q, i1 %%x, i32 %%n, i64 %%k, double %%r) "
                           "personality ptr null { %s }\n"
                           "declare void @complain() cold\n"
                           "declare ptr @source()\n"
                           "declare i32 @can_open()\n"
                           "declare i32 @other()\n",
                           body);
}

/* `hints` is the option's value. */
static inline struct rig rig_create(const char *body, const char *hints)
{
    struct rig rig = {.module = rig_parse(body)};
    caif_options *options;
    ck_assert_int_eq(caif_options_create(&options), CAIF_OK);
    ck_assert_int_eq(caif_options_set(options, "hints", hints), CAIF_OK);
    ck_assert_int_eq(caif_probability_create(rig.module, options, &rig.probability), CAIF_OK);
    caif_options_destroy(options);
    ck_assert_int_eq(caif_probability_analyze(rig.probability, ir_find(rig.module, "f")), CAIF_OK);
    return rig;
}

static inline void rig_destroy(struct rig *rig)
{
    caif_probability_destroy(rig->probability);
    ir_dispose(rig->module);
}

static inline LLVMBasicBlockRef rig_block(const struct rig *rig, const char *name)
{
    FOR_EACH_BLOCK (block, ir_find(rig->module, "f")) {
        if (strcmp(LLVMGetBasicBlockName(block), name) == 0) {
            return block;
        }
    }
    ck_abort_msg("there is no block %s", name);
    return NULL;
}

static inline caif_branch rig_branch(const struct rig *rig, const char *block)
{
    caif_branch branch = {.size = sizeof branch};
    ck_assert_int_eq(caif_probability_branch(rig->probability, rig_block(rig, block), &branch),
                     CAIF_OK);
    return branch;
}

/* Of the instruction called `load`. */
static inline double rig_need(const struct rig *rig, const char *block, caif_horizon horizon)
{
    double need = -1;
    ck_assert_int_eq(caif_probability_need(rig->probability, ir_find(rig->module, "load"),
                                           rig_block(rig, block), horizon, &need),
                     CAIF_OK);
    return need;
}

#endif
