/* Arithmetic for a custom instruction, and for its SIMD form. */
void kernel(unsigned *restrict out, const unsigned *restrict in)
{
    for (int index = 0; index < 64; index++) {
        out[index] = (in[index] >> 3 ^ 5) + 7;
    }
}
