/*
 * Unrolling leaves a reduction one chain, so the loop around it must supply the parallel work.
 * Legality and rewriting are those of fuse/loop/jam.h, whose run-time check is taken to pass.
 */
#include "ise/lift/jam.h"

#include "fuse/loop/jam.h"
#include "fuse/tidy.h"
#include "ir/walk.h"
#include "ise/lift/trips.h"

enum {
    MOST_ADDED = 20000 /* IR instructions. A module that has grown by so many gets no more jams. */
};

struct jammer {
    struct block_weights *weights;
    struct jam_budget *budget;
    struct map chosen; /* Each loop's header -> struct trips. */
};

/* Profitability. */

/* Counters, pointers and a load that is kept for the next iteration chain no work. */
static bool is_reduction(const struct loop *loop, LLVMValueRef phi)
{
    LLVMValueRef next = loop_next_value(loop, phi);
    if (ir_is_pointer(phi) || !loop_defines(loop, next) || LLVMIsALoadInst(next)) {
        return false;
    }
    if (ir_opcode(next) != LLVMAdd && ir_opcode(next) != LLVMSub) {
        return true;
    }
    LLVMValueRef step = LLVMGetOperand(next, LLVMGetOperand(next, 0) == phi);
    bool takes_phi = LLVMGetOperand(next, 0) == phi || LLVMGetOperand(next, 1) == phi;
    return !takes_phi || loop_defines(loop, step);
}

/* As in `out[k] += ...`, whose chain runs through memory and along the loop around it. */
static bool is_update(const struct loop *loop, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    for (int index = 0; loop_defines(loop, value) && index < LLVMGetNumOperands(value); index++) {
        LLVMValueRef operand = LLVMGetOperand(value, (unsigned)index);
        if (LLVMIsALoadInst(operand) && LLVMGetOperand(operand, 0) == LLVMGetOperand(store, 1)) {
            return true;
        }
    }
    return false;
}

/* Whether an innermost loop of the nest has either kind of chain. */
static bool reduces(const struct loop *loop)
{
    for (size_t index = 0; index < loop->children.count; index++) {
        if (reduces(loop->children.items[index])) {
            return true;
        }
    }
    if (loop->children.count > 0 || !loop->latch) {
        return false;
    }
    FOR_EACH_INSTRUCTION (instruction, loop->header) {
        if ((LLVMIsAPHINode(instruction) && is_reduction(loop, instruction)) ||
            (LLVMIsAStoreInst(instruction) && is_update(loop, instruction))) {
            return true;
        }
    }
    return false;
}

static bool consider(struct jammer *self, const struct loop *loop)
{
    struct block_weights *weights = self->weights;
    struct counter counter;
    if (loop->children.count == 0 || !loop->latch || !loop_is_warm(weights, loop) ||
        !counter_find(weights->ir, loop, &counter) || !reduces(loop)) {
        return true;
    }

    struct trips *trips = ARENA_NEW(weights->arena, struct trips, 1);
    if (!trips) {
        return false;
    }
    *trips = trips_of(weights, loop, &counter);
    return map_put(weights->arena, &self->chosen, pointer_key(loop->header), trips);
}

static unsigned lanes_for(void *context, const struct loop *loop)
{
    const struct jammer *self = context;
    const struct trips *trips = map_find(&self->chosen, pointer_key(loop->header));
    if (!trips || self->budget->added_instructions >= MOST_ADDED) {
        return 1;
    }
    return (unsigned)min_u64(min_u64(self->budget->factor, JAM_MOST_LANES), trips->whole);
}

/* Weights. */

/* For each entry of the loop: how often each stage runs, and the iterations left after them. */
struct shares {
    double groups[JAM_MOST_STAGES];
    double rest_trips;
};

static struct shares shares_of(struct trips trips, const struct jam_plan *plan)
{
    unsigned lanes = plan->stages[0]->lanes;
    struct shares shares = {.rest_trips = trips_left_over(trips, lanes)};
    shares.groups[0] = (trips.mean - shares.rest_trips) / lanes;
    if (plan->stage_count > 1) {
        /* The second stage runs once if the remainder fills it. */
        unsigned narrow = plan->stages[1]->lanes;
        shares.groups[1] =
            trips.is_steady ? trips.whole % lanes >= narrow : (double)(lanes - narrow) / lanes;
        shares.rest_trips -= shares.groups[1] * narrow;
    }
    return shares;
}

static double at_most_once(double runs)
{
    return runs < 1 ? runs : 1;
}

/* Each copy runs `share` times as often as its original did. */
static bool weigh_copies(struct block_weights *weights, const struct jam_order *order,
                         const LLVMBasicBlockRef *copies, double share)
{
    bool succeeded = true;
    for (size_t index = 0; index < order->body->blocks.count; index++) {
        double weight = share * block_weight(weights, order->body->blocks.items[index]->original);
        for (unsigned lane = 0; lane < order->lanes; lane++) {
            LLVMBasicBlockRef copy = copies[index * order->lanes + lane];
            succeeded = succeeded && (!copy || block_weight_set(weights, copy, weight));
        }
    }
    return succeeded;
}

static bool weigh_original(struct block_weights *weights, const struct jam_body *body, bool is_kept,
                           double share)
{
    bool succeeded = true;
    for (size_t index = 0; succeeded && index < body->blocks.count; index++) {
        LLVMBasicBlockRef block = body->blocks.items[index]->original;
        succeeded = is_kept ? block_weight_set(weights, block, share * block_weight(weights, block))
                            : block_weight_forget(weights, block);
    }
    return succeeded;
}

static bool after_jam(void *context, const struct jam_body *body, const struct jam_plan *plan,
                      const struct jam_layout *layout)
{
    struct jammer *self = context;
    struct block_weights *weights = self->weights;
    const struct trips *trips = map_find(&self->chosen, pointer_key(body->root->header));
    struct shares shares = shares_of(*trips, plan);
    double entries = block_weight(weights, body->root->header) / trips->mean;
    self->budget->added_instructions += plan->added_instructions;
    self->budget->nest_count++;

    bool succeeded = block_weight_set(weights, layout->gate, entries) &&
                     block_weight_set(weights, layout->setup, entries) &&
                     block_weight_set(weights, layout->exit, entries);
    for (size_t index = 0; succeeded && index < plan->stage_count; index++) {
        const struct jam_stage_layout *stage = &layout->stages[index];
        double groups = shares.groups[index];
        succeeded =
            block_weight_set(weights, stage->entering, entries * at_most_once(groups)) &&
            weigh_copies(weights, plan->stages[index], stage->copies, groups / trips->mean) &&
            block_weight_set(weights, stage->after, entries);
    }
    return succeeded &&
           (!layout->rest ||
            block_weight_set(weights, layout->rest, entries * at_most_once(shares.rest_trips))) &&
           weigh_original(weights, body, layout->rest != NULL, shares.rest_trips / trips->mean);
}

bool jam_for_search(const struct job *job, struct block_weights *weights, struct jam_budget *budget)
{
    if (budget->factor < 2 || !job->settings->jam || job->target.is_unoptimized) {
        return true;
    }

    struct jammer self = {.weights = weights, .budget = budget};
    bool succeeded = true;
    for (size_t index = 0; succeeded && index < weights->loops.all.count; index++) {
        succeeded = consider(&self, weights->loops.all.items[index]);
    }
    if (!succeeded || self.chosen.count == 0) {
        return succeeded;
    }

    /* Even a nest that is refused may have been prepared, which leaves dead code. */
    struct jam_client client = {&self, lanes_for, after_jam};
    return module_begin_rewrite(job->module, job->function) && jam_loops_for(job, &client) &&
           tidy_function(job) && block_weights_survey(weights);
}
