/* Turns identifiers, symbols and the names of LLVM's values into lower-case words. */
#ifndef SPECULATE_HINTS_WORDS_H
#define SPECULATE_HINTS_WORDS_H

#include "support/common.h"

enum {
    MOST_WORDS = 12,
    WORD_BYTES = 30, /* With the terminator. A longer word is cut short. */
};

/* A sorted set, which ignores what comes once it is full. A zeroed one is empty. */
struct words {
    char items[MOST_WORDS][WORD_BYTES];
    size_t count;
};

/* Splits at each non-letter and change of case: canOpen, is_valid, XMLParser. */
void words_add_identifier(struct words *words, const char *text, size_t length);

void words_add_all(struct words *words, const struct words *more);

/* Of a mangled name, only the last part counts: `empty` in std::vector<int>::empty. */
void words_add_symbol(struct words *words, const char *symbol, size_t length);

#endif
