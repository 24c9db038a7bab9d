/* The RISC-V program around a kernel: fills the four arrays, and prints a checksum of each. */
#include <inttypes.h>
#include <stdio.h>

#include "kernel.h"

/* The count is odd, so that an unrolled loop has a remainder. Only the first round starts cold. */
enum {
    ARRAY_COUNT = 4,
    COUNT = 501,
    MOST_SHIFT = 9,
    ROUNDS = 50
};

int main(void)
{
    static uint64_t arrays[ARRAY_COUNT][COUNT + MOST_SHIFT];
    for (uint64_t array = 0; array < ARRAY_COUNT; array++) {
        for (uint64_t index = 0; index < COUNT + MOST_SHIFT; index++) {
            arrays[array][index] = index * index + array;
        }
    }

    for (int round = 0; round < ROUNDS; round++) {
        kernel(COUNT, arrays[0], arrays[1], arrays[2], arrays[3]);
    }

    for (int array = 0; array < ARRAY_COUNT; array++) {
        uint64_t checksum = 0;
        for (uint64_t index = 0; index < COUNT + MOST_SHIFT; index++) {
            checksum += (index + 1) * arrays[array][index];
        }
        printf("%c=%" PRIu64 "%c", 'a' + array, checksum, array + 1 < ARRAY_COUNT ? ' ' : '\n');
    }
    return fflush(stdout) != 0;
}
