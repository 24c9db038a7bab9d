/* The address space. With an argument, also the corners of Linux that qemu 7.2 does not follow. */
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

#define PAGE ((size_t)4096)
#define PRIVATE (MAP_PRIVATE | MAP_ANONYMOUS)
#define WRITABLE (PROT_READ | PROT_WRITE)

static char *map(void *address, size_t pages, int flags)
{
    char *start = mmap(address, pages * PAGE, WRITABLE, PRIVATE | flags, -1, 0);
    CHECK(start != MAP_FAILED);
    return start;
}

/* The kernel reads the address for us, and fails where a load would fault. */
static int is_readable(const char *address)
{
    return access(address, F_OK) == 0 || errno != EFAULT;
}

static void check_splitting(void)
{
    char *start = map(NULL, 5, 0);
    for (size_t page = 0; page < 5; page++) {
        start[page * PAGE] = (char)('a' + page);
    }

    CHECK(munmap(start + PAGE, 1) == 0 && mprotect(start + 3 * PAGE, PAGE, PROT_NONE) == 0);
    for (size_t page = 0; page < 5; page++) {
        CHECK(is_readable(start + page * PAGE) == (page % 2 == 0));
    }
    CHECK(mprotect(start + 3 * PAGE, PAGE, PROT_READ) == 0 && start[3 * PAGE] == 'd');
    CHECK(map(start + 2 * PAGE, 1, MAP_FIXED)[0] == 0 && start[4 * PAGE] == 'e');

    CHECK_FAILS(mprotect(start, 2 * PAGE, PROT_READ), ENOMEM);
    CHECK_FAILS(munmap(start + 1, PAGE), EINVAL);
    CHECK_FAILS(mmap(NULL, 0, PROT_READ, PRIVATE, -1, 0), EINVAL);
    CHECK_FAILS(mmap(NULL, SIZE_MAX - PAGE, PROT_READ, PRIVATE, -1, 0), ENOMEM);
    CHECK_FAILS(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, 999, 0), EBADF);
}

static void check_remapping(void)
{
    char *start = map(NULL, 3, 0);
    start[PAGE - 1] = 'x';
    CHECK_FAILS(mremap(start, PAGE, 2 * PAGE, 0), ENOMEM);

    char *moved = mremap(start, PAGE, 100 * PAGE, MREMAP_MAYMOVE);
    CHECK(moved != MAP_FAILED && moved != start && !is_readable(start));
    CHECK(moved[PAGE - 1] == 'x' && moved[99 * PAGE] == 0);

    moved[PAGE] = 'y';
    CHECK(mremap(moved, 100 * PAGE, PAGE, 0) == moved && !is_readable(moved + PAGE));
    CHECK(mremap(moved, PAGE, 2 * PAGE, 0) == moved && moved[PAGE] == 0);
    CHECK(mremap(moved, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, start) == start);
    CHECK(start[PAGE - 1] == 'x');
}

static void check_file_mapping(void)
{
    int file = open("/proc/self/exe", O_RDONLY);
    if (file < 0) {
        abort();
    }

    char expected[64];
    char *start = mmap(NULL, 2 * PAGE, WRITABLE, MAP_PRIVATE, file, PAGE);
    CHECK(start != MAP_FAILED && pread(file, expected, sizeof expected, 2 * PAGE - 9) > 0);
    CHECK(memcmp(start + PAGE - 9, expected, sizeof expected) == 0);
    CHECK_FAILS(mmap(NULL, PAGE, WRITABLE, MAP_SHARED, file, 0), EACCES);
    CHECK(close(file) == 0);
}

/* A change of protection must be enough to retire the code that ran there before. */
static void check_generated_code(void)
{
    void *start = map(NULL, 1, 0);
    for (uint32_t value = 1; value < 4; value++) {
        const uint32_t return_value[] = {0x00000513 | value << 20, 0x00008067};
        CHECK(mprotect(start, PAGE, WRITABLE) == 0);
        memcpy(start, return_value, sizeof return_value);
        CHECK(mprotect(start, PAGE, PROT_READ | PROT_EXEC) == 0);
        CHECK(((uint32_t (*)(void))start)() == value);
    }
}

/* More blocks than the cache of decoded code holds. Each adds 1 to a0 and jumps to the next. */
static void check_much_code(void)
{
    const size_t blocks = 200 * PAGE / 8;
    uint32_t *code = (uint32_t *)map(NULL, 201, 0);
    for (size_t block = 0; block < blocks; block++) {
        code[2 * block] = 0x00150513;
        code[2 * block + 1] = 0x0040006f;
    }
    code[2 * blocks] = 0x00008067;

    CHECK(mprotect(code, 201 * PAGE, PROT_READ | PROT_EXEC) == 0);
    size_t (*count)(size_t) = (size_t (*)(size_t))code;
    CHECK(count(count(0)) == 2 * blocks);
}

/* Only private, anonymous pages may be forgotten, and a shared file must not lose writes. */
static void check_backing(void)
{
    int program = open("/proc/self/exe", O_RDONLY);
    int zero = open("/dev/zero", O_RDWR);
    char *file = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, program, 0);
    char *shared = mmap(NULL, PAGE, WRITABLE, MAP_SHARED, zero, 0);
    CHECK(file != MAP_FAILED && shared != MAP_FAILED && shared[0]++ == 0);
    CHECK(madvise(file, PAGE, MADV_DONTNEED) == 0 && memcmp(file, "\177ELF", 4) == 0);
    CHECK(madvise(shared, PAGE, MADV_DONTNEED) == 0 && shared[0] == 1);
    CHECK_FAILS(mprotect(file, PAGE, WRITABLE), EACCES);

    CHECK(munmap(file, PAGE) == 0 && munmap(NULL, PAGE) == 0 && mprotect(file, 0, PROT_READ) == 0);
    CHECK_FAILS(msync(file, PAGE, MS_SYNC), ENOMEM);
    CHECK(mremap(shared, PAGE, PAGE, 0) == shared && shared[0] == 1);
}

static void check_linux_corners(void)
{
    char *start = map(NULL, 1, 0);
    start[0] = 1;
    CHECK(madvise(start, PAGE, MADV_DONTNEED) == 0 && start[0] == 0);
    CHECK_FAILS(mmap(start, PAGE, PROT_READ, PRIVATE | MAP_FIXED_NOREPLACE, -1, 0), EEXIST);

    char *end = sbrk(2 * PAGE);
    end[2 * PAGE - 1] = 1;
    CHECK(brk(end) == 0 && !is_readable(end + PAGE));
    CHECK(sbrk(2 * PAGE) == end && end[2 * PAGE - 1] == 0);

    /* 64 GB, of which only what is touched counts. These pages also share a TLB entry. */
    volatile char *sparse = map(NULL, 1 << 24, MAP_NORESERVE);
    for (size_t part = 0; part < 64; part++) {
        sparse[part << 30] = (char)part;
    }
    for (size_t part = 0; part < 64; part++) {
        CHECK(sparse[part << 30] == (char)part);
    }
}

int main(int count, char **arguments)
{
    check_splitting();
    check_remapping();
    check_file_mapping();
    check_generated_code();
    if (count > 1 && strcmp(arguments[1], "corners") == 0) {
        check_linux_corners();
        check_backing();
        check_much_code();
    }
    puts("mapped");
    return 0;
}
