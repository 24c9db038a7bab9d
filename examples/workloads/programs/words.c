/*
 * Branchy integer work, nearly all of it in the C library: formats words, counts them in a tree,
 * and sorts them. Usage: words [COUNT [ROUNDS]]
 */
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD_BYTES = 24
};

static int compare_words(const void *left, const void *right)
{
    return strcmp(left, right);
}

static void keep(void *word)
{
    (void)word;
}

static unsigned play_round(char (*words)[WORD_BYTES], long count, unsigned seed)
{
    void *tree = NULL;
    unsigned distinct = 0;
    for (long index = 0; index < count; index++) {
        seed = seed * 1103515245 + 12345;
        snprintf(words[index], WORD_BYTES, "%u-%x", seed >> 26, seed >> 12 & 0x3f);
        void **node = tsearch(words[index], &tree, compare_words);
        distinct += node && *node == words[index];
    }
    tdestroy(tree, keep);

    qsort(words, count, WORD_BYTES, compare_words);
    return distinct * 31 + (unsigned)strtoul(words[count / 2], NULL, 10);
}

int main(int argument_count, char **arguments)
{
    long count = argument_count > 1 ? strtol(arguments[1], NULL, 10) : 2000;
    long rounds = argument_count > 2 ? strtol(arguments[2], NULL, 10) : 1;
    char (*words)[WORD_BYTES] = count > 0 ? calloc(count, WORD_BYTES) : NULL;
    if (!words) {
        return EXIT_FAILURE;
    }

    unsigned checksum = 0;
    for (long round = 0; round < rounds; round++) {
        checksum = checksum * 1000003 + play_round(words, count, round);
    }
    free(words);
    return printf("%08x\n", checksum) < 0;
}
