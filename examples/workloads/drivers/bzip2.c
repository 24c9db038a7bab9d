/* Compresses the standard input as `bzip2 -9` would, and restores it. */
#include "driver.h"

#include <bzlib.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_SIZE_100K = 9
};

int main(void)
{
    driver_input input = driver_read_input();
    unsigned size = (unsigned)input.size;

    unsigned packed_size = size + size / 100 + 600; /* The manual's bound. */
    char *packed = driver_allocate(packed_size);
    int status =
        BZ2_bzBuffToBuffCompress(packed, &packed_size, input.bytes, size, BLOCK_SIZE_100K, 0, 0);
    driver_require(status == BZ_OK, "cannot compress");

    unsigned restored_size = size;
    char *restored = driver_allocate(input.size + 1);
    status = BZ2_bzBuffToBuffDecompress(restored, &restored_size, packed, packed_size, 0, 0);
    driver_require(status == BZ_OK, "cannot decompress");
    driver_require(restored_size == size && memcmp(restored, input.bytes, size) == 0,
                   "the restored data differs");

    uint64_t digest = driver_digest(0, packed, packed_size);
    free(restored);
    free(packed);
    free(input.bytes);
    return driver_report(packed_size, "bytes", digest);
}
