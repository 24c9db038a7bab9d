/* Expands response files as clang does, because they may hold options that are meant for us. */
#include "jobs/response.h"

#include "common/input.h"
#include "common/message.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAXIMUM_NESTING = 64,
    MOST_FILES = 10000, /* Files that each name the next one twice would multiply without end. */
    MOST_MIB = 16,      /* Of all the files that one word brings in. */
};

struct expansion {
    struct command *command;
    int nesting;
    int files;
    size_t room_bytes;
};

static bool expand(struct expansion *expansion, const char *word);

static bool expand_text(struct expansion *expansion, const char *text)
{
    const char *after_mark = after_prefix(text, BYTE_ORDER_MARK);
    struct command words = {0};
    for (text = after_mark ? after_mark : text; *text;) {
        text = command_parse_line(&words, text);
    }

    bool expanded = true;
    expansion->nesting++;
    for (size_t position = 0; expanded && position < words.count; position++) {
        expanded = expand(expansion, words.words[position]);
    }
    expansion->nesting--;
    command_destroy(&words);
    return expanded;
}

static bool expand_file(struct expansion *expansion, const char *path)
{
    char *text;
    size_t size_bytes;
    if (!input_read_within(MOST_MIB, strcmp(path, "-") == 0 ? "./-" : path, &text, &size_bytes)) {
        return false;
    }

    bool expanded;
    if (strlen(text) < size_bytes) {
        expanded = message_error("response file '%s' is not text in UTF-8", path);
    } else if (++expansion->files > MOST_FILES || size_bytes > expansion->room_bytes) {
        expanded = message_error("response file '%s' passes the limit of %d files or %d MiB", path,
                                 MOST_FILES, MOST_MIB);
    } else {
        expansion->room_bytes -= size_bytes;
        expanded = expand_text(expansion, text);
    }
    free(text);
    return expanded;
}

static bool expand(struct expansion *expansion, const char *word)
{
    const char *path = after_prefix(word, "@");
    if (path && expansion->nesting == MAXIMUM_NESTING) {
        return message_error("response file '%s' includes itself", path);
    }

    /* Without such a file the word is an ordinary one, and clang has the last say on it. */
    if (!path || access(path, R_OK) != 0) {
        command_append(expansion->command, word);
        return true;
    }
    return expand_file(expansion, path);
}

bool response_expand(struct command *command, const char *word)
{
    return expand(&(struct expansion){.command = command, .room_bytes = MOST_MIB << 20}, word);
}
