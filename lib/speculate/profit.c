/*
 * A load that fuses costs no slot, even on a path that has no use for it, and saves one where it is
 * needed. A load that only starts early gains on an out-of-order core only if it misses the cache.
 * Neither gain is worth a spill.
 */
#include "speculate/profit.h"

#include "ir/walk.h"
#include "speculate/legality.h"
#include "speculate/partners.h"
#include "speculate/route.h"

enum {
    SPARE_REGISTERS = 4, /* For the error of the estimate. */
    LEAST_COVER = 8,     /* Instructions that a load must pass to hide any latency. */
    MOST_BASE_USES = 16
};

/* The dataflow is solved to within this. */
static const double tolerance = 1e-6;

static bool is_likely(const struct mover *mover, const struct proposal *proposal)
{
    double percent = (double)mover->job->settings->speculate_threshold;
    double least = proposal->motive == MOTIVE_MERGE ? 1 : percent / 100;
    return proposal->motive == MOTIVE_REUSE || proposal->probability >= least - tolerance;
}

static const struct loop *loop_of(const struct mover *mover, const struct cfg_node *node)
{
    return loops_around(&mover->loops, node->block);
}

static bool keeps_pairs(struct mover *mover, const struct proposal *proposal)
{
    if (proposal->motive != MOTIVE_PAIR && proposal->motive != MOTIVE_MERGE) {
        return true;
    }
    return partners_is_spare(mover, proposal->load.instruction) &&
           (!proposal->partner || partners_is_spare(mover, proposal->partner));
}

/*
 * The heuristics doubt an arm that calls or returns. That is too weak a guess to overrule the
 * condition when so little is at stake, as in `if (p) use(p->x)`.
 */
static void set_probability(const struct mover *mover, struct proposal *proposal, double need)
{
    double favour = odds_by_condition(&mover->odds, proposal->target->block, proposal->home->block);
    proposal->probability = need > 0 && favour > 0.5 && favour > need ? favour : need;
}

caif_reason profit_of_target(struct mover *mover, struct proposal *proposal)
{
    set_probability(
        mover, proposal,
        need_of(&mover->needs, proposal->load.instruction, proposal->target->block, HORIZON_VISIT));
    if (mover->is_forced) {
        return CAIF_REASON_NONE;
    }
    if (mover->job->target.prefers_small_code) {
        return CAIF_REASON_OPTSIZE;
    }
    if (!is_likely(mover, proposal)) {
        return CAIF_REASON_UNLIKELY;
    }
    if (frequency_heat(&mover->odds.frequencies, proposal->target->block) == HEAT_COLD) {
        return CAIF_REASON_COLD;
    }
    if (loop_of(mover, proposal->home) != loop_of(mover, proposal->target)) {
        return CAIF_REASON_OTHER_LOOP;
    }
    return keeps_pairs(mover, proposal) ? CAIF_REASON_NONE : CAIF_REASON_ALREADY_PAIRED;
}

/* A twin that leaves a pair saves no slot. */
static bool twin_gains(struct mover *mover, const struct proposal *proposal)
{
    return proposal->twin && legality_twin_may_follow(mover, proposal) &&
           partners_is_spare(mover, proposal->twin);
}

/* Any load of the address gains from a line that comes early, but only a twin takes the value. */
static void discount_other_loads(struct mover *mover, struct proposal *proposal)
{
    bool wants_value = proposal->motive == MOTIVE_PAIR || proposal->motive == MOTIVE_MERGE;
    if (wants_value && !twin_gains(mover, proposal)) {
        set_probability(mover, proposal,
                        need_of_block(&mover->needs, proposal->home->block, proposal->target->block,
                                      HORIZON_VISIT));
    }
}

/* Whether a pointer, with the constant offsets from it, has no use past the target but the load. */
static bool ends_at_load(const struct mover *mover, const struct proposal *proposal,
                         LLVMValueRef pointer, int *uses_left)
{
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        const struct cfg_node *node =
            cfg_node_of(&mover->loops.cfg, LLVMGetInstructionParent(user));
        if (--*uses_left < 0 || !node || LLVMIsAPHINode(user)) {
            return false;
        }
        bool ends =
            ir_without_offsets(user) != user
                ? ends_at_load(mover, proposal, user, uses_left)
                : user == proposal->load.instruction || cfg_dominates(node, proposal->target);
        if (!ends) {
            return false;
        }
    }
    return true;
}

/* Then the load's value merely takes the register that its base had. */
static bool frees_base(const struct mover *mover, const struct proposal *proposal)
{
    LLVMValueRef base = register_operand(proposal->load.instruction, 0);
    const struct loop *loop = loop_of(mover, proposal->target);
    int uses_left = MOST_BASE_USES;
    return base && !LLVMIsAConstant(base) && (!loop || loop_defines(loop, base)) &&
           !values_contain(proposal->chain.members, proposal->chain.count, base) &&
           register_file_of(proposal->load.instruction) == REGISTERS_INTEGER &&
           ends_at_load(mover, proposal, base, &uses_left);
}

/* A saved register costs a store and a load for each call of the function, which a loop repays. */
static caif_reason cost_in_registers(struct mover *mover, const struct proposal *proposal,
                                     const struct route *route)
{
    if (proposal->motive == MOTIVE_PREFETCH ? proposal->ticket_count == 0
                                            : frees_base(mover, proposal)) {
        return CAIF_REASON_NONE;
    }
    enum register_file file = register_file_of(proposal->load.instruction);
    int pressure = route_pressure(mover, route, file);
    if (pressure + SPARE_REGISTERS >= registers_available(file)) {
        return CAIF_REASON_PRESSURE;
    }
    bool may_save = loop_of(mover, proposal->target) && pressure < SAVED_REGISTERS;
    return route->has_call && !may_save ? CAIF_REASON_LIVE_ACROSS_CALL : CAIF_REASON_NONE;
}

static bool hides_latency(const struct proposal *proposal, const struct route *route)
{
    return proposal->risk == MISS_LIKELY &&
           (route->has_call || route->instruction_count >= proposal->chain.count + LEAST_COVER);
}

static bool tests_base_for_null(const struct proposal *proposal)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(proposal->target->block);
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetOperand(branch, 0));
    return test && LLVMIsAConstantPointerNull(LLVMGetOperand(test, 1)) &&
           LLVMGetOperand(test, 0) == ir_without_offsets(proposal->load.pointer);
}

/*
 * A prefetch takes a slot, and most loads hit. So it needs more than a chance of a miss: a call to
 * overlap, a pointer that is only now being followed, or a branch that the programmer has marked.
 */
static bool is_worth_a_slot(const struct mover *mover, const struct proposal *proposal,
                            const struct route *route)
{
    bool is_marked = odds_source(&mover->odds, proposal->target->block) == CAIF_ODDS_WEIGHTS &&
                     !mover->odds.frequencies.is_measured;
    return proposal->risk == MISS_LIKELY || route->has_call || is_marked ||
           tests_base_for_null(proposal);
}

static bool gains(struct mover *mover, const struct proposal *proposal, const struct route *route)
{
    if (proposal->motive == MOTIVE_PREFETCH) {
        return hides_latency(proposal, route) ||
               (is_worth_a_slot(mover, proposal, route) && legality_may_fault(mover, proposal));
    }
    return proposal->motive != MOTIVE_LATENCY || hides_latency(proposal, route);
}

/* A load that only the address needs must not leave a pair. */
static bool chain_keeps_pairs(struct mover *mover, const struct chain *chain)
{
    for (size_t index = 0; index < chain->count; index++) {
        if (LLVMIsALoadInst(chain->members[index]) &&
            !partners_is_spare(mover, chain->members[index])) {
            return false;
        }
    }
    return true;
}

caif_reason profit_of_place(struct mover *mover, struct proposal *proposal)
{
    discount_other_loads(mover, proposal);
    if (mover->is_forced) {
        return CAIF_REASON_NONE;
    }
    if (!is_likely(mover, proposal)) {
        return CAIF_REASON_UNLIKELY;
    }

    struct route route = route_find(proposal);
    if (route.is_cut_short || route.has_cycle) {
        return route.has_cycle ? CAIF_REASON_OTHER_LOOP : CAIF_REASON_TOO_FAR;
    }
    if (!gains(mover, proposal, &route)) {
        return CAIF_REASON_NO_GAIN;
    }
    if (!chain_keeps_pairs(mover, &proposal->chain)) {
        return CAIF_REASON_ALREADY_PAIRED;
    }
    return cost_in_registers(mover, proposal, &route);
}

void profit_commit(struct mover *mover, const struct proposal *proposal)
{
    if (!mover->is_forced && proposal->motive != MOTIVE_PREFETCH && !frees_base(mover, proposal)) {
        struct route route = route_find(proposal);
        route_occupy(mover, &route, register_file_of(proposal->load.instruction));
    }
}
