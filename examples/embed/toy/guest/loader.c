/* Takes the place of a compiled kernel beside main.c, and runs the code on its standard input. */
#include <err.h>
#include <stdio.h>
#include <sys/mman.h>

#include "kernel.h"

enum {
    MOST_CODE_BYTES = 1 << 20
};

static kernel_type *loaded;

/* This runs before main, so that loading is no part of the kernel's time. */
__attribute__((constructor)) static void load(void)
{
    char *code =
        mmap(NULL, MOST_CODE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED) {
        err(1, "cannot map memory");
    }
    size_t code_bytes = fread(code, 1, MOST_CODE_BYTES, stdin);
    if (code_bytes == 0 || !feof(stdin)) {
        errx(1, "expected under 1 MiB of code on the standard input");
    }
    if (mprotect(code, MOST_CODE_BYTES, PROT_READ | PROT_EXEC) != 0) {
        err(1, "cannot make the code executable");
    }
    __builtin___clear_cache(code, code + code_bytes);
    loaded = (kernel_type *)code;
}

void kernel(uint64_t count, uint64_t *a, uint64_t *b, uint64_t *c, uint64_t *d)
{
    loaded(count, a, b, c, d);
}
