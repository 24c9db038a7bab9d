/* Little more than the C library's start-up. */
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    printf("%s, %s %.2f\n", arguments[count - 1], getenv("COLOUR"), count / 8.0);
    return 42;
}
