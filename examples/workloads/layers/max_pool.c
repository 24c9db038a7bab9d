/* 2 x 2 max pooling with a stride of two, from 32 x 28 x 28 to 32 x 14 x 14. */
#include "harness.h"

#include <math.h>

enum {
    WINDOW = 2,
};

/* `side` is the output's. */
KERNEL static void max_pool(int channels, int side, const float *restrict input,
                            float *restrict output)
{
    int input_side = side * WINDOW;
    for (int channel = 0; channel < channels; channel++) {
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                int corner = (channel * input_side + y * WINDOW) * input_side + x * WINDOW;
                float largest = -INFINITY;
                for (int row = 0; row < WINDOW; row++) {
                    for (int column = 0; column < WINDOW; column++) {
                        largest = fmaxf(largest, input[corner + row * input_side + column]);
                    }
                }
                output[(channel * side + y) * side + x] = largest;
            }
        }
    }
}

int main(void)
{
    int channels = harness_size(32);
    int side = harness_size(14);
    const float *input = harness_input(channels * side * WINDOW * side * WINDOW);
    float *output = harness_output(channels * side * side);

    for (int pass = harness_size(48); pass > 0; pass--) {
        max_pool(channels, side, input, output);
    }
    return harness_report(output, channels * side * side);
}
