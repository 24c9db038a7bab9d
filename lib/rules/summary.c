#include "rules/summary.h"

#include "rules/opcode_set.h"

enum {
    SOURCES = 1 << TERM_RS1 | 1 << TERM_RS2 | 1 << TERM_RS3,
    DESTINATION = 1 << TERM_RD,
};

/* By half, a mask of the register fields that need no port of their own. */
struct shared_fields {
    unsigned masks[2];
    bool is_result_placed; /* A tie says which source reads the first's result. */
};

static bool is_source(const struct rule_term *term)
{
    return SOURCES >> term->kind & 1;
}

static bool is_destination(const struct rule_term *term, enum rule_half half)
{
    return term->kind == TERM_RD && term->half == half;
}

static bool comes_before(const struct rule_term *left, const struct rule_term *right)
{
    return left->half != right->half ? left->half < right->half : left->kind < right->kind;
}

/* Takes `term == other`, for what it says of `term`. */
static void note_tie(struct rule *rule, struct shared_fields *shared, const struct rule_term *term,
                     const struct rule_term *other)
{
    if (term->kind > TERM_RS3) {
        return;
    }

    bool is_forwarded =
        term->half == HALF_SECOND && is_source(term) && is_destination(other, HALF_FIRST);
    bool is_overwritten = is_destination(term, HALF_FIRST) && is_destination(other, HALF_SECOND);
    bool is_zero = other->kind == TERM_REGISTER && other->value == RISCV_ZERO;
    bool is_repeated = is_source(term) && is_source(other) && comes_before(other, term);

    rule->is_dependent |= is_forwarded;
    rule->overwrites |= is_overwritten;
    shared->is_result_placed |= is_forwarded;
    if (is_forwarded || is_overwritten || is_zero || is_repeated) {
        shared->masks[term->half == HALF_SECOND] |= 1U << term->kind;
    }
}

static void note_registers(struct rule *rule, struct shared_fields *shared,
                           const struct condition *clause)
{
    switch (clause->kind) {
    case CONDITION_EQUAL:
        note_tie(rule, shared, &clause->left, &clause->right);
        note_tie(rule, shared, &clause->right, &clause->left);
        break;
    case CONDITION_CHAIN:
    case CONDITION_SINGLE_USE:
        rule->is_dependent = true;
        rule->overwrites = true;
        shared->masks[HALF_FIRST] |= DESTINATION;
        break;
    case CONDITION_FEEDS:
        rule->is_dependent = true;
        break;
    case CONDITION_SAME_BASE:
        shared->masks[HALF_SECOND] |= 1U << TERM_RS1;
        break;
    default:
        break;
    }
}

/* Whether the quick test of a memory pair covers the whole clause. */
static bool note_offsets(struct rule *rule, const struct condition *clause)
{
    bool bounds_span = clause->left.kind == TERM_SPAN && clause->right.kind == TERM_NUMBER &&
                       (clause->kind == CONDITION_AT_MOST || clause->kind == CONDITION_LESS);
    if (bounds_span) {
        int32_t span_bytes = clause->right.value - (clause->kind == CONDITION_LESS);
        rule->span_bytes = span_bytes < rule->span_bytes ? span_bytes : rule->span_bytes;
    }
    rule->needs_contiguous |= clause->kind == CONDITION_CONTIGUOUS;
    rule->needs_ascending |= clause->kind == CONDITION_ASCENDING;

    return bounds_span || clause->kind == CONDITION_SAME_BASE ||
           clause->kind == CONDITION_CONTIGUOUS || clause->kind == CONDITION_ASCENDING;
}

/* The most of `fields` that one of the opcodes has. */
static unsigned most_fields(const struct opcode_set *opcodes, unsigned fields)
{
    unsigned most = 0;
    FOR_EACH_OPCODE (opcode, opcodes) {
        unsigned count = 0;
        for (unsigned field = TERM_RD; field <= TERM_RS3; field++) {
            count += (fields >> field & 1) && opcode_field_type(opcode, field);
        }
        most = max_u64(most, count);
    }
    return most;
}

static unsigned count_ports(const struct rule *rule, const struct shared_fields *shared,
                            unsigned fields)
{
    return most_fields(&rule->first, fields & ~shared->masks[HALF_FIRST]) +
           most_fields(&rule->second, fields & ~shared->masks[HALF_SECOND]);
}

void rule_summarize(struct rule *rule, const struct condition *conditions)
{
    struct shared_fields shared = {0};
    rule->span_bytes = RULE_ANY_SPAN;
    rule->is_simple = rule->is_memory_pair;
    FOR_EACH_CONDITION (clause, conditions, conditions + rule->condition_count) {
        note_registers(rule, &shared, clause);
        rule->is_simple &= note_offsets(rule, clause);
    }

    /* The result saves one port, whichever source takes it. */
    if (rule->is_dependent && !shared.is_result_placed) {
        shared.masks[HALF_SECOND] |= 1U << TERM_RS1;
    }
    rule->read_ports = count_ports(rule, &shared, SOURCES);
    rule->write_ports = count_ports(rule, &shared, DESTINATION);
}
