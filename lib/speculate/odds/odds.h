/*
 * The probability of every edge of a function.
 *
 * A branch follows its weights, or a call of llvm.expect, if it has either. Otherwise the hint from
 * its names and the static heuristics are combined. The result is a snapshot, which stays true
 * while instructions move. A block that it does not know has no edges and never runs.
 */
#ifndef SPECULATE_ODDS_ODDS_H
#define SPECULATE_ODDS_ODDS_H

#include "caif/probability.h"
#include "ir/frequency.h"
#include "speculate/hints/bag.h"
#include "speculate/hints/combine.h"

struct hint_model;

/* All the edges from one block to another. */
struct way {
    const struct cfg_node *target;
    double probability;
};

/* The way out of a block. */
struct fork {
    const double *probabilities; /* One for each of the terminator's successors. */
    unsigned edge_count;
    struct way *ways; /* By the order of their targets. Those of probability zero are left out. */
    size_t way_count;
    caif_odds_source source;
    double by_condition; /* Of a guessed `br`: its first edge, by the hint and the test alone. */
    struct bag words;    /* That the model was asked about; empty if it was not. */
};

struct odds {
    const struct ir_module *ir;
    struct frequencies frequencies; /* By these probabilities. It holds the function's cfg. */
    struct fork *forks;             /* One for each block, by its order in the cfg. */
};

/* Describes a function that has a body, in `arena`. NULL turns hints off. False without memory. */
bool odds_find(struct odds *odds, struct arena *arena, const struct ir_module *ir,
               const struct hint_model *model, LLVMValueRef function);

/* The chance that the block's terminator takes its successor number `edge`. */
static inline double odds_of_edge(const struct odds *odds, LLVMBasicBlockRef block, unsigned edge)
{
    return frequency_probability(&odds->frequencies, block, edge);
}

/* The chance that `to` directly follows `from`. */
double odds_between(const struct odds *odds, LLVMBasicBlockRef from, LLVMBasicBlockRef to);

/* Runs of the block for each call of its function. */
static inline double odds_frequency(const struct odds *odds, LLVMBasicBlockRef block)
{
    return frequency_of(&odds->frequencies, block);
}

const struct fork *odds_fork(const struct odds *odds, LLVMBasicBlockRef block);

static inline caif_odds_source odds_source(const struct odds *odds, LLVMBasicBlockRef block)
{
    return odds_fork(odds, block)->source;
}

/* What the heuristics alone give the first successor of a conditional `br`; or NO_OPINION. */
double odds_guess(const struct odds *odds, LLVMBasicBlockRef block);

/* The same by LLVM's heuristics, if a driver has asked LLVM and left the answer on the branch. */
double odds_baseline(const struct ir_module *ir, LLVMValueRef branch);

/* The chance of a guessed branch's edge by its condition and names alone; or NO_OPINION. */
double odds_by_condition(const struct odds *odds, LLVMBasicBlockRef from, LLVMBasicBlockRef to);

#endif
