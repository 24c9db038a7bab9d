/*
 * Writes conditions as C++ for a FusionPredicateWithCode. Each field that they read becomes an
 * optional number, empty for a relocation or a missing field; registers are numbered as here.
 */
#include "rules/export.h"
#include "rules/opcode_set.h"
#include "rules/show.h"
#include "rules/vocabulary.h"

#define BOTH_HALVES(fields) ((fields) | (fields) << FIELDS_PER_HALF)

/* Masks of fields: the first's in the low bits, then the second's. */
enum {
    FIELDS_PER_HALF = TERM_SIZE + 1,
    RESULT = 1 << TERM_RD,
    SECOND_RESULT = RESULT << FIELDS_PER_HALF,
    SECOND_SOURCES = (1 << TERM_RS1 | 1 << TERM_RS2 | 1 << TERM_RS3) << FIELDS_PER_HALF,
    BASES = BOTH_HALVES(1 << TERM_RS1),
    OFFSETS = BOTH_HALVES(1 << TERM_IMMEDIATE),
    SIZES = BOTH_HALVES(1 << TERM_SIZE),
};

static const char *const instructions[2] = {"FirstMI->", "SecondMI."};

static const char *const variables[2 * FIELDS_PER_HALF] = {
    "FirstRd",  "FirstRs1",  "FirstRs2",  "FirstRs3",  "FirstImm",  "FirstSize",
    "SecondRd", "SecondRs1", "SecondRs2", "SecondRs3", "SecondImm", "SecondSize",
};

static const char operand_reader[] =
    "    [[maybe_unused]] auto Read = [&](const MachineOperand &MO,\n"
    "                                     int Bank) -> std::optional<int64_t> {\n"
    "      if (MO.isImm())\n"
    "        return MO.getImm();\n"
    "      if (!MO.isReg())\n"
    "        return std::nullopt;\n"
    "      if (MO.getReg().isVirtual())\n"
    "        return MO.getReg().id();\n"
    "      return Bank + STI.getRegisterInfo()->getEncodingValue(MO.getReg());\n"
    "    };\n";

static const char span[] = "std::max(*FirstImm + *FirstSize, *SecondImm + *SecondSize) - "
                           "std::min(*FirstImm, *SecondImm)";

static const char reads_result_once[] =
    "FirstRd.value_or(0) != 0 && "
    "(SecondRs1 == FirstRd) + (SecondRs2 == FirstRd) + (SecondRs3 == FirstRd) == 1";

/* Before allocation, a result with one use can still be given the register that overwrites it. */
static const char overwrites[] = "SecondRd && (Register(*FirstRd).isVirtual() ? "
                                 "MRI.hasOneNonDBGUse(Register(*FirstRd)) : SecondRd == FirstRd)";

/* What each keyword reads, and which of those fields must be known. */
static const struct keyword {
    unsigned reads;
    unsigned needs;
    const char *test;
} keywords[CONDITION_KIND_COUNT] = {
    [CONDITION_FEEDS] = {RESULT | SECOND_SOURCES, 0, NULL},
    [CONDITION_CHAIN] = {RESULT | SECOND_SOURCES | SECOND_RESULT, 0, NULL},
    [CONDITION_SINGLE_USE] = {RESULT | SECOND_SOURCES | SECOND_RESULT, 0, NULL},
    [CONDITION_SAME_BASE] = {RESULT | BASES, BASES,
                             "FirstRs1 == SecondRs1 && (FirstRd != SecondRs1 || FirstRd == 0)"},
    [CONDITION_SAME_SIZE] = {SIZES, 0, "FirstSize == SecondSize"},
    [CONDITION_CONTIGUOUS] = {OFFSETS | SIZES, OFFSETS,
                              "*FirstImm + *FirstSize == *SecondImm || "
                              "*SecondImm + *SecondSize == *FirstImm"},
    [CONDITION_ASCENDING] = {OFFSETS, OFFSETS, "*FirstImm < *SecondImm"},
    [CONDITION_DESCENDING] = {OFFSETS, OFFSETS, "*FirstImm > *SecondImm"},
    [CONDITION_ALIGNED] = {OFFSETS | SIZES, OFFSETS, NULL},
};

static unsigned term_fields(const struct rule_term *term)
{
    if (term_is_field(term)) {
        return 1U << (term->half * FIELDS_PER_HALF + term->kind);
    }
    return term->kind == TERM_SPAN ? OFFSETS | SIZES : 0;
}

static struct keyword describe(const struct condition *condition)
{
    if (!condition_is_comparison(condition)) {
        return keywords[condition->kind];
    }
    unsigned fields = term_fields(&condition->left) | term_fields(&condition->right);
    return (struct keyword){.reads = fields, .needs = fields};
}

static void put_opcode_test(struct writer *out, const struct opcode_set *opcodes,
                            enum rule_half half)
{
    put(out, "is_contained<unsigned>({");
    export_opcodes(out, opcodes, "RISCV::");
    put(out, "}, %sgetOpcode())", instructions[half]);
}

static void put_assignment(struct writer *out, unsigned opcode, enum rule_half half,
                           enum term_kind field)
{
    put(out, "%s = ", variables[half * FIELDS_PER_HALF + field]);
    if (field == TERM_SIZE) {
        put(out, "%d;\n", riscv_opcodes[opcode].access_bytes);
        return;
    }
    put(out, "Read(%sgetOperand(%d), %d);\n", instructions[half],
        opcode_field_position(opcode, field),
        opcode_field_type(opcode, field) == FIELD_FLOAT_REGISTER ? RISCV_FIRST_FLOAT : 0);
}

static void put_variable(struct writer *out, const struct rule *rule, enum rule_half half,
                         enum term_kind field)
{
    put(out, "    std::optional<int64_t> %s;\n", variables[half * FIELDS_PER_HALF + field]);
    struct opcode_set rest = *rule_opcodes(rule, half);
    while (!opcode_set_is_empty(&rest)) {
        struct opcode_set alike = take_alike(&rest, field);
        unsigned opcode = opcode_set_next(&alike, 0);
        if (!opcode_field_type(opcode, field)) {
            continue;
        }

        put(out, "    ");
        if (!opcode_set_contains(&alike, rule_opcodes(rule, half))) {
            put(out, "if (");
            put_opcode_test(out, &alike, half);
            put(out, ")\n      ");
        }
        put_assignment(out, opcode, half, field);
    }
}

static void put_term(struct writer *out, const struct rule_term *term)
{
    if (term_is_field(term)) {
        put(out, "*%s", variables[term->half * FIELDS_PER_HALF + term->kind]);
    } else if (term->kind == TERM_SPAN) {
        put(out, "%s", span);
    } else {
        put(out, "%d", term->value);
    }
}

static void put_comparison(struct writer *out, const struct condition *comparison)
{
    bool is_range = comparison->kind == CONDITION_IN;
    put_term(out, &comparison->left);
    put(out, " %s ", is_range ? ">=" : condition_names[comparison->kind]);
    put_term(out, &comparison->right);
    if (is_range) {
        put(out, " && ");
        put_term(out, &comparison->left);
        put(out, " <= %d", comparison->number);
    }
}

static void put_dependence(struct writer *out, const struct rule *rule,
                           const struct condition *condition)
{
    put(out, "%s", reads_result_once);
    if (condition->commutative) {
        struct opcode_set commuting = {0};
        FOR_EACH_OPCODE (opcode, &rule->second) {
            if (opcode_commutes(opcode)) {
                opcode_set_add(&commuting, opcode);
            }
        }
        put(out, " &&\n          (SecondRs1 == FirstRd || (SecondRs2 == FirstRd && ");
        put_opcode_test(out, &commuting, HALF_SECOND);
        put(out, "))");
    } else if (condition->kind != CONDITION_SINGLE_USE) {
        put(out, " && SecondRs1 == FirstRd");
    }

    if (condition->kind != CONDITION_FEEDS) {
        put(out, " &&\n          %s", overwrites);
    }
}

static void put_test(struct writer *out, const struct rule *rule, const struct condition *condition)
{
    if (keywords[condition->kind].test) {
        put(out, "%s", keywords[condition->kind].test);
    } else if (condition_is_comparison(condition)) {
        put_comparison(out, condition);
    } else if (condition->kind == CONDITION_IS) {
        put_opcode_test(out, &condition->opcodes, condition->left.half);
    } else if (condition->kind != CONDITION_ALIGNED) {
        put_dependence(out, rule, condition);
    } else if (condition->number != 0) {
        put(out, "std::min(*FirstImm, *SecondImm) %% %d == 0", condition->number);
    } else {
        put(out, "std::min(*FirstImm, *SecondImm) %% (*FirstSize + *SecondSize) == 0");
    }
}

/* Negation sinks below the guards: a test of an unknown field fails either way. */
static void put_condition(struct writer *out, const struct rule *rule,
                          const struct condition *condition, bool negated)
{
    if (condition->kind == CONDITION_NOT) {
        put_condition(out, rule, condition + 1, !negated);
        return;
    }

    put(out, "(");
    if (condition_has_children(condition)) {
        const char *connective = (condition->kind == CONDITION_ALL) != negated ? " && " : " || ";
        FOR_EACH_CHILD (child, condition) {
            put(out, "%s", child == condition + 1 ? "" : connective);
            put_condition(out, rule, child, negated);
        }
    } else {
        for (unsigned needs = describe(condition).needs; needs; needs &= needs - 1) {
            put(out, "%s && ", variables[__builtin_ctz(needs)]);
        }
        put(out, "%s(", negated ? "!" : "");
        put_test(out, rule, condition);
        put(out, ")");
    }
    put(out, ")");
}

void export_code(struct writer *out, const struct rule *rule,
                 const struct condition *const *clauses, size_t count)
{
    unsigned fields = 0;
    for (size_t index = 0; index < count; index++) {
        for (size_t node = 0; node < clauses[index]->size; node++) {
            fields |= describe(&clauses[index][node]).reads;
        }
    }

    put(out, "%s", operand_reader);
    for (; fields; fields &= fields - 1) {
        unsigned bit = __builtin_ctz(fields);
        put_variable(out, rule, bit / FIELDS_PER_HALF, bit % FIELDS_PER_HALF);
    }

    for (size_t index = 0; index < count; index++) {
        put(out, "    // ");
        show_condition(out, clauses[index]);
        put(out, "\n    if (!");
        put_condition(out, rule, clauses[index], false);
        put(out, ")\n      return false;\n");
    }
}
