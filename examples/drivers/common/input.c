/* Reads into a buffer that doubles, since a pipe does not tell its length. */
#include "common/input.h"

#include "common/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

/* Returns 0 or an errno value. */
static int read_stream(FILE *stream, size_t limit_bytes, char **text, size_t *size_bytes)
{
    struct stat file;
    bool is_regular = fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode);
    bool fits = !is_regular || (size_t)file.st_size <= limit_bytes;

    for (size_t capacity = BUFSIZ; fits; capacity *= 2) {
        capacity = capacity < limit_bytes ? capacity : limit_bytes + 1;
        char *larger = realloc(*text, capacity);
        if (!larger) {
            return ENOMEM;
        }

        *text = larger;
        *size_bytes += fread(larger + *size_bytes, 1, capacity - *size_bytes, stream);
        if (*size_bytes < capacity) {
            larger[*size_bytes] = '\0';
            return ferror(stream) ? errno : 0;
        }
        fits = *size_bytes <= limit_bytes;
    }
    return EFBIG;
}

bool input_read_within(size_t limit_mib, const char *path, char **text, size_t *size_bytes)
{
    *text = NULL;
    *size_bytes = 0;

    bool is_file = strcmp(path, "-") != 0;
    FILE *stream = is_file ? fopen(path, "re") : stdin;
    int error = stream ? read_stream(stream, limit_mib << 20, text, size_bytes) : errno;
    if (stream && is_file) {
        fclose(stream);
    }
    if (error == 0) {
        return true;
    }

    free(*text);
    *text = NULL;
    if (error == EFBIG) {
        return message_error("cannot read '%s': it is larger than the limit of %zu MiB", path,
                             limit_mib);
    }
    return message_error("cannot read '%s': %s", path, strerror(error));
}

bool input_read(const char *path, char **text, size_t *size_bytes)
{
    return input_read_within(INPUT_LIMIT_MIB, path, text, size_bytes);
}
