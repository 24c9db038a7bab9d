// Values in callee-saved registers must come back through the frames that an exception leaves.
#include "work.h"

struct Guard {
    const long *a, *b;
    ~Guard()
    {
        printf("%ld\n", work(a, b));
    }
};

OPAQUE long check(long value)
{
    if (value > 0x12345 + 1000) {
        throw value;
    }
    return value;
}

extern "C" OPAQUE long subject(const long *a, const long *b)
{
    Guard guard{b, a};
    long x = check(a[1]), y = check(b[1]), z = check(a[2]);
    return check(work(a, b) + x * y * z) + x + y + z;
}

int main()
{
    long x = check(first[0]), y = check(second[0]), z = check(first[3]);
    try {
        subject(first, second);
    } catch (long value) {
        printf("%ld %ld\n", value + x * y * z, work(first, second) - x - y - z);
    }
}
