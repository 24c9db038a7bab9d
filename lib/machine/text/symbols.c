#include "machine/text/symbols.h"

enum {
    DEEPEST_EXPRESSION = 32,
    MOST_SYMBOLS_PER_OPERAND = 4,
};

static struct span canonical_name(struct span name)
{
    if (span_length(name) > 1 && is_digit(*name.begin)) {
        name.end -= name.end[-1] == 'b' || name.end[-1] == 'f';
        while (span_length(name) > 1 && *name.begin == '0') {
            name.begin++;
        }
    }
    return name;
}

struct symbol *symbol_intern(struct listing *listing, struct span name)
{
    name = canonical_name(name);
    struct symbol *symbol = names_intern(&listing->arena, &listing->symbols, name, sizeof *symbol);
    if (symbol && symbol->number == 0) {
        symbol->name = name;
        symbol->number = ++listing->symbol_count;
        symbol->flags |= span_starts_with(name, ".L") ? SYMBOL_LOCAL : 0;
        symbol->flags |= !span_is_empty(name) && is_digit(*name.begin) ? SYMBOL_AMBIGUOUS : 0;
    }
    return symbol;
}

void symbol_use(struct symbol *symbol, uint32_t use, uint64_t offset_bytes)
{
    if (symbol) {
        symbol->flags |= use;
        extend_reach(&symbol->reach_bytes, offset_bytes);
    }
}

/* One comma-separated operand, read only to bound how far it can point from its symbols. */
struct operand {
    struct symbol *symbols[MOST_SYMBOLS_PER_OPERAND];
    size_t symbol_count;
    size_t added_count; /* Of addresses with no minus sign in front. */
    bool has_dot;
    uint64_t offset_bytes;
    register_mask registers;
};

static void add_offset(struct operand *operand, uint64_t bytes)
{
    /* A large number is a small negative one. */
    operand->offset_bytes += min_u64(magnitude((int64_t)bytes), UNBOUNDED_REACH);
}

static void scan_symbol(struct listing *listing, struct operand *operand, struct span name,
                        uint32_t use, bool is_added)
{
    struct symbol *symbol = symbol_intern(listing, name);
    if (!symbol) {
        return;
    }
    if (symbol->flags & SYMBOL_CONSTANT) {
        add_offset(operand, (uint64_t)symbol->value);
        return;
    }

    operand->added_count += is_added;
    if (operand->symbol_count < MOST_SYMBOLS_PER_OPERAND) {
        operand->symbols[operand->symbol_count++] = symbol;
    } else {
        symbol_use(symbol, use, UNBOUNDED_REACH);
        add_offset(operand, UNBOUNDED_REACH);
    }
}

/* A word such as `s1` may be a register or a symbol, so it counts as both. */
static void scan_word(struct listing *listing, struct operand *operand, struct span word,
                      uint32_t use, bool is_added)
{
    uint64_t value;
    char buffer[sizeof "zero"];
    int number = register_number(lower_case(word, buffer, sizeof buffer));
    if (number != NO_REGISTER) {
        operand->registers |= UINT64_C(1) << number;
        scan_symbol(listing, operand, word, use, false);
    } else if (span_is(word, ".")) {
        operand->has_dot = true;
        operand->added_count += is_added;
    } else if (!span_is_empty(word) && is_digit(*word.begin) && number_value(word, &value)) {
        add_offset(operand, value);
    } else {
        scan_symbol(listing, operand, word, use, is_added);
    }
}

static void scan_operand(struct listing *listing, struct operand *operand, struct span *text,
                         uint32_t use)
{
    char previous = ',';
    for (char next; (next = peek(text)) && next != ','; previous = next) {
        if (next == '"' || is_name_character(next)) {
            struct span word = take_name(text);
            bool is_operator = previous == '@' || (previous == '%' && peek(text) == '(');
            if (!is_operator) {
                scan_word(listing, operand, word, use, previous != '-');
            }
        } else {
            text->begin++;
            add_offset(operand, strchr("*/<>|&^~'\\", next) ? UNBOUNDED_REACH : 0);
        }
    }
    /* Of two that are added, one is an offset whose value is not known yet. */
    add_offset(operand, operand->added_count > 1 ? UNBOUNDED_REACH : 0);
}

register_mask symbols_use_all(struct listing *listing, struct statement *statement,
                              struct span operands, uint32_t use, uint64_t least_offset_bytes)
{
    register_mask registers = 0;
    do {
        struct operand operand = {.offset_bytes = least_offset_bytes};
        scan_operand(listing, &operand, &operands, use);
        for (size_t index = 0; index < operand.symbol_count; index++) {
            symbol_use(operand.symbols[index], use, operand.offset_bytes);
        }
        extend_reach(&statement->reach_bytes, operand.has_dot ? operand.offset_bytes : 0);
        registers |= operand.registers;
    } while (take(&operands, ','));
    return registers;
}

/* Arithmetic wraps, as an assembler's does. */
struct evaluation {
    const struct listing *listing;
    struct span *text;
    bool is_named;
    bool failed;
    unsigned depth;
};

static uint64_t take_sum(struct evaluation *evaluation);

static uint64_t take_leaf(struct evaluation *evaluation)
{
    uint64_t value = 0;
    struct span word = take_word(evaluation->text);
    if (span_is_empty(word) || is_digit(*word.begin)) {
        evaluation->failed |= !number_value(word, &value);
        return value;
    }

    const struct symbol *symbol = names_find(&evaluation->listing->symbols, word);
    evaluation->is_named = true;
    evaluation->failed |= !symbol || !(symbol->flags & SYMBOL_CONSTANT);
    return symbol ? (uint64_t)symbol->value : 0;
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST_EXPRESSION bounds it. */
static uint64_t take_factor(struct evaluation *evaluation)
{
    bool is_negated = take(evaluation->text, '-');
    if (!is_negated) {
        take(evaluation->text, '+');
    }

    uint64_t value;
    if (evaluation->depth < DEEPEST_EXPRESSION && take(evaluation->text, '(')) {
        evaluation->depth++;
        value = take_sum(evaluation);
        evaluation->depth--;
        evaluation->failed |= !take(evaluation->text, ')');
    } else {
        value = take_leaf(evaluation);
    }
    return is_negated ? -value : value;
}

static uint64_t take_product(struct evaluation *evaluation)
{
    uint64_t value = take_factor(evaluation);
    while (take(evaluation->text, '*')) {
        value *= take_factor(evaluation);
    }
    return value;
}

static uint64_t take_sum(struct evaluation *evaluation)
{
    uint64_t value = take_product(evaluation);
    for (char sign; (sign = peek(evaluation->text)) == '+' || sign == '-';) {
        evaluation->text->begin++;
        uint64_t term = take_product(evaluation);
        value += sign == '+' ? term : -term;
    }
    return value;
}
/* NOLINTEND(misc-no-recursion) */

bool take_constant(const struct listing *listing, struct span *text, int64_t *value, bool *is_named)
{
    struct evaluation evaluation = {.listing = listing, .text = text};
    *value = (int64_t)take_sum(&evaluation);
    *is_named |= evaluation.is_named && !evaluation.failed;
    return !evaluation.failed;
}
