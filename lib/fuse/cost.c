/*
 * A pair saves one operation, so it is not worth a spill or a cycle on a critical path.
 *
 * Packing is a guarantee, paid for by hiding both accesses from the back end. A pair is packed
 * unless the back end would have done something better with what it can no longer see.
 */
#include "fuse/cost.h"

#include "fuse/critical.h"
#include "fuse/pack.h"
#include "ir/walk.h"

enum {
    /* A byte of a pair's span is one chance in 64 that it straddles two lines. This is how many
     * instructions of catalyst weigh as much. */
    INSTRUCTIONS_PER_BYTE = 4,
    HARMLESS_SPAN_BYTES = 16,  /* What malloc aligns to, so such a pair rarely straddles. */
    LARGEST_WAITING_LOOP = 32, /* Instructions. A larger one has work to do while a load is late. */
    /* From this many results in a block, scheduling for latency tends to spill. */
    RESULTS_THAT_SPILL = 48
};

static bool weighs_costs(const struct job *job)
{
    return job->settings->level == LEVEL_FULL && job->settings->cost_model;
}

/* A pair that the motion made is paid for already. */
static bool is_speculated(const struct job *job, const struct step *step)
{
    return ir_metadata(job->ir, step->head.instruction, METADATA_SPECULATED) &&
           ir_metadata(job->ir, step->tail.instruction, METADATA_SPECULATED);
}

static uint64_t span_of(const struct access *head, const struct access *tail,
                        int64_t distance_bytes)
{
    return distance_bytes < 0 ? head->size_bytes - distance_bytes
                              : tail->size_bytes + distance_bytes;
}

static bool is_in_one_line(const struct access *head, const struct access *tail,
                           int64_t distance_bytes)
{
    const struct access *low = distance_bytes < 0 ? tail : head;
    return LLVMGetAlignment(low->instruction) >= span_of(head, tail, distance_bytes);
}

/* An array's start is usually aligned, so a pair that starts at an even element is too. */
struct preference cost_preference(struct addresses *addresses, const struct candidate *candidate)
{
    const struct access *head = &candidate->head->access;
    const struct access *tail = &candidate->tail->access;
    const struct access *low = candidate->distance_bytes < 0 ? tail : head;
    uint64_t span_bytes = span_of(head, tail, candidate->distance_bytes);

    uint64_t risk_bytes = span_bytes;
    if (is_in_one_line(head, tail, candidate->distance_bytes)) {
        risk_bytes = 0;
    } else if (address_of(addresses, low->pointer).offset.constant % span_bytes == 0) {
        risk_bytes = span_bytes / 2;
    }
    size_t length = candidate->tail->position - candidate->head->position;
    return (struct preference){.cost = risk_bytes * INSTRUCTIONS_PER_BYTE + length,
                               .is_contiguous = span_bytes == head->size_bytes + tail->size_bytes};
}

static caif_reason cost_in_registers(struct draft *draft, const struct move *move)
{
    struct strain before;
    struct strain after;
    draft_foresee(draft, move, &before, &after);
    for (int file = 0; file < REGISTER_FILE_COUNT; file++) {
        if (after.peak[file] > before.peak[file] && after.peak[file] > registers_available(file)) {
            return CAIF_REASON_PRESSURE;
        }
    }
    return after.across_calls > before.across_calls ? CAIF_REASON_LIVE_ACROSS_CALL
                                                    : CAIF_REASON_NONE;
}

/* Both results arrive together, so a half that is in another line holds up the other. */
static bool delays_critical_load(const struct surroundings *surroundings, const struct step *step)
{
    return surroundings->loop && surroundings->demand->size <= LARGEST_WAITING_LOOP &&
           span_of(&step->head, &step->tail, step->distance_bytes) > HARMLESS_SPAN_BYTES &&
           !is_in_one_line(&step->head, &step->tail, step->distance_bytes) &&
           critical_is_chased(surroundings->loop, step->head.instruction) !=
               critical_is_chased(surroundings->loop, step->tail.instruction);
}

caif_reason cost_of_pairing(const struct job *job, const struct surroundings *surroundings,
                            struct draft *draft, const struct step *step, const struct move *move)
{
    /* The pieces of a split access pair by themselves. */
    if (target_splits(&job->target, &step->head) || target_splits(&job->target, &step->tail)) {
        return CAIF_REASON_MISALIGNED;
    }
    if (!weighs_costs(job)) {
        return CAIF_REASON_NONE;
    }
    if (delays_critical_load(surroundings, step) && !is_speculated(job, step)) {
        return CAIF_REASON_CRITICAL_LOAD;
    }
    return cost_in_registers(draft, move);
}

/* A plain access reaches the frame through `sp` and a global through `%lo`, with no `addi`. */
static bool has_free_base(const struct access *access)
{
    LLVMValueRef base = ir_without_offsets(access->pointer);
    return LLVMIsAAllocaInst(base) || LLVMIsAConstant(base);
}

static bool moves_bits(const struct access *access)
{
    return !ir_is_float_or_double(access->type) ||
           (access->effect == CAIF_MOD_REF_WRITE &&
            LLVMIsAConstant(LLVMGetOperand(access->instruction, 0)));
}

/* Whether the back end might make one wider access of the two. */
static bool may_merge(const struct target *target, const struct step *step)
{
    bool ascends = step->distance_bytes > 0;
    const struct access *low = ascends ? &step->head : &step->tail;
    const struct access *high = ascends ? &step->tail : &step->head;
    uint64_t gap_bytes = magnitude(step->distance_bytes);

    return gap_bytes == low->size_bytes && gap_bytes == high->size_bytes && gap_bytes < 8 &&
           moves_bits(low) && moves_bits(high) &&
           (target->allows_misaligned || LLVMGetAlignment(low->instruction) >= 2 * gap_bytes);
}

/* Whether an instruction is content with any bits above its operand's width. */
static bool ignores_high_bits(LLVMValueRef user, LLVMValueRef operand)
{
    switch (ir_opcode(user)) {
    case LLVMStore:
    case LLVMTrunc:
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
        return true;
    case LLVMLShr:
    case LLVMAShr:
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
    case LLVMSIToFP:
    case LLVMUIToFP:
        return LLVMGetIntTypeWidth(LLVMTypeOf(operand)) == 32; /* These have word forms. */
    default:
        return false;
    }
}

/* Whether some user would have to extend a value again, not knowing that its load has done so. */
static bool repeats_extension(LLVMValueRef value, LLVMOpcode free_extension)
{
    if (LLVMGetIntTypeWidth(LLVMTypeOf(value)) >= 64) {
        return false;
    }
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (ir_opcode(user) == free_extension ? repeats_extension(user, free_extension)
                                              : !ignores_high_bits(user, value)) {
            return true;
        }
    }
    return false;
}

static bool loses_by_packing(const struct access *access)
{
    enum extension extension = pack_extension(access);
    LLVMOpcode free_extension = extension == EXTENSION_SIGN ? LLVMSExt : LLVMZExt;
    return has_free_base(access) ||
           (extension != EXTENSION_NONE && repeats_extension(access->instruction, free_extension));
}

/*
 * In a loop the back end picks its own bases, and may give the halves different ones. Elsewhere a
 * clustered pair survives as well as a packed one, which would keep code from being merged or moved
 * between blocks. A load that was moved up must not be moved back.
 */
static bool needs_packing(const struct job *job, const struct surroundings *surroundings,
                          const struct step *step)
{
    bool is_one_block =
        LLVMGetFirstBasicBlock(job->function) == LLVMGetLastBasicBlock(job->function);
    return !weighs_costs(job) || surroundings->loop || is_one_block || is_speculated(job, step);
}

static caif_reason reason_not_to_pack(const struct job *job,
                                      const struct surroundings *surroundings,
                                      const struct tally *tally, const struct step *step)
{
    if (job->settings->pack != PACKING_AUTO) {
        return job->settings->pack == PACKING_OFF ? CAIF_REASON_REQUESTED : CAIF_REASON_NONE;
    }
    /* No access can be scheduled past a packed pair, and scheduling is how spills are avoided. */
    for (int file = 0; file < REGISTER_FILE_COUNT; file++) {
        if (tally->peak[file] > registers_available(file)) {
            return CAIF_REASON_PRESSURE;
        }
    }
    if (loses_by_packing(&step->head) || loses_by_packing(&step->tail) ||
        may_merge(&job->target, step)) {
        return CAIF_REASON_PACKING_COSTS;
    }
    return needs_packing(job, surroundings, step) ? CAIF_REASON_NONE : CAIF_REASON_PACKING_NEEDLESS;
}

/* In the worst order, all that the block computes is live at once. */
static void choose_anchoring(const struct job *job, const struct tally *tally,
                             struct step_advice *advice)
{
    int most_floats = tally->peak[REGISTERS_FLOAT] + tally->results[REGISTERS_FLOAT];
    int results = tally->results[REGISTERS_INTEGER] + tally->results[REGISTERS_FLOAT];
    advice->wants_anchors = job->settings->keep_order && job->target.has_double &&
                            most_floats > registers_available(REGISTERS_FLOAT);
    advice->wants_order = job->settings->keep_order && job->settings->level == LEVEL_FULL &&
                          results >= RESULTS_THAT_SPILL;
}

void cost_choose_packing(const struct job *job, const struct surroundings *surroundings,
                         const struct tally *tally, struct step *step)
{
    choose_anchoring(job, tally, &step->advice);
    if (step->reason == CAIF_REASON_CRITICAL_LOAD && job->settings->pack != PACKING_OFF) {
        bool head_is_chased = critical_is_chased(surroundings->loop, step->head.instruction);
        step->advice.bystander = head_is_chased ? step->tail.instruction : step->head.instruction;
    }
    if (step->action != CAIF_ACTION_LEAVE) {
        caif_reason reason = reason_not_to_pack(job, surroundings, tally, step);
        step_choose(step, reason == CAIF_REASON_NONE ? CAIF_ACTION_PACK : CAIF_ACTION_CLUSTER,
                    reason);
    }
}
