/* The names of one file's code, at the addresses that it was linked for. Zeroed, it is empty. */
#ifndef GUEST_SYMBOLS_H
#define GUEST_SYMBOLS_H

#include "guest/elf_file.h"
#include "guest/guest.h"
#include "support/vector.h"

struct symbols {
    struct arena arena;
    VECTOR(struct guest_symbol) all;      /* By address; the best name for an address is first. */
    VECTOR(struct guest_symbol) disjoint; /* Without aliases, or labels inside functions. */
};

fusesim_status symbols_read(struct symbols *symbols, struct elf_file *file);
void symbols_release(struct symbols *symbols);

/* NULL if there is none. */
const struct guest_symbol *symbols_find_address(const struct symbols *symbols, uint64_t address);
const struct guest_symbol *symbols_find_name(const struct symbols *symbols, const char *name);

#endif
