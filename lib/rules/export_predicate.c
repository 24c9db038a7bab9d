/*
 * Writes a condition on one instruction as an MCInstPredicate. Negation sinks to the comparisons,
 * below their guards, because one on a relocation or on a missing field fails either way.
 */
#include "rules/export.h"
#include "rules/opcode_set.h"

void export_opcodes(struct writer *out, const struct opcode_set *opcodes, const char *prefix)
{
    const char *separator = "";
    FOR_EACH_OPCODE (opcode, opcodes) {
        put(out, "%s%s", separator, prefix);
        for (const char *letter = riscv_opcodes[opcode].mnemonic; *letter; letter++) {
            put(out, "%c", *letter == '.' ? '_' : *letter >= 'a' ? *letter - 'a' + 'A' : *letter);
        }
        put(out, "%s", opcode == RISCV_OP_ZEXT_H || opcode == RISCV_OP_REV8 ? "_RV64" : "");
        separator = ", ";
    }
}

static bool are_alike(unsigned left, unsigned right, enum term_kind field)
{
    if (field == TERM_SIZE) {
        return riscv_opcodes[left].access_bytes == riscv_opcodes[right].access_bytes;
    }
    return opcode_field_position(left, field) == opcode_field_position(right, field) &&
           opcode_field_type(left, field) == opcode_field_type(right, field);
}

struct opcode_set take_alike(struct opcode_set *rest, enum term_kind field)
{
    struct opcode_set alike = {0};
    FOR_EACH_OPCODE (opcode, rest) {
        if (are_alike(opcode, opcode_set_next(rest, 0), field)) {
            opcode_set_add(&alike, opcode);
        }
    }
    opcode_set_remove(rest, &alike);
    return alike;
}

/* LLVM names a floating-point register by its width, and these checks would tell those apart. */
static bool is_plain_field(const struct rule *rule, const struct rule_term *term,
                           enum rule_half half)
{
    return term_is_field(term) && term->half == half &&
           !(opcode_set_field_types(rule_opcodes(rule, half), term->kind) & FIELD_FLOAT_REGISTER);
}

bool is_predicate(const struct rule *rule, const struct condition *condition, enum rule_half half)
{
    if (condition_has_children(condition)) {
        FOR_EACH_CHILD (child, condition) {
            if (!is_predicate(rule, child, half)) {
                return false;
            }
        }
        return true;
    }
    if (!condition_is_comparison(condition)) {
        return condition->kind == CONDITION_IS && condition->left.half == half;
    }

    const struct rule_term *right = &condition->right;
    return is_plain_field(rule, &condition->left, half) &&
           (right->kind >= TERM_NUMBER ||
            (right->kind <= TERM_RS3 && is_plain_field(rule, right, half)));
}

void export_opcode_check(struct writer *out, const struct opcode_set *opcodes)
{
    put(out, "CheckOpcode<[");
    export_opcodes(out, opcodes, "");
    put(out, "]>");
}

static void put_immediate_check(struct writer *out, const struct condition *comparison,
                                int position)
{
    static const char *const suffixes[CONDITION_KIND_COUNT] = {
        [CONDITION_EQUAL] = "",     [CONDITION_UNEQUAL] = "",   [CONDITION_LESS] = "LT",
        [CONDITION_AT_MOST] = "LE", [CONDITION_GREATER] = "GT", [CONDITION_AT_LEAST] = "GE",
        [CONDITION_IN] = "Range",
    };
    put(out, "CheckImmOperand%s<%d, %d", suffixes[comparison->kind], position,
        comparison->right.value);
    if (comparison->kind == CONDITION_IN) {
        put(out, ", %d", comparison->number);
    }
    put(out, ">");
}

/* For the opcodes that hold the comparison's fields where `opcode` does. */
static void put_operand_checks(struct writer *out, const struct condition *comparison,
                               unsigned opcode, bool negated)
{
    const struct rule_term *right = &comparison->right;
    int position = opcode_field_position(opcode, comparison->left.kind);
    int other = term_is_field(right) ? opcode_field_position(opcode, right->kind) : -1;
    put(out, "CheckIs%sOperand<%d>, ", right->kind == TERM_NUMBER ? "Imm" : "Reg", position);
    if (other >= 0) {
        put(out, "CheckIsRegOperand<%d>, ", other);
    }

    negated ^= comparison->kind == CONDITION_UNEQUAL;
    put(out, "%s", negated ? "CheckNot<" : "");
    if (right->kind == TERM_NUMBER) {
        put_immediate_check(out, comparison, position);
    } else if (right->kind == TERM_REGISTER) {
        put(out, "CheckRegOperand<%d, X%d>", position, right->value);
    } else {
        put(out, "CheckSameRegOperand<%d, %d>", position, other);
    }
    put(out, "%s", negated ? ">" : "");
}

static bool has_fields(unsigned opcode, const struct condition *comparison)
{
    return opcode_field_type(opcode, comparison->left.kind) &&
           (!term_is_field(&comparison->right) ||
            opcode_field_type(opcode, comparison->right.kind));
}

/* The opcodes in `rest` that hold both of a comparison's fields in the same places. */
static struct opcode_set take_same_layout(struct opcode_set *rest,
                                          const struct condition *comparison)
{
    struct opcode_set alike = take_alike(rest, comparison->left.kind);
    if (!term_is_field(&comparison->right)) {
        return alike;
    }
    struct opcode_set same = take_alike(&alike, comparison->right.kind);
    opcode_set_unite(rest, &alike);
    return same;
}

static void put_comparison(struct writer *out, const struct opcode_set *opcodes,
                           const struct condition *comparison, bool negated)
{
    struct opcode_set rest = *opcodes;
    struct opcode_set layout = take_same_layout(&rest, comparison);
    if (opcode_set_is_empty(&rest) && has_fields(opcode_set_next(&layout, 0), comparison)) {
        put(out, "CheckAll<[");
        put_operand_checks(out, comparison, opcode_set_next(&layout, 0), negated);
        put(out, "]>");
        return;
    }

    put(out, "CheckAny<[");
    for (; !opcode_set_is_empty(&layout); layout = take_same_layout(&rest, comparison)) {
        if (has_fields(opcode_set_next(&layout, 0), comparison)) {
            put(out, "CheckAll<[");
            export_opcode_check(out, &layout);
            put(out, ", ");
            put_operand_checks(out, comparison, opcode_set_next(&layout, 0), negated);
            put(out, "]>, ");
        }
    }
    put(out, "FalsePred]>");
}

/* A size or an opcode is settled by the opcode alone. */
static void put_selection(struct writer *out, const struct opcode_set *opcodes,
                          const struct condition *condition, bool negated)
{
    struct opcode_set selected = {0};
    FOR_EACH_OPCODE (opcode, opcodes) {
        int32_t size_bytes = riscv_opcodes[opcode].access_bytes;
        if (condition->kind == CONDITION_IS
                ? opcode_set_has(&condition->opcodes, opcode) != negated
                : size_bytes &&
                      comparison_holds(condition, size_bytes, condition->right.value) != negated) {
            opcode_set_add(&selected, opcode);
        }
    }

    if (opcode_set_is_empty(&selected)) {
        put(out, "FalsePred");
    } else {
        export_opcode_check(out, &selected);
    }
}

static void put_condition(struct writer *out, const struct opcode_set *opcodes,
                          const struct condition *condition, bool negated)
{
    if (condition->kind == CONDITION_NOT) {
        put_condition(out, opcodes, condition + 1, !negated);
    } else if (condition_has_children(condition)) {
        put(out, "Check%s<[", (condition->kind == CONDITION_ALL) != negated ? "All" : "Any");
        FOR_EACH_CHILD (child, condition) {
            put(out, "%s", child == condition + 1 ? "" : ", ");
            put_condition(out, opcodes, child, negated);
        }
        put(out, "]>");
    } else if (condition->kind == CONDITION_IS || condition->left.kind == TERM_SIZE) {
        put_selection(out, opcodes, condition, negated);
    } else {
        put_comparison(out, opcodes, condition, negated);
    }
}

void export_predicate(struct writer *out, const struct rule *rule,
                      const struct condition *condition, enum rule_half half)
{
    put_condition(out, rule_opcodes(rule, half), condition, false);
}
