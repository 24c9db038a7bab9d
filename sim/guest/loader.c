/* Does what execve does: maps a program and its interpreter, and builds the stack they start on. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

#include "guest/process.h"

enum {
    STACK_ALIGNMENT = 16,
    RANDOM_BYTES = 16,
    AUXILIARY_ENTRIES = 17,
};

#define EXTENSION(letter) (UINT64_C(1) << ((letter) - 'A'))
#define CAPABILITIES                                                                      \
    (EXTENSION('I') | EXTENSION('M') | EXTENSION('A') | EXTENSION('F') | EXTENSION('D') | \
     EXTENSION('C'))

/* What the start-up code is told about a loaded file. */
struct image {
    uint64_t interpreter_base; /* 0 if it has none. */
    uint64_t entry;
    uint64_t segment_headers;
    uint64_t segment_count;
    uint64_t end;
    int stack_protection;
};

static fusesim_status out_of_memory(const struct memory *memory, const struct elf_file *file)
{
    if (memory->failure != MEMORY_OVER_LIMIT) {
        return elf_host_error(file, ENOMEM);
    }
    return FAIL(file->error, FUSESIM_ERROR_MEMORY,
                "%s: does not fit in the memory limit of %" PRIu64 " bytes", file->path,
                memory->limit_bytes);
}

static int protection_of(const Elf64_Phdr *segment)
{
    return (segment->p_flags & PF_R ? MAY_READ : 0) | (segment->p_flags & PF_W ? MAY_WRITE : 0) |
           (segment->p_flags & PF_X ? MAY_EXECUTE : 0);
}

/* Protecting rather than mapping keeps the bytes of a neighbour that shares a page. */
static fusesim_status load_segment(struct memory *memory, const struct elf_file *file,
                                   const Elf64_Phdr *segment, uint64_t address)
{
    uint64_t start = page_floor(address);
    uint64_t end = page_ceiling(address + segment->p_memsz);
    if (!fits_address_space(start, end - start)) {
        return elf_damaged(file, "a segment lies outside the address space");
    }
    if (start < FIRST_MAPPING && end > STACK_GUARD) {
        return elf_damaged(file, "a segment overlaps the stack");
    }
    if (!memory_protect(memory, start, end - start, protection_of(segment))) {
        return elf_host_error(file, ENOMEM);
    }

    int number = memory_fill_from_file(memory, address, segment->p_filesz, file->descriptor,
                                       segment->p_offset);
    if (number == ENOMEM) {
        return out_of_memory(memory, file);
    }
    return number == 0 ? FUSESIM_OK : elf_host_error(file, number);
}

static fusesim_status load_segments(struct memory *memory, const struct elf_file *file,
                                    uint64_t bias, struct image *image)
{
    const Elf64_Ehdr *header = &file->header;
    *image = (struct image){.entry = bias + header->e_entry,
                            .segment_count = header->e_phnum,
                            .stack_protection = MAY_READ | MAY_WRITE};

    for (size_t index = 0; index < header->e_phnum; index++) {
        const Elf64_Phdr *segment = &file->segments[index];
        if (segment->p_type == PT_GNU_STACK) {
            image->stack_protection |= protection_of(segment);
        }
        if (segment->p_type != PT_LOAD || segment->p_memsz == 0) {
            continue;
        }

        uint64_t address = bias + segment->p_vaddr;
        fusesim_status status = load_segment(memory, file, segment, address);
        if (status != FUSESIM_OK) {
            return status;
        }
        if (header->e_phoff - segment->p_offset < segment->p_filesz) {
            image->segment_headers = address + (header->e_phoff - segment->p_offset);
        }
        image->end = page_ceiling(address + segment->p_memsz);
    }
    return FUSESIM_OK;
}

/* `base` is for a file that may lie anywhere. */
static fusesim_status load_image(struct guest *guest, struct elf_file *file, uint64_t base,
                                 struct image *image)
{
    uint64_t bias = file->header.e_type == ET_DYN ? base : 0;
    fusesim_status status = elf_check_entry(file);
    if (status == FUSESIM_OK) {
        status = load_segments(&guest->hart.memory, file, bias, image);
    }
    if (status != FUSESIM_OK) {
        return status;
    }
    guest->hart.pc = image->entry;
    return modules_add(&guest->modules, file, bias);
}

static fusesim_status find_interpreter(struct guest *guest, struct elf_file *program,
                                       const Elf64_Phdr *request, struct place *place)
{
    const void *name;
    fusesim_status status = elf_read(program, &program->arena, request->p_offset, request->p_filesz,
                                     "the interpreter's name", &name);
    if (status != FUSESIM_OK ||
        (path_walk(guest, AT_FDCWD, name, LINK_FOLLOW, place) == 0 && place->kind == PLACE_FILE)) {
        return status;
    }

    const char *sysroot = guest->paths.mounts.table.items[0].host;
    return FAIL(program->error, FUSESIM_ERROR_IO,
                "%s: needs the interpreter %s, %s%s; choose a sysroot that has it, or link with "
                "-static",
                program->path, (const char *)name,
                sysroot ? "which is not in the sysroot " : "but there is no sysroot",
                sysroot ? sysroot : "");
}

/* A dynamically linked program starts in its interpreter, which maps the libraries itself. */
static fusesim_status load_interpreter(struct guest *guest, struct elf_file *program,
                                       const Elf64_Phdr *request, struct image *image)
{
    struct place place;
    fusesim_status status = find_interpreter(guest, program, request, &place);
    if (status != FUSESIM_OK) {
        return status;
    }

    struct elf_file file;
    status = elf_open(&file, place.host, program->error);
    if (status == FUSESIM_OK) {
        image->interpreter_base = max_u64(FIRST_MAPPING, image->end);
        status = file.header.e_type == ET_DYN
                     ? load_image(guest, &file, image->interpreter_base, &(struct image){0})
                     : elf_damaged(&file, "an interpreter must be position-independent");
    }
    elf_close(&file);
    return status;
}

/* Writes upwards through the stack, and remembers whether any write failed. */
struct cursor {
    struct memory *memory;
    uint64_t address;
    bool failed;
};

static void put(struct cursor *cursor, const void *data, size_t bytes)
{
    cursor->failed |= !memory_write(cursor->memory, cursor->address, data, bytes, MAY_WRITE);
    cursor->address += bytes;
}

static void put_word(struct cursor *cursor, uint64_t value)
{
    put(cursor, &value, sizeof value);
}

static void put_list(struct cursor *words, struct cursor *text, const char *const *list)
{
    for (; *list; list++) {
        put_word(words, text->address);
        put(text, *list, strlen(*list) + 1);
    }
    put_word(words, 0);
}

static void put_auxiliary_vector(struct cursor *words, const struct image *image,
                                 uint64_t random_address, uint64_t path_address)
{
    const uint64_t entries[AUXILIARY_ENTRIES][2] = {
        {AT_PHDR, image->segment_headers},
        {AT_PHENT, sizeof(Elf64_Phdr)},
        {AT_PHNUM, image->segment_count},
        {AT_PAGESZ, PAGE_BYTES},
        {AT_BASE, image->interpreter_base},
        {AT_FLAGS, 0},
        {AT_ENTRY, image->entry},
        {AT_UID, USER_ID},
        {AT_EUID, USER_ID},
        {AT_GID, USER_ID},
        {AT_EGID, USER_ID},
        {AT_HWCAP, CAPABILITIES},
        {AT_CLKTCK, CLOCK_TICKS_PER_SECOND},
        {AT_RANDOM, random_address},
        {AT_SECURE, 0},
        {AT_EXECFN, path_address},
        {AT_NULL, 0},
    };
    put(words, entries, sizeof entries);
}

/* Adds a list's text to `text_bytes`, and returns its length. */
static size_t measure_list(const char *const *list, size_t *text_bytes)
{
    size_t count = 0;
    for (; list[count]; count++) {
        *text_bytes += strlen(list[count]) + 1;
    }
    return count;
}

static uint64_t align_stack(uint64_t address)
{
    return address - address % STACK_ALIGNMENT;
}

/* From sp upwards: argc, argv, envp, the auxiliary vector, random bytes, and all the strings. */
static fusesim_status build_stack(struct guest *guest, const struct elf_file *file,
                                  const struct guest_setup *setup, const struct image *image)
{
    size_t text_bytes = strlen(setup->path) + 1 + sizeof(uint64_t);
    size_t argument_count = measure_list(setup->arguments, &text_bytes);
    size_t variable_count = measure_list(setup->environment, &text_bytes);
    size_t word_count =
        1 + (argument_count + 1) + (variable_count + 1) + (size_t)2 * AUXILIARY_ENTRIES;
    if (text_bytes + word_count * sizeof(uint64_t) > STACK_BYTES / 4) {
        return FAIL(file->error, FUSESIM_ERROR_ARGUMENT,
                    "%s: the arguments and environment are too long", file->path);
    }

    struct memory *memory = &guest->hart.memory;
    struct cursor text = {memory, STACK_TOP - text_bytes, false};
    uint64_t random_address = align_stack(text.address) - RANDOM_BYTES;
    uint64_t sp = align_stack(random_address - word_count * sizeof(uint64_t));
    guest->hart.registers[RISCV_SP] = sp;

    struct cursor words = {memory, sp, false};
    put_word(&words, argument_count);
    put_list(&words, &text, setup->arguments);
    put_list(&words, &text, setup->environment);
    put_auxiliary_vector(&words, image, random_address, text.address);
    put(&text, setup->path, strlen(setup->path) + 1);

    uint8_t random[RANDOM_BYTES];
    process_random_bytes(guest, random, sizeof random);
    words.address = random_address;
    put(&words, random, sizeof random);
    return words.failed || text.failed ? out_of_memory(memory, file) : FUSESIM_OK;
}

fusesim_status process_load(struct guest *guest, struct elf_file *file,
                            const struct guest_setup *setup)
{
    struct memory *memory = &guest->hart.memory;
    struct image image = {0};
    const Elf64_Phdr *request = elf_find_segment(file, PT_INTERP);
    fusesim_status status = load_image(guest, file, MOVABLE_PROGRAM_BASE, &image);
    if (status == FUSESIM_OK && request) {
        status = load_interpreter(guest, file, request, &image);
    }
    if (status != FUSESIM_OK) {
        return status;
    }

    guest->stack_bottom = STACK_BOTTOM;
    guest->break_start = image.end;
    guest->break_end = image.end;
    if (!memory_map(memory, STACK_GUARD, PAGE_BYTES, MAY_NOT_ACCESS) ||
        !memory_map(memory, STACK_BOTTOM, STACK_BYTES, image.stack_protection) ||
        !signals_map_return_page(memory)) {
        return out_of_memory(memory, file);
    }
    return build_stack(guest, file, setup, &image);
}
