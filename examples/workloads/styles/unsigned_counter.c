/* A sum of two arrays, in a loop whose counter is narrower than its bound. */
#include "harness.h"

KERNEL static void add(size_t count, const float *left, const float *right, float *output)
{
    /* NOLINTNEXTLINE(bugprone-too-small-loop-variable): it is a common way to write a loop. */
    for (unsigned index = 0; index < count; index++) {
        output[index] = left[index] + right[index];
    }
}

int main(void)
{
    int count = harness_size(2000);
    const float *left = harness_input(count);
    const float *right = harness_input(count);
    float *output = harness_output(count);

    for (int pass = harness_size(250); pass > 0; pass--) {
        add((size_t)count, left, right, output);
    }
    return harness_report(output, count);
}
