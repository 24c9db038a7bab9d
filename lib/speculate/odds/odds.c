#include "speculate/odds/odds.h"

#include <stdlib.h>

#include "ir/weights.h"
#include "speculate/hints/model.h"
#include "speculate/hints/names.h"
#include "speculate/odds/expect.h"
#include "speculate/odds/heuristics.h"

struct weighing {
    struct odds *odds;
    struct arena *arena;
    const struct hint_model *model;
};

/* The model's opinion of the first successor. */
static double ask_model(const struct weighing *weighing, LLVMValueRef branch, struct fork *fork)
{
    if (!weighing->model) {
        return NO_OPINION;
    }
    struct branch_words words = names_of_branch(weighing->arena, branch);
    fork->words = words.bag;

    double yes;
    if (!hint_model_predict(weighing->model, words.bag, &yes)) {
        return NO_OPINION;
    }
    return words.yes_edge == 0 ? yes : 1 - yes;
}

static caif_odds_source guess_two_ways(const struct weighing *weighing, const struct cfg_node *node,
                                       double *weights)
{
    struct odds *odds = weighing->odds;
    double hint =
        ask_model(weighing, LLVMGetBasicBlockTerminator(node->block), &odds->forks[node->order]);
    double chance = odds_combine(hint, heuristics_judge(&odds->frequencies, node));
    odds->forks[node->order].by_condition =
        odds_combine(hint, heuristics_judge_condition(&odds->frequencies, node));

    weights[0] = chance < 0 ? 0.5 : chance;
    weights[1] = 1 - weights[0];
    if (chance < 0) {
        return CAIF_ODDS_NONE;
    }
    return hint < 0 ? CAIF_ODDS_HEURISTIC : CAIF_ODDS_HINT;
}

/* The flow graph's own guesses, which know dead ends and loop exits, serve for any other fork. */
static caif_odds_source guess_many_ways(const struct odds *odds, LLVMBasicBlockRef block,
                                        unsigned count, double *weights)
{
    bool is_even = true;
    for (unsigned edge = 0; edge < count; edge++) {
        weights[edge] = odds_of_edge(odds, block, edge);
        is_even &= weights[edge] == weights[0];
    }
    return is_even ? CAIF_ODDS_NONE : CAIF_ODDS_HEURISTIC;
}

static caif_odds_source weigh(const struct weighing *weighing, const struct cfg_node *node,
                              double *weights)
{
    const struct ir_module *ir = weighing->odds->ir;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
    if (weights_read(ir, terminator, weights) || expect_read(ir, terminator, weights)) {
        return CAIF_ODDS_WEIGHTS;
    }
    if (ir_is_conditional_branch(terminator)) {
        return guess_two_ways(weighing, node, weights);
    }
    return guess_many_ways(weighing->odds, node->block, LLVMGetNumSuccessors(terminator), weights);
}

static int compare_targets(const void *left, const void *right)
{
    size_t first = ((const struct way *)left)->target->order;
    size_t second = ((const struct way *)right)->target->order;
    return (first > second) - (first < second);
}

/* The tie is broken so that sums do not depend on how the C library sorts. */
static int compare_ways(const void *left, const void *right)
{
    double first = ((const struct way *)left)->probability;
    double second = ((const struct way *)right)->probability;
    int order = compare_targets(left, right);
    return order != 0 ? order : (first > second) - (first < second);
}

static void list_ways(const struct odds *odds, LLVMBasicBlockRef block, struct fork *fork)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned edge = 0; edge < fork->edge_count; edge++) {
        fork->ways[edge] = (struct way){
            .target = cfg_node_of(&odds->frequencies.cfg, LLVMGetSuccessor(terminator, edge)),
            .probability = fork->probabilities[edge],
        };
    }
    qsort(fork->ways, fork->edge_count, sizeof *fork->ways, compare_ways);

    for (unsigned edge = 0; edge < fork->edge_count; edge++) {
        struct way way = fork->ways[edge];
        if (fork->way_count > 0 && fork->ways[fork->way_count - 1].target == way.target) {
            fork->ways[fork->way_count - 1].probability += way.probability;
        } else if (way.probability > 0) {
            fork->ways[fork->way_count++] = way;
        }
    }
}

static bool describe_fork(const struct weighing *weighing, const struct cfg_node *node)
{
    struct fork *fork = &weighing->odds->forks[node->order];
    unsigned count = LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(node->block));
    double *weights = ARENA_NEW(weighing->arena, double, count + 1);
    fork->ways = ARENA_NEW(weighing->arena, struct way, count + 1);
    if (!weights || !fork->ways) {
        return false;
    }

    weights[0] = 1;
    fork->source = count > 1 ? weigh(weighing, node, weights) : CAIF_ODDS_NONE;
    frequency_set_weights(&weighing->odds->frequencies, node, weights);
    fork->probabilities = weights;
    fork->edge_count = count;
    list_ways(weighing->odds, node->block, fork);
    return !weighing->arena->exhausted;
}

bool odds_find(struct odds *odds, struct arena *arena, const struct ir_module *ir,
               const struct hint_model *model, LLVMValueRef function)
{
    *odds = (struct odds){.ir = ir};
    if (!frequencies_find(&odds->frequencies, arena, ir, function)) {
        return false;
    }
    const struct cfg *cfg = &odds->frequencies.cfg;
    odds->forks = ARENA_NEW(arena, struct fork, cfg->count);
    if (!odds->forks) {
        return false;
    }

    struct weighing weighing = {.odds = odds, .arena = arena, .model = model};
    for (size_t order = 0; order < cfg->count; order++) {
        if (!describe_fork(&weighing, cfg->nodes[order])) {
            return false;
        }
    }
    frequencies_update(&odds->frequencies);
    return true;
}

const struct fork *odds_fork(const struct odds *odds, LLVMBasicBlockRef block)
{
    static const struct fork unknown = {0};
    const struct cfg_node *node = cfg_node_of(&odds->frequencies.cfg, block);
    return node ? &odds->forks[node->order] : &unknown;
}

double odds_between(const struct odds *odds, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    const struct fork *fork = odds_fork(odds, from);
    struct way key = {.target = cfg_node_of(&odds->frequencies.cfg, to)};
    if (!key.target || fork->way_count == 0) {
        return 0;
    }
    const struct way *way = bsearch(&key, fork->ways, fork->way_count, sizeof key, compare_targets);
    return way ? way->probability : 0;
}

double odds_guess(const struct odds *odds, LLVMBasicBlockRef block)
{
    const struct cfg_node *node = cfg_node_of(&odds->frequencies.cfg, block);
    if (!node || !ir_is_conditional_branch(LLVMGetBasicBlockTerminator(block))) {
        return NO_OPINION;
    }
    return heuristics_judge(&odds->frequencies, node);
}

double odds_by_condition(const struct odds *odds, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    const struct fork *fork = odds_fork(odds, from);
    bool is_guessed = fork->source == CAIF_ODDS_HEURISTIC || fork->source == CAIF_ODDS_HINT;
    double first = is_guessed && ir_is_conditional_branch(branch) ? fork->by_condition : NO_OPINION;
    if (first < 0 || LLVMGetSuccessor(branch, 0) == to) {
        return first;
    }
    return LLVMGetSuccessor(branch, 1) == to ? 1 - first : NO_OPINION;
}

double odds_baseline(const struct ir_module *ir, LLVMValueRef branch)
{
    double chance;
    return weights_read_baseline(ir, branch, &chance) ? chance : NO_OPINION;
}
