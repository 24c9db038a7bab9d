#include "config/ini_lines.h"

#include <stdbool.h>
#include <string.h>

enum {
    MOST_FILE_BYTES = 1 << 20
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
 * Every kind of line ending reads as '\n', and a fault as EOF. No value needs quotes, so they read
 * as spaces, like the no-break spaces of text that was copied from a web page.
 */
static int next_letter(struct ini_lines *lines)
{
    int letter = getc(lines->file);
    if (letter == '\r') {
        take(lines->file, '\n');
        letter = '\n';
    } else if (letter == '"' || letter == '\'' || (letter == 0xc2 && take(lines->file, 0xa0))) {
        letter = ' ';
    }

    if (letter != EOF && letter < ' ' && letter != '\n' && letter != '\t') {
        lines->fault = "this is binary data or UTF-16; a core file is plain text";
    } else if (++lines->bytes_read > MOST_FILE_BYTES) {
        lines->fault = "this is too large for a core file";
    }
    return lines->fault ? EOF : letter;
}

char *ini_lines_next(struct ini_lines *lines, char *line, size_t line_bytes)
{
    if (feof(lines->file) || ferror(lines->file)) {
        return NULL;
    }
    lines->number++;

    size_t length = 0;
    bool in_comment = false;
    for (int letter; (letter = next_letter(lines)) != EOF && letter != '\n';) {
        in_comment |= letter == '#' || letter == ';';
        if (in_comment || (length == 0 && (letter == ' ' || letter == '\t'))) {
            continue;
        }
        if (length + 2 >= line_bytes) {
            lines->fault = "the line is too long";
            break;
        }

        line[length++] = (char)letter;
        if (length == strlen(byte_order_mark) && memcmp(line, byte_order_mark, length) == 0) {
            length = 0;
        }
    }
    line[length] = '\0';
    return lines->fault ? NULL : line;
}
