#include "exact/values/liveness.h"

#include "machine/text/convention.h"

/* Tells whether `set` grew. */
static bool include_locations(struct locations *set, const struct locations *more)
{
    bool grew = false;
    for (size_t index = 0; index < LOCATION_WORDS; index++) {
        grew |= (more->words[index] & ~set->words[index]) != 0;
        set->words[index] |= more->words[index];
    }
    return grew;
}

static bool include_liveness(struct liveness *liveness, const struct liveness *more)
{
    bool grew = include_locations(&liveness->live, &more->live);
    return include_locations(&liveness->copied, &more->copied) || grew;
}

void step_liveness_back(const struct routine *routine,
                        const struct machine_instruction *instruction, struct liveness *liveness)
{
    if (instruction->flags & MACHINE_COPY) {
        unsigned source = copy_source(routine, instruction);
        unsigned destination = copy_destination(routine, instruction);
        locations_remove(&liveness->live, destination);
        locations_remove(&liveness->copied, destination);
        locations_add(&liveness->live, source);
        locations_add(&liveness->copied, source);
        return;
    }

    liveness->live.words[0] &= ~instruction_results(instruction);
    liveness->copied.words[0] &= ~instruction_results(instruction);
    liveness->live.words[0] |= instruction_sources(instruction);
}

void find_location_liveness(const struct routine *routine, struct liveness *at_entries,
                            struct liveness *at_exits)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t index = routine->block_count; index-- > 0;) {
            const struct routine_block *block = &routine->blocks[index];
            for (size_t edge = 0; edge < block->successor_count; edge++) {
                include_liveness(&at_exits[index], &at_entries[block->successors[edge]]);
            }

            struct liveness liveness = at_exits[index];
            for (size_t position = block->count; position-- > 0;) {
                step_liveness_back(routine, &block->instructions[position], &liveness);
            }
            grew |= include_liveness(&at_entries[index], &liveness);
        }
    }
}

register_mask step_kept_registers(const struct machine_instruction *instruction, register_mask kept)
{
    register_mask written = instruction_results(instruction);
    bool may_restore = instruction->flags & (MACHINE_VERBATIM | MACHINE_OPAQUE) &&
                       instruction->decoded.unit == RISCV_UNIT_LOAD;
    return may_restore ? kept | (written & UNWOUND_REGISTERS) : kept & ~written;
}

void find_kept_registers(const struct routine *routine, register_mask *at_entries)
{
    at_entries[0] = UNWOUND_REGISTERS;
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t index = 0; index < routine->block_count; index++) {
            const struct routine_block *block = &routine->blocks[index];
            register_mask kept = at_entries[index];
            for (size_t position = 0; position < block->count; position++) {
                kept = step_kept_registers(&block->instructions[position], kept);
            }

            for (size_t edge = 0; edge < block->successor_count; edge++) {
                grew |= (kept & ~at_entries[block->successors[edge]]) != 0;
                at_entries[block->successors[edge]] |= kept;
            }
        }
    }
}
