/* The static chain arrives in t2, and is passed on in it. */
#include "work.h"

int main(void)
{
    long total = 0, rows[2][4] = {{1, 2, 3, 4}, {8, 7, 6, 5}};

    OPAQUE long add(long value)
    {
        return total += value;
    }
    OPAQUE long subject(const long *a, const long *b)
    {
        return add(work(a, b) + work(rows[1], rows[0]));
    }

    subject(first, second);
    printf("%ld\n", subject(second, first));
}
