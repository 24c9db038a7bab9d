/* Dot products that may be reassociated. The terms are whole numbers, so any order is exact. */
#include "harness.h"

KERNEL static float dot(int count, const float *left, const float *right)
{
#pragma clang fp reassociate(on)
    float sum = 0;
    for (int index = 0; index < count; index++) {
        sum += left[index] * right[index];
    }
    return sum;
}

int main(void)
{
    int count = harness_size(1000);
    int shifts = harness_size(500);
    float *signal = harness_output(count + shifts);
    float *output = harness_output(shifts);
    for (int index = 0; index < count + shifts; index++) {
        signal[index] = (float)(index % 7);
    }

    for (int shift = 0; shift < shifts; shift++) {
        output[shift] = dot(count, signal, signal + shift);
    }
    return harness_report(output, shifts);
}
