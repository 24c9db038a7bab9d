/*
 * Whether a tail may rise to its head. The memory checks are those of figures 4 and 5 in
 * "Compiler-Assisted Instruction Fusion" by Ravikiran Ravindranath Reddy and others.
 */
#include "fuse/inquiry.h"

/* Puts a value into the chain if it is among the first `end` instructions of the catalyst. */
static bool require(struct inquiry *inquiry, LLVMValueRef value, size_t end)
{
    struct move *move = inquiry->move;
    if (value == inquiry->head.instruction) {
        return inquiry_refuse(inquiry, CAIF_REASON_DEPENDS_ON_HEAD, value);
    }

    for (size_t index = LLVMIsAInstruction(value) ? end : 0; index-- > 0;) {
        if (move->catalyst[index] == value) {
            move->in_chain[index] = true;
            break;
        }
    }
    return true;
}

static bool require_operands(struct inquiry *inquiry, LLVMValueRef user, int operand_count,
                             size_t end)
{
    for (int index = 0; index < operand_count; index++) {
        if (!require(inquiry, LLVMGetOperand(user, index), end)) {
            return false;
        }
    }
    return true;
}

/* Definitions precede their uses, so one backward sweep finds all that the tail needs. */
static bool collect_chain(struct inquiry *inquiry)
{
    struct move *move = inquiry->move;
    if (!require_operands(inquiry, inquiry->tail.instruction, inquiry_tail_operands(inquiry),
                          move->catalyst_count)) {
        return false;
    }

    for (size_t index = move->catalyst_count; index-- > 0;) {
        LLVMValueRef member = move->catalyst[index];
        inquiry_keep_pair_together(inquiry, index);
        if (move->in_chain[index] &&
            !(inquiry_check_movable(inquiry, member) &&
              require_operands(inquiry, member, LLVMGetNumOperands(member), index))) {
            return false;
        }
    }
    return true;
}

/* An access that moves is checked against the head, and against all before `end` that stays. */
static bool check_rise(struct inquiry *inquiry, const struct access *access, size_t end,
                       caif_reason conflict)
{
    const struct move *move = inquiry->move;
    if (inquiry_conflicts(inquiry, access, inquiry->head.instruction)) {
        return inquiry_refuse(inquiry, CAIF_REASON_HEAD_CONFLICT, inquiry->head.instruction);
    }

    for (size_t index = 0; index < end; index++) {
        if (!move->in_chain[index] &&
            !inquiry_check_crossing(inquiry, access, move->catalyst[index], conflict)) {
            return false;
        }
    }
    return true;
}

static bool check_memory(struct inquiry *inquiry)
{
    const struct move *move = inquiry->move;
    for (size_t index = 0; index < move->catalyst_count; index++) {
        struct access load;
        if (move->in_chain[index] && access_describe(inquiry->ir, move->catalyst[index], &load) &&
            !check_rise(inquiry, &load, index, CAIF_REASON_CHAIN_CONFLICT)) {
            return false;
        }
    }
    return check_rise(inquiry, &inquiry->tail, move->catalyst_count, CAIF_REASON_TAIL_CONFLICT);
}

bool inquiry_check_rising(struct inquiry *inquiry)
{
    return collect_chain(inquiry) && inquiry_check_barriers(inquiry) && check_memory(inquiry);
}
