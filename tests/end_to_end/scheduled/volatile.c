/* Each function has accesses that would pair in another order, and must keep theirs. */

static inline long read_device(const long *address)
{
    return *(const volatile long *)address;
}

long inlined(const long *p, const long *q)
{
    long a = read_device(p + 1), b = read_device(q + 1), c = read_device(p), d = read_device(q);
    return a * b + c * d;
}

long relaxed(long *p, long *q)
{
    long a = __atomic_load_n(p + 1, __ATOMIC_RELAXED), b = __atomic_load_n(q + 1, __ATOMIC_RELAXED);
    long c = __atomic_load_n(p, __ATOMIC_RELAXED), d = __atomic_load_n(q, __ATOMIC_RELAXED);
    return a * b + c * d;
}

void device(volatile long *p, long x)
{
    p[1] = x;
    p[40] = 1;
    p[0] = x;
}

long locals(long x, long y)
{
    volatile long cells[4];
    cells[0] = x;
    cells[1] = y;
    cells[3] = x;
    cells[2] = y;
    return cells[1];
}
