/* What is known of a branch's condition: its words, without their order or their number. */
#ifndef SPECULATE_HINTS_BAG_H
#define SPECULATE_HINTS_BAG_H

#include <string.h>

#include "support/common.h"

/* In lower case, sorted by strcmp, each once. */
struct bag {
    const char *const *words;
    size_t count;
};

/* A word with a colon, such as "is:null", describes the test and comes from no identifier. */
static inline bool word_is_name(const char *word)
{
    return strchr(word, ':') == NULL;
}

/* Makes a bag of any words, by reordering them in place. */
struct bag bag_of(const char **words, size_t count);

/* The bag's count if it lacks the word. */
size_t bag_position(struct bag bag, const char *word);

static inline bool bag_has(struct bag bag, const char *word)
{
    return bag_position(bag, word) < bag.count;
}

#endif
