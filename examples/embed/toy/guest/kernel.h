/* What a program in the toy language compiles to. */
#ifndef TOY_KERNEL_H
#define TOY_KERNEL_H

#include <stdint.h>

typedef void kernel_type(uint64_t count, uint64_t *a, uint64_t *b, uint64_t *c, uint64_t *d);

kernel_type kernel;

#endif
