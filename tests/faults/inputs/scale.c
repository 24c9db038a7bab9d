/* A loop to version, with a load to lift. */
void kernel(long *out, const long *in, const long *factor)
{
    for (int index = 0; index < 1000; index++) {
        out[index] = in[index] * *factor;
    }
}
