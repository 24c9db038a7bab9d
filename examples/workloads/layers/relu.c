/* The ReLU activation, on a 32 x 28 x 28 feature map. */
#include "harness.h"

KERNEL static void relu(int count, const float *restrict input, float *restrict output)
{
    for (int index = 0; index < count; index++) {
        output[index] = input[index] > 0 ? input[index] : 0;
    }
}

int main(void)
{
    int count = harness_size(32 * 28 * 28);
    const float *input = harness_input(count);
    float *output = harness_output(count);

    for (int pass = harness_size(24); pass > 0; pass--) {
        relu(count, input, output);
    }
    return harness_report(output, count);
}
