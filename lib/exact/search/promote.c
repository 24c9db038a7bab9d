#include "exact/search/promote.h"

enum {
    WHOLE_REGISTER_BYTES = 8,
    INSTRUCTIONS_PER_WORK = 16,
};

static bool names_slot(const struct routine *routine, const struct machine_instruction *instruction,
                       unsigned slot)
{
    return instruction->flags & MACHINE_COPY && (copy_source(routine, instruction) == slot ||
                                                 copy_destination(routine, instruction) == slot);
}

/* The registers that a move could exchange with the one that a spill or a reload names. */
static register_mask registers_for_access(const struct routine *routine,
                                          const struct routine_block *block, uint32_t position)
{
    const struct machine_instruction *access = &block->instructions[position];
    uint64_t number = min_u64(copy_source(routine, access), copy_destination(routine, access));
    bool may_change = number != RISCV_ZERO && !keeps_registers(block, position);
    return may_change ? file_of_register((unsigned)number) : 0;
}

/* Those that the unwinder reads anywhere in the block. */
static register_mask registers_kept_in(const struct draft *draft, size_t index)
{
    register_mask kept = draft->boundaries.kept[index];
    for (size_t position = 0; position < draft->blocks[index].count; position++) {
        kept |= step_kept_registers(&draft->blocks[index].instructions[position], 0);
    }
    return kept;
}

/* The registers that could stand for the slot throughout one block. */
static register_mask find_idle_registers(const struct draft *draft, size_t index, unsigned slot)
{
    const struct routine_block *block = &draft->blocks[index];
    struct liveness liveness = draft->boundaries.at_exits[index];
    register_mask kept = registers_kept_in(draft, index);
    register_mask idle = EVERY_REGISTER;

    for (uint32_t position = (uint32_t)block->count; position-- > 0;) {
        const struct machine_instruction *instruction = &block->instructions[position];
        bool is_access = names_slot(&draft->routine, instruction, slot);
        bool is_spill = is_access && copy_destination(&draft->routine, instruction) == slot;
        if (is_access) {
            idle &= registers_for_access(&draft->routine, block, position);
        }
        if (is_spill || locations_have(&liveness.live, slot)) {
            idle &= ~(liveness.live.words[0] | instruction_results(instruction) | kept);
        }
        step_liveness_back(&draft->routine, instruction, &liveness);
    }

    if (locations_have(&liveness.live, slot)) {
        idle &= index == 0 ? 0 : ~(liveness.live.words[0] | kept);
    }
    return idle;
}

static bool block_names_slot(const struct draft *draft, size_t index, unsigned slot)
{
    const struct routine_block *block = &draft->blocks[index];
    for (size_t position = 0; position < block->count; position++) {
        if (names_slot(&draft->routine, &block->instructions[position], slot)) {
            return true;
        }
    }
    return false;
}

static struct rewritten replace_slot(struct arena *arena, const struct routine *routine,
                                     const struct routine_block *block, unsigned slot,
                                     unsigned number)
{
    struct rewritten result = {.instructions =
                                   ARENA_NEW(arena, struct machine_instruction, block->count)};
    for (uint32_t position = 0; result.instructions && position < block->count; position++) {
        struct machine_instruction instruction = block->instructions[position];
        if (!names_slot(routine, &instruction, slot)) {
            instruction.origin = position;
            result.instructions[result.count++] = instruction;
            continue;
        }

        unsigned source = copy_source(routine, &instruction);
        unsigned destination = copy_destination(routine, &instruction);
        if (source != number && destination != number) {
            result.instructions[result.count++] =
                source == slot ? make_copy(routine, block, number, destination)
                               : make_copy(routine, block, source, number);
        }
    }
    return result;
}

static bool put_in_register(struct draft *draft, unsigned slot, unsigned number)
{
    struct arena scratch = {0};
    struct span *spans = ARENA_NEW(&scratch, struct span, draft->routine.block_count);
    struct rewritten *blocks = ARENA_NEW(&scratch, struct rewritten, draft->routine.block_count);

    size_t count = 0;
    for (uint32_t index = 0; index < draft->routine.block_count && !scratch.exhausted; index++) {
        if (block_names_slot(draft, index, slot)) {
            spans[count] = whole_block(draft, index);
            blocks[count++] =
                replace_slot(&scratch, &draft->routine, &draft->blocks[index], slot, number);
        }
    }
    bool is_adopted =
        count > 0 && !scratch.exhausted && adopt_unless_dearer(draft, spans, blocks, count);
    release_scratch(draft, &scratch);
    return is_adopted;
}

static bool promote_slot(struct draft *draft, unsigned slot)
{
    register_mask idle = draft->routine.allocatable;
    for (size_t index = 0; idle && index < draft->routine.block_count; index++) {
        idle &= find_idle_registers(draft, index, slot);
    }
    sat_budget_charge(&draft->budget, draft->instruction_count / INSTRUCTIONS_PER_WORK);
    return idle && put_in_register(draft, slot, (unsigned)__builtin_ctzll(idle));
}

bool promote_slots(struct draft *draft)
{
    bool has_changed = false;
    for (unsigned index = 0; index < draft->routine.slot_count; index++) {
        if (draft->routine.slots[index].size_bytes == WHOLE_REGISTER_BYTES &&
            is_worth_searching(draft) && refresh_boundaries(draft)) {
            has_changed |= promote_slot(draft, FIRST_SLOT + index);
        }
    }
    return has_changed;
}
