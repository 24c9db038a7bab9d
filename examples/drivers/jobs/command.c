/* Edits, parses and prints command lines. */
#include "jobs/command.h"

#include "common/message.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r"

static void *require(void *allocation)
{
    if (!allocation) {
        message_error("out of memory");
        exit(EXIT_FAILURE);
    }
    return allocation;
}

void command_insert(struct command *command, size_t position, const char *word)
{
    if (command->count + 2 > command->capacity) {
        command->capacity = 2 * (command->count + 2);
        command->words = require(reallocarray(command->words, command->capacity, sizeof(char *)));
    }

    char **slot = &command->words[position];
    memmove(slot + 1, slot, (command->count - position) * sizeof *slot);
    *slot = require(strdup(word));
    command->words[++command->count] = NULL;
}

void command_append(struct command *command, const char *word)
{
    command_insert(command, command->count, word);
}

void command_append_format(struct command *command, const char *format, ...)
{
    char *word;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&word, format, arguments);
    va_end(arguments);

    command_append(command, require(length < 0 ? NULL : word));
    free(word);
}

void command_extend(struct command *command, const struct command *more)
{
    for (size_t position = 0; position < more->count; position++) {
        command_append(command, more->words[position]);
    }
}

void command_replace(struct command *command, size_t position, const char *word)
{
    char *old = command->words[position];
    command->words[position] = require(strdup(word));
    free(old);
}

void command_remove(struct command *command, size_t position, size_t count)
{
    char **slot = &command->words[position];
    for (size_t index = 0; index < count; index++) {
        free(slot[index]);
    }
    command->count -= count;
    memmove(slot, slot + count, (command->count - position + 1) * sizeof *slot);
}

void command_destroy(struct command *command)
{
    for (size_t position = 0; position < command->count; position++) {
        free(command->words[position]);
    }
    free(command->words);
    *command = (struct command){0};
}

static bool matches(const char *word, const char *pattern)
{
    size_t length = strlen(pattern);
    return pattern[length - 1] == '*' ? strncmp(word, pattern, length - 1) == 0
                                      : strcmp(word, pattern) == 0;
}

size_t command_find(const struct command *command, const char *pattern)
{
    for (size_t position = command->count; position-- > 1;) {
        /* "-target-feature -v" turns vectors off; it does not ask for verbosity. */
        if (matches(command->words[position], pattern) &&
            strcmp(command->words[position - 1], "-target-feature") != 0) {
            return position;
        }
    }
    return 0;
}

bool command_has_any(const struct command *command, const char *const *patterns)
{
    while (*patterns && !command_find(command, *patterns)) {
        patterns++;
    }
    return *patterns != NULL;
}

void command_remove_all(struct command *command, const char *pattern, size_t count)
{
    for (size_t position; (position = command_find(command, pattern));) {
        command_remove(command, position, count);
    }
}

/* Unlike in a shell, a backslash escapes any character, within either kind of quote too. */
static const char *unquote_word(const char *text, FILE *word)
{
    for (char quote = 0; *text && (quote || !strchr(BLANKS "\n", *text)); text++) {
        if (*text == '\\' && text[1]) {
            putc(*++text, word);
        } else if (*text == quote) {
            quote = 0;
        } else if (!quote && (*text == '"' || *text == '\'')) {
            quote = *text;
        } else {
            putc(*text, word);
        }
    }
    return text;
}

static const char *parse_word(struct command *command, const char *text)
{
    char *word = NULL;
    size_t length;
    FILE *stream = require(open_memstream(&word, &length));
    text = unquote_word(text, stream);
    fclose(stream);

    command_append(command, require(word));
    free(word);
    return text;
}

const char *command_parse_line(struct command *command, const char *text)
{
    while (*(text += strspn(text, BLANKS)) && *text != '\n') {
        text = parse_word(command, text);
    }
    return *text ? text + 1 : text;
}

static void print_word(const char *word, FILE *stream)
{
    if (*word && !strpbrk(word, BLANKS "\n\"'\\$")) {
        fprintf(stream, " %s", word);
        return;
    }

    fputs(" \"", stream);
    for (; *word; word++) {
        fprintf(stream, "%s%c", strchr("\"\\$", *word) ? "\\" : "", *word);
    }
    fputs("\"", stream);
}

void command_print(const struct command *command, size_t first, FILE *stream)
{
    for (size_t position = first; position < command->count; position++) {
        print_word(command->words[position], stream);
    }
    fputs("\n", stream);
}

const char *after_prefix(const char *word, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(word, prefix, length) == 0 ? word + length : NULL;
}

bool is_one_of(const char *word, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, word, 0) != 0) {
        patterns++;
    }
    return *patterns != NULL;
}
