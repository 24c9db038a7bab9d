/* Prints the sizes of the standard input and of the file that its argument names. */
#include <stdio.h>

#ifndef UNIT
#define UNIT "characters"
#endif

static int size_of(FILE *file)
{
    int size = 0;
    while (getc(file) != EOF) {
        size++;
    }
    return size;
}

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file) {
        return 1;
    }

    printf("%d and %d %s\n", size_of(stdin), size_of(file), UNIT);
    return fclose(file);
}
