#include "rules/lexer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXCERPT_BYTES = 160 /* Of a long line, a message shows this much on each side of the caret. */
};

static const char byte_order_mark[] = "\xEF\xBB\xBF";
static const char no_break_space[] = "\xC2\xA0"; /* As in text copied from a web page. */

/* Longer symbols come before their prefixes. */
static const char *const symbols[] = {"==", "!=", "<=", ">=", "..", "<", ">", "=",
                                      "(",  ")",  ",",  ":",  "+",  "|", "*"};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_letter(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

static bool is_word_character(char character)
{
    return is_letter(character) || is_digit(character) || character == '-' || character == '_' ||
           character == '.';
}

static bool is_line_end(char character)
{
    return character == '\n' || character == '\r';
}

static bool is_control(char character)
{
    return (unsigned char)character < ' ' || character == '\x7F';
}

static bool starts_with(const char *text, const char *end, const char *prefix)
{
    size_t length = strlen(prefix);
    return (size_t)(end - text) >= length && memcmp(text, prefix, length) == 0;
}

static const char *without_mark(const char *text, const char *end)
{
    return starts_with(text, end, byte_order_mark) ? text + strlen(byte_order_mark) : text;
}

static const char *line_end(const char *text, const char *end)
{
    while (text != end && !is_line_end(*text)) {
        text++;
    }
    return text;
}

static void skip_blanks(struct lexer *lexer, bool crosses_lines)
{
    while (lexer->next != lexer->end) {
        char character = *lexer->next;
        if (character == '#') {
            lexer->next = line_end(lexer->next, lexer->end);
        } else if (character == ' ' || character == '\t' ||
                   (crosses_lines && is_line_end(character))) {
            lexer->next++;
        } else if (starts_with(lexer->next, lexer->end, no_break_space)) {
            lexer->next += strlen(no_break_space);
        } else {
            return;
        }
    }
}

static void take(struct lexer *lexer, enum token_kind kind, const char *start, const char *end)
{
    lexer->token.kind = kind;
    snprintf(lexer->token.text, sizeof lexer->token.text, "%.*s", (int)(end - start), start);
    lexer->next = end;
}

/* A word, or a number. Neither runs into the ".." of a range. */
static void read_word(struct lexer *lexer)
{
    const char *start = lexer->next;
    const char *end = start;
    while (end != lexer->end && is_word_character(*end) && !starts_with(end, lexer->end, "..")) {
        end++;
    }
    if (end - start >= RULE_NAME_BYTES) {
        lexer_fail(lexer, start, "a word may have at most %d characters", RULE_NAME_BYTES - 1);
        return;
    }
    take(lexer, TOKEN_WORD, start, end);
}

static void read_number(struct lexer *lexer)
{
    read_word(lexer);
    struct token *token = &lexer->token;
    if (token->kind == TOKEN_END) {
        return;
    }

    char *rest;
    long long value = strtoll(token->text, &rest, strpbrk(token->text, "xX") ? 16 : 10);
    if (*rest != '\0') {
        lexer_fail(lexer, token->start, "'%s' is not a number, and a name starts with a letter",
                   token->text);
    } else if (value < INT32_MIN || value > INT32_MAX) {
        lexer_fail(lexer, token->start, "%s does not fit in 32 bits", token->text);
    } else {
        token->kind = TOKEN_NUMBER;
        token->number = (int32_t)value;
    }
}

static void read_string(struct lexer *lexer)
{
    const char *start = lexer->next + 1;
    const char *end = start;
    while (end != lexer->end && *end != '"' && !is_control(*end)) {
        end++;
    }

    if (end == lexer->end || *end != '"') {
        lexer_fail(lexer, end, "expected the closing '\"'");
    } else if (end - start >= RULE_DESCRIPTION_BYTES) {
        lexer_fail(lexer, lexer->next, "a description may have at most %d bytes",
                   RULE_DESCRIPTION_BYTES - 1);
    } else {
        take(lexer, TOKEN_STRING, start, end);
        lexer->next++;
    }
}

static void refuse_character(struct lexer *lexer)
{
    char character = *lexer->next;
    if (is_control(character) || (unsigned char)character > '~') {
        lexer_fail(lexer, lexer->next, "unexpected byte 0x%02x%s", (unsigned char)character,
                   is_control(character) ? "" : "; write symbols and names in ASCII");
        return;
    }

    const char *hint = strchr("/;", character)   ? "; a comment starts with '#'"
                       : strchr("&!", character) ? "; conditions combine with all, any and not"
                                                 : "";
    lexer_fail(lexer, lexer->next, "unexpected '%c'%s", character, hint);
}

static void read_symbol(struct lexer *lexer)
{
    for (size_t index = 0; index < COUNT_OF(symbols); index++) {
        if (starts_with(lexer->next, lexer->end, symbols[index])) {
            lexer->open_parentheses += *lexer->next == '(';
            lexer->open_parentheses -= *lexer->next == ')' && lexer->open_parentheses > 0;
            take(lexer, TOKEN_SYMBOL, lexer->next, lexer->next + strlen(symbols[index]));
            return;
        }
    }
    refuse_character(lexer);
}

static bool asks_for_more(const struct token *token)
{
    return token->kind == TOKEN_SYMBOL && token->text[1] == '\0' && strchr(":+|=", token->text[0]);
}

void lexer_advance(struct lexer *lexer)
{
    skip_blanks(lexer, lexer->open_parentheses > 0 || asks_for_more(&lexer->token));
    lexer->token = (struct token){.kind = TOKEN_END, .start = lexer->next};
    if (lexer->next == lexer->end || lexer->mistake->place) {
        return;
    }

    char character = *lexer->next;
    if (is_line_end(character)) {
        lexer->token.kind = TOKEN_LINE_END;
        skip_blanks(lexer, true);
    } else if (is_letter(character)) {
        read_word(lexer);
    } else if (is_digit(character) || character == '-') {
        read_number(lexer);
    } else if (character == '"') {
        read_string(lexer);
    } else {
        read_symbol(lexer);
    }
}

struct lexer lexer_start(const char *text, size_t text_bytes, struct mistake *mistake)
{
    const char *end = text + text_bytes;
    struct lexer lexer = {.next = without_mark(text, end), .end = end, .mistake = mistake};
    skip_blanks(&lexer, true);
    lexer_advance(&lexer);
    return lexer;
}

bool lexer_sees(const struct lexer *lexer, const char *text)
{
    const struct token *token = &lexer->token;
    return (token->kind == TOKEN_WORD || token->kind == TOKEN_SYMBOL) &&
           names_match(token->text, text);
}

bool lexer_accept(struct lexer *lexer, const char *text)
{
    bool is_there = lexer_sees(lexer, text);
    if (is_there) {
        lexer_advance(lexer);
    }
    return is_there;
}

bool lexer_expect(struct lexer *lexer, const char *symbol)
{
    char quoted[RULE_NAME_BYTES];
    snprintf(quoted, sizeof quoted, "'%s'", symbol);
    return lexer_accept(lexer, symbol) || lexer_fail_expecting(lexer, quoted);
}

bool lexer_take_name(struct lexer *lexer, const char *what, char name[RULE_NAME_BYTES])
{
    if (lexer->token.kind != TOKEN_WORD) {
        return lexer_fail_expecting(lexer, what);
    }
    memcpy(name, lexer->token.text, RULE_NAME_BYTES);
    lexer_advance(lexer);
    return true;
}

bool lexer_take_number(struct lexer *lexer, int32_t *number)
{
    if (lexer->token.kind != TOKEN_NUMBER) {
        return lexer_fail_expecting(lexer, "a number");
    }
    *number = lexer->token.number;
    lexer_advance(lexer);
    return true;
}

bool lexer_fail(struct lexer *lexer, const char *place, const char *format, ...)
{
    struct mistake *mistake = lexer->mistake;
    if (!mistake->place) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(mistake->cause.message, sizeof mistake->cause.message, format, arguments);
        va_end(arguments);
        mistake->place = place;
    }
    lexer->token.kind = TOKEN_END;
    return false;
}

bool lexer_fail_expecting(struct lexer *lexer, const char *what)
{
    const struct token *token = &lexer->token;
    if (token->kind == TOKEN_END || token->kind == TOKEN_LINE_END) {
        return lexer_fail(lexer, token->start, "expected %s before the end of the %s", what,
                          token->kind == TOKEN_END ? "file" : "line");
    }
    return lexer_fail(lexer, token->start, "expected %s, not '%s'", what, token->text);
}

bool lexer_fail_unknown(struct lexer *lexer, const char *noun, const struct suggestion *suggestion)
{
    struct diagnostic cause;
    suggestion_report(suggestion, noun, &cause);
    return lexer_fail(lexer, lexer->token.start, "%s", cause.message);
}

/* Each character becomes one column, so that the caret stands right. */
static void append_excerpt(struct diagnostic *error, const char *start, const char *end)
{
    for (const char *byte = start; byte != end; byte++) {
        diagnostic_append(error, "%c", *byte == '\t' ? ' ' : is_control(*byte) ? '?' : *byte);
    }
}

static int count_characters(const char *start, const char *end)
{
    int count = 0;
    for (const char *byte = start; byte != end; byte++) {
        count += (*byte & 0xC0) != 0x80;
    }
    return count;
}

void mistake_report(const struct mistake *mistake, const char *text, size_t text_bytes,
                    const char *file_name, struct diagnostic *error)
{
    const char *end = text + text_bytes;
    const char *place = mistake->place;
    const char *start = without_mark(text, end);
    unsigned line = 1;
    for (const char *byte = start; byte < place; byte++) {
        if (is_line_end(*byte)) {
            line += !starts_with(byte, end, "\r\n");
            start = byte + 1;
        }
    }
    diagnostic_set(error, "%s:%u:%d: %s\n", file_name, line, count_characters(start, place) + 1,
                   mistake->cause.message);

    start = place - min_u64(place - start, EXCERPT_BYTES);
    append_excerpt(error, start, line_end(place, place + min_u64(end - place, EXCERPT_BYTES)));
    diagnostic_append(error, "\n%*s^", count_characters(start, place), "");
}
