/* How the examples give up. A host that must live on would destroy its handles and return. */
#ifndef EXAMPLE_FAIL_H
#define EXAMPLE_FAIL_H

#include <stdio.h>
#include <stdlib.h>

/* _Exit drops whatever part of the output is still in its buffer. */
static inline _Noreturn void fail(const char *message)
{
    fprintf(stderr, "example: error: %s\n", message);
    _Exit(EXIT_FAILURE);
}

/* Gives main its result, once the output is known to have arrived. */
static inline int finish_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fail("cannot write the output");
    }
    return EXIT_SUCCESS;
}

#endif
