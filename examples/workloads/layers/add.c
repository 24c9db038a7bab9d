/* The sum that closes a residual block, on 32 x 28 x 28 feature maps. */
#include "harness.h"

KERNEL static void add(int count, const float *restrict left, const float *restrict right,
                       float *restrict output)
{
    for (int index = 0; index < count; index++) {
        output[index] = left[index] + right[index];
    }
}

int main(void)
{
    int count = harness_size(32 * 28 * 28);
    const float *left = harness_input(count);
    const float *right = harness_input(count);
    float *output = harness_output(count);

    for (int pass = harness_size(24); pass > 0; pass--) {
        add(count, left, right, output);
    }
    return harness_report(output, count);
}
