#include "machine/text/blocks.h"

#include <caif/assembly.h>

#include "machine/text/convention.h"

/* Where an unwinding directive's instruction is to be found. */
struct anchors {
    struct member *stores[RISCV_REGISTER_COUNT]; /* Only of `stored_once`. */
    struct member *loads[RISCV_REGISTER_COUNT];  /* Only of `loaded`. */
    register_mask stored;                        /* To the stack. */
    register_mask stored_once;
    register_mask loaded; /* Their last write is a load. */
    struct riders *frame; /* Behind the last write of a register that locates the frame. */
    bool has_moving_rider;
};

static bool can_join_block(const struct statement *statement, const struct block_policy *policy)
{
    if (policy->is_for_routine) {
        return statement->kind == STATEMENT_INSTRUCTION || statement->kind == STATEMENT_UNKNOWN;
    }
    bool is_long_transfer = statement->flags & IS_MACRO && statement->flow != FLOW_NEXT;
    return statement->kind == STATEMENT_INSTRUCTION && !(statement->flags & IS_FROZEN) &&
           !is_long_transfer;
}

static bool ends_block(const struct statement *member, const struct block_policy *policy)
{
    return member->flow != FLOW_NEXT || member->kind == STATEMENT_UNKNOWN ||
           (policy->is_for_routine && instruction_writes(member) & register_bit(RISCV_SP));
}

static void add_rider(struct text_block *block, struct riders *riders,
                      const struct statement *statement)
{
    struct rider *rider = &block->rider_pool[block->rider_count++];
    *rider = (struct rider){statement, NULL};
    *(riders->last ? &riders->last->next : &riders->first) = rider;
    riders->last = rider;
}

/* NULL if it is not certain which instruction the directive speaks of. */
static struct riders *anchor_for(struct text_block *block, const struct anchors *anchors,
                                 const struct statement *directive)
{
    unsigned number = directive->decoded.source1;
    if (block->closing.first) {
        return NULL;
    }
    switch (directive->unwind) {
    case UNWIND_SAVE:
        return anchors->stored_once & register_bit(number) ? &anchors->stores[number]->riders
                                                           : NULL;
    case UNWIND_RESTORE:
        return anchors->loaded & register_bit(number) ? &anchors->loads[number]->riders : NULL;
    case UNWIND_FRAME:
        return anchors->frame;
    case UNWIND_REMEMBER: /* It must see all of the block's changes, or none. */
        return anchors->has_moving_rider ? &block->closing : &block->opening;
    default:
        return NULL;
    }
}

static void note_anchor(struct anchors *anchors, struct member *member, register_mask cfa_registers)
{
    const struct riscv_instruction *decoded = &member->statement->decoded;
    register_mask writes = instruction_writes(member->statement);
    anchors->frame = writes & cfa_registers ? &member->riders : anchors->frame;
    anchors->loaded &= ~writes;
    anchors->stored_once &= ~writes;

    if (decoded->unit == RISCV_UNIT_LOAD) {
        anchors->loaded |= register_bit(decoded->destination);
        anchors->loads[decoded->destination] = member;
    } else if (decoded->unit == RISCV_UNIT_STORE &&
               cfa_registers & register_bit(decoded->source1)) {
        register_mask bit = register_bit(decoded->source2);
        anchors->stored_once = (anchors->stored_once & ~bit) | (bit & ~anchors->stored);
        anchors->stored |= bit;
        anchors->stores[decoded->source2] = member;
    }
}

static void add_member(struct text_block *block, struct anchors *anchors,
                       const struct statement *instruction, const struct statement *location)
{
    struct member *member = &block->members[block->machine.count++];
    *member = (struct member){.statement = instruction, .location = location};
    note_anchor(anchors, member, block->function->cfa_registers);
}

/* Takes statements from the first instruction on. Tells whether an unwinding directive ended it. */
static bool collect(const struct node *node, const struct statement *at,
                    const struct block_policy *policy, struct text_block *block)
{
    struct anchors anchors;
    anchors.stored = anchors.stored_once = anchors.loaded = 0;
    anchors.frame = &block->opening;
    anchors.has_moving_rider = false;

    for (block->end = at; at < node->end; block->end = ++at) {
        if (can_join_block(at, policy)) {
            add_member(block, &anchors, at, node->section->location);
            if (ends_block(at, policy)) {
                block->end = at + 1;
                break;
            }
        } else if (at->kind == STATEMENT_INSTRUCTION || at->kind >= STATEMENT_LABEL) {
            break;
        } else if (at->kind == STATEMENT_LOCATION) {
            node->section->location = at;
        } else if (at->kind == STATEMENT_FILE) {
            add_rider(block, &block->opening, at); /* It must precede every .loc that uses it. */
        } else if (at->kind == STATEMENT_UNWIND) {
            struct riders *riders = anchor_for(block, &anchors, at);
            if (!riders) {
                return true;
            }
            add_rider(block, riders, at);
            anchors.has_moving_rider |= riders != &block->opening;
        }
    }
    return false;
}

/*
 * The kinds of access that are private in this block. An index into a local array reaches no spill,
 * but a walk of the frame pointers reaches saved registers.
 */
static unsigned private_accesses(const struct text_block *block)
{
    unsigned kinds =
        IN_SPILL_SLOT | IN_SAVE_SLOT | (block->function->has_private_frame ? AT_FRAME_OFFSET : 0);
    for (size_t index = 0; index < block->machine.count; index++) {
        unsigned flags = block->members[index].statement->flags;
        if (flags & ANYWHERE_IN_FRAME) {
            kinds &= flags & IS_MARKED_SPILL ? 0 : IN_SPILL_SLOT;
        }
    }
    return kinds;
}

static bool is_spill(const struct statement *access)
{
    return access->flags & IN_SAVE_SLOT || (access->flags & IS_MARKED_SPILL &&
                                            access->flags & (AT_FRAME_OFFSET | ANYWHERE_IN_FRAME));
}

static struct machine_instruction describe_instruction(const struct statement *statement,
                                                       unsigned private_kinds,
                                                       register_mask frame_registers)
{
    struct machine_instruction instruction = {
        .decoded = statement->decoded,
        .relocation = statement->relocation,
        .frame_offset = statement->frame_offset,
        .flags = (statement->flags & IS_VERBATIM ? MACHINE_VERBATIM : 0) |
                 (statement->flags & IS_GLUED ? MACHINE_GLUED : 0) |
                 (statement->flow != FLOW_NEXT ? MACHINE_PINNED : 0) |
                 (instruction_writes(statement) & frame_registers ? MACHINE_ORDERED : 0) |
                 (statement->flags & private_kinds ? MACHINE_PRIVATE : 0) |
                 (is_spill(statement) ? MACHINE_SPILL : 0),
    };
    if (statement->flags & IS_MACRO) {
        instruction.flags |= MACHINE_OPAQUE;
        instruction.reads = instruction_reads(statement);
        instruction.writes = instruction_writes(statement);
    }

    /* Two auipc instructions give different values even for one symbol. */
    if (is_auipc(statement)) {
        instruction.relocation = ~statement->begin;
    }
    return instruction;
}

/* Borrowing a saved register could falsify an unwinding directive outside the block. */
static register_mask scratch_registers(const struct function *function,
                                       const struct block_policy *policy)
{
    bool may_clobber =
        function->facts & CAIF_FACT_STANDARD_CONVENTION && !policy->has_few_registers;
    return CLOBBERED_REGISTERS & (may_clobber ? EVERY_REGISTER : function->written);
}

static void describe(struct text_block *block, const struct block_policy *policy)
{
    const struct function *function = block->function;
    struct machine_block *machine = &block->machine;
    register_mask frame_registers =
        register_bit(RISCV_SP) | (function->has_frame_pointer ? register_bit(RISCV_FP) : 0);

    unsigned private_kinds = private_accesses(block);
    for (size_t index = 0; index < machine->count; index++) {
        block->instructions[index] =
            describe_instruction(block->members[index].statement, private_kinds, frame_registers);
    }

    /* A renamed canary would outlive the instruction that is meant to clear its register. */
    register_mask guarded = function->has_stack_protector ? EVERY_REGISTER : 0;

    machine->instructions = block->instructions;
    machine->fixed = policy->fixed | POINTER_REGISTERS | frame_registers | guarded;
    machine->live_out = block->members[machine->count - 1].statement->live;
    machine->scratch = scratch_registers(function, policy) & ~machine->fixed;
    machine->no_volatile = function->facts & CAIF_FACT_NO_VOLATILE;
}

bool next_block(const struct node *node, const struct statement *from,
                const struct block_policy *policy, struct text_block *block)
{
    for (; from < node->end && !can_join_block(from, policy); from++) {
        node->section->location = from->kind == STATEMENT_LOCATION ? from : node->section->location;
    }
    if (from == node->end) {
        return false;
    }

    block->function = node->function;
    block->begin = is_auipc(from) ? from->label : from;
    block->opening = block->closing = (struct riders){0};
    block->machine.count = block->rider_count = 0;

    bool ends_at_directive = collect(node, from, policy, block);
    describe(block, policy);
    if (ends_at_directive) {
        block->instructions[block->machine.count - 1].flags |= MACHINE_PINNED;
    }
    return true;
}

static bool keeps_named_register(const struct member *member, const struct riscv_instruction *now)
{
    const struct riscv_instruction *before = &member->statement->decoded;
    for (const struct rider *rider = member->riders.first; rider; rider = rider->next) {
        if (rider->statement->unwind == UNWIND_SAVE ? now->source2 != before->source2
                                                    : now->destination != before->destination) {
            return false;
        }
    }
    return true;
}

bool keeps_unwinding_true(const struct text_block *block,
                          const struct machine_instruction *schedule)
{
    register_mask cfa_registers = block->function->cfa_registers;
    const struct member *last_writer = block->members;
    for (size_t index = 0; index < block->machine.count; index++) {
        const struct member *member = &block->members[schedule[index].origin];
        const struct riscv_instruction *now = &schedule[index].decoded;
        if (!keeps_named_register(member, now)) {
            return false;
        }
        if ((instruction_writes(member->statement) | register_bit(now->destination)) &
            cfa_registers) {
            if (member < last_writer ||
                now->destination != member->statement->decoded.destination) {
                return false;
            }
            last_writer = member;
        }
    }
    return true;
}
