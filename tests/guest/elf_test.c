/* Files that are not runnable programs. Each gets one message, which names it and says why. */
#include <elf.h>
#include <stdlib.h>
#include <unistd.h>

#include "guest/operands.h"
#include "guest/run.h"
#include "harness/files.h"

static fusesim_status try_to_load(const char *path, uint64_t limit_bytes, struct diagnostic *error)
{
    const struct guest_setup setup = {
        .path = path,
        .arguments = (const char *[]){path, NULL},
        .environment = (const char *[]){NULL},
        .streams = {-1, -1, -1},
        .memory_limit_bytes = limit_bytes,
    };
    struct guest *guest;
    fusesim_status status = guest_create(&setup, &guest, error);
    ck_assert((status == FUSESIM_OK) == (guest != NULL));
    guest_destroy(guest);
    return status;
}

static void expect_refusal(const char *path, fusesim_status status, const char *cause)
{
    struct diagnostic error;
    struct diagnostic expected;
    diagnostic_set(&expected, "%s: %s", path, cause);
    ck_assert_int_eq(try_to_load(path, 1 << 16, &error), status);
    ck_assert_str_eq(error.message, expected.message);
}

static const struct {
    const char *path;
    fusesim_status status;
    const char *cause;
} wrong_files[] = {
    {PROGRAMS "missing", FUSESIM_ERROR_IO, "No such file or directory"},
    {PROGRAMS, FUSESIM_ERROR_IO, "is a directory, not a program"},
    {"/dev/null", FUSESIM_ERROR_IO, "is not a regular file"},
    {"programs/hello.c", FUSESIM_ERROR_FORMAT, "is not an ELF executable"},
    {PROGRAMS "object", FUSESIM_ERROR_FORMAT, "is an object file; link it first"},
    {PROGRAMS "plugin", FUSESIM_ERROR_FORMAT, "is a shared library, not a program"},
    {PROGRAMS "hello", FUSESIM_ERROR_MEMORY, "does not fit in the memory limit of 65536 bytes"},
};

START_TEST(the_wrong_kind_of_file_is_named)
{
    expect_refusal(wrong_files[_i].path, wrong_files[_i].status, wrong_files[_i].cause);
}
END_TEST

/* A small valid program, to be damaged and written to `path`. */
struct specimen {
    union {
        Elf64_Ehdr header;
        char bytes[1 << 13];
    };
    size_t size_bytes;
    FILE *file;
    char path[32];
};

static void read_specimen(struct specimen *specimen)
{
    specimen->size_bytes =
        read_whole_file(PROGRAMS "loop", specimen->bytes, sizeof specimen->bytes);

    specimen->file = temporary_file();
    snprintf(specimen->path, sizeof specimen->path, "/dev/fd/%d", fileno(specimen->file));
}

static const char *write_specimen(const struct specimen *specimen)
{
    int descriptor = fileno(specimen->file);
    ck_assert_int_eq(pwrite(descriptor, specimen->bytes, specimen->size_bytes, 0),
                     specimen->size_bytes);
    ck_assert_int_eq(ftruncate(descriptor, (off_t)specimen->size_bytes), 0);
    return specimen->path;
}

static size_t first_loadable_segment(const struct specimen *specimen)
{
    size_t offset = specimen->header.e_phoff;
    while (((const Elf64_Phdr *)&specimen->bytes[offset])->p_type != PT_LOAD) {
        offset += sizeof(Elf64_Phdr);
    }
    return offset;
}

#define HEADER(field) false, offsetof(Elf64_Ehdr, field), sizeof(((Elf64_Ehdr *)NULL)->field)
#define SEGMENT(field) true, offsetof(Elf64_Phdr, field), sizeof(((Elf64_Phdr *)NULL)->field)
#define DAMAGED "damaged ELF file: "

static const struct {
    bool is_in_segment;
    size_t offset;
    size_t bytes;
    uint64_t value;
    const char *cause;
} damages[] = {
    {HEADER(e_machine), EM_X86_64, "is built for x86-64, not for RV64GC"},
    {HEADER(e_ident[EI_CLASS]), ELFCLASS32, "is built for 32-bit RISC-V (RV32), not for RV64GC"},
    {HEADER(e_flags), EF_RISCV_RVE, "is built for embedded RISC-V (RV64E), not for RV64GC"},
    {HEADER(e_ident[EI_OSABI]), ELFOSABI_FREEBSD, "is built for another system, not for Linux"},
    {HEADER(e_type), ET_CORE, "is an ELF file, but not an executable"},
    {HEADER(e_version), 9, DAMAGED "unknown class, byte order or version"},
    {HEADER(e_phentsize), 8, DAMAGED "no usable program headers"},
    {HEADER(e_shentsize), 8, DAMAGED "section headers have the wrong size"},
    {HEADER(e_entry), 0, DAMAGED "the entry point is not an instruction of the program"},
    {SEGMENT(p_memsz), 1, DAMAGED "a segment is larger in the file than in memory"},
    {SEGMENT(p_memsz), UINT64_MAX, DAMAGED "a segment lies outside the address space"},
    {SEGMENT(p_memsz), UINT64_C(1) << 38, DAMAGED "a segment overlaps the stack"},
};

START_TEST(a_bad_field_is_named)
{
    struct specimen specimen;
    read_specimen(&specimen);
    size_t start = damages[_i].is_in_segment ? first_loadable_segment(&specimen) : 0;
    memcpy(&specimen.bytes[start + damages[_i].offset], &damages[_i].value, damages[_i].bytes);
    expect_refusal(write_specimen(&specimen), FUSESIM_ERROR_FORMAT, damages[_i].cause);
    fclose(specimen.file);
}
END_TEST

START_TEST(every_truncation_is_noticed)
{
    struct specimen specimen;
    read_specimen(&specimen);
    while (--specimen.size_bytes >= SELFMAG) {
        struct diagnostic error;
        ck_assert_int_eq(try_to_load(write_specimen(&specimen), 1 << 16, &error),
                         FUSESIM_ERROR_FORMAT);
        ck_assert_msg(strstr(error.message, ": truncated ELF file: "), "%s", error.message);
    }

    specimen.size_bytes = 0;
    expect_refusal(write_specimen(&specimen), FUSESIM_ERROR_FORMAT, "is empty");
    fclose(specimen.file);
}
END_TEST

START_TEST(random_damage_is_loaded_or_explained)
{
    struct specimen specimen;
    read_specimen(&specimen);
    uint64_t state = 1;
    size_t refusals = 0;
    for (int trial = 0; trial < 200; trial++) {
        struct specimen damaged = specimen;
        for (int damage = 0; damage < 8; damage++) {
            size_t offset = random_below(&state, damaged.size_bytes);
            damaged.bytes[offset] = (char)random_integer(&state);
        }

        struct diagnostic error;
        if (try_to_load(write_specimen(&damaged), 1 << 16, &error) != FUSESIM_OK) {
            ck_assert_ptr_eq(strstr(error.message, damaged.path), error.message);
            refusals++;
        }
    }
    ck_assert(refusals > 0 && refusals < 200);
    fclose(specimen.file);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, the_wrong_kind_of_file_is_named, wrong_files);
    add_table_test(tests, a_bad_field_is_named, damages);
    tcase_add_test(tests, every_truncation_is_noticed);
    tcase_add_test(tests, random_damage_is_loaded_or_explained);
}
