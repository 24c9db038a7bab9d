/*
 * Terms are added in a tree of generalized totalizers, which propagate well. Where one would need
 * too many clauses, as it does with many different weights, binary adders finish the sum.
 */
#include "exact/sat/sum.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_CLAUSES_PER_MERGE = 20000,
    BIT_COUNT = 64,
};

/* The literal is true if the term is at least `value`. */
struct rung {
    uint64_t value;
    sat_literal literal;
};

/* Its rungs rise, and each implies the one below. Below the first it is zero. */
struct sat_term {
    const struct rung *rungs;
    size_t count;
    size_t sequence; /* Keeps the sort stable. */
};

struct sat_total {
    uint64_t ceiling; /* Any larger sum counts as this. */
    bool is_binary;
    struct sat_term unary;
    sat_literal bits[BIT_COUNT];
};

void sat_sum_add_integer(struct sat *sat, struct sat_sum *sum, struct sat_integer integer,
                         uint64_t weight)
{
    sum->constant =
        add_saturating(sum->constant, multiply_saturating((uint64_t)integer.lowest, weight));
    size_t count = (size_t)(integer.highest - integer.lowest);
    if (count == 0 || weight == 0) {
        return;
    }

    struct rung *rungs = ARENA_NEW(sat_arena(sat), struct rung, count);
    if (!rungs) {
        return;
    }
    for (size_t index = 0; index < count; index++) {
        rungs[index] = (struct rung){multiply_saturating(index + 1, weight), integer.above[index]};
    }
    (void)VECTOR_PUSH(sat_arena(sat), &sum->terms,
                      (struct sat_term){rungs, count, sum->terms.count});
}

/* Step 0 is the ground, which every term reaches. */
static struct rung step(struct sat_term term, size_t number)
{
    return number == 0 ? (struct rung){0, SAT_TRUE} : term.rungs[number - 1];
}

/* The index of the first rung that is at least `value`, or the count if there is none. */
static size_t find_rung(struct sat_term term, uint64_t value)
{
    size_t low = 0;
    size_t high = term.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (term.rungs[middle].value < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static uint64_t guessed_value(struct sat_term term)
{
    size_t number = 0;
    while (number < term.count && sat_guess(term.rungs[number].literal)) {
        number++;
    }
    return step(term, number).value;
}

static int compare_rungs(const void *left, const void *right)
{
    uint64_t first = ((const struct rung *)left)->value;
    uint64_t second = ((const struct rung *)right)->value;
    return (first > second) - (first < second);
}

static uint64_t add_steps(struct rung left, struct rung right, uint64_t ceiling)
{
    return min_u64(add_saturating(left.value, right.value), ceiling);
}

/* A term with a rung for each sum of the two, not yet tied to them. */
static struct sat_term list_sums(struct sat *sat, struct sat_term left, struct sat_term right,
                                 uint64_t ceiling)
{
    struct rung *rungs =
        ARENA_NEW(sat_arena(sat), struct rung, (left.count + 1) * (right.count + 1));
    if (!rungs) {
        return (struct sat_term){0};
    }

    size_t count = 0;
    for (size_t i = 0; i <= left.count; i++) {
        for (size_t j = i == 0; j <= right.count; j++) {
            rungs[count++].value = add_steps(step(left, i), step(right, j), ceiling);
        }
    }
    qsort(rungs, count, sizeof *rungs, compare_rungs);

    uint64_t guess = add_saturating(guessed_value(left), guessed_value(right));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && rungs[kept - 1].value == rungs[i].value) {
            continue;
        }
        rungs[kept] = (struct rung){rungs[i].value, sat_variable(sat, guess >= rungs[i].value)};
        if (kept > 0) {
            SAT_CLAUSE(sat, -rungs[kept].literal, rungs[kept - 1].literal);
        }
        kept++;
    }
    return (struct sat_term){.rungs = rungs, .count = kept};
}

static struct sat_term merge(struct sat *sat, struct sat_term left, struct sat_term right,
                             uint64_t ceiling)
{
    struct sat_term total = list_sums(sat, left, right, ceiling);
    for (size_t i = 0; i <= left.count && total.count > 0; i++) {
        for (size_t j = i == 0; j <= right.count; j++) {
            uint64_t value = add_steps(step(left, i), step(right, j), ceiling);
            SAT_CLAUSE(sat, -step(left, i).literal, -step(right, j).literal,
                       total.rungs[find_rung(total, value)].literal);
            if (value == ceiling) {
                break;
            }
        }
    }
    return total;
}

/* Merges neighbours until no two are small enough. Returns how many terms remain. */
static size_t merge_terms(struct sat *sat, struct sat_term *terms, size_t count, uint64_t ceiling)
{
    for (size_t before = SIZE_MAX; count < before && !sat_is_abandoned(sat);) {
        before = count;
        count = 0;
        for (size_t index = 0; index < before; index++) {
            struct sat_term term = terms[index];
            if (index + 1 < before &&
                term.count * terms[index + 1].count <= MOST_CLAUSES_PER_MERGE) {
                term = merge(sat, term, terms[++index], ceiling);
            }
            terms[count++] = term;
        }
    }
    return count;
}

/* The literals that count for one power of two. */
typedef VECTOR(sat_literal) bit_column;

static void push_bit(struct sat *sat, bit_column *columns, unsigned position, sat_literal literal)
{
    if (position == BIT_COUNT) {
        SAT_CLAUSE(sat, -literal);
    } else {
        (void)VECTOR_PUSH(sat_arena(sat), &columns[position], literal);
    }
}

static void add_three_bits(struct sat *sat, const sat_literal inputs[3], sat_literal *low,
                           sat_literal *carry)
{
    int guess = sat_guess(inputs[0]) + sat_guess(inputs[1]) + sat_guess(inputs[2]);
    *low = sat_variable(sat, guess % 2 == 1);
    *carry = sat_variable(sat, guess >= 2);

    for (unsigned row = 0; row < 8; row++) {
        for (unsigned index = 0; index < 3; index++) {
            sat_add(sat, (row >> index & 1) != 0 ? -inputs[index] : inputs[index]);
        }
        sat_add(sat, __builtin_parity(row) ? *low : -*low);
        sat_end_clause(sat);
    }
    for (unsigned index = 0; index < 3; index++) {
        SAT_CLAUSE(sat, -inputs[index], -inputs[(index + 1) % 3], *carry);
        SAT_CLAUSE(sat, inputs[index], inputs[(index + 1) % 3], -*carry);
    }
}

static sat_literal reduce_column(struct sat *sat, bit_column *columns, unsigned position)
{
    bit_column *column = &columns[position];
    size_t next = 0;
    while (column->count - next > 1) {
        sat_literal inputs[3];
        for (unsigned index = 0; index < 3; index++) {
            inputs[index] = next < column->count ? column->items[next++] : SAT_FALSE;
        }

        sat_literal low;
        sat_literal carry;
        add_three_bits(sat, inputs, &low, &carry);
        push_bit(sat, columns, position, low);
        push_bit(sat, columns, position + 1, carry);
    }
    return next < column->count ? column->items[next] : SAT_FALSE;
}

/* Gives each column one bit of the term's value, or of a larger one. */
static void spell_in_binary(struct sat *sat, struct sat_term term, bit_column *columns)
{
    uint64_t guess = guessed_value(term);
    for (unsigned position = 0; position < BIT_COUNT; position++) {
        sat_literal bit = SAT_FALSE;
        for (size_t index = 0; index < term.count; index++) {
            if ((term.rungs[index].value >> position & 1) == 0) {
                continue;
            }
            if (bit == SAT_FALSE) {
                bit = sat_variable(sat, (guess >> position & 1) != 0);
                push_bit(sat, columns, position, bit);
            }
            sat_literal higher = index + 1 < term.count ? term.rungs[index + 1].literal : SAT_FALSE;
            SAT_CLAUSE(sat, -term.rungs[index].literal, higher, bit);
        }
    }
}

static void add_in_binary(struct sat *sat, const struct sat_term *terms, size_t count,
                          sat_literal *bits)
{
    bit_column columns[BIT_COUNT] = {0};
    for (size_t index = 0; index < count; index++) {
        spell_in_binary(sat, terms[index], columns);
    }
    for (unsigned position = 0; position < BIT_COUNT; position++) {
        bits[position] = reduce_column(sat, columns, position);
    }
}

/* Terms of one weight have few different sums, so they are merged first. */
static int compare_terms(const void *left, const void *right)
{
    const struct sat_term *first = left;
    const struct sat_term *second = right;
    int order = compare_rungs(first->rungs, second->rungs);
    return order != 0 ? order
                      : (first->sequence > second->sequence) - (first->sequence < second->sequence);
}

static struct sat_total *build_total(struct sat *sat, const struct sat_sum *sum, uint64_t ceiling)
{
    struct sat_total *total = ARENA_NEW(sat_arena(sat), struct sat_total, 1);
    struct sat_term *terms = ARENA_NEW(sat_arena(sat), struct sat_term, sum->terms.count);
    if (!total || !terms) {
        return NULL;
    }

    memcpy(terms, sum->terms.items, sum->terms.count * sizeof *terms);
    qsort(terms, sum->terms.count, sizeof *terms, compare_terms);
    size_t count = merge_terms(sat, terms, sum->terms.count, ceiling);

    *total = (struct sat_total){.ceiling = ceiling, .is_binary = count > 1, .unary = terms[0]};
    if (total->is_binary) {
        add_in_binary(sat, terms, count, total->bits);
    }
    return total;
}

static sat_literal binary_at_most(struct sat *sat, const sat_literal *bits, uint64_t bound)
{
    sat_literal fits = SAT_TRUE;
    for (unsigned position = 0; position < BIT_COUNT; position++) {
        fits = (bound >> position & 1) != 0 ? sat_or(sat, -bits[position], fits)
                                            : sat_and(sat, -bits[position], fits);
    }
    return fits;
}

sat_literal sat_sum_at_most(struct sat *sat, struct sat_sum *sum, uint64_t bound)
{
    if (bound < sum->constant) {
        return SAT_FALSE;
    }
    if (sum->terms.count == 0 || bound == UINT64_MAX) {
        return SAT_TRUE;
    }

    uint64_t room = bound - sum->constant;
    if (!sum->total || sum->total->ceiling <= room) {
        sum->total = build_total(sat, sum, room + 1);
    }
    if (!sum->total) {
        return SAT_TRUE; /* The formula is abandoned. */
    }
    if (sum->total->is_binary) {
        return binary_at_most(sat, sum->total->bits, room);
    }

    struct sat_term unary = sum->total->unary;
    size_t excess = find_rung(unary, room + 1);
    return excess < unary.count ? -unary.rungs[excess].literal : SAT_TRUE;
}
