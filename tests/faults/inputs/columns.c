/* A nest to jam. */
void kernel(long *restrict sums, const long (*restrict rows)[64])
{
    for (int column = 0; column < 64; column++) {
        long sum = 0;
        for (int row = 0; row < 64; row++) {
            sum += rows[row][column];
        }
        sums[column] = sum;
    }
}
