/* Both a shared library and the program that uses it. */
#include "work.h"

long subject(int choice);

#ifdef LIBRARY
static long own[4] = {4, 3, 2, 1};

long subject(int choice)
{
    switch (choice) {
    case 0:
        return work(first, second);
    case 1:
        return work(own, second);
    case 2:
        return own[1] += work(first, own);
    case 3:
        return second[2] += own[0];
    case 4:
        return printf("%ld\n", work(second, own));
    default:
        return 0;
    }
}
#else
int main(void)
{
    for (int choice = 0; choice < 12; choice++) {
        printf("%ld\n", subject(choice % 6));
    }
}
#endif
