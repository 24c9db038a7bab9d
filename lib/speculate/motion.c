/*
 * Takes the loads in reverse postorder, so each moves once. For each it tries the motives in their
 * order, each with every target, and carries out the first proposal that is legal and pays.
 */
#include "speculate/motion.h"

#include "fuse/pairs.h"
#include "fuse/prune.h"
#include "speculate/legality.h"
#include "speculate/misses.h"
#include "speculate/partners.h"
#include "speculate/profit.h"
#include "speculate/rewrite.h"

enum {
    MOST_TARGETS = 16 /* The bound of the option `speculate_distance`. */
};

static const struct {
    const char *name;
    const char *summary;
} wordings[MOTIVE_COUNT] = {
    [MOTIVE_REUSE] = {"Merged", "load merged"},
    [MOTIVE_PAIR] = {"Speculated", "load moved up to pair"},
    [MOTIVE_MERGE] = {"Speculated", "load moved up to merge with its twin"},
    [MOTIVE_LATENCY] = {"Speculated", "load moved up to start early"},
    [MOTIVE_PREFETCH] = {"Prefetched", "load prefetched"},
};

/* One load, the blocks that it might go to, and what first kept it from going. */
struct inquest {
    struct proposal proposal;
    size_t target_count;
    const struct cfg_node *targets[MOST_TARGETS]; /* The nearest first. */
    struct remark miss;
};

static struct remark remark_on(const struct proposal *proposal)
{
    return (struct remark){
        .name = wordings[proposal->motive].name,
        .summary = wordings[proposal->motive].summary,
        .subject = proposal->load.instruction,
        .tail = proposal->partner,
        .distance_bytes = -proposal->distance_bytes,
        .has_probability = true,
        .probability = proposal->probability,
    };
}

static void note_miss(struct inquest *inquest, struct objection objection)
{
    if (inquest->miss.subject) {
        return;
    }
    inquest->miss = remark_on(&inquest->proposal);
    inquest->miss.is_missed = true;
    inquest->miss.name = "NotSpeculated";
    inquest->miss.summary = inquest->miss.tail ? "load not moved up to pair" : "load not moved up";
    inquest->miss.reason = objection.reason;
    inquest->miss.blocker = objection.blocker;
}

/* Whether there is anything to gain. It finds the partner and the twin. */
static bool has_motive(struct mover *mover, struct proposal *proposal)
{
    const struct job *job = mover->job;
    proposal->partner = proposal->twin = NULL;
    proposal->distance_bytes = 0;
    switch (proposal->motive) {
    case MOTIVE_REUSE:
        return mover->moved.count > 0 && partners_find_moved_twin(mover, proposal);
    case MOTIVE_PAIR:
        proposal->twin =
            partners_find(mover, proposal) ? partners_find_twin(mover, proposal) : NULL;
        return proposal->partner != NULL;
    case MOTIVE_MERGE:
        proposal->twin = partners_find_twin(mover, proposal);
        return proposal->twin != NULL;
    case MOTIVE_LATENCY:
        /* A load that only might miss never gains, but the user may wonder why it stays. */
        return mover->is_forced || proposal->risk == MISS_LIKELY ||
               (proposal->risk == MISS_POSSIBLE && job->report->remarks.enabled);
    default:
        return job->settings->prefetch && job->target.has_prefetch &&
               (mover->is_forced || proposal->risk != MISS_UNLIKELY);
    }
}

static bool survey(struct mover *mover)
{
    const struct job *job = mover->job;
    mover->is_surveyed =
        mover->is_surveyed || (odds_find(&mover->odds, &mover->arena, job->ir,
                                         settings_hint_model(job->settings), job->function) &&
                               needs_find(&mover->needs, &mover->arena, &mover->odds));
    mover->arena.exhausted |= !mover->is_surveyed;
    return mover->is_surveyed;
}

static struct objection judge(struct mover *mover, struct proposal *proposal)
{
    struct objection objection = {.reason = profit_of_target(mover, proposal)};
    if (objection.reason == CAIF_REASON_NONE) {
        objection.reason = safety_load_refusal(mover->job->ir, proposal->load.instruction);
    }
    if (objection.reason == CAIF_REASON_NONE) {
        objection = legality_settle(mover, proposal);
    }
    if (objection.reason == CAIF_REASON_NONE) {
        objection.reason = profit_of_place(mover, proposal);
    }
    return objection;
}

/* A partner is best near by, for the registers' sake. Latency is best hidden from afar. */
static bool try_motive(struct mover *mover, struct inquest *inquest, enum motive motive)
{
    struct proposal *proposal = &inquest->proposal;
    proposal->motive = motive;
    for (size_t index = 0; index < inquest->target_count; index++) {
        proposal->target =
            inquest->targets[motive < MOTIVE_LATENCY ? index : inquest->target_count - 1 - index];
        if (!has_motive(mover, proposal) || !survey(mover)) {
            continue;
        }
        struct objection objection = judge(mover, proposal);
        if (objection.reason == CAIF_REASON_NONE) {
            return true;
        }
        note_miss(inquest, objection);
    }
    return false;
}

static void carry_out(struct mover *mover, const struct proposal *proposal)
{
    struct report *report = mover->job->report;
    struct remark remark = remark_on(proposal);
    remarks_add(&report->remarks, &remark);
    ++*(proposal->motive == MOTIVE_PREFETCH ? &report->counts.loads_prefetched
                                            : &report->counts.loads_moved);

    profit_commit(mover, proposal);
    partners_commit(mover, proposal);

    /* The rewrite forgets the addresses, and with them any failure to describe one. */
    mover->arena.exhausted |= addresses_exhausted(&mover->alias.addresses);
    rewrite_apply(mover, proposal);
    mover->has_changed = true;
}

/* Nothing passes an `invoke`, or any other terminator that does more than choose. */
static void list_targets(const struct mover *mover, struct inquest *inquest,
                         const struct cfg_node *node)
{
    uint64_t most = min_u64(mover->job->settings->speculate_distance, MOST_TARGETS);
    inquest->target_count = 0;
    while (inquest->target_count < most && node != node->dominator) {
        node = node->dominator;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
        if (!LLVMIsABranchInst(branch) && !LLVMIsASwitchInst(branch)) {
            return;
        }
        inquest->targets[inquest->target_count++] = node;
    }
}

static void consider_load(struct mover *mover, struct inquest *inquest)
{
    struct proposal *proposal = &inquest->proposal;
    proposal->risk = misses_guess(mover, &proposal->load, proposal->home);
    inquest->miss.subject = NULL;
    for (enum motive motive = 0; motive < MOTIVE_COUNT; motive++) {
        if (try_motive(mover, inquest, motive)) {
            carry_out(mover, proposal);
            return;
        }
    }
    if (inquest->miss.subject) {
        remarks_add(&mover->job->report->remarks, &inquest->miss);
    }
}

static bool is_exhausted(const struct mover *mover)
{
    return mover->arena.exhausted || alias_exhausted(&mover->alias);
}

static void consider_block(struct mover *mover, struct inquest *inquest,
                           const struct cfg_node *node)
{
    list_targets(mover, inquest, node);
    inquest->proposal.home = node;

    LLVMValueRef next = inquest->target_count > 0 ? LLVMGetFirstInstruction(node->block) : NULL;
    for (unsigned steps = 0; next && steps < PAIR_WINDOW_INSTRUCTIONS && !is_exhausted(mover);) {
        LLVMValueRef instruction = next;
        next = LLVMGetNextInstruction(instruction);
        steps += !LLVMIsADbgInfoIntrinsic(instruction);
        if (LLVMIsALoadInst(instruction) && LLVMGetFirstUse(instruction) &&
            access_describe(mover->job->ir, instruction, &inquest->proposal.load)) {
            consider_load(mover, inquest);
        }
    }
}

static bool consider_function(struct mover *mover)
{
    struct inquest *inquest = ARENA_NEW(&mover->arena, struct inquest, 1);
    if (!inquest || !loops_find(&mover->loops, &mover->arena, mover->job->function)) {
        return false;
    }
    for (size_t index = 1; index < mover->loops.cfg.count; index++) {
        consider_block(mover, inquest, mover->loops.cfg.nodes[index]);
    }
    return !is_exhausted(mover);
}

static bool is_wanted(const struct job *job)
{
    if (job->settings->level != LEVEL_FULL || job->settings->speculate == SPECULATION_OFF ||
        LLVMGetFirstBasicBlock(job->function) == LLVMGetLastBasicBlock(job->function)) {
        return false;
    }
    struct remark remark = {
        .is_missed = true,
        .name = "NotSpeculated",
        .summary = "no load of the function moved up",
        .subject = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(job->function)),
        .reason = safety_function_refusal(job->ir, job->function),
    };
    if (remark.reason != CAIF_REASON_NONE) {
        remarks_add(&job->report->remarks, &remark);
    }
    return remark.reason == CAIF_REASON_NONE;
}

bool motion_run(const struct job *job)
{
    if (!is_wanted(job)) {
        return true;
    }
    struct mover mover = {
        .job = job,
        .is_forced = job->settings->speculate == SPECULATION_ALWAYS || !job->settings->cost_model,
        .hoister.alias = &mover.alias,
        .atlas.function = job->function,
    };
    alias_initialize(&mover.alias, job->module);
    bool succeeded = consider_function(&mover);

    hoist_forget(&mover.hoister);
    alias_forget(&mover.alias);
    arena_release(&mover.atlas.arena);
    arena_release(&mover.arena);
    if (mover.has_changed) {
        prune_dead_code(job);
    }
    return succeeded;
}
