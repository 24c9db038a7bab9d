/*
 * What a rule asks of two instructions. A condition is a tree, stored in prefix order with no
 * pointers, so a run of conditions can be copied and compared as it is.
 */
#ifndef RULES_CONDITION_H
#define RULES_CONDITION_H

#include "riscv/instruction.h"
#include "riscv/opcodes.h"

struct opcode_set {
    uint64_t words[(RISCV_OPCODE_COUNT + 63) / 64];
};

static inline bool opcode_set_has(const struct opcode_set *set, unsigned opcode)
{
    return set->words[opcode / 64] >> opcode % 64 & 1;
}

static inline void opcode_set_add(struct opcode_set *set, unsigned opcode)
{
    set->words[opcode / 64] |= UINT64_C(1) << opcode % 64;
}

enum rule_half {
    HALF_FIRST,
    HALF_SECOND,
};

/* Which immediates are relocations. */
enum unknown {
    UNKNOWN_FIRST_IMMEDIATE = 1 << HALF_FIRST,
    UNKNOWN_SECOND_IMMEDIATE = 1 << HALF_SECOND,
};

enum term_kind {
    TERM_RD, /* The fields of an instruction. */
    TERM_RS1,
    TERM_RS2,
    TERM_RS3,
    TERM_IMMEDIATE,
    TERM_SIZE,
    TERM_SPAN, /* Of a memory pair. */
    TERM_NUMBER,
    TERM_REGISTER,
};

/* One side of a comparison. */
struct rule_term {
    uint16_t kind; /* enum term_kind */
    uint16_t half; /* enum rule_half, of a field. */
    int32_t value; /* Of a number or a register. */
};

static inline bool term_is_field(const struct rule_term *term)
{
    return term->kind <= TERM_SIZE;
}

enum condition_kind {
    CONDITION_ALL,
    CONDITION_ANY,
    CONDITION_NOT,

    CONDITION_EQUAL, /* `left` against `right`. */
    CONDITION_UNEQUAL,
    CONDITION_LESS,
    CONDITION_AT_MOST,
    CONDITION_GREATER,
    CONDITION_AT_LEAST,
    CONDITION_IN, /* `left` from `right` to `number`. */
    CONDITION_IS, /* The opcode of `left.half` is one of `opcodes`. */

    CONDITION_FEEDS,
    CONDITION_CHAIN,
    CONDITION_SINGLE_USE,

    CONDITION_SAME_BASE,
    CONDITION_SAME_SIZE,
    CONDITION_CONTIGUOUS,
    CONDITION_ASCENDING,
    CONDITION_DESCENDING,
    CONDITION_ALIGNED, /* To `number` bytes; for 0, to the two sizes' sum. */
    CONDITION_KIND_COUNT,
};

struct condition {
    struct opcode_set opcodes;
    struct rule_term left;
    struct rule_term right;
    int32_t number;
    uint16_t size;    /* Of the tree that starts here. */
    uint8_t kind;     /* enum condition_kind */
    bool commutative; /* A feed or a chain may also pass through rs2, if the second commutes. */
};

/* Visits the trees that lie side by side from `begin` to `end`. */
#define FOR_EACH_CONDITION(name, begin, end) \
    for (const struct condition *(name) = (begin); (name) != (end); (name) += (name)->size)

#define FOR_EACH_CHILD(name, parent) \
    FOR_EACH_CONDITION (name, (parent) + 1, (parent) + (parent)->size)

static inline bool condition_has_children(const struct condition *condition)
{
    return condition->kind <= CONDITION_NOT;
}

static inline bool condition_is_comparison(const struct condition *condition)
{
    return condition->kind >= CONDITION_EQUAL && condition->kind <= CONDITION_IN;
}

static inline bool comparison_holds(const struct condition *comparison, int32_t left, int32_t right)
{
    switch (comparison->kind) {
    case CONDITION_EQUAL:
        return left == right;
    case CONDITION_UNEQUAL:
        return left != right;
    case CONDITION_LESS:
        return left < right;
    case CONDITION_AT_MOST:
        return left <= right;
    case CONDITION_GREATER:
        return left > right;
    case CONDITION_AT_LEAST:
        return left >= right;
    default:
        return left >= right && left <= comparison->number;
    }
}

/* These two are for accesses through one base register. */
static inline bool accesses_are_contiguous(const struct riscv_instruction *head,
                                           const struct riscv_instruction *tail)
{
    return head->immediate + head->access_bytes == tail->immediate ||
           tail->immediate + tail->access_bytes == head->immediate;
}

/* From the lowest byte to the highest. */
static inline int32_t accesses_span_bytes(const struct riscv_instruction *head,
                                          const struct riscv_instruction *tail)
{
    int32_t head_end = head->immediate + head->access_bytes;
    int32_t tail_end = tail->immediate + tail->access_bytes;
    return (head_end > tail_end ? head_end : tail_end) -
           (head->immediate < tail->immediate ? head->immediate : tail->immediate);
}

#endif
