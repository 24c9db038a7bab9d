#include "speculate/hints/words.h"

#include <string.h>

#include "speculate/hints/letters.h"

static void insert(struct words *words, const char *word)
{
    size_t place = 0;
    while (place < words->count && strcmp(words->items[place], word) < 0) {
        place++;
    }
    if (words->count == MOST_WORDS ||
        (place < words->count && strcmp(words->items[place], word) == 0)) {
        return;
    }
    memmove(words->items + place + 1, words->items + place, (words->count - place) * WORD_BYTES);
    memcpy(words->items[place], word, strlen(word) + 1);
    words->count++;
}

static void add_word(struct words *words, const char *start, const char *end)
{
    char word[WORD_BYTES] = {0};
    for (size_t index = 0; index + 1 < WORD_BYTES && start + index < end; index++) {
        word[index] = (char)(is_upper(start[index]) ? start[index] - 'A' + 'a' : start[index]);
    }
    insert(words, word);
}

/* The last of several capitals belongs to the small letters that follow it. */
static const char *end_of_word(const char *start, const char *end)
{
    const char *next = start;
    while (next < end && is_upper(*next)) {
        next++;
    }
    if (next - start > 1) {
        return next < end && is_lower(*next) ? next - 1 : next;
    }
    while (next < end && is_lower(*next)) {
        next++;
    }
    return next;
}

void words_add_identifier(struct words *words, const char *text, size_t length)
{
    const char *end = text + length;
    while (text < end) {
        const char *next = end_of_word(text, end);
        if (next > text) {
            add_word(words, text, next);
        }
        text = next > text ? next : text + 1;
    }
}

void words_add_all(struct words *words, const struct words *more)
{
    for (size_t index = 0; index < more->count; index++) {
        insert(words, more->items[index]);
    }
}
