/* What is known of a branch's condition: its words, without their order or their number. */
#ifndef HINTS_BAG_H
#define HINTS_BAG_H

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

bool bag_has(struct bag bag, const char *word);

#endif
