/* A direct 3 x 3 convolution from 16 to 16 channels, channels first, with 20 x 20 outputs. */
#include "harness.h"

enum {
    WINDOW = 3,
};

/* The input is already padded: its side is `side + WINDOW - 1`. */
KERNEL static void convolution(int filters, int channels, int side, const float *restrict input,
                               const float *restrict weights, float *restrict output)
{
    int padded = side + WINDOW - 1;
    for (int filter = 0; filter < filters; filter++) {
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                float sum = 0;
                for (int channel = 0; channel < channels; channel++) {
                    int taps = (filter * channels + channel) * WINDOW * WINDOW;
                    for (int row = 0; row < WINDOW; row++) {
                        for (int column = 0; column < WINDOW; column++) {
                            sum += input[(channel * padded + y + row) * padded + x + column] *
                                   weights[taps + row * WINDOW + column];
                        }
                    }
                }
                output[(filter * side + y) * side + x] = sum;
            }
        }
    }
}

int main(void)
{
    int filters = harness_size(16);
    int channels = harness_size(16);
    int side = harness_size(20);
    int padded = side + WINDOW - 1;
    const float *input = harness_input(channels * padded * padded);
    const float *weights = harness_input(filters * channels * WINDOW * WINDOW);
    float *output = harness_output(filters * side * side);

    convolution(filters, channels, side, input, weights, output);
    return harness_report(output, filters * side * side);
}
