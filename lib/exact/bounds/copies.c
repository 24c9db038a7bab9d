/* What a bound must know of the copies that it leaves out: some are forced, and some may fuse. */
#include "exact/bounds/relaxation.h"

#include "machine/schedule/region.h"

static const struct riscv_instruction copy_kinds[] = {
    {.opcode = RISCV_OP_ADDI, .unit = RISCV_UNIT_ALU},
    {.opcode = RISCV_OP_ADD, .unit = RISCV_UNIT_ALU},
    {.opcode = RISCV_OP_FSGNJ_D, .unit = RISCV_UNIT_FLOAT_SIMPLE},
    {.opcode = RISCV_OP_FSGNJ_S, .unit = RISCV_UNIT_FLOAT_SIMPLE},
    {.opcode = RISCV_OP_FMV_D_X, .unit = RISCV_UNIT_FLOAT_SIMPLE},
    {.opcode = RISCV_OP_FMV_X_D, .unit = RISCV_UNIT_FLOAT_SIMPLE},
    {.opcode = RISCV_OP_LD, .unit = RISCV_UNIT_LOAD},
    {.opcode = RISCV_OP_FLD, .unit = RISCV_UNIT_LOAD},
    {.opcode = RISCV_OP_FLW, .unit = RISCV_UNIT_LOAD},
    {.opcode = RISCV_OP_SD, .unit = RISCV_UNIT_STORE},
    {.opcode = RISCV_OP_FSD, .unit = RISCV_UNIT_STORE},
    {.opcode = RISCV_OP_FSW, .unit = RISCV_UNIT_STORE},
};

/* The registers whose values, on some path into the block, are nowhere else. */
static register_mask find_fresh_registers(const struct routine *routine,
                                          const struct routine_block *block)
{
    register_mask fresh = block == routine->blocks ? EVERY_REGISTER : 0;
    for (size_t index = 0; index < routine->block_count; index++) {
        const struct routine_block *before = &routine->blocks[index];
        const struct machine_instruction *last =
            before->count ? &before->instructions[before->count - 1] : NULL;
        if (!last || !(last->flags & MACHINE_PINNED) || !(last->flags & MACHINE_OPAQUE)) {
            continue;
        }

        for (size_t edge = 0; edge < before->successor_count; edge++) {
            fresh |= &routine->blocks[before->successors[edge]] == block ? last->writes : 0;
        }
    }
    return fresh;
}

static uint32_t copies_to_reach(const struct precedence *precedence, register_mask fresh,
                                local_value value, register_mask wanted)
{
    uint32_t producer = producer_of(value);
    register_mask home = register_bit(home_of(value));

    if (producer == NO_ORIGIN && !(fresh & home)) {
        return 0;
    }
    if (producer != NO_ORIGIN && !keeps_registers(precedence->block, producer)) {
        return (uint32_t)__builtin_popcountll(wanted) - 1;
    }
    return (uint32_t)__builtin_popcountll(wanted & ~home);
}

/* The registers that must hold a read's value; none, unless it is that value's first read. */
static register_mask registers_wanted(const struct precedence *precedence, size_t read)
{
    register_mask wanted = 0;
    for (size_t other = 0; other < precedence->fixed_read_count; other++) {
        if (precedence->fixed_reads[other].value == precedence->fixed_reads[read].value) {
            if (other < read) {
                return 0;
            }
            wanted |= register_bit(precedence->fixed_reads[other].number);
        }
    }
    return wanted;
}

uint32_t count_forced_copies(const struct precedence *precedence)
{
    if (precedence->fixed_read_count == 0) {
        return 0;
    }

    register_mask fresh = find_fresh_registers(precedence->routine, precedence->block);
    uint32_t copies = 0;

    for (size_t read = 0; read < precedence->fixed_read_count; read++) {
        register_mask wanted = registers_wanted(precedence, read);
        if (wanted) {
            copies +=
                copies_to_reach(precedence, fresh, precedence->fixed_reads[read].value, wanted);
        }
    }
    return copies;
}

/* Judges by opcodes alone. */
static bool may_fuse_with_copy(const struct rule_set *rules, unsigned opcode, bool has_slots)
{
    for (size_t kind = 0; kind < COUNT_OF(copy_kinds); kind++) {
        const struct riscv_instruction *copy = &copy_kinds[kind];
        if ((has_slots || !is_access(copy)) && (rules_candidates(rules, opcode, copy->opcode) |
                                                rules_candidates(rules, copy->opcode, opcode))) {
            return true;
        }
    }
    return false;
}

uint32_t count_copy_slots(const struct rule_set *rules, const struct precedence *precedence)
{
    const struct routine_block *block = precedence->block;
    bool has_slots = precedence->routine->slot_count && block->reaches_slots;
    uint32_t unfused = count_forced_copies(precedence);

    for (size_t index = 0; unfused && index < block->count; index++) {
        const struct machine_instruction *instruction = &block->instructions[index];
        unfused -= !(instruction->flags & (MACHINE_COPY | MACHINE_OPAQUE)) &&
                   may_fuse_with_copy(rules, instruction->decoded.opcode, has_slots);
    }
    for (size_t kind = 0; kind < COUNT_OF(copy_kinds); kind++) {
        if (may_fuse_with_copy(rules, copy_kinds[kind].opcode, has_slots)) {
            return (unfused + 1) / 2;
        }
    }
    return unfused;
}

static void allow_for_pair(const struct rule_set *rules, const struct riscv_instruction *first,
                           const struct riscv_instruction *second, struct execution *execution)
{
    for (uint64_t left = rules_candidates(rules, first->opcode, second->opcode); left;
         left &= left - 1) {
        struct execution fused =
            pair_execution(&rules->rules[__builtin_ctzll(left)], first, second, false);
        *execution = better_of_executions(*execution, fused);
    }
}

struct execution execution_beside_copies(const struct rule_set *rules,
                                         const struct machine_instruction *operation)
{
    struct execution execution = single_execution(operation);
    if (operation->flags & MACHINE_OPAQUE) {
        return execution;
    }

    for (size_t kind = 0; kind < COUNT_OF(copy_kinds); kind++) {
        allow_for_pair(rules, &operation->decoded, &copy_kinds[kind], &execution);
        allow_for_pair(rules, &copy_kinds[kind], &operation->decoded, &execution);
    }
    return execution;
}
