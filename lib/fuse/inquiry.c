#include "fuse/inquiry.h"

#include "alias/scopes.h"
#include "ir/effects.h"

bool inquiry_refuse(struct inquiry *inquiry, caif_reason reason, LLVMValueRef blocker)
{
    inquiry->verdict = (struct verdict){.reason = reason, .blocker = blocker};
    return false;
}

static LLVMValueRef partner_of(const struct inquiry *inquiry, LLVMValueRef instruction)
{
    return map_find(&inquiry->hoister->partners, pointer_key(instruction));
}

static bool check_plain(struct inquiry *inquiry, const struct access *access)
{
    caif_reason reason = access->is_volatile ? CAIF_REASON_VOLATILE : CAIF_REASON_ATOMIC;
    return access_is_plain(access) || inquiry_refuse(inquiry, reason, access->instruction);
}

static bool check_end(struct inquiry *inquiry, LLVMValueRef instruction, struct access *access)
{
    if (!access_describe(inquiry->ir, instruction, access)) {
        return inquiry_refuse(inquiry, CAIF_REASON_NOT_A_PAIR, instruction);
    }
    if (partner_of(inquiry, instruction)) {
        return inquiry_refuse(inquiry, CAIF_REASON_ALREADY_PAIRED, instruction);
    }
    return check_plain(inquiry, access);
}

static bool check_ends(struct inquiry *inquiry)
{
    LLVMValueRef head = inquiry->move->request.head;
    LLVMValueRef tail = inquiry->move->request.tail;
    if (!check_end(inquiry, head, &inquiry->head) || !check_end(inquiry, tail, &inquiry->tail)) {
        return false;
    }

    bool are_alike = inquiry->head.effect == inquiry->tail.effect &&
                     LLVMGetInstructionParent(head) == LLVMGetInstructionParent(tail);
    return are_alike || inquiry_refuse(inquiry, CAIF_REASON_NOT_A_PAIR, tail);
}

static LLVMValueRef next_in_catalyst(const struct move *move, LLVMValueRef previous)
{
    if (move->request.assumed_order) {
        return move->request.assumed_order[move->catalyst_count + 1];
    }
    do {
        previous = LLVMGetNextInstruction(previous);
    } while (LLVMIsADbgInfoIntrinsic(previous));
    return previous;
}

static bool collect_catalyst(struct inquiry *inquiry)
{
    struct move *move = inquiry->move;
    LLVMValueRef tail = inquiry->tail.instruction;

    LLVMValueRef next = inquiry->head.instruction;
    while ((next = next_in_catalyst(move, next)) != tail) {
        if (!next) {
            return inquiry_refuse(inquiry, CAIF_REASON_NOT_A_PAIR, tail);
        }
        if (move->catalyst_count == HOIST_LONGEST_CATALYST) {
            return inquiry_refuse(inquiry, CAIF_REASON_TOO_FAR, next);
        }
        move->in_chain[move->catalyst_count] = false;
        move->catalyst[move->catalyst_count++] = next;
    }
    return true;
}

bool inquiry_open(struct inquiry *inquiry)
{
    return check_ends(inquiry) && collect_catalyst(inquiry);
}

/* The pointer is the last operand of a load and of a store. */
int inquiry_tail_operands(const struct inquiry *inquiry)
{
    return LLVMGetNumOperands(inquiry->tail.instruction) -
           (inquiry->move->request.derives_address ? 1 : 0);
}

void inquiry_keep_pair_together(struct inquiry *inquiry, size_t index)
{
    struct move *move = inquiry->move;
    if (index > 0 && move->in_chain[index - 1] != move->in_chain[index] &&
        partner_of(inquiry, move->catalyst[index]) == move->catalyst[index - 1]) {
        move->in_chain[index - 1] = true;
        move->in_chain[index] = true;
    }
}

bool inquiry_check_movable(struct inquiry *inquiry, LLVMValueRef instruction)
{
    struct access access;
    if (access_describe(inquiry->ir, instruction, &access)) {
        return check_plain(inquiry, &access);
    }
    return effects_is_computation(inquiry->ir, instruction) ||
           inquiry_refuse(inquiry, CAIF_REASON_IMMOVABLE, instruction);
}

static bool check_passable_call(struct inquiry *inquiry, LLVMValueRef call)
{
    if (call_is_volatile(inquiry->ir, call)) {
        return inquiry_refuse(inquiry, CAIF_REASON_VOLATILE, call);
    }
    if (call_is_barrier(inquiry->ir, call)) {
        return inquiry_refuse(inquiry, CAIF_REASON_BARRIER, call);
    }
    return !alias_call_may_not_return(inquiry->alias, call) ||
           inquiry_refuse(inquiry, CAIF_REASON_MAY_NOT_RETURN, call);
}

static bool check_passable(struct inquiry *inquiry, LLVMValueRef instruction)
{
    struct access access;
    if (access_describe(inquiry->ir, instruction, &access)) {
        return check_plain(inquiry, &access);
    }
    if (effects_is_call(instruction)) {
        return check_passable_call(inquiry, instruction);
    }
    return !LLVMIsAFenceInst(instruction) ||
           inquiry_refuse(inquiry, CAIF_REASON_ATOMIC, instruction);
}

bool inquiry_check_barriers(struct inquiry *inquiry)
{
    const struct move *move = inquiry->move;
    for (size_t index = 0; index < move->catalyst_count; index++) {
        if (!move->in_chain[index] && !check_passable(inquiry, move->catalyst[index])) {
            return false;
        }
    }
    return true;
}

bool inquiry_conflicts(const struct inquiry *inquiry, const struct access *access,
                       LLVMValueRef other)
{
    bool only_reads = access->effect == CAIF_MOD_REF_READ;
    if (only_reads && LLVMIsALoadInst(other)) {
        return false;
    }

    /*
     * A store may give memory a new type, as malloc's blocks and placement new allow, so it may
     * overlap an earlier access of any type. A load must match the type that was stored last.
     */
    LLVMValueRef later = inquiry->move->request.sinks ? other : access->instruction;
    struct location location = location_of(access);
    location.may_change_type = !LLVMIsALoadInst(later);
    return alias_mod_ref(inquiry->alias, other, &location) &
           (only_reads ? CAIF_MOD_REF_WRITE : CAIF_MOD_REF_BOTH);
}

bool inquiry_check_crossing(struct inquiry *inquiry, const struct access *access,
                            LLVMValueRef crossed, caif_reason conflict)
{
    if (inquiry_conflicts(inquiry, access, crossed)) {
        return inquiry_refuse(inquiry, conflict, crossed);
    }
    if (!effects_is_call(crossed)) {
        return true;
    }

    if (alias_call_may_synchronize(inquiry->alias, crossed) &&
        !alias_is_private_stack(inquiry->alias, access->pointer)) {
        return inquiry_refuse(inquiry, CAIF_REASON_SYNCHRONIZES, crossed);
    }
    return !scopes_opened_for(inquiry->ir, crossed, access->instruction) ||
           inquiry_refuse(inquiry, CAIF_REASON_SCOPE, crossed);
}

struct verdict hoist_check(struct hoister *hoister, struct hoist_request request, struct move *move)
{
    struct inquiry inquiry = {
        .hoister = hoister, .alias = hoister->alias, .ir = &hoister->alias->ir, .move = move};
    move->request = request;
    move->catalyst_count = 0;
    hoister->alias->evidence = 0;

    bool is_legal = inquiry_open(&inquiry) &&
                    (request.sinks ? inquiry_check_sinking : inquiry_check_rising)(&inquiry);
    return is_legal ? (struct verdict){.evidence = hoister->alias->evidence} : inquiry.verdict;
}
