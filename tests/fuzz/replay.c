/* Stands in for libFuzzer: gives a target each file that is named, whole and cut short. */
#include "target.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    CUTS = 8
};

/* The buffer has no slack, so that AddressSanitizer sees a read past its end. */
static void replay(const char *path, size_t size_bytes)
{
    FILE *stream = fopen(path, "rbe");
    uint8_t *data = malloc(size_bytes ? size_bytes : 1);
    REQUIRE(stream && data);
    REQUIRE(fread(data, 1, size_bytes, stream) == size_bytes);
    fclose(stream);

    LLVMFuzzerTestOneInput(data, size_bytes);
    free(data);
}

int main(int count, char **arguments)
{
    REQUIRE(count > 1);
    for (int index = 1; index < count; index++) {
        fprintf(stderr, "%s\n", arguments[index]);
        struct stat file;
        REQUIRE(stat(arguments[index], &file) == 0);
        for (size_t cut = 0; cut <= CUTS; cut++) {
            replay(arguments[index], (size_t)file.st_size * cut / CUTS);
        }
    }
    return EXIT_SUCCESS;
}
