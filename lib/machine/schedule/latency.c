#include "machine/schedule/latency.h"

#include "machine/schedule/region.h"

const uint8_t unit_latency_cycles[RISCV_UNIT_COUNT] = {
    [RISCV_UNIT_LOAD] = 3,           [RISCV_UNIT_STORE] = 1,         [RISCV_UNIT_ALU] = 1,
    [RISCV_UNIT_MULTIPLY] = 3,       [RISCV_UNIT_DIVIDE] = 18,       [RISCV_UNIT_BRANCH] = 1,
    [RISCV_UNIT_JUMP] = 1,           [RISCV_UNIT_INDIRECT_JUMP] = 1, [RISCV_UNIT_FLOAT_ADD] = 3,
    [RISCV_UNIT_FLOAT_MULTIPLY] = 4, [RISCV_UNIT_FLOAT_FMA] = 6,     [RISCV_UNIT_FLOAT_SIMPLE] = 2,
    [RISCV_UNIT_FLOAT_CONVERT] = 4,  [RISCV_UNIT_FLOAT_DIVIDE] = 12, [RISCV_UNIT_FLOAT_SQRT] = 16,
    [RISCV_UNIT_PREFETCH] = 1,       [RISCV_UNIT_ATOMIC] = 1,        [RISCV_UNIT_SYSTEM] = 1,
};

unsigned pair_latency_cycles(const struct rule *rule, const struct riscv_instruction *first,
                             const struct riscv_instruction *second, bool is_fed)
{
    unsigned one = unit_latency_cycles[first->unit];
    unsigned other = unit_latency_cycles[second->unit];

    if (rule->latency_cycles) {
        /* No rule makes an access quicker than it is alone. */
        uint64_t access = max_u64(is_access(first) ? one : 0, is_access(second) ? other : 0);
        return (unsigned)max_u64(rule->latency_cycles, access);
    }
    return is_fed ? one + other : (unsigned)max_u64(one, other);
}
