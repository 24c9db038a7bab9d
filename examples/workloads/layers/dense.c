/* A fully connected layer from 256 to 128 features: a dot product for each output. */
#include "harness.h"

KERNEL static void dense(int inputs, int outputs, const float *restrict input,
                         const float *restrict weights, const float *restrict bias,
                         float *restrict output)
{
    for (int row = 0; row < outputs; row++) {
        float sum = bias[row];
        for (int column = 0; column < inputs; column++) {
            sum += weights[row * inputs + column] * input[column];
        }
        output[row] = sum;
    }
}

int main(void)
{
    int inputs = harness_size(256);
    int outputs = harness_size(128);
    const float *input = harness_input(inputs);
    const float *weights = harness_input(outputs * inputs);
    const float *bias = harness_input(outputs);
    float *output = harness_output(outputs);

    for (int pass = harness_size(20); pass > 0; pass--) {
        dense(inputs, outputs, input, weights, bias, output);
    }
    return harness_report(output, outputs);
}
