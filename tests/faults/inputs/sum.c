/* A loop to unroll, with a counter to widen and a sum to split. */
double kernel(const double *values, unsigned long count)
{
#pragma clang fp reassociate(on)
    double sum = 0;
    for (unsigned index = 0; index < count; index++) {
        sum += values[index];
    }
    return sum;
}
