/*
 * Follows addresses of the stack frame through each function.
 *
 * Offsets count from the stack pointer at the function's entry. There is no red zone, so at that
 * moment no other pointer reaches below it. If no register derived from sp is then stored or handed
 * to other code, the frame is private: only accesses through such registers reach it.
 *
 * Exact offsets of sp and s0 pass from node to node. Those of other registers, and the constants
 * that large frames are addressed with, are followed only within a node.
 */
#include <caif/assembly.h>

#include "machine/text/convention.h"
#include "machine/text/passes.h"
#include "machine/text/slots.h"
#include "riscv/opcodes.h"

enum {
    LARGEST_VALUE = 1 << 30,
    VARIADIC_AREA_BYTES = 64, /* It may lie between the frame pointer and the caller's frame. */
};

/* What holds between two nodes. */
struct state {
    register_mask derived;  /* They may hold an address of the frame. */
    register_mask pristine; /* They certainly hold what the caller expects back. */
    int32_t sp_offset;
    int32_t fp_offset;
    bool is_reached;
};

static const struct state entry_state = {UINT64_C(1) << RISCV_SP, UNWOUND_REGISTERS, 0,
                                         UNKNOWN_OFFSET, true};
static const struct state unknown_state = {EVERY_REGISTER, 0, UNKNOWN_OFFSET, UNKNOWN_OFFSET, true};

struct progress {
    struct state state; /* At the node's start. */
    bool is_queued;
    bool is_landing_pad;
};

struct analysis {
    struct listing *listing;
    struct progress *progress;
    struct node **queue;
    size_t queued_count;

    /* Of the current function. */
    struct function *function;
    struct state at_calls;
    struct state at_indirect_jumps;
    register_mask saved; /* Their entry values are stored in the frame. */
    bool is_stored;      /* An address of the frame reaches memory, or code that is out of sight. */
    bool is_passed;      /* One reaches a callee or an unknown statement. */
};

/* What holds between two instructions. */
struct machine {
    register_mask derived;
    register_mask pristine;
    register_mask addresses; /* Their `values` are offsets in the frame. */
    register_mask constants;
    int32_t values[RISCV_DISCARD];
};

static bool holds(register_mask mask, unsigned number)
{
    return mask >> number & 1;
}

static void set_value(struct machine *machine, register_mask *kind, unsigned number, int64_t value)
{
    if (value > -LARGEST_VALUE && value < LARGEST_VALUE && number != RISCV_DISCARD) {
        *kind |= UINT64_C(1) << number;
        machine->values[number] = (int32_t)value;
    }
}

static void load_state(struct machine *machine, const struct state *state)
{
    machine->derived = state->derived;
    machine->pristine = state->pristine;
    machine->addresses = machine->constants = 0;
    set_value(machine, &machine->constants, RISCV_ZERO, 0);
    set_value(machine, &machine->addresses, RISCV_SP, state->sp_offset);
    set_value(machine, &machine->addresses, RISCV_FP, state->fp_offset);
}

static int32_t offset_in(const struct machine *machine, unsigned number)
{
    return holds(machine->addresses, number) ? machine->values[number] : UNKNOWN_OFFSET;
}

static struct state current_state(const struct machine *machine)
{
    return (struct state){machine->derived, machine->pristine, offset_in(machine, RISCV_SP),
                          offset_in(machine, RISCV_FP), true};
}

/* Weakens `state` to cover `other` too, and tells whether that changed it. */
static bool merge(struct state *state, struct state other)
{
    if (!state->is_reached || !other.is_reached) {
        *state = other.is_reached ? other : *state;
        return other.is_reached;
    }

    struct state old = *state;
    state->derived |= other.derived;
    state->pristine &= other.pristine;
    state->sp_offset = old.sp_offset == other.sp_offset ? old.sp_offset : UNKNOWN_OFFSET;
    state->fp_offset = old.fp_offset == other.fp_offset ? old.fp_offset : UNKNOWN_OFFSET;
    return state->derived != old.derived || state->pristine != old.pristine ||
           state->sp_offset != old.sp_offset || state->fp_offset != old.fp_offset;
}

static void overwrite(struct machine *machine, register_mask written, bool is_derived)
{
    written &= ~UINT64_C(1);
    machine->pristine &= ~written;
    machine->addresses &= ~written;
    machine->constants &= ~written;
    machine->derived = is_derived ? machine->derived | written : machine->derived & ~written;
    machine->derived |= register_bit(RISCV_SP);
}

/* Code out of sight takes the registers `given`, and may leave anything in those `changed`. */
static void run_unseen(struct analysis *analysis, struct machine *machine, register_mask given,
                       register_mask changed)
{
    register_mask derived = machine->derived;
    bool receives_address = derived & given;
    analysis->is_passed |= receives_address;
    overwrite(machine, changed, receives_address);
    machine->derived |= derived;
}

/* A person's local helper may work on its caller's frame, through sp. */
static bool calls_helper(const struct statement *call)
{
    return call->symbol && call->symbol->node &&
           (call->symbol->node->has_unknown_predecessor || call->symbol->flags & SYMBOL_AMBIGUOUS);
}

static void run_call(struct analysis *analysis, struct machine *machine,
                     const struct statement *call)
{
    register_mask changed = CLOBBERED_REGISTERS | register_bit(RISCV_RA);
    if (call->decoded.destination != RISCV_RA) {
        run_unseen(analysis, machine, EVERY_REGISTER, EVERY_REGISTER);
    } else if (analysis->listing->is_compiled) {
        run_unseen(analysis, machine, passed_by(analysis->listing, call), changed);
    } else if (calls_helper(call)) {
        run_unseen(analysis, machine, EVERY_REGISTER, changed);
    } else {
        run_unseen(analysis, machine, ~register_bit(RISCV_SP), changed);
    }
    merge(&analysis->at_calls, current_state(machine));
}

static void run_access(struct analysis *analysis, struct machine *machine, struct statement *access)
{
    const struct riscv_instruction *decoded = &access->decoded;
    int64_t offset = (int64_t)offset_in(machine, decoded->source1) + decoded->immediate;
    bool is_exact = holds(machine->addresses, decoded->source1) && !access->relocation;

    access->flags &= ~(AT_FRAME_OFFSET | ANYWHERE_IN_FRAME | STORES_ENTRY_VALUE);
    if (is_exact && offset + decoded->access_bytes <= 0) {
        access->flags |= AT_FRAME_OFFSET;
        access->flags |=
            machine->pristine & register_bit(decoded->source2) ? STORES_ENTRY_VALUE : 0;
        access->frame_offset = (int32_t)offset;
        analysis->saved |= machine->pristine & register_bit(decoded->source2);
    } else if (machine->derived & register_bit(decoded->source1) && !(is_exact && offset >= 0)) {
        access->flags |= ANYWHERE_IN_FRAME;
    }

    analysis->is_stored |= (machine->derived & register_bit(decoded->source2)) != 0;
    overwrite(machine, instruction_writes(access), false);
}

/* The mask that an instruction's result belongs in, with its value; NULL if it is not known. */
static register_mask *evaluate(struct machine *machine, const struct riscv_instruction *decoded,
                               int64_t *value)
{
    unsigned left = decoded->source1;
    unsigned right = decoded->source2;
    if (decoded->opcode == RISCV_OP_ADD && holds(machine->constants, left)) {
        left = decoded->source2;
        right = decoded->source1;
    }
    if (!holds(machine->addresses | machine->constants, left) ||
        !holds(machine->constants, right)) {
        return NULL;
    }

    register_mask *kind =
        holds(machine->addresses, left) ? &machine->addresses : &machine->constants;
    int64_t addend = (int64_t)machine->values[right] + decoded->immediate;
    *value = machine->values[left] + (decoded->opcode == RISCV_OP_SUB ? -addend : addend);
    switch (decoded->opcode) {
    case RISCV_OP_LUI:
    case RISCV_OP_ADDI:
    case RISCV_OP_ADD:
    case RISCV_OP_SUB:
        return kind;
    case RISCV_OP_ADDIW:
        return kind == &machine->constants ? kind : NULL;
    default:
        return NULL;
    }
}

static void run_arithmetic(struct analysis *analysis, struct machine *machine,
                           struct statement *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    int64_t value = 0;
    bool is_plain = !(instruction->flags & IS_MACRO) && !instruction->relocation;
    register_mask *kind = is_plain ? evaluate(machine, decoded, &value) : NULL;

    if (decoded->destination == RISCV_FP && decoded->source1 == RISCV_SP &&
        decoded->opcode == RISCV_OP_ADDI) {
        analysis->function->has_frame_pointer |= !kind || value >= -VARIADIC_AREA_BYTES;
    }
    overwrite(machine, instruction_writes(instruction),
              machine->derived & instruction_reads(instruction));
    if (kind) {
        set_value(machine, kind, decoded->destination, value);
    }
    if (decoded->destination == RISCV_SP) {
        instruction->frame_offset = offset_in(machine, RISCV_SP);
    } else if (kind == &machine->addresses && decoded->destination != RISCV_DISCARD) {
        instruction->flags |= MAKES_FRAME_ADDRESS;
        instruction->frame_offset = offset_in(machine, decoded->destination);
    }
}

static void run_statement(struct analysis *analysis, struct machine *machine,
                          struct statement *statement)
{
    if (statement->kind == STATEMENT_UNKNOWN) {
        /* It may be a system call, or a branch. */
        run_unseen(analysis, machine, statement->mentions | ARGUMENT_REGISTERS,
                   statement->mentions | CLOBBERED_REGISTERS);
        merge(&analysis->at_indirect_jumps, current_state(machine));
    } else if (statement->flow == FLOW_CALL) {
        run_call(analysis, machine, statement);
    } else if (is_access(statement)) {
        run_access(analysis, machine, statement);
    } else if (statement->kind == STATEMENT_INSTRUCTION) {
        run_arithmetic(analysis, machine, statement);
    }
}

static struct progress *progress_of(const struct analysis *analysis, const struct node *node)
{
    return &analysis->progress[node - analysis->listing->nodes];
}

static void reach(struct analysis *analysis, struct node *node, struct state state)
{
    struct progress *progress = progress_of(analysis, node);
    if (merge(&progress->state, state) && !progress->is_queued) {
        progress->is_queued = true;
        analysis->queue[analysis->queued_count++] = node;
    }
}

static void visit(struct analysis *analysis, struct node *node)
{
    struct machine machine = {0};
    load_state(&machine, &progress_of(analysis, node)->state);
    node->stack_offset = offset_in(&machine, RISCV_SP);
    FOR_EACH_STATEMENT (statement, node) {
        run_statement(analysis, &machine, statement);
    }

    struct state state = current_state(&machine);
    if (node->target) {
        reach(analysis, node->target, state);
    } else if (node->transfer && node->transfer->flow != FLOW_RETURN && !node->transfer->symbol) {
        merge(&analysis->at_indirect_jumps, state);
    } else if (node->transfer && node->transfer->flow != FLOW_RETURN) {
        /* A cold part may hand the frame out, and come back through a table. */
        analysis->is_stored |= state.sp_offset != 0;
    }
    if (fallen_into(node)) {
        reach(analysis, node->next, state);
    }
}

/* Tells whether there was anything to do. A state only weakens, a bounded number of times. */
static bool drain(struct analysis *analysis)
{
    bool had_work = analysis->queued_count > 0;
    while (analysis->queued_count > 0) {
        struct node *node = analysis->queue[--analysis->queued_count];
        progress_of(analysis, node)->is_queued = false;
        visit(analysis, node);
    }
    return had_work;
}

static void reach_from_nowhere(struct analysis *analysis, struct node *node)
{
    analysis->is_stored = true;
    reach(analysis, node, unknown_state);
}

/* A compiler jumps to a label's address only from the label's own function. */
static void reach_table_targets(struct analysis *analysis)
{
    FOR_EACH_NODE_OF (node, analysis->function) {
        if (!node->is_entry && has_label(node, SYMBOL_ADDRESS_TAKEN)) {
            reach(analysis, node, analysis->at_indirect_jumps);
        }
    }
}

/* Of the labels in an exception table, the landing pads are those that nothing else reaches. */
static void reach_landing_pads(struct analysis *analysis)
{
    bool follows_code = false;
    FOR_EACH_NODE_OF (node, analysis->function) {
        struct progress *progress = progress_of(analysis, node);
        if (follows_code && has_label(node, SYMBOL_IN_EXCEPTION_TABLE)) {
            progress->is_landing_pad |= !progress->state.is_reached;

            /* One may also follow a call that never returns, and seem to be reached from there. */
            struct state state = progress->is_landing_pad ? analysis->at_calls : progress->state;
            state.derived |= analysis->at_calls.derived;
            reach(analysis, node, state);
        }
        follows_code = follows_code || has_code(node);
    }
}

static void settle(struct analysis *analysis)
{
    drain(analysis);
    do {
        do {
            reach_table_targets(analysis);
        } while (drain(analysis));
        reach_landing_pads(analysis);
    } while (drain(analysis));
}

static void follow_addresses(struct analysis *analysis)
{
    bool is_compiled = analysis->listing->is_compiled;
    FOR_EACH_NODE_OF (node, analysis->function) {
        bool is_entry = node->is_entry || node == analysis->function->first;
        if (node->has_unknown_predecessor ||
            (!is_entry && !is_compiled && has_label(node, SYMBOL_ADDRESS_TAKEN))) {
            reach_from_nowhere(analysis, node);
        } else if (is_entry) {
            reach(analysis, node, entry_state);
        }
    }
    settle(analysis);

    FOR_EACH_NODE_OF (node, analysis->function) {
        if (!progress_of(analysis, node)->state.is_reached && has_code(node)) {
            reach_from_nowhere(analysis, node);
        }
    }
    settle(analysis);
}

/* Other code can read a global register variable. A saved register that is not saved is one. */
static bool is_in_register_variable(const struct analysis *analysis, register_mask reserved)
{
    register_mask variables = reserved | POINTER_REGISTERS | (SAVED_REGISTERS & ~analysis->saved);
    register_mask derived = analysis->at_calls.derived | analysis->at_indirect_jumps.derived;
    return derived & variables & ~register_bit(RISCV_SP);
}

static void analyse_function(struct analysis *analysis, struct slot_table *slots,
                             register_mask reserved)
{
    struct function *function = analysis->function;
    follow_addresses(analysis);
    if (function->is_irregular) {
        return;
    }

    analysis->is_passed |= is_in_register_variable(analysis, reserved);
    bool is_vouched = function->facts & CAIF_FACT_PRIVATE_FRAME;
    function->has_closed_frame = !analysis->is_stored && !analysis->is_passed;
    function->has_private_frame = !analysis->is_stored && (!analysis->is_passed || is_vouched);

    /* A person may save registers in a structure whose address is then passed around. */
    find_slots(slots, function, analysis->listing->is_compiled || function->has_private_frame);
}

void analyse_frames(struct listing *listing, const struct promises *promises)
{
    struct progress *progress = ARENA_NEW(&listing->arena, struct progress, listing->node_count);
    struct node **queue = ARENA_NEW(&listing->arena, struct node *, listing->node_count);
    struct slot_table *slots = slot_table_create(&listing->arena, promises->reserved);
    if (listing->arena.exhausted) {
        return;
    }

    FOR_EACH_NODE (node, listing) {
        if (node == node->function->first && node->section->has_instructions) {
            struct analysis analysis = {listing, progress, queue, .function = node->function};
            analyse_function(&analysis, slots, promises->reserved);
        }
    }
}
