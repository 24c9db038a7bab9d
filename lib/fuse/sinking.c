/*
 * Whether a head may sink to its tail: the mirror of rising.c. The chain is now what depends on the
 * head's value, so it may hold stores, and is empty when the head is one.
 */
#include "fuse/inquiry.h"

/* Whether a value is the head, or one of the chain among the first `end` of the catalyst. */
static bool sinks(const struct inquiry *inquiry, LLVMValueRef value, size_t end)
{
    const struct move *move = inquiry->move;
    for (size_t index = LLVMIsAInstruction(value) ? end : 0; index-- > 0;) {
        if (move->catalyst[index] == value) {
            return move->in_chain[index];
        }
    }
    return value == inquiry->head.instruction;
}

static bool uses_what_sinks(const struct inquiry *inquiry, LLVMValueRef user, int operand_count,
                            size_t end)
{
    for (int index = 0; index < operand_count; index++) {
        if (sinks(inquiry, LLVMGetOperand(user, index), end)) {
            return true;
        }
    }
    return false;
}

/* Definitions precede their uses, so one forward sweep finds all that needs the head. */
static bool collect_chain(struct inquiry *inquiry)
{
    struct move *move = inquiry->move;
    for (size_t index = 0; index < move->catalyst_count; index++) {
        LLVMValueRef member = move->catalyst[index];
        move->in_chain[index] = uses_what_sinks(inquiry, member, LLVMGetNumOperands(member), index);
        inquiry_keep_pair_together(inquiry, index);
    }
    if (uses_what_sinks(inquiry, inquiry->tail.instruction, inquiry_tail_operands(inquiry),
                        move->catalyst_count)) {
        return inquiry_refuse(inquiry, CAIF_REASON_DEPENDS_ON_HEAD, inquiry->head.instruction);
    }

    for (size_t index = 0; index < move->catalyst_count; index++) {
        if (move->in_chain[index] && !inquiry_check_movable(inquiry, move->catalyst[index])) {
            return false;
        }
    }
    return true;
}

/* An access that moves is checked against all from `start` on that stays, and against the tail. */
static bool check_fall(struct inquiry *inquiry, const struct access *access, size_t start,
                       caif_reason conflict)
{
    const struct move *move = inquiry->move;
    for (size_t index = start; index < move->catalyst_count; index++) {
        if (!move->in_chain[index] &&
            !inquiry_check_crossing(inquiry, access, move->catalyst[index], conflict)) {
            return false;
        }
    }
    return inquiry_check_crossing(inquiry, access, inquiry->tail.instruction, conflict);
}

static bool check_chain(struct inquiry *inquiry)
{
    const struct move *move = inquiry->move;
    for (size_t index = 0; index < move->catalyst_count; index++) {
        struct access access;
        if (move->in_chain[index] && access_describe(inquiry->ir, move->catalyst[index], &access) &&
            !check_fall(inquiry, &access, index + 1, CAIF_REASON_DEPENDENT_CONFLICT)) {
            return false;
        }
    }
    return true;
}

bool inquiry_check_sinking(struct inquiry *inquiry)
{
    return (inquiry->head.effect == CAIF_MOD_REF_WRITE || collect_chain(inquiry)) &&
           inquiry_check_barriers(inquiry) &&
           check_fall(inquiry, &inquiry->head, 0, CAIF_REASON_SINK_CONFLICT) &&
           check_chain(inquiry);
}
