/* Pairs across a call that only the whole module's analyses can judge, and a short copy. */
struct triple {
    long first, second, third;
};

static long counter;
static long *chosen;

__attribute__((noinline)) static void tick(void)
{
    ++*chosen;
}

long kernel(long *in, struct triple *restrict out, const struct triple *from)
{
    chosen = &counter;
    long head = in[0];
    tick();
    long tail = in[1];
    *out = *from;
    return head * tail;
}
