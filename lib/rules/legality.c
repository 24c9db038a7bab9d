#include "rules/legality.h"

#include "rules/opcode_set.h"
#include "rules/vocabulary.h"

static const char head_feeds_tail[] = "the head of a memory pair must not feed its tail";

bool opcodes_may_fuse(const struct rule *rule, struct diagnostic *why)
{
    unsigned first = opcode_set_units(&rule->first);
    unsigned second = opcode_set_units(&rule->second);
    unsigned both = first | second;

    if (first & UNITS_CONTROL) {
        return FAIL(why, false, "a branch or a jump ends its block, so it cannot come first");
    }
    if ((first & UNITS_STORE) && !(second & UNITS_ACCESS)) {
        return FAIL(why, false, "a store can come first only in a pair of stores");
    }
    if ((first & UNITS_LOAD) && (second & UNITS_CONTROL)) {
        return FAIL(why, false, "a load cannot fuse with a branch or a jump");
    }
    if ((first & UNITS_ACCESS) && (second & UNITS_ACCESS) && both != UNITS_LOAD &&
        both != UNITS_STORE) {
        return FAIL(why, false,
                    "a rule for two accesses must name only loads or only stores; "
                    "write a rule for each");
    }
    return true;
}

static unsigned field_types(const struct rule *rule, enum rule_half half, enum term_kind field)
{
    return opcode_set_field_types(rule_opcodes(rule, half), field);
}

static bool dependence_fits(const struct rule *rule, const struct condition *condition,
                            struct diagnostic *why)
{
    if (rule->is_memory_pair) {
        return FAIL(why, false, "%s", head_feeds_tail);
    }

    unsigned result = field_types(rule, HALF_FIRST, TERM_RD);
    unsigned sources = field_types(rule, HALF_SECOND, TERM_RS1);
    if (condition->kind == CONDITION_SINGLE_USE) {
        sources |= field_types(rule, HALF_SECOND, TERM_RS2);
    }
    if (!(result & sources)) {
        return FAIL(why, false, "the second instruction cannot read the first's result");
    }
    if (condition->kind != CONDITION_FEEDS &&
        !(result & sources & field_types(rule, HALF_SECOND, TERM_RD))) {
        return FAIL(why, false,
                    "the second instruction cannot overwrite the first's result; "
                    "did you mean 'feeds'?");
    }

    bool commutes = false;
    FOR_EACH_OPCODE (opcode, &rule->second) {
        commutes |= opcode_commutes(opcode);
    }
    return !condition->commutative || commutes ||
           FAIL(why, false, "the second instruction's sources do not commute");
}

static bool memory_word_fits(const struct rule *rule, const char *word, struct diagnostic *why)
{
    return rule->is_memory_pair ||
           FAIL(why, false, "'%s' needs a pair of loads or a pair of stores", word);
}

/* A mask of enum field_type; empty, with the reason, if the term means nothing here. */
static unsigned term_types(const struct rule *rule, const struct rule_term *term,
                           struct diagnostic *why)
{
    switch (term->kind) {
    case TERM_NUMBER:
        return FIELD_NUMBER;
    case TERM_REGISTER:
        return term->value < RISCV_FIRST_FLOAT ? FIELD_INTEGER_REGISTER : FIELD_FLOAT_REGISTER;
    case TERM_SPAN:
        return memory_word_fits(rule, "span", why) ? FIELD_NUMBER : FIELD_ABSENT;
    default:
        diagnostic_set(why, "no opcode of this rule has a '%s'",
                       field_names[term->half][term->kind]);
        return field_types(rule, term->half, term->kind);
    }
}

/* A comparison is monotonic on each side of its number, so three values tell. */
static bool holds_somewhere(const struct condition *comparison, struct range range)
{
    int32_t number = comparison->right.value;
    return comparison_holds(comparison, range.lowest, number) ||
           comparison_holds(comparison, range.highest, number) ||
           (number >= range.lowest && number <= range.highest &&
            comparison_holds(comparison, number, number));
}

static struct range field_range(unsigned opcode, enum term_kind field)
{
    int32_t size_bytes = riscv_opcodes[opcode].access_bytes;
    if (field == TERM_IMMEDIATE) {
        return opcode_immediate_range(opcode);
    }
    return (struct range){size_bytes, field == TERM_SPAN ? RULE_ANY_SPAN : size_bytes};
}

static bool number_fits(const struct rule *rule, const struct condition *comparison,
                        struct diagnostic *why)
{
    const struct rule_term *term = &comparison->left;
    struct range all = {INT32_MAX, INT32_MIN};
    FOR_EACH_OPCODE (opcode, rule_opcodes(rule, term->half)) {
        if (term->kind != TERM_SPAN && !opcode_field_type(opcode, term->kind)) {
            continue;
        }
        struct range range = field_range(opcode, term->kind);
        if (holds_somewhere(comparison, range)) {
            return true;
        }
        all.lowest = range.lowest < all.lowest ? range.lowest : all.lowest;
        all.highest = range.highest > all.highest ? range.highest : all.highest;
    }

    diagnostic_set(why, "this never holds");
    if (term->kind == TERM_IMMEDIATE) {
        diagnostic_append(why, ": '%s' is in %d..%d", field_names[term->half][term->kind],
                          all.lowest, all.highest);
    }
    return false;
}

static bool comparison_fits(const struct rule *rule, const struct condition *comparison,
                            struct diagnostic *why)
{
    unsigned left = term_types(rule, &comparison->left, why);
    unsigned right = left ? term_types(rule, &comparison->right, why) : FIELD_ABSENT;
    if (!right) {
        return false;
    }

    if (!(left & right)) {
        return FAIL(why, false, "%s",
                    (left | right) & FIELD_NUMBER
                        ? "a register cannot be compared with a number"
                        : "an integer register is never a floating-point one");
    }
    if (left != FIELD_NUMBER) {
        return comparison->kind <= CONDITION_UNEQUAL ||
               FAIL(why, false, "registers are compared with == and != only");
    }
    if (comparison->kind == CONDITION_IN && comparison->right.value > comparison->number) {
        return FAIL(why, false, "a range goes from its lowest value to its highest");
    }
    return comparison->right.kind != TERM_NUMBER || number_fits(rule, comparison, why);
}

bool condition_fits(const struct rule *rule, const struct condition *condition,
                    struct diagnostic *why)
{
    if (condition_is_comparison(condition)) {
        return comparison_fits(rule, condition, why);
    }
    if (condition->kind == CONDITION_IS) {
        struct opcode_set others = *rule_opcodes(rule, condition->left.half);
        opcode_set_remove(&others, &condition->opcodes);
        return !opcode_set_contains(&others, rule_opcodes(rule, condition->left.half)) ||
               FAIL(why, false, "the %s instruction is never one of these",
                    half_names[condition->left.half]);
    }
    return condition->kind >= CONDITION_SAME_BASE
               ? memory_word_fits(rule, condition_names[condition->kind], why)
               : dependence_fits(rule, condition, why);
}

bool unit_fits(const struct rule *rule, enum riscv_unit unit, struct diagnostic *why)
{
    unsigned first = opcode_set_units(&rule->first);
    unsigned second = opcode_set_units(&rule->second);
    unsigned binding = (first | second) & (UNITS_ACCESS | UNITS_CONTROL);
    unsigned wanted = 1U << unit;

    if (binding & ~wanted) {
        const char *name = unit_names[__builtin_ctz(binding & ~wanted)];
        return FAIL(why, false, "a pair with a %s runs on the unit '%s'", name, name);
    }
    if (wanted & (UNITS_ACCESS | UNITS_CONTROL) && first != wanted && second != wanted) {
        return FAIL(why, false, "only a pair with a %s runs on that unit", unit_names[unit]);
    }
    return true;
}

bool clauses_agree(const struct rule *rule, const struct condition *conditions,
                   struct diagnostic *why)
{
    bool has[CONDITION_KIND_COUNT] = {false};
    FOR_EACH_CONDITION (clause, conditions, conditions + rule->condition_count) {
        has[clause->kind] = true;
    }

    if (rule->is_memory_pair && rule->is_dependent) {
        return FAIL(why, false, "%s", head_feeds_tail);
    }
    if (rule->is_memory_pair && !has[CONDITION_SAME_BASE]) {
        return FAIL(why, false,
                    "a pair of accesses needs 'same-base': a decoder cannot see addresses");
    }
    return !has[CONDITION_ASCENDING] || !has[CONDITION_DESCENDING] ||
           FAIL(why, false, "a pair cannot be both ascending and descending");
}
