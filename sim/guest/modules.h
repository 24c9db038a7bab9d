/* The ELF files whose code a guest has mapped, and their symbols at their mapped addresses. */
#ifndef GUEST_MODULES_H
#define GUEST_MODULES_H

#include "guest/symbols.h"

struct module {
    const char *name; /* The file's, without its folder. */
    struct stat identity;
    uint64_t bias;  /* Added to every address in the file. */
    uint64_t start; /* Of its code, with the bias. Empty once another file has taken its place. */
    uint64_t end;
    struct symbols symbols;
};

/* A zeroed list is empty. A module outlives its mapping, so that a profile can still name it. */
struct modules {
    struct arena arena;
    VECTOR(struct module) list; /* The program comes first. */
};

fusesim_status modules_add(struct modules *modules, struct elf_file *file, uint64_t bias);

/*
 * Notes that a host's file is mapped as code from `offset` on. It need not be an ELF file. False
 * only if the host is out of memory.
 */
bool modules_note_mapping(struct modules *modules, const char *path, int descriptor,
                          uint64_t offset, uint64_t address);

void modules_release(struct modules *modules);

/* NULL if there is none. */
const struct module *modules_find(const struct modules *modules, uint64_t address);

#endif
