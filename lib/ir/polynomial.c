#include "ir/polynomial.h"

#include <string.h>

static int compare_variables(const struct term *left, const struct term *right)
{
    for (size_t index = 0; index < POLYNOMIAL_DEGREE; index++) {
        if (left->variables[index] != right->variables[index]) {
            return left->variables[index] < right->variables[index] ? -1 : 1;
        }
    }
    return 0;
}

static void drop_zero_terms(struct polynomial *polynomial)
{
    size_t kept = 0;
    for (size_t index = 0; index < polynomial->term_count; index++) {
        if (polynomial->terms[index].scale != 0) {
            polynomial->terms[kept++] = polynomial->terms[index];
        }
    }
    polynomial->term_count = kept;
}

static bool add_term(struct polynomial *sum, struct term term)
{
    struct term *place = sum->terms;
    struct term *end = sum->terms + sum->term_count;
    while (place < end && compare_variables(place, &term) < 0) {
        place++;
    }

    if (place < end && compare_variables(place, &term) == 0) {
        place->scale += term.scale;
    } else if (sum->term_count < POLYNOMIAL_TERMS) {
        memmove(place + 1, place, (end - place) * sizeof *place);
        *place = term;
        sum->term_count++;
    } else {
        return false;
    }
    drop_zero_terms(sum);
    return true;
}

/* Merges the two sorted lists of variables. False if the degree gets too high. */
static bool multiply_terms(const struct term *left, const struct term *right, struct term *product)
{
    const uint32_t *from_left = left->variables;
    const uint32_t *from_right = right->variables;
    product->scale = left->scale * right->scale;
    for (size_t index = 0; index < POLYNOMIAL_DEGREE; index++) {
        product->variables[index] = *from_left >= *from_right ? *from_left++ : *from_right++;
    }
    return term_degree(left) + term_degree(right) <= POLYNOMIAL_DEGREE;
}

struct polynomial polynomial_variable(uint32_t variable)
{
    return (struct polynomial){.term_count = 1, .terms = {{.scale = 1, .variables = {variable}}}};
}

bool polynomial_add(struct polynomial *sum, const struct polynomial *addend, uint64_t scale)
{
    struct polynomial result = *sum;
    result.constant += scale * addend->constant;
    for (size_t index = 0; index < addend->term_count; index++) {
        struct term term = addend->terms[index];
        term.scale *= scale;
        if (term.scale != 0 && !add_term(&result, term)) {
            return false;
        }
    }
    *sum = result;
    return true;
}

/* sum += polynomial * term. */
static bool add_product(struct polynomial *sum, const struct polynomial *polynomial,
                        struct term term)
{
    for (size_t index = 0; index < polynomial->term_count; index++) {
        struct term product;
        if (!multiply_terms(&polynomial->terms[index], &term, &product) ||
            !add_term(sum, product)) {
            return false;
        }
    }
    term.scale *= polynomial->constant;
    return term.scale == 0 || add_term(sum, term);
}

bool polynomial_multiply(struct polynomial *product, const struct polynomial *factor)
{
    struct polynomial result = {0};
    bool fits = polynomial_add(&result, product, factor->constant);
    for (size_t index = 0; fits && index < factor->term_count; index++) {
        fits = add_product(&result, product, factor->terms[index]);
    }
    if (fits) {
        *product = result;
    }
    return fits;
}

void polynomial_truncate(struct polynomial *polynomial, unsigned bits)
{
    polynomial->constant &= low_bits(bits);
    for (size_t index = 0; index < polynomial->term_count; index++) {
        polynomial->terms[index].scale &= low_bits(bits);
    }
    drop_zero_terms(polynomial);
}

bool polynomial_shift_right(struct polynomial *polynomial, unsigned bits)
{
    for (size_t index = 0; index < polynomial->term_count; index++) {
        if (polynomial->terms[index].scale & low_bits(bits)) {
            return false;
        }
    }

    polynomial->constant >>= bits;
    for (size_t index = 0; index < polynomial->term_count; index++) {
        polynomial->terms[index].scale >>= bits;
    }
    return true;
}

bool polynomial_same_terms(const struct polynomial *left, const struct polynomial *right)
{
    return left->term_count == right->term_count &&
           memcmp(left->terms, right->terms, left->term_count * sizeof *left->terms) == 0;
}

uint64_t polynomial_hash_terms(const struct polynomial *polynomial, uint64_t seed)
{
    const uint64_t multiplier = UINT64_C(0x9e3779b97f4a7c15);

    uint64_t hash = seed * multiplier;
    for (size_t index = 0; index < polynomial->term_count; index++) {
        const struct term *term = &polynomial->terms[index];
        hash = (hash + (hash >> 32) + term->scale) * multiplier;
        for (size_t factor = 0; factor < term_degree(term); factor++) {
            hash = (hash + (hash >> 32) + term->variables[factor]) * multiplier;
        }
    }
    return hash;
}
