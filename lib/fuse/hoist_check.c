/*
 * Whether a tail may rise to its head. The memory checks are those of figures 4 and 5 in
 * "Compiler-Assisted Instruction Fusion" by Ravikiran Ravindranath Reddy and others.
 *
 * Nothing is speculated. The tail crosses only instructions that are sure to pass control on, so
 * whatever moves would have run anyway, on the same operands. That is why a division may move, and
 * why flags and metadata that imply poison or undefined behaviour stay true.
 */
#include "alias/scopes.h"
#include "fuse/hoist.h"
#include "ir/effects.h"

/* One request under examination. Each check returns false after it has set the verdict. */
struct inquiry {
    const struct hoister *hoister;
    struct alias_analysis *alias;
    const struct ir_module *ir;
    struct access head;
    struct access tail;
    struct move *move;
    struct verdict verdict;
};

static bool refuse(struct inquiry *inquiry, caif_reason reason, LLVMValueRef blocker)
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
    return access_is_plain(access) || refuse(inquiry, reason, access->instruction);
}

static bool check_end(struct inquiry *inquiry, LLVMValueRef instruction, struct access *access)
{
    if (!access_describe(inquiry->ir, instruction, access)) {
        return refuse(inquiry, CAIF_REASON_NOT_A_PAIR, instruction);
    }
    if (partner_of(inquiry, instruction)) {
        return refuse(inquiry, CAIF_REASON_ALREADY_PAIRED, instruction);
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
    return are_alike || refuse(inquiry, CAIF_REASON_NOT_A_PAIR, tail);
}

static bool collect_catalyst(struct inquiry *inquiry)
{
    struct move *move = inquiry->move;
    LLVMValueRef tail = inquiry->tail.instruction;

    LLVMValueRef next = inquiry->head.instruction;
    while ((next = LLVMGetNextInstruction(next)) != tail) {
        if (!next) {
            return refuse(inquiry, CAIF_REASON_NOT_A_PAIR, tail);
        }
        if (LLVMIsADbgInfoIntrinsic(next)) {
            continue;
        }
        if (move->catalyst_count == HOIST_LONGEST_CATALYST) {
            return refuse(inquiry, CAIF_REASON_TOO_FAR, next);
        }
        move->in_chain[move->catalyst_count] = false;
        move->catalyst[move->catalyst_count++] = next;
    }
    return true;
}

/* Puts a value into the chain if it is among the first `end` instructions of the catalyst. */
static bool require(struct inquiry *inquiry, LLVMValueRef value, size_t end)
{
    struct move *move = inquiry->move;
    if (value == inquiry->head.instruction) {
        return refuse(inquiry, CAIF_REASON_DEPENDS_ON_HEAD, value);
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

static bool check_movable(struct inquiry *inquiry, LLVMValueRef instruction)
{
    struct access access;
    if (access_describe(inquiry->ir, instruction, &access)) {
        return check_plain(inquiry, &access);
    }
    return effects_is_computation(inquiry->ir, instruction) ||
           refuse(inquiry, CAIF_REASON_IMMOVABLE, instruction);
}

/* A pinned pair moves whole or not at all. `index` may be its second half. */
static void keep_pair_together(struct inquiry *inquiry, size_t index)
{
    struct move *move = inquiry->move;
    if (index > 0 && move->in_chain[index - 1] != move->in_chain[index] &&
        partner_of(inquiry, move->catalyst[index]) == move->catalyst[index - 1]) {
        move->in_chain[index - 1] = true;
        move->in_chain[index] = true;
    }
}

/* Definitions precede their uses, so one backward sweep finds the whole chain. */
static bool collect_chain(struct inquiry *inquiry)
{
    struct move *move = inquiry->move;
    LLVMValueRef tail = inquiry->tail.instruction;

    /* The pointer is the last operand of a load and of a store. */
    int needed_operands = LLVMGetNumOperands(tail) - (move->request.derives_address ? 1 : 0);
    if (!require_operands(inquiry, tail, needed_operands, move->catalyst_count)) {
        return false;
    }

    for (size_t index = move->catalyst_count; index-- > 0;) {
        LLVMValueRef member = move->catalyst[index];
        keep_pair_together(inquiry, index);
        if (move->in_chain[index] &&
            !(check_movable(inquiry, member) &&
              require_operands(inquiry, member, LLVMGetNumOperands(member), index))) {
            return false;
        }
    }
    return true;
}

static bool check_passable_call(struct inquiry *inquiry, LLVMValueRef call)
{
    if (call_is_volatile(inquiry->ir, call)) {
        return refuse(inquiry, CAIF_REASON_VOLATILE, call);
    }
    if (call_is_barrier(inquiry->ir, call)) {
        return refuse(inquiry, CAIF_REASON_BARRIER, call);
    }
    return !alias_call_may_not_return(inquiry->alias, call) ||
           refuse(inquiry, CAIF_REASON_MAY_NOT_RETURN, call);
}

/* Whether any access at all may cross an instruction. */
static bool check_passable(struct inquiry *inquiry, LLVMValueRef instruction)
{
    struct access access;
    if (access_describe(inquiry->ir, instruction, &access)) {
        return check_plain(inquiry, &access);
    }
    if (effects_is_call(instruction)) {
        return check_passable_call(inquiry, instruction);
    }
    return !LLVMIsAFenceInst(instruction) || refuse(inquiry, CAIF_REASON_ATOMIC, instruction);
}

/* Whether two instructions depend on each other through memory: at least one of them writes. */
static bool conflicts(struct alias_analysis *alias, const struct access *access, LLVMValueRef other)
{
    bool only_reads = access->effect == CAIF_MOD_REF_READ;
    if (only_reads && LLVMIsALoadInst(other)) {
        return false;
    }

    /*
     * A store may give memory a new type, as malloc's blocks and placement new allow, so it may
     * overlap an earlier access of any type. A load must match the type that was stored last.
     */
    struct location location = location_of(access);
    location.may_change_type = !only_reads;
    return alias_mod_ref(alias, other, &location) &
           (only_reads ? CAIF_MOD_REF_WRITE : CAIF_MOD_REF_BOTH);
}

static bool check_crossing(struct inquiry *inquiry, const struct access *access,
                           LLVMValueRef crossed)
{
    if (conflicts(inquiry->alias, access, crossed)) {
        bool is_tail = access->instruction == inquiry->tail.instruction;
        return refuse(inquiry, is_tail ? CAIF_REASON_TAIL_CONFLICT : CAIF_REASON_CHAIN_CONFLICT,
                      crossed);
    }
    if (!effects_is_call(crossed)) {
        return true;
    }

    if (alias_call_may_synchronize(inquiry->alias, crossed) &&
        !alias_is_private_stack(inquiry->alias, access->pointer)) {
        return refuse(inquiry, CAIF_REASON_SYNCHRONIZES, crossed);
    }
    return !scopes_opened_for(inquiry->ir, crossed, access->instruction) ||
           refuse(inquiry, CAIF_REASON_SCOPE, crossed);
}

/* An access that moves is checked against the head, and against all before `end` that stays. */
static bool check_rise(struct inquiry *inquiry, const struct access *access, size_t end)
{
    const struct move *move = inquiry->move;
    if (conflicts(inquiry->alias, access, inquiry->head.instruction)) {
        return refuse(inquiry, CAIF_REASON_HEAD_CONFLICT, inquiry->head.instruction);
    }

    for (size_t index = 0; index < end; index++) {
        if (!move->in_chain[index] && !check_crossing(inquiry, access, move->catalyst[index])) {
            return false;
        }
    }
    return true;
}

static bool check_barriers(struct inquiry *inquiry)
{
    const struct move *move = inquiry->move;
    for (size_t index = 0; index < move->catalyst_count; index++) {
        if (!move->in_chain[index] && !check_passable(inquiry, move->catalyst[index])) {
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
            !check_rise(inquiry, &load, index)) {
            return false;
        }
    }
    return check_rise(inquiry, &inquiry->tail, move->catalyst_count);
}

struct verdict hoist_check(struct hoister *hoister, struct hoist_request request, struct move *move)
{
    struct inquiry inquiry = {
        .hoister = hoister, .alias = hoister->alias, .ir = &hoister->alias->ir, .move = move};
    move->request = request;
    move->catalyst_count = 0;
    hoister->alias->evidence = 0;

    bool is_legal = check_ends(&inquiry) && collect_catalyst(&inquiry) && collect_chain(&inquiry) &&
                    check_barriers(&inquiry) && check_memory(&inquiry);
    return is_legal ? (struct verdict){.evidence = hoister->alias->evidence} : inquiry.verdict;
}
