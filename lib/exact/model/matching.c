/*
 * A rule's conditions on two neighbours, as a literal. It is rules/match.c with variables for the
 * registers; a condition that names none is left to that file.
 */
#include "exact/model/formulation.h"
#include "rules/opcode_set.h"

static const struct operand *operand_of(const struct neighbours *pair, const struct rule_term *term)
{
    return term_is_field(term) ? pair->halves[term->half]->sources[term->kind] : NULL;
}

/* Between neighbours, to name the register of a result is to use its temporary. */
static sat_literal reads_result(const struct neighbours *pair, const struct operand *operand)
{
    for (size_t index = 0; operand && index < operand->choices.count; index++) {
        const struct choice *choice = &operand->choices.items[index];
        if (choice->temporary == pair->halves[HALF_FIRST]->result) {
            return choice->is_chosen;
        }
    }
    return SAT_FALSE;
}

static sat_literal feeds_field(const struct neighbours *pair, enum field field)
{
    return reads_result(pair, pair->halves[HALF_SECOND]->sources[field]);
}

sat_literal is_fed(const struct neighbours *pair)
{
    sat_literal fed[] = {feeds_field(pair, FIELD_SOURCE1), feeds_field(pair, FIELD_SOURCE2),
                         feeds_field(pair, FIELD_SOURCE3)};
    return sat_any(pair->sat, fed, COUNT_OF(fed));
}

static sat_literal is_fed_once(const struct neighbours *pair)
{
    struct sat *sat = pair->sat;
    sat_literal some = SAT_FALSE;
    sat_literal several = SAT_FALSE;
    for (enum field field = FIELD_SOURCE1; field < FIELD_COUNT; field++) {
        several = sat_or(sat, several, sat_and(sat, some, feeds_field(pair, field)));
        some = sat_or(sat, some, feeds_field(pair, field));
    }
    return sat_and(sat, some, -several);
}

static sat_literal feeds(const struct neighbours *pair, bool is_commutative)
{
    sat_literal through = feeds_field(pair, FIELD_SOURCE1);
    if (is_commutative && opcode_commutes(pair->halves[HALF_SECOND]->instruction.decoded.opcode)) {
        through = sat_or(pair->sat, through, feeds_field(pair, FIELD_SOURCE2));
    }
    return sat_and(pair->sat, through, is_fed_once(pair));
}

static sat_literal and_overwrites(const struct neighbours *pair, sat_literal condition)
{
    if (condition == SAT_FALSE) {
        return SAT_FALSE;
    }
    struct place first = place_of_field(pair->halves[HALF_FIRST], FIELD_RESULT);
    struct place second = place_of_field(pair->halves[HALF_SECOND], FIELD_RESULT);
    return sat_and(pair->sat, condition, place_equals(pair->sat, &first, &second));
}

static bool read_other_values(const struct operand *one, const struct operand *other)
{
    return one && other && one->input && other->input && one->input->value != other->input->value;
}

static sat_literal share_base(const struct neighbours *pair)
{
    const struct form *first = pair->halves[HALF_FIRST];
    const struct form *second = pair->halves[HALF_SECOND];
    if (read_other_values(first->sources[FIELD_SOURCE1], second->sources[FIELD_SOURCE1])) {
        return SAT_FALSE;
    }

    struct place one = place_of_field(first, FIELD_SOURCE1);
    struct place other = place_of_field(second, FIELD_SOURCE1);
    return sat_and(pair->sat, place_equals(pair->sat, &one, &other),
                   -feeds_field(pair, FIELD_SOURCE1));
}

static bool is_register_term(const struct rule_term *term)
{
    return term->kind <= TERM_RS3 || term->kind == TERM_REGISTER;
}

static bool is_absent(const struct neighbours *pair, const struct rule_term *term)
{
    return term_is_field(term) &&
           opcode_field_type(pair->halves[term->half]->instruction.decoded.opcode, term->kind) ==
               FIELD_ABSENT;
}

static struct place place_of_term(const struct neighbours *pair, const struct rule_term *term)
{
    if (term->kind == TERM_REGISTER) {
        return place_fixed((unsigned)term->value);
    }
    struct place place = place_of_field(pair->halves[term->half], (enum field)term->kind);
    return locations_have(&place.domain, RISCV_DISCARD) ? place_fixed(RISCV_ZERO) : place;
}

static bool is_first_result(const struct rule_term *term)
{
    return term->kind == TERM_RD && term->half == HALF_FIRST;
}

static sat_literal are_same_register(const struct neighbours *pair, const struct rule_term *left,
                                     const struct rule_term *right)
{
    const struct rule_term *other = is_first_result(left) ? right : left;
    if ((is_first_result(left) || is_first_result(right)) && other->half == HALF_SECOND &&
        operand_of(pair, other)) {
        return reads_result(pair, operand_of(pair, other));
    }

    struct place left_place = place_of_term(pair, left);
    struct place right_place = place_of_term(pair, right);
    return place_equals(pair->sat, &left_place, &right_place);
}

static bool names_registers(const struct condition *condition)
{
    if (condition_has_children(condition)) {
        FOR_EACH_CHILD (child, condition) {
            if (names_registers(child)) {
                return true;
            }
        }
        return false;
    }
    if (condition_is_comparison(condition)) {
        return is_register_term(&condition->left);
    }
    return condition->kind >= CONDITION_FEEDS && condition->kind <= CONDITION_SAME_BASE;
}

static sat_literal holds_of_registers(const struct neighbours *pair,
                                      const struct condition *condition)
{
    switch (condition->kind) {
    case CONDITION_FEEDS:
        return feeds(pair, condition->commutative);
    case CONDITION_CHAIN:
        return and_overwrites(pair, feeds(pair, condition->commutative));
    case CONDITION_SINGLE_USE:
        return and_overwrites(pair, is_fed_once(pair));
    case CONDITION_SAME_BASE:
        return share_base(pair);
    case CONDITION_EQUAL:
        return are_same_register(pair, &condition->left, &condition->right);
    default:
        return -are_same_register(pair, &condition->left, &condition->right);
    }
}

static sat_literal is_certainly(const struct neighbours *pair, const struct condition *condition,
                                bool wanted);

/* `all` is true, and `any` is false, only if every child is. Otherwise one child is enough. */
static sat_literal combine(const struct neighbours *pair, const struct condition *parent,
                           bool wanted)
{
    bool needs_all = (parent->kind == CONDITION_ALL) == wanted;
    sat_literal result = sat_constant(needs_all);
    FOR_EACH_CHILD (child, parent) {
        result =
            (needs_all ? sat_and : sat_or)(pair->sat, result, is_certainly(pair, child, wanted));
    }
    return result;
}

/* A condition on a relocation or on an absent field is neither true nor false. */
static sat_literal is_certainly(const struct neighbours *pair, const struct condition *condition,
                                bool wanted)
{
    if (!names_registers(condition)) {
        const struct machine_instruction *first = &pair->halves[HALF_FIRST]->instruction;
        const struct machine_instruction *second = &pair->halves[HALF_SECOND]->instruction;
        unsigned unknown = (first->relocation ? UNKNOWN_FIRST_IMMEDIATE : 0) |
                           (second->relocation ? UNKNOWN_SECOND_IMMEDIATE : 0);
        return sat_constant(
            condition_is_certainly(condition, wanted, &first->decoded, &second->decoded, unknown));
    }
    if (condition->kind == CONDITION_NOT) {
        return is_certainly(pair, condition + 1, !wanted);
    }
    if (condition_has_children(condition)) {
        return combine(pair, condition, wanted);
    }
    if (condition_is_comparison(condition) &&
        (is_absent(pair, &condition->left) || is_absent(pair, &condition->right))) {
        return SAT_FALSE;
    }

    sat_literal holds = holds_of_registers(pair, condition);
    return wanted ? holds : -holds;
}

sat_literal rule_matches(const struct neighbours *pair, const struct rule_set *rules,
                         const struct rule *rule)
{
    /* Most pairs fail on their numbers, which takes no clauses to tell. */
    FOR_EACH_CLAUSE (clause, rules, rule) {
        if (!names_registers(clause) && is_certainly(pair, clause, true) == SAT_FALSE) {
            return SAT_FALSE;
        }
    }

    sat_literal matches = SAT_TRUE;
    FOR_EACH_CLAUSE (clause, rules, rule) {
        if (matches != SAT_FALSE) {
            matches = sat_and(pair->sat, matches, is_certainly(pair, clause, true));
        }
    }
    return matches;
}
