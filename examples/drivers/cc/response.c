/* Expands response files as clang does, because they may hold options that are meant for us. */
#include "cc/response.h"

#include "common/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAXIMUM_NESTING = 64,
};

static bool expand(struct command *command, const char *word, int nesting);

static bool expand_text(struct command *command, const char *text, int nesting)
{
    const char *after_mark = after_prefix(text, "\xEF\xBB\xBF");
    struct command words = {0};
    for (text = after_mark ? after_mark : text; *text;) {
        text = command_parse_line(&words, text);
    }

    bool expanded = true;
    for (size_t position = 0; expanded && position < words.count; position++) {
        expanded = expand(command, words.words[position], nesting);
    }
    command_destroy(&words);
    return expanded;
}

static bool expand_stream(struct command *command, FILE *stream, const char *path, int nesting)
{
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&text, &capacity, '\0', stream);

    bool expanded = true;
    if (ferror(stream)) {
        expanded = message_error("cannot read response file '%s': %s", path, strerror(errno));
    } else if (length > 0 && text[length - 1] == '\0') {
        expanded = message_error("response file '%s' is not text in UTF-8", path);
    } else if (length > 0) {
        expanded = expand_text(command, text, nesting);
    }
    free(text);
    return expanded;
}

static bool expand(struct command *command, const char *word, int nesting)
{
    const char *path = after_prefix(word, "@");
    if (path && nesting == MAXIMUM_NESTING) {
        return message_error("response file '%s' includes itself", path);
    }

    /* Without such a file the word is an ordinary one, and clang has the last say on it. */
    FILE *stream = path ? fopen(path, "re") : NULL;
    if (!stream) {
        command_append(command, word);
        return true;
    }

    bool expanded = expand_stream(command, stream, path, nesting + 1);
    fclose(stream);
    return expanded;
}

bool response_expand(struct command *command, const char *word)
{
    return expand(command, word, 0);
}
