/* Reads an executable's headers, and turns away whatever is not a program that we can run. */
#include "guest/elf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "guest/memory.h"

static fusesim_status reject(const struct elf_file *file, fusesim_status status, const char *cause)
{
    return FAIL(file->error, status, "%s: %s", file->path, cause);
}

fusesim_status elf_damaged(const struct elf_file *file, const char *cause)
{
    return FAIL(file->error, FUSESIM_ERROR_FORMAT, "%s: damaged ELF file: %s", file->path, cause);
}

fusesim_status elf_host_error(const struct elf_file *file, int number)
{
    fusesim_status status = number == ENOMEM ? FUSESIM_ERROR_MEMORY : FUSESIM_ERROR_IO;
    char text[128];
    return reject(file, status, strerror_r(number, text, sizeof text));
}

static fusesim_status check_extent(const struct elf_file *file, uint64_t offset, uint64_t bytes,
                                   const char *what)
{
    if (offset <= file->size_bytes && bytes <= file->size_bytes - offset) {
        return FUSESIM_OK;
    }
    return FAIL(file->error, FUSESIM_ERROR_FORMAT,
                "%s: truncated ELF file: its %" PRIu64 " bytes do not hold %s", file->path,
                file->size_bytes, what);
}

fusesim_status elf_read(struct elf_file *file, struct arena *arena, uint64_t offset, uint64_t bytes,
                        const char *what, const void **data)
{
    fusesim_status status = check_extent(file, offset, bytes, what);
    if (status != FUSESIM_OK) {
        return status;
    }

    char *buffer = ARENA_NEW(arena, char, bytes + 1);
    if (!buffer) {
        return elf_host_error(file, ENOMEM);
    }
    for (uint64_t done = 0; done < bytes;) {
        ssize_t got = TEMP_FAILURE_RETRY(
            pread(file->descriptor, buffer + done, bytes - done, (off_t)(offset + done)));
        if (got <= 0) {
            return elf_host_error(file, got < 0 ? errno : EIO);
        }
        done += got;
    }
    *data = buffer;
    return FUSESIM_OK;
}

static fusesim_status check_regular_file(struct elf_file *file)
{
    if (file->descriptor < 0 || fstat(file->descriptor, &file->status) != 0) {
        return elf_host_error(file, errno);
    }
    if (!S_ISREG(file->status.st_mode)) {
        return reject(file, FUSESIM_ERROR_IO,
                      S_ISDIR(file->status.st_mode) ? "is a directory, not a program"
                                                    : "is not a regular file");
    }
    file->size_bytes = file->status.st_size;
    return FUSESIM_OK;
}

static fusesim_status read_header(struct elf_file *file)
{
    if (TEMP_FAILURE_RETRY(pread(file->descriptor, &file->header, sizeof file->header, 0)) < 0) {
        return elf_host_error(file, errno);
    }
    if (file->size_bytes == 0) {
        return reject(file, FUSESIM_ERROR_FORMAT, "is empty");
    }
    if (memcmp(file->header.e_ident, ELFMAG, SELFMAG) != 0) {
        return reject(file, FUSESIM_ERROR_FORMAT, "is not an ELF executable");
    }
    return check_extent(file, 0, sizeof file->header, "the ELF header");
}

static const char *machine_name(const Elf64_Ehdr *header)
{
    bool is_big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB;
    switch (is_big_endian ? __builtin_bswap16(header->e_machine) : header->e_machine) {
    case EM_X86_64:
        return "x86-64";
    case EM_386:
        return "32-bit x86";
    case EM_AARCH64:
        return "AArch64";
    case EM_ARM:
        return "32-bit Arm";
    case EM_RISCV:
        break;
    default:
        return "another architecture";
    }

    if (header->e_ident[EI_CLASS] == ELFCLASS32) {
        return "32-bit RISC-V (RV32)";
    }
    if (is_big_endian) {
        return "big-endian RISC-V";
    }
    if (header->e_flags & EF_RISCV_RVE) {
        return "embedded RISC-V (RV64E)";
    }
    bool is_quad = (header->e_flags & EF_RISCV_FLOAT_ABI) == EF_RISCV_FLOAT_ABI_QUAD;
    return is_quad ? "RISC-V with quad precision" : NULL;
}

static fusesim_status check_target(struct elf_file *file)
{
    const Elf64_Ehdr *header = &file->header;
    const char *foreign = machine_name(header);
    if (foreign) {
        return FAIL(file->error, FUSESIM_ERROR_FORMAT, "%s: is built for %s, not for RV64GC",
                    file->path, foreign);
    }
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB ||
        header->e_ident[EI_VERSION] != EV_CURRENT || header->e_version != EV_CURRENT) {
        return elf_damaged(file, "unknown class, byte order or version");
    }
    if (header->e_ident[EI_OSABI] != ELFOSABI_SYSV && header->e_ident[EI_OSABI] != ELFOSABI_GNU) {
        return reject(file, FUSESIM_ERROR_FORMAT, "is built for another system, not for Linux");
    }
    if (header->e_type == ET_REL) {
        return reject(file, FUSESIM_ERROR_FORMAT, "is an object file; link it first");
    }
    if (header->e_type != ET_EXEC && header->e_type != ET_DYN) {
        return reject(file, FUSESIM_ERROR_FORMAT, "is an ELF file, but not an executable");
    }
    return FUSESIM_OK;
}

static fusesim_status read_segment_headers(struct elf_file *file)
{
    const Elf64_Ehdr *header = &file->header;
    if (header->e_phnum == 0 || header->e_phentsize != sizeof(Elf64_Phdr)) {
        return elf_damaged(file, "no usable program headers");
    }

    const void *data = NULL;
    fusesim_status status =
        elf_read(file, &file->arena, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr),
                 "the program headers", &data);
    file->segments = data;
    return status;
}

static fusesim_status check_segment(const struct elf_file *file, const Elf64_Phdr *segment,
                                    uint64_t previous_end)
{
    if (segment->p_filesz > segment->p_memsz) {
        return elf_damaged(file, "a segment is larger in the file than in memory");
    }
    uint64_t start = file->header.e_type == ET_DYN ? max_u64(segment->p_vaddr, ADDRESS_SPACE_START)
                                                   : segment->p_vaddr;
    if (!fits_address_space(start, segment->p_memsz)) {
        return elf_damaged(file, "a segment lies outside the address space");
    }
    if (segment->p_vaddr < previous_end) {
        return elf_damaged(file, "segments overlap or are out of order");
    }
    return segment->p_filesz == 0
               ? FUSESIM_OK
               : check_extent(file, segment->p_offset, segment->p_filesz, "all of its segments");
}

static fusesim_status check_segments(struct elf_file *file)
{
    uint64_t end = 0;
    for (size_t index = 0; index < file->header.e_phnum; index++) {
        const Elf64_Phdr *segment = &file->segments[index];
        if (segment->p_type != PT_LOAD) {
            continue;
        }

        fusesim_status status = check_segment(file, segment, end);
        if (status != FUSESIM_OK) {
            return status;
        }
        end = segment->p_vaddr + segment->p_memsz;
    }
    return FUSESIM_OK;
}

fusesim_status elf_check_entry(const struct elf_file *file)
{
    uint64_t entry = file->header.e_entry;
    if (file->header.e_type == ET_DYN && entry == 0) {
        return reject(file, FUSESIM_ERROR_FORMAT, "is a shared library, not a program");
    }

    for (size_t index = 0; index < file->header.e_phnum && entry % 2 == 0; index++) {
        const Elf64_Phdr *segment = &file->segments[index];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X &&
            entry - segment->p_vaddr < segment->p_memsz) {
            return FUSESIM_OK;
        }
    }
    return elf_damaged(file, "the entry point is not an instruction of the program");
}

const Elf64_Phdr *elf_find_segment(const struct elf_file *file, uint32_t type)
{
    for (size_t index = 0; index < file->header.e_phnum; index++) {
        if (file->segments[index].p_type == type) {
            return &file->segments[index];
        }
    }
    return NULL;
}

static fusesim_status read_section_headers(struct elf_file *file)
{
    const Elf64_Ehdr *header = &file->header;
    if (header->e_shnum == 0) {
        return FUSESIM_OK;
    }
    if (header->e_shentsize != sizeof(Elf64_Shdr)) {
        return elf_damaged(file, "section headers have the wrong size");
    }

    const void *data = NULL;
    fusesim_status status =
        elf_read(file, &file->arena, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr),
                 "the section headers", &data);
    file->sections = data;
    return status;
}

/* Takes over a descriptor; or -1, with errno set. */
static fusesim_status adopt(struct elf_file *file, const char *path, int descriptor,
                            struct diagnostic *error)
{
    static fusesim_status (*const stages[])(struct elf_file *) = {
        check_regular_file,   read_header,    check_target,
        read_segment_headers, check_segments, read_section_headers,
    };

    *file = (struct elf_file){.path = path, .error = error, .descriptor = descriptor};
    fusesim_status status = FUSESIM_OK;
    for (size_t index = 0; index < COUNT_OF(stages) && status == FUSESIM_OK; index++) {
        status = stages[index](file);
    }
    return status;
}

fusesim_status elf_open(struct elf_file *file, const char *path, struct diagnostic *error)
{
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    return adopt(file, path, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY), error);
}

fusesim_status elf_open_descriptor(struct elf_file *file, const char *path, int descriptor,
                                   struct diagnostic *error)
{
    return adopt(file, path, fcntl(descriptor, F_DUPFD_CLOEXEC, 0), error);
}

void elf_close(struct elf_file *file)
{
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    arena_release(&file->arena);
}
