/* Batch normalisation at inference, a scale and a shift per channel, on 32 x 28 x 28. */
#include "harness.h"

KERNEL static void batch_norm(int channels, int pixels, const float *restrict input,
                              const float *restrict scale, const float *restrict shift,
                              float *restrict output)
{
    for (int channel = 0; channel < channels; channel++) {
        for (int pixel = 0; pixel < pixels; pixel++) {
            int index = channel * pixels + pixel;
            output[index] = input[index] * scale[channel] + shift[channel];
        }
    }
}

int main(void)
{
    int channels = harness_size(32);
    int pixels = harness_size(28 * 28);
    const float *input = harness_input(channels * pixels);
    const float *scale = harness_input(channels);
    const float *shift = harness_input(channels);
    float *output = harness_output(channels * pixels);

    for (int pass = harness_size(28); pass > 0; pass--) {
        batch_norm(channels, pixels, input, scale, shift, output);
    }
    return harness_report(output, channels * pixels);
}
