/* A depthwise 3 x 3 convolution of 32 channels, channels first, with 28 x 28 outputs. */
#include "harness.h"

enum {
    WINDOW = 3,
};

/* The input is already padded: its side is `side + WINDOW - 1`. */
KERNEL static void depthwise(int channels, int side, const float *restrict input,
                             const float *restrict weights, float *restrict output)
{
    int padded = side + WINDOW - 1;
    for (int channel = 0; channel < channels; channel++) {
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                float sum = 0;
                for (int row = 0; row < WINDOW; row++) {
                    for (int column = 0; column < WINDOW; column++) {
                        sum += input[(channel * padded + y + row) * padded + x + column] *
                               weights[(channel * WINDOW + row) * WINDOW + column];
                    }
                }
                output[(channel * side + y) * side + x] = sum;
            }
        }
    }
}

int main(void)
{
    int channels = harness_size(32);
    int side = harness_size(28);
    int padded = side + WINDOW - 1;
    const float *input = harness_input(channels * padded * padded);
    const float *weights = harness_input(channels * WINDOW * WINDOW);
    float *output = harness_output(channels * side * side);

    for (int pass = harness_size(8); pass > 0; pass--) {
        depthwise(channels, side, input, weights, output);
    }
    return harness_report(output, channels * side * side);
}
