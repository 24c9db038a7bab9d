/* Reads a condition, and has each simple one checked against the rule's opcodes. */
#include <stdio.h>
#include <string.h>

#include "rules/legality.h"
#include "rules/parser.h"
#include "rules/vocabulary.h"

enum {
    NESTING_LIMIT = 8,
    FRAME_POINTER = 8,
};

static bool find_field(const char *word, struct rule_term *term)
{
    for (unsigned half = HALF_FIRST; half <= HALF_SECOND; half++) {
        for (unsigned field = TERM_RD; field <= TERM_SIZE; field++) {
            if (names_match(word, field_names[half][field])) {
                *term = (struct rule_term){.kind = field, .half = half};
                return true;
            }
        }
    }
    *term = (struct rule_term){.kind = TERM_SPAN};
    return names_match(word, "span");
}

static bool find_register(const char *word, struct rule_term *term)
{
    for (int number = 0; number < RISCV_DISCARD; number++) {
        char numbered[sizeof "x31"];
        snprintf(numbered, sizeof numbered, "%c%d", number < RISCV_FIRST_FLOAT ? 'x' : 'f',
                 number % RISCV_FIRST_FLOAT);
        if (names_match(word, numbered) || names_match(word, riscv_register_name(number)) ||
            (number == FRAME_POINTER && names_match(word, "fp"))) {
            *term = (struct rule_term){.kind = TERM_REGISTER, .value = number};
            return true;
        }
    }
    return false;
}

static void suggest_fields(struct suggestion *suggestion)
{
    for (unsigned half = HALF_FIRST; half <= HALF_SECOND; half++) {
        for (unsigned field = TERM_RD; field <= TERM_SIZE; field++) {
            suggestion_consider(suggestion, field_names[half][field]);
        }
    }
    suggestion_consider(suggestion, "span");
}

static bool refuse_condition(struct lexer *lexer)
{
    if (lexer->token.kind != TOKEN_WORD) {
        return lexer_fail_expecting(lexer, "a condition");
    }

    for (unsigned field = TERM_RD; field <= TERM_SIZE; field++) {
        const char *name = field_names[HALF_FIRST][field];
        if (lexer_sees(lexer, strchr(name, '.') + 1)) {
            return lexer_fail(lexer, lexer->token.start, "write '%s' or '%s'", name,
                              field_names[HALF_SECOND][field]);
        }
    }

    struct suggestion suggestion = {.typed = lexer->token.text};
    for (unsigned kind = 0; kind < CONDITION_KIND_COUNT; kind++) {
        if (kind < CONDITION_EQUAL || kind > CONDITION_IS) {
            suggestion_consider(&suggestion, condition_names[kind]);
        }
    }
    suggest_fields(&suggestion);
    suggest_statements(&suggestion);
    return lexer_fail_unknown(lexer, "condition", &suggestion);
}

static bool parse_right_side(struct lexer *lexer, struct rule_term *term)
{
    const struct token *token = &lexer->token;
    if (token->kind == TOKEN_NUMBER) {
        *term = (struct rule_term){.kind = TERM_NUMBER, .value = token->number};
    } else if (token->kind != TOKEN_WORD) {
        return lexer_fail_expecting(lexer, "a number, a register or a field");
    } else if (!find_field(token->text, term) && !find_register(token->text, term)) {
        struct suggestion suggestion = {.typed = token->text};
        suggest_fields(&suggestion);
        for (unsigned number = 0; number < RISCV_DISCARD; number++) {
            suggestion_consider(&suggestion, riscv_register_name(number));
        }
        return lexer_fail_unknown(lexer, "register or field", &suggestion);
    }
    lexer_advance(lexer);
    return true;
}

static bool accept_kind(struct lexer *lexer, unsigned lowest, unsigned highest,
                        struct condition *condition)
{
    for (unsigned kind = lowest; kind <= highest; kind++) {
        if (lexer_accept(lexer, condition_names[kind])) {
            condition->kind = kind;
            return true;
        }
    }
    return false;
}

static bool parse_comparison(struct lexer *lexer, struct condition *condition)
{
    if (lexer->token.kind != TOKEN_WORD || !find_field(lexer->token.text, &condition->left)) {
        return refuse_condition(lexer);
    }
    lexer_advance(lexer);

    if (!accept_kind(lexer, CONDITION_EQUAL, CONDITION_IN, condition)) {
        return lexer_fail_expecting(lexer, "==, !=, <, <=, >, >= or 'in'");
    }
    if (condition->kind != CONDITION_IN) {
        return parse_right_side(lexer, &condition->right);
    }
    condition->right.kind = TERM_NUMBER;
    return lexer_take_number(lexer, &condition->right.value) && lexer_expect(lexer, "..") &&
           lexer_take_number(lexer, &condition->number);
}

/* What may follow a keyword. */
static bool parse_modifier(struct lexer *lexer, struct condition *condition)
{
    if (condition->kind == CONDITION_FEEDS || condition->kind == CONDITION_CHAIN) {
        condition->commutative = lexer_accept(lexer, "commutative");
    } else if (condition->kind == CONDITION_ALIGNED && lexer->token.kind == TOKEN_NUMBER) {
        if (lexer->token.number < 0 || !is_power_of_two(lexer->token.number)) {
            return lexer_fail_expecting(lexer, "a power of two");
        }
        return lexer_take_number(lexer, &condition->number);
    }
    return true;
}

static bool parse_simple(struct parser *parser, struct condition *condition)
{
    struct lexer *lexer = &parser->lexer;
    if (accept_kind(lexer, CONDITION_FEEDS, CONDITION_ALIGNED, condition)) {
        return parse_modifier(lexer, condition);
    }
    for (unsigned half = HALF_FIRST; half <= HALF_SECOND; half++) {
        if (lexer_accept(lexer, half_names[half])) {
            condition->kind = CONDITION_IS;
            condition->left.half = half;
            return lexer_expect(lexer, "is") && parse_opcodes(parser, &condition->opcodes);
        }
    }
    return parse_comparison(lexer, condition);
}

static bool parse_nested(struct parser *parser, struct draft *draft, unsigned depth);

static bool parse_children(struct parser *parser, struct draft *draft, bool takes_several,
                           unsigned depth)
{
    struct lexer *lexer = &parser->lexer;
    if (!lexer_expect(lexer, "(")) {
        return false;
    }
    do {
        if (!parse_nested(parser, draft, depth + 1)) {
            return false;
        }
    } while (takes_several && lexer_accept(lexer, ","));
    return lexer_accept(lexer, ")") ||
           lexer_fail_expecting(lexer, takes_several ? "',' or ')'" : "')'");
}

static bool parse_nested(struct parser *parser, struct draft *draft, unsigned depth)
{
    struct lexer *lexer = &parser->lexer;
    const char *place = lexer->token.start;
    if (depth > NESTING_LIMIT) {
        return lexer_fail(lexer, place, "conditions may nest at most %d deep", NESTING_LIMIT);
    }
    if (draft->rule.condition_count == RULE_CONDITIONS_PER_RULE) {
        return lexer_fail(lexer, place, "a rule may have at most %d conditions",
                          RULE_CONDITIONS_PER_RULE);
    }

    size_t index = draft->rule.condition_count++;
    struct condition *condition = &draft->conditions[index];
    struct diagnostic why;
    bool is_read =
        accept_kind(lexer, CONDITION_ALL, CONDITION_NOT, condition)
            ? parse_children(parser, draft, condition->kind != CONDITION_NOT, depth)
            : parse_simple(parser, condition) && (condition_fits(&draft->rule, condition, &why) ||
                                                  lexer_fail(lexer, place, "%s", why.message));
    condition->size = draft->rule.condition_count - index;
    return is_read;
}

bool parse_condition(struct parser *parser, struct draft *draft)
{
    return parse_nested(parser, draft, 0);
}
