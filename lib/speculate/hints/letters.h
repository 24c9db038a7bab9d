/* Kinds of character. Unlike those of ctype.h, these do not depend on the locale. */
#ifndef SPECULATE_HINTS_LETTERS_H
#define SPECULATE_HINTS_LETTERS_H

#include <stdbool.h>

static inline bool is_upper(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

static inline bool is_lower(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

static inline bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

#endif
