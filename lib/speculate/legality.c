#include "speculate/legality.h"

#include "ir/walk.h"

enum {
    MOST_PLACES = 4 /* That are tried in one block, before its end. */
};

static const struct objection no_objection = {CAIF_REASON_NONE, NULL};

static bool objects(struct objection objection)
{
    return objection.reason != CAIF_REASON_NONE;
}

static LLVMValueRef end_of(const struct cfg_node *node)
{
    return LLVMGetBasicBlockTerminator(node->block);
}

/* Chains */

struct gathering {
    const struct mover *mover;
    const struct cfg_node *target;
    struct chain *chain;
    size_t met_count;
};

static bool is_available(const struct gathering *gathering, LLVMValueRef value)
{
    return !LLVMIsAInstruction(value) ||
           cfg_dominates(cfg_node_of(&gathering->mover->loops.cfg, LLVMGetInstructionParent(value)),
                         gathering->target);
}

static bool may_be_chained(const struct ir_module *ir, LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) ? safety_load_refusal(ir, instruction) == CAIF_REASON_NONE
                                        : safety_may_compute(ir, instruction);
}

static struct objection gather_operands(struct gathering *gathering, LLVMValueRef user)
{
    struct chain *chain = gathering->chain;
    for (int index = 0; index < LLVMGetNumOperands(user); index++) {
        LLVMValueRef operand = LLVMGetOperand(user, index);
        if (is_available(gathering, operand) ||
            values_contain(chain->members, chain->count, operand)) {
            continue;
        }
        if (!may_be_chained(gathering->mover->job->ir, operand)) {
            return (struct objection){CAIF_REASON_IMMOVABLE, operand};
        }
        if (++gathering->met_count > LONGEST_CHAIN) {
            return (struct objection){CAIF_REASON_TOO_FAR, operand};
        }
        struct objection objection = gather_operands(gathering, operand);
        if (objects(objection)) {
            return objection;
        }
        chain->members[chain->count++] = operand;
    }
    return no_objection;
}

static struct objection gather(const struct mover *mover, const struct cfg_node *target,
                               LLVMValueRef load, struct chain *chain)
{
    chain->count = 0;
    return gather_operands(&(struct gathering){mover, target, chain, 0}, load);
}

/* Tickets */

static struct speculation speculation_of(struct mover *mover, LLVMValueRef load, LLVMValueRef place,
                                         const struct chain *chain)
{
    return (struct speculation){
        .alias = &mover->alias,
        .cfg = &mover->loops.cfg,
        .load = load,
        .place = place,
        .chain = chain ? chain->members : NULL,
        .chain_count = chain ? chain->count : 0,
    };
}

static struct objection add_ticket(struct mover *mover, struct proposal *proposal,
                                   LLVMValueRef load)
{
    if (proposal->ticket_count == MOST_CHAINED_LOADS) {
        return (struct objection){CAIF_REASON_TOO_FAR, load};
    }
    struct ticket *ticket = &proposal->tickets[proposal->ticket_count++];
    struct objection objection = gather(mover, proposal->target, load, &ticket->chain);
    ticket->speculation = speculation_of(mover, load, NULL, &ticket->chain);
    return objection;
}

static struct objection add_tickets(struct mover *mover, struct proposal *proposal)
{
    LLVMValueRef load = proposal->load.instruction;
    struct objection objection = gather(mover, proposal->target, load, &proposal->chain);
    for (size_t index = 0; !objects(objection) && index < proposal->chain.count; index++) {
        if (LLVMIsALoadInst(proposal->chain.members[index])) {
            objection = add_ticket(mover, proposal, proposal->chain.members[index]);
        }
    }
    bool moves = proposal->motive != MOTIVE_PREFETCH;
    return !objects(objection) && moves ? add_ticket(mover, proposal, load) : objection;
}

static struct objection try_place(struct proposal *proposal, LLVMValueRef place)
{
    proposal->place = place;
    struct objection objection = no_objection;
    for (size_t index = 0; !objects(objection) && index < proposal->ticket_count; index++) {
        struct ticket *ticket = &proposal->tickets[index];
        ticket->speculation.place = place;
        objection = safety_check_way(&ticket->speculation);
        if (!objects(objection)) {
            objection = safety_prove(&ticket->speculation, &ticket->proof);
        }
    }
    return objection;
}

/* Places */

static bool reads(LLVMValueRef user, LLVMValueRef value)
{
    for (int index = 0; index < LLVMGetNumOperands(user); index++) {
        if (LLVMGetOperand(user, index) == value) {
            return true;
        }
    }
    return false;
}

static bool must_precede(const struct proposal *proposal, LLVMValueRef instruction)
{
    for (size_t index = 0; index < proposal->chain.count; index++) {
        if (reads(proposal->chain.members[index], instruction)) {
            return true;
        }
    }
    return instruction == proposal->load.pointer || LLVMIsAPHINode(instruction) ||
           LLVMIsAAllocaInst(instruction) || LLVMIsALandingPadInst(instruction) ||
           LLVMIsAFuncletPadInst(instruction);
}

static LLVMValueRef earliest_place(const struct proposal *proposal)
{
    LLVMValueRef place = end_of(proposal->target);
    for (unsigned steps = 0; steps < LONGEST_LOOK;) {
        LLVMValueRef previous = LLVMGetPreviousInstruction(place);
        if (!previous || must_precede(proposal, previous)) {
            break;
        }
        place = previous;
        steps += !LLVMIsADbgInfoIntrinsic(place);
    }
    return place;
}

/* Just past the blocker, if that lies further down the target; otherwise at its end. */
static LLVMValueRef next_place(const struct proposal *proposal, LLVMValueRef blocker)
{
    LLVMValueRef end = end_of(proposal->target);
    LLVMValueRef passed = proposal->place;
    while (passed != end && passed != blocker) {
        passed = LLVMGetNextInstruction(passed);
    }
    return passed == end ? end : LLVMGetNextInstruction(passed);
}

static struct objection settle_early(struct proposal *proposal)
{
    LLVMValueRef end = end_of(proposal->target);
    struct objection objection = try_place(proposal, earliest_place(proposal));
    for (int tries = 1; objects(objection) && proposal->place != end; tries++) {
        objection = try_place(proposal,
                              tries < MOST_PLACES ? next_place(proposal, objection.blocker) : end);
    }
    return objection;
}

/* The partner's pointer gives the address, so no chain is needed. */
static struct objection settle_beside_partner(struct mover *mover, struct proposal *proposal)
{
    struct speculation *speculation = &proposal->tickets[proposal->ticket_count++].speculation;
    *speculation = speculation_of(mover, proposal->load.instruction, NULL, NULL);
    speculation->anchor = LLVMGetOperand(proposal->partner, 0);
    speculation->offset_bytes = proposal->distance_bytes;
    return try_place(proposal, LLVMGetNextInstruction(proposal->partner));
}

static struct objection check_reuse(struct mover *mover, LLVMValueRef twin, LLVMValueRef place)
{
    struct speculation speculation = speculation_of(mover, twin, place, NULL);
    return safety_check_way(&speculation);
}

struct objection legality_settle(struct mover *mover, struct proposal *proposal)
{
    proposal->ticket_count = 0;
    proposal->chain.count = 0;
    if (proposal->motive == MOTIVE_REUSE) {
        proposal->place = LLVMGetNextInstruction(proposal->partner);
        return check_reuse(mover, proposal->load.instruction, proposal->place);
    }
    if (proposal->motive == MOTIVE_PAIR) {
        return settle_beside_partner(mover, proposal);
    }

    struct objection objection = add_tickets(mover, proposal);
    if (objects(objection)) {
        return objection;
    }
    return proposal->motive == MOTIVE_MERGE ? try_place(proposal, end_of(proposal->target))
                                            : settle_early(proposal);
}

bool legality_may_fault(struct mover *mover, const struct proposal *proposal)
{
    struct proof proof;
    struct speculation speculation = speculation_of(mover, proposal->load.instruction,
                                                    end_of(proposal->target), &proposal->chain);
    return objects(safety_prove(&speculation, &proof));
}

bool legality_twin_may_follow(struct mover *mover, const struct proposal *proposal)
{
    return safety_load_refusal(mover->job->ir, proposal->twin) == CAIF_REASON_NONE &&
           !objects(check_reuse(mover, proposal->twin, proposal->place));
}
