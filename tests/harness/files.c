#include "harness/files.h"

#include <check.h>
#include <string.h>

size_t read_whole_file(const char *path, char *content, size_t room_bytes)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        ck_abort_msg("cannot open %s", path);
        return 0;
    }
    memset(content, 0, room_bytes);
    size_t size_bytes = fread(content, 1, room_bytes - 1, file);
    int is_whole = feof(file);
    fclose(file);

    ck_assert_msg(is_whole, "%s does not fit in %zu bytes", path, room_bytes);
    return size_bytes;
}

FILE *temporary_file(void)
{
    FILE *file = tmpfile();
    ck_assert_ptr_nonnull(file);
    return file;
}
