/*
 * An RV64 Linux executable or library, opened and checked. Once it is open, its program and section
 * headers are in memory, and every loadable segment lies in the file and fits the address space.
 */
#ifndef GUEST_ELF_FILE_H
#define GUEST_ELF_FILE_H

#include <elf.h>
#include <sys/stat.h>

#include "fusesim/status.h"
#include "support/arena.h"
#include "support/diagnostic.h"

struct elf_file {
    const char *path;
    struct diagnostic *error; /* Every message starts with the path. */
    struct arena arena;
    int descriptor;
    struct stat status;
    uint64_t size_bytes;
    Elf64_Ehdr header;
    const Elf64_Phdr *segments; /* header.e_phnum of them. */
    const Elf64_Shdr *sections; /* header.e_shnum of them. */
};

/* Whether or not this succeeds, the file needs elf_close. */
fusesim_status elf_open(struct elf_file *file, const char *path, struct diagnostic *error);

/* The same for a file that is already open, and stays the caller's. `path` only names it. */
fusesim_status elf_open_descriptor(struct elf_file *file, const char *path, int descriptor,
                                   struct diagnostic *error);
void elf_close(struct elf_file *file);

/* Turns away a file that has nowhere to start. */
fusesim_status elf_check_entry(const struct elf_file *file);

/* The first segment of a type, or NULL. */
const Elf64_Phdr *elf_find_segment(const struct elf_file *file, uint32_t type);

/* Reads a part, which messages call `what`, into `arena`. A zero byte follows it. */
fusesim_status elf_read(struct elf_file *file, struct arena *arena, uint64_t offset, uint64_t bytes,
                        const char *what, const void **data);

/* Reports a damaged file. */
fusesim_status elf_damaged(const struct elf_file *file, const char *cause);

/* Reports a failure of the host's, given its error number. */
fusesim_status elf_host_error(const struct elf_file *file, int number);

#endif
