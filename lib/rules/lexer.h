/*
 * The tokens of a rule file. After a mistake every token is the end of the text, so a parser's
 * loops stop by themselves, and only the first mistake is kept.
 */
#ifndef RULES_LEXER_H
#define RULES_LEXER_H

#include "rules/rules.h"
#include "support/spelling.h"

enum token_kind {
    TOKEN_END,
    TOKEN_LINE_END, /* Never inside parentheses, nor after a symbol that asks for more. */
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SYMBOL,
};

struct token {
    enum token_kind kind;
    const char *start;
    int32_t number;
    char text[RULE_DESCRIPTION_BYTES]; /* A word fits in RULE_NAME_BYTES. A string has no quotes. */
};

struct mistake {
    const char *place; /* NULL while there is none. */
    struct diagnostic cause;
};

/* A copy is a bookmark. */
struct lexer {
    const char *next;
    const char *end;
    unsigned open_parentheses;
    struct token token;
    struct mistake *mistake;
};

struct lexer lexer_start(const char *text, size_t text_bytes, struct mistake *mistake);
void lexer_advance(struct lexer *lexer);

/* Whether the token is this word or symbol. */
bool lexer_sees(const struct lexer *lexer, const char *text);

/* Steps over the token if it is this word or symbol. */
bool lexer_accept(struct lexer *lexer, const char *text);

/* These three step over what they expect, or else fail. */
bool lexer_expect(struct lexer *lexer, const char *symbol);
bool lexer_take_name(struct lexer *lexer, const char *what, char name[RULE_NAME_BYTES]);
bool lexer_take_number(struct lexer *lexer, int32_t *number);

/* These three note a mistake and return false. */
bool lexer_fail(struct lexer *lexer, const char *place, const char *format, ...)
    PRINTF_FORMAT(3, 4);
bool lexer_fail_expecting(struct lexer *lexer, const char *what);
bool lexer_fail_unknown(struct lexer *lexer, const char *noun, const struct suggestion *suggestion);

/* Writes "FILE:LINE:COLUMN: cause", the line, and a caret. */
void mistake_report(const struct mistake *mistake, const char *text, size_t text_bytes,
                    const char *file_name, struct diagnostic *error);

#endif
