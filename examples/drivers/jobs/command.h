/* A command line that owns its words. A zeroed one is empty. Running out of memory is fatal. */
#ifndef JOBS_COMMAND_H
#define JOBS_COMMAND_H

#include <stdbool.h>
#include <stdio.h>

struct command {
    char **words; /* Followed by NULL, as exec wants them. */
    size_t count;
    size_t capacity;
};

void command_append(struct command *command, const char *word);
void command_append_format(struct command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void command_extend(struct command *command, const struct command *more);
void command_insert(struct command *command, size_t position, const char *word);
void command_replace(struct command *command, size_t position, const char *word);
void command_remove(struct command *command, size_t position, size_t count);
void command_destroy(struct command *command);

/*
 * The position of the last word that matches, or 0 for none: the program's own name never does.
 * The pattern is a word, or a prefix and then '*'.
 */
size_t command_find(const struct command *command, const char *pattern);

/* Whether it finds one of the patterns, which end in NULL. */
bool command_has_any(const struct command *command, const char *const *patterns);

/* Removes each word that matches, and the `count` - 1 words after it. */
void command_remove_all(struct command *command, const char *pattern, size_t count);

/*
 * Appends the words of the line that starts at `text`, quoted as in a response file or in the
 * output of clang -###. Returns the start of the next line.
 */
const char *command_parse_line(struct command *command, const char *text);

/* Prints the words from `first` on as one line, which command_parse_line would read back. */
void command_print(const struct command *command, size_t first, FILE *stream);

/* What follows `prefix` in `word`; NULL if the word starts otherwise. */
const char *after_prefix(const char *word, const char *prefix);

/* Whether the word matches one of the shell patterns, which end in NULL. */
bool is_one_of(const char *word, const char *const *patterns);

#endif
