#include "support/spelling.h"

#include <string.h>

enum {
    LONGEST_NAME = 63,
    SHORTEST_FRAGMENT = 2
};

/* Not tolower(): the host's locale must not change what a name means. */
int spelling_fold(char letter)
{
    if (letter >= 'A' && letter <= 'Z') {
        return letter - 'A' + 'a';
    }
    return letter == '-' ? '_' : letter;
}

static size_t common_prefix_length(const char *left, const char *right)
{
    size_t length = 0;
    while (left[length] != '\0' && spelling_fold(left[length]) == spelling_fold(right[length])) {
        length++;
    }
    return length;
}

bool names_match(const char *typed, const char *name)
{
    size_t length = common_prefix_length(typed, name);
    return typed[length] == '\0' && name[length] == '\0';
}

/* Levenshtein's distance, one row at a time. */
static size_t edit_distance(const char *typed, const char *name, size_t name_length)
{
    size_t row[LONGEST_NAME + 1];
    for (size_t column = 0; column <= name_length; column++) {
        row[column] = column;
    }

    for (const char *letter = typed; *letter != '\0'; letter++) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= name_length; column++) {
            size_t replaced =
                diagonal + (spelling_fold(*letter) != spelling_fold(name[column - 1]));
            diagonal = row[column];
            row[column] = min_u64(replaced, min_u64(row[column], row[column - 1]) + 1);
        }
    }
    return row[name_length];
}

/* Whether both names start with the same word, as "rob_size" and "rob_entries" do. */
static bool share_first_word(const char *typed, const char *name)
{
    size_t word_length = strcspn(typed, "_-.");
    return word_length >= SHORTEST_FRAGMENT && word_length == strcspn(name, "_-.") &&
           common_prefix_length(typed, name) >= word_length;
}

void suggestion_consider(struct suggestion *suggestion, const char *name)
{
    size_t length = strlen(name);
    if (length > LONGEST_NAME) {
        return;
    }

    size_t distance = edit_distance(suggestion->typed, name, length);
    bool close = distance <= 1 + length / 4 || share_first_word(suggestion->typed, name);
    if (close && (!suggestion->best || distance < suggestion->best_distance)) {
        suggestion->best = name;
        suggestion->best_distance = distance;
    }
}

void suggestion_report(const struct suggestion *suggestion, const char *noun,
                       struct diagnostic *error)
{
    diagnostic_set(error, "unknown %s '%s'", noun, suggestion->typed);
    if (suggestion->best) {
        diagnostic_append(error, "; did you mean '%s'?", suggestion->best);
    }
}
