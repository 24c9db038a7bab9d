/* A simulated RISC-V machine, on which the JIT runs its code. */
#ifndef TOY_DEVICE_H
#define TOY_DEVICE_H

#include <stddef.h>

/* Has the program `loader` run a kernel and print its result, then prints the pairs that fused. */
void run_on_device(const char *loader, const void *code, size_t code_bytes);

#endif
