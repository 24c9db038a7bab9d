/* Reads into a buffer that doubles, since a pipe does not tell its length. */
#include "common/input.h"

#include "common/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* False, with errno set, on failure. */
static bool read_stream(FILE *stream, char **text, size_t *size_bytes)
{
    for (size_t capacity = BUFSIZ;; capacity *= 2) {
        char *larger = realloc(*text, capacity);
        if (!larger) {
            return false;
        }

        *text = larger;
        *size_bytes += fread(larger + *size_bytes, 1, capacity - *size_bytes, stream);
        if (*size_bytes < capacity) {
            larger[*size_bytes] = '\0';
            return !ferror(stream);
        }
    }
}

bool input_read(const char *path, char **text, size_t *size_bytes)
{
    *text = NULL;
    *size_bytes = 0;

    bool is_file = strcmp(path, "-") != 0;
    FILE *stream = is_file ? fopen(path, "re") : stdin;
    bool done = stream && read_stream(stream, text, size_bytes);
    if (!done) {
        message_error("cannot read '%s': %s", path, strerror(errno));
        free(*text);
        *text = NULL;
    }
    if (stream && is_file) {
        fclose(stream);
    }
    return done;
}
