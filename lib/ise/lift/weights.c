#include "ise/lift/weights.h"

#include "ir/walk.h"
#include "ir/weights.h"

enum {
    BITS_PER_LEVEL = 3, /* Each loop around a block makes it weigh eight times more. */
    DEEPEST_LEVEL = 6,
};

static const double highest_count = 1e18;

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

static double weigh(const struct block_weights *weights, LLVMBasicBlockRef block)
{
    if (weights->is_measured) {
        /* Counts are whole, but the flow that recovers them has rounding errors. */
        double count =
            weights->frequencies.entry_count * frequency_of(&weights->frequencies, block);
        return count < highest_count ? (double)(uint64_t)(count + 0.5) : highest_count;
    }
    const struct loop *loop = loops_around(&weights->loops, block);
    return 1 << BITS_PER_LEVEL * min_u64(loop ? loop->depth : 0, DEEPEST_LEVEL);
}

bool block_weights_survey(struct block_weights *weights)
{
    bool succeeded =
        loops_find(&weights->loops, weights->arena, weights->function) &&
        frequencies_find(&weights->frequencies, weights->arena, weights->ir, weights->function);
    for (size_t index = 0; succeeded && index < weights->loops.cfg.count; index++) {
        LLVMBasicBlockRef block = weights->loops.cfg.nodes[index]->block;
        succeeded = map_find(&weights->by_block, pointer_key(block)) ||
                    block_weight_set(weights, block, weigh(weights, block));
    }
    return succeeded;
}
