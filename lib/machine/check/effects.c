#include "machine/check/effects.h"

#include "machine/check/state.h"
#include "riscv/opcodes.h"

/* Keeps the time linear. On average, a scheduler with a window passes far fewer than this. */
enum {
    MOST_INVERSIONS_PER_EFFECT = 256
};

static bool writes_sp(const struct machine_instruction *instruction)
{
    return registers_written(instruction) & register_bit(RISCV_SP);
}

bool has_effect(const struct machine_instruction *instruction)
{
    return is_memory_access(instruction) || writes_sp(instruction) ||
           instruction->flags & MACHINE_ORDERED;
}

/* What an `addi sp, sp, constant` adds; zero for any other instruction. */
static int32_t stack_step(const struct machine_instruction *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    bool is_step = !(instruction->flags & MACHINE_OPAQUE) && !instruction->relocation &&
                   decoded->opcode == RISCV_OP_ADDI && decoded->source1 == RISCV_SP;
    return is_step ? decoded->immediate : 0;
}

/* An access may run before a release that it followed, or after an allocation that followed it. */
static bool stack_allows(const struct machine_instruction *earlier,
                         const struct machine_instruction *later)
{
    if (writes_sp(earlier) && writes_sp(later)) {
        return false;
    }
    if (writes_sp(earlier) && is_memory_access(later)) {
        return stack_step(earlier) > 0;
    }
    if (writes_sp(later) && is_memory_access(earlier)) {
        return stack_step(later) < 0;
    }
    return true;
}

/* Addresses wrap around, so the distance must suffice both ways. */
static bool are_apart(uint64_t left, unsigned left_bytes, uint64_t right, unsigned right_bytes)
{
    return right - left >= left_bytes && left - right >= right_bytes;
}

static bool are_disjoint(const struct machine_instruction *left, struct value left_address,
                         const struct machine_instruction *right, struct value right_address)
{
    unsigned left_bytes = left->decoded.access_bytes;
    unsigned right_bytes = right->decoded.access_bytes;
    if (left_address.root == right_address.root) {
        return are_apart(left_address.offset, left_bytes, right_address.offset, right_bytes);
    }

    if ((left->flags ^ right->flags) & MACHINE_PRIVATE) {
        return true;
    }
    return left->flags & MACHINE_PRIVATE && !((left->flags | right->flags) & MACHINE_OPAQUE) &&
           are_apart((uint64_t)left->frame_offset, left_bytes, (uint64_t)right->frame_offset,
                     right_bytes);
}

static enum check_fault check_exchange(const struct machine_block *block,
                                       const struct effect *first, const struct effect *second)
{
    const struct machine_instruction *earlier = &block->instructions[first->origin];
    const struct machine_instruction *later = &block->instructions[second->origin];

    if (earlier->flags & later->flags & MACHINE_ORDERED) {
        return CHECK_UNWIND_ORDER;
    }
    if (!stack_allows(earlier, later)) {
        return CHECK_STACK_ORDER;
    }
    if (!is_memory_access(earlier) || !is_memory_access(later)) {
        return CHECK_PASSED;
    }

    bool both_load =
        earlier->decoded.unit == RISCV_UNIT_LOAD && later->decoded.unit == RISCV_UNIT_LOAD;
    if (!both_load && !are_disjoint(earlier, first->address, later, second->address)) {
        return CHECK_MEMORY_ORDER;
    }
    bool one_is_plain = block->no_volatile || (earlier->flags | later->flags) & MACHINE_SPILL;
    return one_is_plain ? CHECK_PASSED : CHECK_VOLATILE_ORDER;
}

/* An insertion sort, back into the block's order, meets each inversion exactly once. */
enum check_fault check_effects(const struct machine_block *block, struct effect *effects,
                               size_t count, struct inversion *culprits)
{
    uint64_t allowance = (uint64_t)count * MOST_INVERSIONS_PER_EFFECT;

    for (size_t next = 1; next < count; next++) {
        struct effect earlier = effects[next];
        size_t place = next;
        for (; place > 0 && effects[place - 1].origin > earlier.origin; place--) {
            const struct effect *later = &effects[place - 1];
            enum check_fault fault =
                allowance-- == 0 ? CHECK_TOO_DISORDERED : check_exchange(block, &earlier, later);
            if (fault != CHECK_PASSED) {
                *culprits = (struct inversion){earlier.origin, later->origin};
                return fault;
            }
            effects[place] = *later;
        }
        effects[place] = earlier;
    }
    return CHECK_PASSED;
}
