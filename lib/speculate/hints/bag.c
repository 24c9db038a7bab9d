#include "speculate/hints/bag.h"

#include <stdlib.h>

static int by_spelling(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

struct bag bag_of(const char **words, size_t count)
{
    if (count > 1) {
        qsort(words, count, sizeof *words, by_spelling);
    }

    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        if (kept == 0 || strcmp(words[kept - 1], words[index]) != 0) {
            words[kept++] = words[index];
        }
    }
    return (struct bag){words, kept};
}

size_t bag_position(struct bag bag, const char *word)
{
    const char *const *found =
        bag.count > 0 ? bsearch(&word, bag.words, bag.count, sizeof word, by_spelling) : NULL;
    return found ? (size_t)(found - bag.words) : bag.count;
}
