/*
 * Stretches of assembly text, and the words that they are made of. A `take` function skips blanks
 * and consumes what it names from the front; on failure it may have consumed anything.
 */
#ifndef MACHINE_TEXT_SPAN_H
#define MACHINE_TEXT_SPAN_H

#include <string.h>

#include "support/common.h"

struct span {
    const char *begin;
    const char *end;
};

enum {
    NO_REGISTER = -1
};

static inline struct span span_of(const char *text)
{
    return (struct span){text, text + strlen(text)};
}

static inline size_t span_length(struct span span)
{
    return (size_t)(span.end - span.begin);
}

static inline bool span_is_empty(struct span span)
{
    return span.begin == span.end;
}

static inline bool span_starts_with(struct span span, const char *prefix)
{
    return span_length(span) >= strlen(prefix) && memcmp(span.begin, prefix, strlen(prefix)) == 0;
}

static inline bool span_ends_with(struct span span, const char *suffix)
{
    size_t length = strlen(suffix);
    return span_length(span) >= length && memcmp(span.end - length, suffix, length) == 0;
}

static inline bool spans_are_equal(struct span left, struct span right)
{
    size_t length = span_length(left);
    return length == span_length(right) && memcmp(left.begin, right.begin, length) == 0;
}

static inline bool span_is(struct span span, const char *text)
{
    return spans_are_equal(span, span_of(text));
}

static inline bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r' || character == '\f';
}

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline char to_lower(char character)
{
    return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

static inline bool is_name_character(char character)
{
    return (unsigned char)((character | ' ') - 'a') < 26 || is_digit(character) ||
           character == '.' || character == '_' || character == '$' ||
           (unsigned char)character > 127;
}

/* The next character that is not blank, or 0 at the end. */
static inline char peek(struct span *text)
{
    while (text->begin < text->end && is_blank(*text->begin)) {
        text->begin++;
    }
    return (char)(text->begin < text->end ? *text->begin : 0);
}

static inline bool take(struct span *text, char character)
{
    bool is_next = peek(text) == character;
    text->begin += is_next;
    return is_next;
}

/* A run of name characters, which may be empty, or a number. */
static inline struct span take_word(struct span *text)
{
    peek(text);
    const char *begin = text->begin;
    const char *end = begin;
    while (end < text->end && is_name_character(*end)) {
        end++;
    }
    text->begin = end;
    return (struct span){begin, end};
}

/* A word, or the inside of a quoted string. */
struct span take_name(struct span *text);

/* The value of a decimal, octal, hexadecimal or binary word. */
bool number_value(struct span word, uint64_t *value);

/* In the numbering of riscv/instruction.h, or NO_REGISTER. Assemblers want lower case. */
int register_number(struct span word);

/* A word in lower case, in `buffer`; empty if it does not fit. */
struct span lower_case(struct span word, char *buffer, size_t buffer_bytes);

#endif
