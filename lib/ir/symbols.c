#include "ir/symbols.h"

static bool same_definition(const struct symbol *left, const struct symbol *right)
{
    return left->kind == right->kind && left->anchor == right->anchor &&
           left->bits == right->bits && polynomial_equal(&left->operand, &right->operand);
}

static void remember(struct symbols *symbols, uint64_t key, const struct symbol *symbol)
{
    struct symbol *copy = ARENA_NEW(&symbols->arena, struct symbol, 1);
    if (copy) {
        *copy = *symbol;
        map_put(&symbols->arena, &symbols->by_definition, key, copy);
        map_put(&symbols->arena, &symbols->by_number, copy->number, copy);
    }
}

static struct polynomial intern(struct symbols *symbols, struct symbol symbol)
{
    /* Definitions whose hashes collide take consecutive keys. */
    uint64_t key = polynomial_hash_terms(&symbol.operand,
                                         pointer_key(symbol.anchor) + symbol.operand.constant);
    for (const struct symbol *known; (known = map_find(&symbols->by_definition, key)); key++) {
        if (same_definition(known, &symbol)) {
            return polynomial_variable(known->number);
        }
    }

    symbol.number = ++symbols->count;
    remember(symbols, key, &symbol);
    return polynomial_variable(symbol.number);
}

const struct symbol *symbols_definition(const struct symbols *symbols, uint32_t variable)
{
    return map_find(&symbols->by_number, variable);
}

static unsigned term_zero_bits(const struct symbols *symbols, const struct term *term)
{
    unsigned bits = __builtin_ctzll(term->scale);
    for (size_t index = 0; index < term_degree(term); index++) {
        const struct symbol *symbol = symbols_definition(symbols, term->variables[index]);
        bits += symbol ? symbol->zero_bits : 0;
    }
    return bits;
}

unsigned symbols_known_bits(const struct symbols *symbols, const struct polynomial *polynomial)
{
    unsigned bits = 64;
    for (size_t index = 0; index < polynomial->term_count; index++) {
        bits = min_u64(bits, term_zero_bits(symbols, &polynomial->terms[index]));
    }
    return bits;
}

struct polynomial symbols_value(struct symbols *symbols, LLVMValueRef value, unsigned zero_bits)
{
    return intern(symbols,
                  (struct symbol){.kind = SYMBOL_VALUE, .anchor = value, .zero_bits = zero_bits});
}

/*
 * Extension does not distribute over addition, since the sum may wrap. But the part of the constant
 * that fills known zero bits never carries, so it can be added afterwards:
 * ext(2i + 1) = ext(2i) + 1.
 */
struct polynomial symbols_extend(struct symbols *symbols, struct polynomial narrow, unsigned bits,
                                 bool is_signed)
{
    polynomial_truncate(&narrow, bits);
    if (narrow.term_count == 0 && is_signed) {
        narrow.constant = signed_low_bits(narrow.constant, bits);
    }
    if (narrow.term_count == 0 || bits >= 64) {
        return narrow;
    }

    unsigned zero_bits = min_u64(symbols_known_bits(symbols, &narrow), bits - 1);
    uint64_t carryless = narrow.constant & low_bits(zero_bits);
    narrow.constant -= carryless;

    enum symbol_kind kind = is_signed ? SYMBOL_SIGN_EXTENDED : SYMBOL_ZERO_EXTENDED;
    struct symbol symbol = {.kind = kind, .bits = bits, .operand = narrow, .zero_bits = zero_bits};
    struct polynomial wide = intern(symbols, symbol);
    wide.constant = carryless;
    return wide;
}

/* Summing is linear, so each term is summed alone and the constant multiplies the trip count. */
struct polynomial symbols_accumulate(struct symbols *symbols, LLVMBasicBlockRef header,
                                     const struct polynomial *step)
{
    struct symbol symbol = {.kind = SYMBOL_ACCUMULATED, .anchor = header, .operand.constant = 1};
    struct polynomial total = {0};
    symbols_add(symbols, &total, intern(symbols, symbol), step->constant);

    for (size_t index = 0; index < step->term_count; index++) {
        symbol.operand = (struct polynomial){.term_count = 1, .terms = {step->terms[index]}};
        symbol.operand.terms[0].scale = 1;
        symbol.zero_bits = symbols_known_bits(symbols, &symbol.operand);
        symbols_add(symbols, &total, intern(symbols, symbol), step->terms[index].scale);
    }
    return total;
}

/* One variable for all the terms. The constant stays outside, so it can still give a distance. */
static struct polynomial abbreviate(struct symbols *symbols, const struct polynomial *polynomial)
{
    if (polynomial->term_count == 0) {
        return *polynomial;
    }

    struct symbol symbol = {.kind = SYMBOL_ABBREVIATION,
                            .operand = *polynomial,
                            .zero_bits = symbols_known_bits(symbols, polynomial)};
    symbol.operand.constant = 0;
    struct polynomial brief = intern(symbols, symbol);
    brief.constant = polynomial->constant;
    return brief;
}

void symbols_add(struct symbols *symbols, struct polynomial *sum, struct polynomial addend,
                 uint64_t scale)
{
    while (!polynomial_add(sum, &addend, scale)) {
        struct polynomial *longer = sum->term_count >= addend.term_count ? sum : &addend;
        *longer = abbreviate(symbols, longer);
    }
}

void symbols_multiply(struct symbols *symbols, struct polynomial *product, struct polynomial factor)
{
    while (!polynomial_multiply(product, &factor)) {
        *product = abbreviate(symbols, product);
        factor = abbreviate(symbols, &factor);
    }
}
