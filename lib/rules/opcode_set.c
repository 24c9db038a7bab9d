#include "rules/opcode_set.h"

#include <string.h>

enum {
    ANY_FORMAT = RISCV_FORMAT_COUNT
};

static const struct opcode_class {
    const char *name;
    enum riscv_unit unit;
    unsigned format;
} classes[OPCODE_CLASS_COUNT] = {
    {"load", RISCV_UNIT_LOAD, ANY_FORMAT},
    {"int-load", RISCV_UNIT_LOAD, RISCV_FORMAT_LOAD},
    {"float-load", RISCV_UNIT_LOAD, RISCV_FORMAT_FLOAT_LOAD},
    {"store", RISCV_UNIT_STORE, ANY_FORMAT},
    {"int-store", RISCV_UNIT_STORE, RISCV_FORMAT_STORE},
    {"float-store", RISCV_UNIT_STORE, RISCV_FORMAT_FLOAT_STORE},
    {"branch", RISCV_UNIT_BRANCH, ANY_FORMAT},
    {"alu", RISCV_UNIT_ALU, ANY_FORMAT},
};

/* The fields behind each kind of operand, in LLVM's order. */
static const struct operand_fields {
    size_t count;
    struct {
        enum term_kind field;
        enum field_type type;
    } fields[2];
    struct range range;
} operand_fields[RISCV_OPERAND_SUCCESSORS + 1] = {
    [RISCV_OPERAND_RD] = {1, {{TERM_RD, FIELD_INTEGER_REGISTER}}, {0}},
    [RISCV_OPERAND_RS1] = {1, {{TERM_RS1, FIELD_INTEGER_REGISTER}}, {0}},
    [RISCV_OPERAND_RS2] = {1, {{TERM_RS2, FIELD_INTEGER_REGISTER}}, {0}},
    [RISCV_OPERAND_FD] = {1, {{TERM_RD, FIELD_FLOAT_REGISTER}}, {0}},
    [RISCV_OPERAND_FS1] = {1, {{TERM_RS1, FIELD_FLOAT_REGISTER}}, {0}},
    [RISCV_OPERAND_FS2] = {1, {{TERM_RS2, FIELD_FLOAT_REGISTER}}, {0}},
    [RISCV_OPERAND_FS3] = {1, {{TERM_RS3, FIELD_FLOAT_REGISTER}}, {0}},
    [RISCV_OPERAND_IMMEDIATE] = {1, {{TERM_IMMEDIATE, FIELD_NUMBER}}, {-2048, 2047}},
    [RISCV_OPERAND_SHIFT_AMOUNT] = {1, {{TERM_IMMEDIATE, FIELD_NUMBER}}, {0, 63}},
    [RISCV_OPERAND_UPPER_IMMEDIATE] = {1, {{TERM_IMMEDIATE, FIELD_NUMBER}}, {0, 0xfffff}},
    [RISCV_OPERAND_BRANCH_TARGET] = {1, {{TERM_IMMEDIATE, FIELD_NUMBER}}, {-4096, 4094}},
    [RISCV_OPERAND_JUMP_TARGET] = {1, {{TERM_IMMEDIATE, FIELD_NUMBER}}, {-0x100000, 0xffffe}},
    [RISCV_OPERAND_LOAD_ADDRESS] =
        {2, {{TERM_RS1, FIELD_INTEGER_REGISTER}, {TERM_IMMEDIATE, FIELD_NUMBER}}, {-2048, 2047}},
    [RISCV_OPERAND_STORE_ADDRESS] =
        {2, {{TERM_RS1, FIELD_INTEGER_REGISTER}, {TERM_IMMEDIATE, FIELD_NUMBER}}, {-2048, 2047}},
};

static const uint8_t commutative_opcodes[] = {
    RISCV_OP_ADD,      RISCV_OP_ADDW,     RISCV_OP_AND,      RISCV_OP_OR,       RISCV_OP_XOR,
    RISCV_OP_XNOR,     RISCV_OP_MUL,      RISCV_OP_MULW,     RISCV_OP_MULH,     RISCV_OP_MULHU,
    RISCV_OP_MIN,      RISCV_OP_MINU,     RISCV_OP_MAX,      RISCV_OP_MAXU,     RISCV_OP_BEQ,
    RISCV_OP_BNE,      RISCV_OP_FADD_S,   RISCV_OP_FADD_D,   RISCV_OP_FMUL_S,   RISCV_OP_FMUL_D,
    RISCV_OP_FMIN_S,   RISCV_OP_FMIN_D,   RISCV_OP_FMAX_S,   RISCV_OP_FMAX_D,   RISCV_OP_FEQ_S,
    RISCV_OP_FEQ_D,    RISCV_OP_FMADD_S,  RISCV_OP_FMADD_D,  RISCV_OP_FMSUB_S,  RISCV_OP_FMSUB_D,
    RISCV_OP_FNMADD_S, RISCV_OP_FNMADD_D, RISCV_OP_FNMSUB_S, RISCV_OP_FNMSUB_D,
};

const char *opcode_class_name(size_t index)
{
    return classes[index].name;
}

struct opcode_set opcode_class_members(size_t index)
{
    const struct opcode_class *class = &classes[index];
    struct opcode_set members = {0};
    for (unsigned opcode = 0; opcode < RISCV_OPCODE_COUNT; opcode++) {
        const struct riscv_opcode_description *row = &riscv_opcodes[opcode];
        if (row->unit == class->unit &&
            (class->format == ANY_FORMAT || row->format == class->format)) {
            opcode_set_add(&members, opcode);
        }
    }
    return members;
}

unsigned opcode_set_next(const struct opcode_set *set, unsigned opcode)
{
    for (; opcode < RISCV_OPCODE_COUNT; opcode = (opcode | 63) + 1) {
        uint64_t rest = set->words[opcode / 64] >> opcode % 64;
        if (rest) {
            return opcode + __builtin_ctzll(rest);
        }
    }
    return RISCV_OPCODE_COUNT;
}

bool opcode_set_contains(const struct opcode_set *set, const struct opcode_set *part)
{
    struct opcode_set rest = *part;
    opcode_set_remove(&rest, set);
    return opcode_set_is_empty(&rest);
}

void opcode_set_unite(struct opcode_set *set, const struct opcode_set *other)
{
    for (size_t index = 0; index < COUNT_OF(set->words); index++) {
        set->words[index] |= other->words[index];
    }
}

void opcode_set_remove(struct opcode_set *set, const struct opcode_set *other)
{
    for (size_t index = 0; index < COUNT_OF(set->words); index++) {
        set->words[index] &= ~other->words[index];
    }
}

unsigned opcode_set_units(const struct opcode_set *set)
{
    unsigned units = 0;
    FOR_EACH_OPCODE (opcode, set) {
        units |= 1U << riscv_opcodes[opcode].unit;
    }
    return units;
}

struct opcode_set opcode_set_before(const struct opcode_set *seconds)
{
    unsigned excluded = UNITS_BARRIER | UNITS_PREFETCH | UNITS_CONTROL | UNITS_STORE;
    if (opcode_set_units(seconds) & (UNITS_ACCESS | UNITS_CONTROL)) {
        excluded |= UNITS_LOAD;
    }

    struct opcode_set firsts = {0};
    for (unsigned opcode = 0; opcode < RISCV_OPCODE_COUNT; opcode++) {
        if (!(excluded >> riscv_opcodes[opcode].unit & 1)) {
            opcode_set_add(&firsts, opcode);
        }
    }
    return firsts;
}

struct located_field {
    int position;
    enum field_type type;
    struct range range;
};

static struct located_field locate(unsigned opcode, enum term_kind field)
{
    int position = 0;
    for (const enum riscv_operand *operand = riscv_operands(opcode); *operand; operand++) {
        const struct operand_fields *row = &operand_fields[*operand];
        for (size_t index = 0; index < row->count; index++, position++) {
            if (row->fields[index].field == field) {
                return (struct located_field){position, row->fields[index].type, row->range};
            }
        }
    }
    return (struct located_field){.position = -1};
}

enum field_type opcode_field_type(unsigned opcode, enum term_kind field)
{
    if (field == TERM_SIZE) {
        return riscv_opcodes[opcode].access_bytes ? FIELD_NUMBER : FIELD_ABSENT;
    }
    return locate(opcode, field).type;
}

unsigned opcode_set_field_types(const struct opcode_set *set, enum term_kind field)
{
    unsigned types = 0;
    FOR_EACH_OPCODE (opcode, set) {
        types |= opcode_field_type(opcode, field);
    }
    return types;
}

int opcode_field_position(unsigned opcode, enum term_kind field)
{
    return locate(opcode, field).position;
}

struct range opcode_immediate_range(unsigned opcode)
{
    bool shifts_word = riscv_opcodes[opcode].format == RISCV_FORMAT_SHIFT_WORD;
    return shifts_word ? (struct range){0, 31} : locate(opcode, TERM_IMMEDIATE).range;
}

bool opcode_commutes(unsigned opcode)
{
    return memchr(commutative_opcodes, (int)opcode, sizeof commutative_opcodes) != NULL;
}
