/* A 64 x 96 by 96 x 96 matrix product, in the loop order that walks along rows. */
#include "harness.h"

KERNEL static void matmul(int rows, int depth, int columns, const float *restrict left,
                          const float *restrict right, float *restrict output)
{
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            output[row * columns + column] = 0;
        }
        for (int step = 0; step < depth; step++) {
            for (int column = 0; column < columns; column++) {
                output[row * columns + column] +=
                    left[row * depth + step] * right[step * columns + column];
            }
        }
    }
}

int main(void)
{
    int rows = harness_size(64);
    int depth = harness_size(96);
    int columns = harness_size(96);
    const float *left = harness_input(rows * depth);
    const float *right = harness_input(depth * columns);
    float *output = harness_output(rows * columns);

    matmul(rows, depth, columns, left, right, output);
    return harness_report(output, rows * columns);
}
