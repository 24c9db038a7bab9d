/* Sets of opcodes, and what rules need to know of their members. */
#ifndef RULES_OPCODE_SET_H
#define RULES_OPCODE_SET_H

#include "rules/condition.h"

#define FOR_EACH_OPCODE(name, set)                                              \
    for (unsigned(name) = opcode_set_next(set, 0); (name) < RISCV_OPCODE_COUNT; \
         (name) = opcode_set_next(set, (name) + 1))

/* Masks of units. */
enum {
    UNITS_LOAD = 1 << RISCV_UNIT_LOAD,
    UNITS_STORE = 1 << RISCV_UNIT_STORE,
    UNITS_ACCESS = UNITS_LOAD | UNITS_STORE,
    UNITS_PREFETCH = 1 << RISCV_UNIT_PREFETCH,
    UNITS_CONTROL = 1 << RISCV_UNIT_BRANCH | 1 << RISCV_UNIT_JUMP | 1 << RISCV_UNIT_INDIRECT_JUMP,
    UNITS_BARRIER = 1 << RISCV_UNIT_ATOMIC | 1 << RISCV_UNIT_SYSTEM,
};

/* What a field of an instruction holds. They are bits, so that a set's can be gathered. */
enum field_type {
    FIELD_ABSENT = 0,
    FIELD_INTEGER_REGISTER = 1,
    FIELD_FLOAT_REGISTER = 2,
    FIELD_NUMBER = 4,
};

struct range {
    int32_t lowest;
    int32_t highest;
};

/* The built-in groups of opcodes, each before those that it contains. */
enum {
    OPCODE_CLASS_COUNT = 8
};

const char *opcode_class_name(size_t index);
struct opcode_set opcode_class_members(size_t index);

/* The lowest member from `opcode` on, or RISCV_OPCODE_COUNT. */
unsigned opcode_set_next(const struct opcode_set *set, unsigned opcode);

static inline bool opcode_set_is_empty(const struct opcode_set *set)
{
    return opcode_set_next(set, 0) == RISCV_OPCODE_COUNT;
}

bool opcode_set_contains(const struct opcode_set *set, const struct opcode_set *part);
void opcode_set_unite(struct opcode_set *set, const struct opcode_set *other);
void opcode_set_remove(struct opcode_set *set, const struct opcode_set *other);

unsigned opcode_set_units(const struct opcode_set *set);

/* What `any` stands for: the opcodes that may come before every one of `seconds`. */
struct opcode_set opcode_set_before(const struct opcode_set *seconds);

/* `field` is one of TERM_RD to TERM_SIZE. */
enum field_type opcode_field_type(unsigned opcode, enum term_kind field);
unsigned opcode_set_field_types(const struct opcode_set *set, enum term_kind field);

/* A field's position in LLVM's list of operands, or -1: `sd rs2, imm(rs1)` is 0, 2, 1. */
int opcode_field_position(unsigned opcode, enum term_kind field);

/* What `imm` can be, as assembly writes it. The opcode has one. */
struct range opcode_immediate_range(unsigned opcode);

/* Whether rs1 and rs2 may change places. */
bool opcode_commutes(unsigned opcode);

#endif
