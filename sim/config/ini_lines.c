#include "config/ini_lines.h"

#include <stdbool.h>
#include <string.h>

enum {
    MOST_FILE_BYTES = 1 << 20,

    /* inih would start a comment at the real ones. No file has these bytes. */
    QUOTED_SEMICOLON = 1,
    QUOTED_HASH = 2,
};

struct line_state {
    int last;  /* The letter before, as it was read. */
    int quote; /* The one that is open, or 0. */
    bool in_comment;
};

static const char byte_order_mark[] = "\xef\xbb\xbf";

static bool take(FILE *file, int wanted)
{
    int letter = getc(file);
    if (letter != wanted) {
        ungetc(letter, file);
    }
    return letter == wanted;
}

/*
 * Every kind of line ending reads as '\n', and a fault as EOF. Text that was copied from a web page
 * has no-break spaces, which read as plain ones.
 */
static int next_letter(struct ini_lines *lines)
{
    int letter = getc(lines->file);
    if (letter == '\r') {
        take(lines->file, '\n');
        letter = '\n';
    } else if (letter == 0xc2 && take(lines->file, 0xa0)) {
        letter = ' ';
    }

    if (letter != EOF && letter < ' ' && letter != '\n' && letter != '\t') {
        lines->fault = "this is binary data or UTF-16; a core file is plain text";
    } else if (++lines->bytes_read > MOST_FILE_BYTES) {
        lines->fault = "this is too large for a core file";
    }
    return lines->fault ? EOF : letter;
}

/* What inih is to see. A quote opens only at the start of a word, so "o'brien" stays whole. */
static int unquote(struct line_state *state, int letter)
{
    bool starts_word = strchr(" \t=:,", state->last) != NULL;
    state->last = letter;

    if (letter == state->quote) {
        state->quote = 0;
        return ' ';
    }
    if (state->quote != 0) {
        return letter == ';' ? QUOTED_SEMICOLON : letter == '#' ? QUOTED_HASH : letter;
    }

    state->in_comment |= letter == '#' || letter == ';';
    if (!state->in_comment && starts_word && (letter == '"' || letter == '\'')) {
        state->quote = letter;
        return ' ';
    }
    return letter;
}

char *ini_lines_next(struct ini_lines *lines, char *line, size_t line_bytes)
{
    if (feof(lines->file) || ferror(lines->file)) {
        return NULL;
    }
    lines->number++;

    size_t length = 0;
    struct line_state state = {.last = ' '};
    for (int letter; (letter = next_letter(lines)) != EOF && letter != '\n';) {
        letter = unquote(&state, letter);
        if (state.in_comment || (length == 0 && (letter == ' ' || letter == '\t'))) {
            continue;
        }
        if (length + 2 >= line_bytes) {
            lines->fault = "the line is too long";
            break;
        }

        line[length++] = (char)letter;
        if (length == strlen(byte_order_mark) && memcmp(line, byte_order_mark, length) == 0) {
            length = 0;
            state.last = ' ';
        }
    }
    line[length] = '\0';

    if (state.quote != 0 && !lines->fault) {
        lines->fault = "a quote is not closed";
    }
    return lines->fault ? NULL : line;
}

struct ini_text ini_lines_restore(const char *given)
{
    struct ini_text restored;
    snprintf(restored.text, sizeof restored.text, "%s", given ? given : "");
    for (char *place = restored.text; *place != '\0'; place++) {
        if (*place == QUOTED_SEMICOLON || *place == QUOTED_HASH) {
            *place = *place == QUOTED_HASH ? '#' : ';';
        }
    }
    return restored;
}
