#include "fuse/fusible.h"

#include "fuse/pack.h"
#include "fuse/pairs.h"
#include "rules/opcode_set.h"

enum {
    OFFSET_LIMIT_BYTES = 2048 /* Beyond it, the back end adds the rest to the base. */
};

bool rules_pair_kind(const struct rule_set *rules, enum riscv_unit unit)
{
    for (uint64_t rest = rules->memory_pairs; rest; rest &= rest - 1) {
        if (opcode_set_units(&rules->rules[__builtin_ctzll(rest)].first) == 1U << unit) {
            return true;
        }
    }
    return false;
}

/* An access of an odd size counts as the next larger one. */
static enum riscv_opcode likely_opcode(const struct access *access, bool is_store)
{
    static const uint8_t stores[] = {RISCV_OP_SB, RISCV_OP_SH, RISCV_OP_SW, RISCV_OP_SD};
    static const uint8_t loads[] = {RISCV_OP_LB, RISCV_OP_LH, RISCV_OP_LW, RISCV_OP_LD};
    static const uint8_t unsigned_loads[] = {RISCV_OP_LBU, RISCV_OP_LHU, RISCV_OP_LWU, RISCV_OP_LD};

    if (ir_is_float_or_double(access->type)) {
        bool is_double = access->size_bytes == 8;
        return is_store ? (is_double ? RISCV_OP_FSD : RISCV_OP_FSW)
                        : (is_double ? RISCV_OP_FLD : RISCV_OP_FLW);
    }
    unsigned width = __builtin_ctzll(round_up_to_power_of_two(min_u64(access->size_bytes, 8)));
    if (is_store) {
        return stores[width];
    }
    return pack_extension(access) == EXTENSION_ZERO ? unsigned_loads[width] : loads[width];
}

/* The allocator is trusted to give each value a register of its own. */
static struct riscv_instruction likely_instruction(const struct access *access, bool is_store,
                                                   int64_t offset_bytes, enum rule_half half)
{
    unsigned value =
        RISCV_A0 + half + (ir_is_float_or_double(access->type) ? RISCV_FIRST_FLOAT : 0);
    return (struct riscv_instruction){
        .immediate = (int32_t)offset_bytes,
        .opcode = likely_opcode(access, is_store),
        .unit = is_store ? RISCV_UNIT_STORE : RISCV_UNIT_LOAD,
        .access_bytes = access->size_bytes,
        .destination = is_store ? RISCV_DISCARD : value,
        .source1 = LLVMIsAAllocaInst(ir_without_offsets(access->pointer)) ? RISCV_SP : RISCV_A7,
        .source2 = is_store ? value : RISCV_ZERO,
    };
}

bool is_fusible_at(const struct rule_set *rules, const struct access *head,
                   const struct access *tail, int64_t head_offset_bytes, int64_t tail_offset_bytes)
{
    bool is_store = head->effect == CAIF_MOD_REF_WRITE;
    struct riscv_instruction first =
        likely_instruction(head, is_store, head_offset_bytes, HALF_FIRST);
    struct riscv_instruction second =
        likely_instruction(tail, is_store, tail_offset_bytes, HALF_SECOND);
    second.source1 = first.source1;
    return rules_match_same_base(rules, &first, &second) != RULE_NONE;
}

/* Overlapping accesses do not count: the back end can usually do without one of them. */
static bool are_apart_and_near(const struct access *head, const struct access *tail,
                               int64_t distance_bytes)
{
    const struct access *low = distance_bytes < 0 ? tail : head;
    const struct access *high = distance_bytes < 0 ? head : tail;
    uint64_t gap_bytes = magnitude(distance_bytes);
    return gap_bytes >= low->size_bytes && gap_bytes < PAIR_SPAN_BYTES &&
           high->size_bytes <= PAIR_SPAN_BYTES - gap_bytes;
}

static int64_t likely_offset(struct addresses *addresses, const struct access *access)
{
    LLVMValueRef base = ir_without_offsets(access->pointer);
    int64_t offset_bytes;
    bool is_known = addresses_distance(addresses, base, access->pointer, &offset_bytes);
    return is_known ? offset_bytes % OFFSET_LIMIT_BYTES : 0;
}

static bool only_distance_matters(const struct rule_set *rules)
{
    for (uint64_t rest = rules->memory_pairs; rest; rest &= rest - 1) {
        if (!rules->rules[__builtin_ctzll(rest)].is_simple) {
            return false;
        }
    }
    return true;
}

bool is_fusible(const struct rule_set *rules, struct addresses *addresses,
                const struct access *head, const struct access *tail, int64_t distance_bytes)
{
    if (!are_apart_and_near(head, tail, distance_bytes)) {
        return false;
    }
    int64_t offset_bytes = only_distance_matters(rules) ? 0 : likely_offset(addresses, head);
    return is_fusible_at(rules, head, tail, offset_bytes, offset_bytes + distance_bytes);
}
