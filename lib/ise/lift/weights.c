#include "ise/lift/weights.h"

#include "ir/walk.h"
#include "ir/weights.h"

enum {
    BITS_PER_LEVEL = 3, /* Each loop around a block makes it weigh eight times more. */
    DEEPEST_LEVEL = 6,
};

static const double highest_count = 1e18;

/* What ir/frequency.h says of a loop that is never left. */
static const double endless_trips = 1e9;

bool module_has_profile(const struct ir_module *ir)
{
    FOR_EACH_FUNCTION (function, ir->module) {
        uint64_t count;
        if (!LLVMIsDeclaration(function) && weights_read_entry_count(ir, function, &count)) {
            return true;
        }
    }
    return false;
}

double block_weight(const struct block_weights *weights, LLVMBasicBlockRef block)
{
    const double *weight = map_find(&weights->by_block, pointer_key(block));
    return weight ? *weight : 0;
}

bool block_weight_set(struct block_weights *weights, LLVMBasicBlockRef block, double weight)
{
    double *kept = ARENA_NEW(weights->arena, double, 1);
    if (!kept) {
        return false;
    }
    *kept = weight;
    return map_put(weights->arena, &weights->by_block, pointer_key(block), kept);
}

bool block_weight_forget(struct block_weights *weights, LLVMBasicBlockRef block)
{
    return map_put(weights->arena, &weights->by_block, pointer_key(block), NULL);
}

/* The sum of the counts on a block's edges; zero if it has none. */
static double count_edges(const struct block_weights *weights, LLVMBasicBlockRef block)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    unsigned edge_count = LLVMGetNumSuccessors(terminator);
    double *counts = ARENA_NEW(weights->arena, double, edge_count);
    bool is_counted = counts && weights_read(weights->ir, terminator, counts);

    double sum = 0;
    for (unsigned edge = 0; is_counted && edge < edge_count; edge++) {
        sum += counts[edge];
    }
    return sum;
}

/*
 * What turns a block's frequency into its count. A loop that only exit() or longjmp() has left has
 * no frequency to speak of, so it is scaled by the counts on one of its branches.
 */
static double count_per_frequency(const struct block_weights *weights, LLVMBasicBlockRef block)
{
    const struct frequencies *frequencies = &weights->frequencies;
    const struct loop *loop = loops_around(&weights->loops, block);
    while (loop && frequency_trips(frequencies, loop->header) < endless_trips) {
        loop = loop->parent;
    }
    if (!loop || frequencies->entry_count == 0) {
        return frequencies->entry_count;
    }

    for (size_t index = 0; index < loop->blocks.count; index++) {
        double frequency = frequency_of(frequencies, loop->blocks.items[index]);
        double count = count_edges(weights, loop->blocks.items[index]);
        if (count > 0 && frequency > 0) {
            return count / frequency;
        }
    }
    return frequencies->entry_count / endless_trips;
}

static double weigh(const struct block_weights *weights, LLVMBasicBlockRef block)
{
    if (weights->is_measured) {
        /* Counts are whole, but the flow that recovers them has rounding errors. */
        double count =
            count_per_frequency(weights, block) * frequency_of(&weights->frequencies, block);
        return count < highest_count ? (double)(uint64_t)(count + 0.5) : highest_count;
    }
    const struct loop *loop = loops_around(&weights->loops, block);
    return 1 << BITS_PER_LEVEL * min_u64(loop ? loop->depth : 0, DEEPEST_LEVEL);
}

/* A new block in a copy of a loop gets the same share of its weight as its dominator has. */
static double weigh_like_dominator(const struct block_weights *weights, const struct cfg_node *node)
{
    LLVMBasicBlockRef dominator = node->dominator->block;
    double whole = dominator == node->block ? 0 : weigh(weights, dominator);
    return weigh(weights, node->block) * (whole > 0 ? block_weight(weights, dominator) / whole : 1);
}

bool block_weights_survey(struct block_weights *weights)
{
    bool succeeded =
        loops_find(&weights->loops, weights->arena, weights->function) &&
        frequencies_find(&weights->frequencies, weights->arena, weights->ir, weights->function);
    for (size_t index = 0; succeeded && index < weights->loops.cfg.count; index++) {
        const struct cfg_node *node = weights->loops.cfg.nodes[index];
        succeeded = map_find(&weights->by_block, pointer_key(node->block)) ||
                    block_weight_set(weights, node->block, weigh_like_dominator(weights, node));
    }
    return succeeded && !weights->arena->exhausted;
}
