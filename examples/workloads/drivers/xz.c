/* Compresses the standard input with LZMA2 at xz's default preset, and restores it. */
#include "driver.h"

#include <lzma.h>
#include <stdlib.h>
#include <string.h>

static void check_round_trip(const lzma_filter *filters, const uint8_t *packed, size_t packed_size,
                             driver_input input)
{
    uint8_t *restored = driver_allocate(input.size + 1);
    size_t consumed = 0;
    size_t restored_size = 0;
    lzma_ret status = lzma_raw_buffer_decode(filters, NULL, packed, &consumed, packed_size,
                                             restored, &restored_size, input.size + 1);
    driver_require(status == LZMA_OK, "cannot decompress");
    driver_require(restored_size == input.size && memcmp(restored, input.bytes, input.size) == 0,
                   "the restored data differs");
    free(restored);
}

int main(void)
{
    driver_input input = driver_read_input();

    lzma_options_lzma options;
    driver_require(!lzma_lzma_preset(&options, LZMA_PRESET_DEFAULT), "no such preset");
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA2, &options}, {LZMA_VLI_UNKNOWN, NULL}};

    size_t capacity = 2 * input.size + 64;
    uint8_t *packed = driver_allocate(capacity);
    size_t packed_size = 0;
    lzma_ret status = lzma_raw_buffer_encode(filters, NULL, (const uint8_t *)input.bytes,
                                             input.size, packed, &packed_size, capacity);
    driver_require(status == LZMA_OK, "cannot compress");
    check_round_trip(filters, packed, packed_size, input);

    uint64_t digest = driver_digest(0, packed, packed_size);
    free(packed);
    free(input.bytes);
    return driver_report(packed_size, "bytes", digest);
}
