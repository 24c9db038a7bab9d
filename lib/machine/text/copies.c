/*
 * Finds the instructions of a lifted function that only copy a value, and the slots that they use.
 *
 * A part of the frame is a slot if every access to it is a spill or a reload of one whole register
 * of one file, through sp. They must all be marked so, or else be in a function with no volatile
 * access, whose frame nothing else has the address of. A callee does have that of its arguments.
 *
 * `sw` and `lw` are no copies, as they extend a sign. `fmv.s`, `fsw` and `flw` are copies only of
 * values that are NaN-boxed, which a compiler's are.
 */
#include "machine/text/lifter.h"

enum {
    MOST_CANDIDATES = 64, /* The bits of a slot_mask. Further spills stay operations. */
};

typedef uint64_t slot_mask;

struct candidate {
    struct routine_slot slot;
    bool is_float;
};

/* What a block does to the candidates, and what holds around it. */
struct slot_flow {
    slot_mask stored;
    slot_mask live_in;
    slot_mask live_out;
    slot_mask filled; /* At its start: those that a callee could take for arguments. */
};

struct finder {
    struct lifter *lifter;
    struct candidate candidates[MOST_CANDIDATES];
    unsigned count;
    slot_mask rejected;
    slot_mask unmarked;
    int32_t lowest_save_offset;
    struct slot_flow *flows;
};

typedef void member_visitor(struct finder *finder, size_t block, const struct statement *statement,
                            struct machine_instruction *instruction);

static void visit_members(struct finder *finder, member_visitor *visit)
{
    for (size_t block = 0; block < finder->lifter->count; block++) {
        const struct text_block *text = &finder->lifter->texts[block];
        for (size_t index = 0; index < text->machine.count; index++) {
            visit(finder, block, text->members[index].statement, &text->instructions[index]);
        }
    }
}

static slot_mask slot_bit(unsigned number)
{
    return UINT64_C(1) << number;
}

static bool is_allocatable(const struct lifter *lifter, unsigned number)
{
    return lifter->routine->allocatable & register_bit(number);
}

static bool is_free(const struct machine_instruction *instruction)
{
    return !instruction->relocation &&
           !(instruction->flags & (MACHINE_VERBATIM | MACHINE_PINNED | MACHINE_OPAQUE));
}

static bool is_move(const struct lifter *lifter, const struct riscv_instruction *decoded)
{
    switch (decoded->opcode) {
    case RISCV_OP_ADDI:
        return decoded->immediate == 0;
    case RISCV_OP_ADD:
        return decoded->source1 == RISCV_ZERO || decoded->source2 == RISCV_ZERO;
    case RISCV_OP_FSGNJ_S:
        return decoded->source1 == decoded->source2 && lifter->listing->is_compiled;
    case RISCV_OP_FSGNJ_D:
        return decoded->source1 == decoded->source2;
    default:
        return false;
    }
}

/* Nothing can watch a closed frame, so only a source language can make its accesses volatile. */
static bool has_plain_frame(const struct lifter *lifter)
{
    bool may_have_source = lifter->listing->is_compiled || lifter->listing->names_source;
    return lifter->function->has_closed_frame && (lifter->routine->no_volatile || !may_have_source);
}

static bool may_be_slot_access(const struct lifter *lifter, const struct statement *statement,
                               const struct machine_instruction *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    bool is_single = decoded->opcode == RISCV_OP_FLW || decoded->opcode == RISCV_OP_FSW;
    bool is_private = statement->flags & IN_SPILL_SLOT || has_plain_frame(lifter);
    return statement->flags & AT_FRAME_OFFSET && is_private && is_free(instruction) &&
           (decoded->access_bytes == 8 || (is_single && lifter->listing->is_compiled)) &&
           decoded->source1 == RISCV_SP && decoded->immediate >= 0 &&
           is_allocatable(lifter, data_register(decoded));
}

/* The candidates that an access at a known offset touches. */
static slot_mask overlapped_by(const struct finder *finder, const struct statement *access)
{
    slot_mask overlapped = 0;
    for (unsigned number = 0; access->flags & AT_FRAME_OFFSET && number < finder->count; number++) {
        const struct routine_slot *slot = &finder->candidates[number].slot;
        if (access->frame_offset < slot->frame_offset + (int32_t)slot->size_bytes &&
            slot->frame_offset < access->frame_offset + access->decoded.access_bytes) {
            overlapped |= slot_bit(number);
        }
    }
    return overlapped;
}

static struct candidate candidate_of(const struct statement *access)
{
    return (struct candidate){{access->frame_offset, access->decoded.access_bytes},
                              data_register(&access->decoded) >= RISCV_FIRST_FLOAT};
}

static void propose(struct finder *finder, size_t block, const struct statement *statement,
                    struct machine_instruction *instruction)
{
    (void)block;
    if (statement->flags & IN_SAVE_SLOT && statement->frame_offset < finder->lowest_save_offset) {
        finder->lowest_save_offset = statement->frame_offset;
    }
    if (finder->count < MOST_CANDIDATES &&
        may_be_slot_access(finder->lifter, statement, instruction) &&
        !overlapped_by(finder, statement)) {
        finder->unmarked |= statement->flags & IN_SPILL_SLOT ? 0 : slot_bit(finder->count);
        finder->candidates[finder->count++] = candidate_of(statement);
    }
}

static bool fits(const struct candidate *candidate, const struct statement *access)
{
    struct candidate own = candidate_of(access);
    return own.slot.frame_offset == candidate->slot.frame_offset &&
           own.slot.size_bytes == candidate->slot.size_bytes && own.is_float == candidate->is_float;
}

static void examine(struct finder *finder, size_t block, const struct statement *statement,
                    struct machine_instruction *instruction)
{
    /* A spill or a reload between an lr and its sc could make that fail for ever. */
    finder->rejected |= statement->flags & RESERVES_MEMORY ? UINT64_MAX : 0;
    if (statement->flags & ANYWHERE_IN_FRAME) {
        finder->rejected |= statement->flags & IS_MARKED_SPILL ? UINT64_MAX : finder->unmarked;
    }

    slot_mask touched = overlapped_by(finder, statement);
    if (touched && (!may_be_slot_access(finder->lifter, statement, instruction) ||
                    !fits(&finder->candidates[__builtin_ctzll(touched)], statement))) {
        finder->rejected |= touched;
    }

    struct slot_flow *flow = &finder->flows[block];
    if (statement->decoded.unit == RISCV_UNIT_STORE) {
        flow->stored |= touched;
    } else {
        flow->live_in |= touched & ~flow->stored;
    }
}

/* Tells whether anything changed. A compiler stores the arguments of each call anew. */
static bool spread(struct finder *finder, size_t index)
{
    const struct lifter *lifter = finder->lifter;
    const struct routine_block *block = &lifter->blocks[index];
    struct slot_flow *flow = &finder->flows[index];
    bool empties =
        lifter->listing->is_compiled && last_statement(&lifter->texts[index])->flow == FLOW_CALL;
    slot_mask filled = empties ? 0 : flow->filled | flow->stored;

    bool has_changed = false;
    for (size_t edge = 0; edge < block->successor_count; edge++) {
        struct slot_flow *next = &finder->flows[block->successors[edge]];
        has_changed |= filled & ~next->filled || next->live_in & ~flow->live_out;
        next->filled |= filled;
        flow->live_out |= next->live_in;
    }
    flow->live_in |= flow->live_out & ~flow->stored;
    return has_changed;
}

/*
 * Arguments start at sp and have no gap, so they end below any save. They also end below whatever a
 * compiler reads after the call, since a callee may overwrite them.
 */
static slot_mask possible_arguments(const struct finder *finder, const struct slot_flow *flow)
{
    slot_mask kept = finder->lifter->listing->is_compiled ? flow->live_out : 0;
    int32_t end = finder->lowest_save_offset;
    for (unsigned number = 0; number < finder->count; number++) {
        int32_t offset = finder->candidates[number].slot.frame_offset;
        end = kept & slot_bit(number) && offset < end ? offset : end;
    }

    slot_mask below = 0;
    for (unsigned number = 0; number < finder->count; number++) {
        below |= finder->candidates[number].slot.frame_offset < end ? slot_bit(number) : 0;
    }
    return below & finder->unmarked & (flow->filled | flow->stored);
}

/* Whether code outside the function may go on with its frame. */
static bool hands_over_frame(const struct lifter *lifter, size_t index)
{
    const struct statement *last = last_statement(&lifter->texts[index]);
    bool is_table_jump = last->flow == FLOW_JUMP && lifter->blocks[index].successor_count > 0;
    bool may_stay = is_table_jump || last->flow == FLOW_CALL || last->kind == STATEMENT_UNKNOWN;
    return lifter->notes[index].leaves && lifter->blocks[index].stack_offset != 0 &&
           !(may_stay && lifter->listing->is_compiled);
}

/* A person's barrier may be a trap, or a return from one, to code that reads the stack. */
static bool may_take_arguments(const struct lifter *lifter, const struct statement *last)
{
    return last->flow == FLOW_CALL ||
           (last->kind == STATEMENT_UNKNOWN && !lifter->listing->is_compiled);
}

static void judge_block(struct finder *finder, size_t index)
{
    const struct lifter *lifter = finder->lifter;
    const struct routine_block *block = &lifter->blocks[index];
    const struct slot_flow *flow = &finder->flows[index];
    if (!block->reaches_slots || hands_over_frame(lifter, index)) {
        finder->rejected = UINT64_MAX;
    }
    if (may_take_arguments(lifter, last_statement(&lifter->texts[index]))) {
        finder->rejected |= possible_arguments(finder, flow);
    }

    for (unsigned number = 0; number < finder->count; number++) {
        const struct routine_slot *slot = &finder->candidates[number].slot;
        if (!block_covers_slot(block, slot)) {
            finder->rejected |= (flow->live_in | flow->live_out) & slot_bit(number);
        } else if (slot->frame_offset - block->stack_offset > RISCV_HIGHEST_IMMEDIATE) {
            finder->rejected |= slot_bit(number);
        }
    }
}

static void mark_copy(struct finder *finder, size_t block, const struct statement *statement,
                      struct machine_instruction *instruction)
{
    (void)block;
    const struct lifter *lifter = finder->lifter;
    const struct riscv_instruction *decoded = &instruction->decoded;
    if (overlapped_by(finder, statement) & ~finder->rejected) {
        instruction->flags |= MACHINE_COPY | MACHINE_PRIVATE | MACHINE_SPILL;
    } else if (is_free(instruction) && is_move(lifter, decoded) &&
               is_allocatable(lifter, decoded->destination) &&
               is_allocatable(lifter, copy_source(lifter->routine, instruction))) {
        instruction->flags |= MACHINE_COPY;
    }
}

void find_copies(struct lifter *lifter)
{
    struct finder finder = {.lifter = lifter,
                            .flows = ARENA_NEW(lifter->arena, struct slot_flow, lifter->count)};
    struct routine_slot *slots = ARENA_NEW(lifter->arena, struct routine_slot, MOST_CANDIDATES);
    if (lifter->arena->exhausted) {
        return;
    }

    visit_members(&finder, propose);
    visit_members(&finder, examine);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t index = lifter->count; index-- > 0;) {
            has_changed |= spread(&finder, index);
        }
    }
    for (size_t index = 0; index < lifter->count; index++) {
        judge_block(&finder, index);
    }

    lifter->routine->slots = slots;
    for (unsigned number = 0; number < finder.count; number++) {
        if (!(finder.rejected & slot_bit(number))) {
            slots[lifter->routine->slot_count++] = finder.candidates[number].slot;
        }
    }
    visit_members(&finder, mark_copy);
}
