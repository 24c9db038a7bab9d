/*
 * Says what the code out of sight wants and leaves, at each call, barrier and exit.
 *
 * Liveness has the answer that is safe for any function. In one that follows the standard
 * convention, a call does not want the registers that the function has saved, and nobody wants one
 * that the last call has left undefined.
 */
#include "machine/text/convention.h"
#include "machine/text/lifter.h"

#define ALL_BUT_ZERO (EVERY_REGISTER & ~UINT64_C(1))

/* What holds on every path to a point. */
struct holdings {
    register_mask saved;     /* An unwinder finds their callers' values in the frame. */
    register_mask undefined; /* Nothing has been put there since the entry or the last call. */
};

static bool is_standard_call(const struct lifter *lifter, const struct statement *statement)
{
    return statement->flow == FLOW_CALL && is_ordinary_call(statement) &&
           is_standard(lifter->function) && !lifter->may_receive_goto;
}

static bool may_write_anything(const struct lifter *lifter, const struct statement *statement)
{
    return statement->kind == STATEMENT_UNKNOWN ||
           (statement->flow == FLOW_CALL && !is_standard_call(lifter, statement));
}

/* Up to the point where its last instruction hands over control. */
static struct holdings run_block(const struct text_block *text, struct holdings holdings)
{
    for (size_t index = 0; index < text->machine.count; index++) {
        const struct statement *statement = text->members[index].statement;
        if (statement->flags & IN_SAVE_SLOT) {
            holdings.saved |= register_bit(statement->decoded.source2);
            holdings.saved &= ~instruction_writes(statement);
        }
        holdings.undefined &= ~instruction_writes(statement);
    }
    return holdings;
}

/* Tells whether any successor's holdings changed. */
static bool pass_on(const struct lifter *lifter, size_t index, struct holdings *at_starts)
{
    const struct statement *last = last_statement(&lifter->texts[index]);
    struct holdings holdings = run_block(&lifter->texts[index], at_starts[index]);
    if (is_standard_call(lifter, last)) {
        holdings.undefined = CLOBBERED_REGISTERS & ~RESULT_REGISTERS;
    } else if (may_write_anything(lifter, last)) {
        holdings.undefined = 0;
    }

    bool has_changed = false;
    for (size_t edge = 0; edge < lifter->blocks[index].successor_count; edge++) {
        struct holdings *next = &at_starts[lifter->blocks[index].successors[edge]];
        has_changed |= next->saved & ~holdings.saved || next->undefined & ~holdings.undefined;
        next->saved &= holdings.saved;
        next->undefined &= holdings.undefined;
    }
    return has_changed;
}

static void find_holdings(const struct lifter *lifter, struct holdings *at_starts)
{
    at_starts[0] =
        (struct holdings){.undefined = CLOBBERED_REGISTERS & ~lifter->function->arguments};
    for (size_t index = 1; index < lifter->count; index++) {
        at_starts[index] = (struct holdings){EVERY_REGISTER, EVERY_REGISTER};
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t index = 0; index < lifter->count; index++) {
            has_changed |= pass_on(lifter, index, at_starts);
        }
    }
}

/* Outlined code returns through t0, and its caller may have any register in use. */
static bool follows_convention(const struct statement *transfer)
{
    return transfer->flow == FLOW_CALL
               ? is_ordinary_call(transfer)
               : transfer->flow != FLOW_JUMP || transfer->decoded.source1 != RISCV_T0;
}

/* A person's caller may read any register, and do so far from the call. */
static bool may_return_anything(const struct lifter *lifter)
{
    return !lifter->listing->is_compiled && !is_standard(lifter->function) &&
           has_caller_in_file(lifter->function);
}

static register_mask find_reads(const struct lifter *lifter, size_t index, struct holdings holdings)
{
    const struct function *function = lifter->function;
    const struct statement *last = last_statement(&lifter->texts[index]);
    register_mask allocatable = lifter->routine->allocatable;
    if (last->kind == STATEMENT_UNKNOWN ||
        (last->flow == FLOW_RETURN && may_return_anything(lifter))) {
        return EVERY_REGISTER;
    }

    /* A compiler lets only a call that never returns run off the end. */
    bool runs_off =
        lifter->notes[index].runs_off && !(last->flow == FLOW_CALL && lifter->listing->is_compiled);
    register_mask reads = (runs_off ? EVERY_REGISTER : last->live) | lifter->request->reserved;
    if (is_standard_call(lifter, last) && !runs_off) {
        reads &= ~(holdings.saved & allocatable);
    }
    if (is_standard(function) && follows_convention(last)) {
        reads &= ~(holdings.undefined & allocatable & ~function->results);
    }
    return (reads & ~instruction_writes(last)) | instruction_reads(last);
}

static register_mask find_writes(const struct lifter *lifter, const struct statement *last)
{
    register_mask writes = instruction_writes(last);
    if (may_write_anything(lifter, last)) {
        bool keeps_stack = last->kind == STATEMENT_UNKNOWN
                               ? !(last->mentions & register_bit(RISCV_SP))
                               : last->decoded.destination == RISCV_RA;
        return keeps_stack ? ~register_bit(RISCV_SP) : EVERY_REGISTER;
    }
    if (last->flow == FLOW_CALL) {
        /* Any saved register that the function does not save may be a global variable. */
        writes |= CLOBBERED_REGISTERS | (SAVED_REGISTERS & ~lifter->routine->allocatable) |
                  (lifter->request->reserved & ~register_bit(RISCV_SP));
    }
    return writes;
}

/* `tail` builds its target in t1, or in t2 where landing pads are checked. */
static register_mask hidden_writes(const struct statement *last)
{
    bool is_tail = last->flags & IS_MACRO && last->flow == FLOW_JUMP && !instruction_writes(last);
    return is_tail ? register_bit(RISCV_T1) | register_bit(RISCV_T2) : 0;
}

void describe_boundaries(struct lifter *lifter)
{
    struct holdings *at_starts = ARENA_NEW(lifter->arena, struct holdings, lifter->count);
    if (!at_starts) {
        return;
    }

    find_holdings(lifter, at_starts);
    for (size_t index = 0; index < lifter->count; index++) {
        const struct text_block *text = &lifter->texts[index];
        const struct statement *last = last_statement(text);
        if (lifter->notes[index].leaves || last->flow == FLOW_CALL ||
            last->kind == STATEMENT_UNKNOWN) {
            struct machine_instruction *boundary = last_instruction(text);
            struct holdings holdings = run_block(text, at_starts[index]);
            boundary->flags |= MACHINE_PINNED | MACHINE_OPAQUE;
            boundary->reads = find_reads(lifter, index, holdings) & ALL_BUT_ZERO;
            boundary->writes = find_writes(lifter, last) & ALL_BUT_ZERO;
        }

        /* Only one of the two is overwritten, so both must keep their values up to the jump. */
        if (lifter->blocks[index].successor_count > 0) {
            last_instruction(text)->reads |= hidden_writes(last);
            last_instruction(text)->writes |= hidden_writes(last);
        }
    }
}
