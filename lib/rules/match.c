/* Judges a rule's conditions on two instructions, in Kleene's three-valued logic. */
#include "rules/opcode_set.h"
#include "rules/rules.h"

/* In this order `all` is the minimum, `any` the maximum, and `not` the mirror image. */
enum truth {
    TRUTH_FALSE,
    TRUTH_UNKNOWN,
    TRUTH_TRUE,
};

struct neighbours {
    const struct riscv_instruction *halves[2];
    unsigned unknown;
};

static enum truth truth_of(bool holds)
{
    return holds ? TRUTH_TRUE : TRUTH_FALSE;
}

static int32_t field_value(const struct riscv_instruction *instruction, enum term_kind field)
{
    switch (field) {
    case TERM_RD:
        return instruction->destination == RISCV_DISCARD ? RISCV_ZERO : instruction->destination;
    case TERM_RS1:
        return instruction->source1;
    case TERM_RS2:
        return instruction->source2;
    case TERM_RS3:
        return instruction->source3;
    case TERM_SIZE:
        return instruction->access_bytes;
    default:
        return riscv_opcodes[instruction->opcode].format == RISCV_FORMAT_UPPER
                   ? (int32_t)((uint32_t)instruction->immediate >> 12)
                   : instruction->immediate;
    }
}

/* False for a relocation, and for a field that the instruction lacks. */
static bool evaluate_term(const struct rule_term *term, const struct neighbours *pair,
                          int32_t *value)
{
    if (term->kind == TERM_NUMBER || term->kind == TERM_REGISTER) {
        *value = term->value;
        return true;
    }
    if (!term_is_field(term)) { /* It is the span. */
        *value = accesses_span_bytes(pair->halves[HALF_FIRST], pair->halves[HALF_SECOND]);
        return !pair->unknown;
    }

    const struct riscv_instruction *instruction = pair->halves[term->half];
    if (term->kind == TERM_IMMEDIATE && pair->unknown >> term->half & 1) {
        return false;
    }
    /* An absent field reads as zero, so only a zero needs the slower look at the format. */
    *value = field_value(instruction, term->kind);
    return *value != 0 || opcode_field_type(instruction->opcode, term->kind) != FIELD_ABSENT;
}

static enum truth compare(const struct condition *condition, const struct neighbours *pair)
{
    int32_t left;
    int32_t right;
    if (!evaluate_term(&condition->left, pair, &left) ||
        !evaluate_term(&condition->right, pair, &right)) {
        return TRUTH_UNKNOWN;
    }
    return truth_of(comparison_holds(condition, left, right));
}

static bool reads_result_once(const struct riscv_instruction *first,
                              const struct riscv_instruction *second)
{
    unsigned result = first->destination;
    return (second->source1 == result) + (second->source2 == result) +
               (second->source3 == result) ==
           1;
}

static bool feeds(const struct riscv_instruction *first, const struct riscv_instruction *second,
                  bool commutative)
{
    return reads_result_once(first, second) &&
           (second->source1 == first->destination ||
            (commutative && second->source2 == first->destination &&
             opcode_commutes(second->opcode)));
}

static bool offsets_agree(const struct condition *condition, const struct riscv_instruction *head,
                          const struct riscv_instruction *tail)
{
    switch (condition->kind) {
    case CONDITION_CONTIGUOUS:
        return accesses_are_contiguous(head, tail);
    case CONDITION_ASCENDING:
        return head->immediate < tail->immediate;
    case CONDITION_DESCENDING:
        return head->immediate > tail->immediate;
    default: {
        int32_t lower = head->immediate < tail->immediate ? head->immediate : tail->immediate;
        int32_t sum_bytes = head->access_bytes + tail->access_bytes;
        return lower % (condition->number ? condition->number : sum_bytes) == 0;
    }
    }
}

static enum truth evaluate(const struct condition *condition, const struct neighbours *pair);

static enum truth combine(const struct condition *parent, const struct neighbours *pair)
{
    enum truth decisive = parent->kind == CONDITION_ALL ? TRUTH_FALSE : TRUTH_TRUE;
    enum truth result = TRUTH_TRUE - decisive;
    FOR_EACH_CHILD (child, parent) {
        enum truth truth = evaluate(child, pair);
        if (truth == decisive) {
            return decisive;
        }
        result = truth == TRUTH_UNKNOWN ? TRUTH_UNKNOWN : result;
    }
    return result;
}

static enum truth evaluate(const struct condition *condition, const struct neighbours *pair)
{
    const struct riscv_instruction *first = pair->halves[HALF_FIRST];
    const struct riscv_instruction *second = pair->halves[HALF_SECOND];
    bool overwrites = second->destination == first->destination;

    switch (condition->kind) {
    case CONDITION_ALL:
    case CONDITION_ANY:
        return combine(condition, pair);
    case CONDITION_NOT:
        return TRUTH_TRUE - evaluate(condition + 1, pair);
    case CONDITION_IS:
        return truth_of(
            opcode_set_has(&condition->opcodes, pair->halves[condition->left.half]->opcode));
    case CONDITION_FEEDS:
        return truth_of(feeds(first, second, condition->commutative));
    case CONDITION_CHAIN:
        return truth_of(overwrites && feeds(first, second, condition->commutative));
    case CONDITION_SINGLE_USE:
        return truth_of(overwrites && reads_result_once(first, second));
    case CONDITION_SAME_BASE:
        return truth_of(first->source1 == second->source1 && first->destination != second->source1);
    case CONDITION_SAME_SIZE:
        return truth_of(first->access_bytes == second->access_bytes);
    case CONDITION_CONTIGUOUS:
    case CONDITION_ASCENDING:
    case CONDITION_DESCENDING:
    case CONDITION_ALIGNED:
        return pair->unknown ? TRUTH_UNKNOWN : truth_of(offsets_agree(condition, first, second));
    default:
        return compare(condition, pair);
    }
}

bool condition_is_certainly(const struct condition *condition, bool wanted,
                            const struct riscv_instruction *first,
                            const struct riscv_instruction *second, unsigned unknown)
{
    struct neighbours pair = {{first, second}, unknown};
    return evaluate(condition, &pair) == truth_of(wanted);
}

static bool rule_holds(const struct rule_set *set, const struct rule *rule,
                       const struct neighbours *pair)
{
    FOR_EACH_CLAUSE (clause, set, rule) {
        if (evaluate(clause, pair) != TRUTH_TRUE) {
            return false;
        }
    }
    return true;
}

bool rule_clause_holds(const struct condition *clause, const struct riscv_instruction *first,
                       const struct riscv_instruction *second, unsigned unknown)
{
    return condition_is_certainly(clause, true, first, second, unknown);
}

int rules_match_among(const struct rule_set *set, uint64_t candidates,
                      const struct riscv_instruction *first, const struct riscv_instruction *second,
                      unsigned unknown)
{
    struct neighbours pair = {{first, second}, unknown};
    for (; candidates; candidates &= candidates - 1) {
        int index = __builtin_ctzll(candidates);
        if (rule_holds(set, &set->rules[index], &pair)) {
            return index;
        }
    }
    return RULE_NONE;
}

enum riscv_unit rule_unit(const struct rule *rule, const struct riscv_instruction *first,
                          const struct riscv_instruction *second)
{
    if (UNITS_ACCESS >> first->unit & 1) {
        return first->unit;
    }
    if ((UNITS_ACCESS | UNITS_CONTROL) >> second->unit & 1) {
        return second->unit;
    }
    if (rule->unit != RULE_DEFAULT_UNIT) {
        return rule->unit;
    }
    return second->unit == RISCV_UNIT_ALU ? first->unit : second->unit;
}
