#include "speculate/partners.h"

#include "fuse/fusible.h"
#include "fuse/pairs.h"
#include "fuse/step.h"
#include "ir/walk.h"

enum {
    MOST_TRIALS = 4,  /* Fusible loads that one load tries to pair with, in one direction. */
    TAKEN_COST = 1024 /* More than any span. */
};

/* A bounded walk over the loads of a block that could be half of a pair. */
struct search {
    LLVMValueRef next;
    bool goes_back;
    unsigned steps;
    struct access found;
};

static bool may_pair(const struct mover *mover, LLVMValueRef instruction, struct access *access)
{
    return LLVMIsALoadInst(instruction) && LLVMGetFirstUse(instruction) &&
           access_describe(mover->job->ir, instruction, access) && pairs_admit(access) &&
           !target_splits(&mover->job->target, access);
}

static bool search_next(const struct mover *mover, struct search *search)
{
    while (search->next && search->steps < LONGEST_LOOK) {
        LLVMValueRef instruction = search->next;
        search->next = search->goes_back ? LLVMGetPreviousInstruction(instruction)
                                         : LLVMGetNextInstruction(instruction);
        search->steps += !LLVMIsADbgInfoIntrinsic(instruction);
        if (may_pair(mover, instruction, &search->found)) {
            return true;
        }
    }
    return false;
}

static struct search search_from_end(LLVMBasicBlockRef block)
{
    return (struct search){.next = LLVMGetLastInstruction(block), .goes_back = true};
}

static LLVMValueRef mate_of(const struct mover *mover, LLVMValueRef load)
{
    return map_find(&mover->mates, pointer_key(load));
}

static void set_mate(struct mover *mover, LLVMValueRef load, LLVMValueRef mate)
{
    (void)map_put(&mover->arena, &mover->mates, pointer_key(load), mate);
}

static void join(struct mover *mover, LLVMValueRef one, LLVMValueRef other)
{
    set_mate(mover, one, other);
    set_mate(mover, other, one);
}

static caif_reason pairing_refusal(struct mover *mover, struct hoist_request request)
{
    struct step step = step_examine(mover->job, &mover->hoister, request, &mover->move);
    if (step_may_turn(mover->job, &step)) {
        request.sinks = true;
        step = step_examine(mover->job, &mover->hoister, request, &mover->move);
    }
    return step.reason;
}

/* The nearest load on one side of `load` that has no mate and could be its mate, or NULL. */
static LLVMValueRef find_single(struct mover *mover, LLVMValueRef load, bool goes_back)
{
    struct search search = {.next = load, .goes_back = goes_back};
    unsigned trials = 0;
    while (trials < MOST_TRIALS && search_next(mover, &search)) {
        LLVMValueRef other = search.found.instruction;
        if (other == load || mate_of(mover, other)) {
            continue;
        }
        struct hoist_request request = {.head = goes_back ? other : load,
                                        .tail = goes_back ? load : other};
        caif_reason refusal = pairing_refusal(mover, request);
        if (refusal == CAIF_REASON_NONE) {
            return other;
        }
        trials += refusal != CAIF_REASON_NOT_FUSIBLE;
    }
    return NULL;
}

static void match_block(struct mover *mover, LLVMBasicBlockRef block)
{
    if (map_find(&mover->matched, pointer_key(block)) ||
        !map_put(&mover->arena, &mover->matched, pointer_key(block), block)) {
        return;
    }
    FOR_EACH_INSTRUCTION (head, block) {
        struct access access;
        bool is_single = may_pair(mover, head, &access) && !mate_of(mover, head);
        LLVMValueRef tail = is_single ? find_single(mover, head, false) : NULL;
        if (tail) {
            join(mover, head, tail);
        }
    }
}

/* Who could take the place of a load's mate. A pair that the motion made is never reopened. */
static LLVMValueRef find_substitute(struct mover *mover, LLVMValueRef load)
{
    if (is_speculated(mover, load)) {
        return NULL;
    }
    LLVMValueRef later = find_single(mover, load, false);
    return later ? later : find_single(mover, load, true);
}

bool partners_is_spare(struct mover *mover, LLVMValueRef load)
{
    match_block(mover, LLVMGetInstructionParent(load));
    LLVMValueRef mate = mate_of(mover, load);
    return !mate || find_substitute(mover, mate);
}

static void release(struct mover *mover, LLVMValueRef load)
{
    LLVMValueRef mate = mate_of(mover, load);
    if (!mate) {
        return;
    }
    LLVMValueRef substitute = find_substitute(mover, mate);
    set_mate(mover, load, NULL);
    set_mate(mover, mate, NULL);
    if (substitute) {
        join(mover, mate, substitute);
    }
}

void partners_commit(struct mover *mover, const struct proposal *proposal)
{
    for (size_t index = 0; index < proposal->ticket_count; index++) {
        LLVMValueRef load = proposal->tickets[index].speculation.load;
        release(mover, load);
        (void)map_put(&mover->arena, &mover->moved, pointer_key(load), load);
    }
    if (proposal->motive == MOTIVE_REUSE) {
        release(mover, proposal->load.instruction);
    } else if (proposal->motive == MOTIVE_PAIR) {
        release(mover, proposal->partner);
        join(mover, proposal->partner, proposal->load.instruction);
    }
}

static bool are_twins(struct mover *mover, const struct access *one, const struct access *other)
{
    int64_t distance_bytes;
    return one->type == other->type &&
           mover_distance(mover, one->pointer, other->pointer, &distance_bytes) &&
           distance_bytes == 0;
}

/* Only a load that has moved has been stripped of the claims that its twin may not share. */
bool partners_find_moved_twin(struct mover *mover, struct proposal *proposal)
{
    struct search search = search_from_end(proposal->target->block);
    while (search_next(mover, &search)) {
        if (map_find(&mover->moved, pointer_key(search.found.instruction)) &&
            are_twins(mover, &search.found, &proposal->load)) {
            proposal->partner = search.found.instruction;
            return true;
        }
    }
    return false;
}

static LLVMValueRef find_twin_in(struct mover *mover, LLVMBasicBlockRef block,
                                 const struct access *load)
{
    struct search search = {.next = LLVMGetFirstInstruction(block)};
    while (search_next(mover, &search)) {
        if (are_twins(mover, &search.found, load)) {
            return search.found.instruction;
        }
    }
    return NULL;
}

LLVMValueRef partners_find_twin(struct mover *mover, const struct proposal *proposal)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(proposal->target->block);
    if (LLVMGetNumSuccessors(branch) != 2) {
        return NULL;
    }
    for (unsigned arm = 0; arm < 2; arm++) {
        const struct cfg_node *node = cfg_node_of(&mover->loops.cfg, LLVMGetSuccessor(branch, arm));
        LLVMValueRef twin =
            node->dominator == proposal->target && !cfg_dominates(node, proposal->home)
                ? find_twin_in(mover, node->block, &proposal->load)
                : NULL;
        if (twin) {
            return twin;
        }
    }
    return NULL;
}

/* A small span is least likely to straddle two lines. Among equals, the latest load is best. */
bool partners_find(struct mover *mover, struct proposal *proposal)
{
    struct access load;
    if (!may_pair(mover, proposal->load.instruction, &load)) {
        return false;
    }

    uint64_t least_cost = UINT64_MAX;
    struct search search = search_from_end(proposal->target->block);
    for (unsigned trials = 0; trials < 2 * MOST_TRIALS && search_next(mover, &search);) {
        int64_t distance_bytes;
        if (!mover_distance(mover, search.found.pointer, load.pointer, &distance_bytes) ||
            !is_fusible(&mover->job->settings->rule_set, &mover->alias.addresses, &search.found,
                        &load, distance_bytes)) {
            continue;
        }
        trials++;
        uint64_t cost = magnitude(distance_bytes) +
                        (partners_is_spare(mover, search.found.instruction) ? 0 : TAKEN_COST);
        if (cost < least_cost) {
            least_cost = cost;
            proposal->partner = search.found.instruction;
            proposal->distance_bytes = distance_bytes;
        }
    }
    return proposal->partner != NULL;
}
