/* Spends a few instructions on each element, so that the kernel dominates the run. */
#include "harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TENSOR_ALIGNMENT_BYTES = 64, /* A cache line, as inference runtimes give their tensors. */
};

int harness_size(int size)
{
    return size;
}

float *harness_output(int count)
{
    size_t lines = (size_t)count * sizeof(float) / TENSOR_ALIGNMENT_BYTES + 1;
    float *values = aligned_alloc(TENSOR_ALIGNMENT_BYTES, lines * TENSOR_ALIGNMENT_BYTES);
    if (!values) {
        perror("harness");
        exit(EXIT_FAILURE);
    }
    return values;
}

const float *harness_input(int count)
{
    static uint32_t state = 1;

    float *values = harness_output(count);
    for (int index = 0; index < count; index++) {
        state = state * 1664525 + 1013904223;
        values[index] = (float)(int32_t)state * 0x1p-31F;
    }
    return values;
}

int harness_report(const float *values, int count)
{
    uint64_t checksum = 0;
    for (int index = 0; index < count; index++) {
        uint32_t bits;
        memcpy(&bits, &values[index], sizeof bits);
        checksum = checksum * 1000003 + bits;
    }
    return printf("%016" PRIx64 "\n", checksum) < 0;
}
