/* A guest without the C library. It exits with 42 only if every system call has worked. */
#include <asm/unistd.h>
#include <fcntl.h>
#include <sys/mman.h>

enum {
    PAGE_BYTES = 4096,
    ITEM_COUNT = 40,
    MAPPING_COUNT = 20, /* Enough to make the list of them grow. */
};

static long call(long number, long first, long second, long third, long fourth, long fifth)
{
    register long a0 __asm__("a0") = first;
    register long a1 __asm__("a1") = second;
    register long a2 __asm__("a2") = third;
    register long a3 __asm__("a3") = fourth;
    register long a4 __asm__("a4") = fifth;
    register long a5 __asm__("a5") = 0;
    register long a7 __asm__("a7") = number;
    __asm__ volatile("ecall"
                     : "+r"(a0)
                     : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7)
                     : "memory");
    if (a0 < 0) {
        __builtin_trap();
    }
    return a0;
}

__attribute__((noinline)) static long kernel(const volatile long *items)
{
    long sum = 0;
    for (int index = 0; index < ITEM_COUNT; index++) {
        sum += items[index] + items[index + 1];
    }
    return sum;
}

static void map_more(long pages)
{
    for (int index = 0; index < MAPPING_COUNT; index++) {
        call(__NR_mmap, 0, PAGE_BYTES, index % 2 ? PROT_READ : PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS, -1);
    }
    call(__NR_mremap, pages, PAGE_BYTES, PAGE_BYTES, MREMAP_MAYMOVE | MREMAP_FIXED, 1L << 36);

    call(__NR_openat, AT_FDCWD, (long)"/tmp/scratch", O_WRONLY | O_CREAT, 0600, 0);
    long self = call(__NR_openat, AT_FDCWD, (long)"/proc/self/exe", O_RDONLY, 0, 0);
    call(__NR_mmap, 0, PAGE_BYTES, PROT_READ | PROT_EXEC, MAP_PRIVATE, self);
}

void start(void);

void start(void)
{
    long pages = call(__NR_mmap, 0, 4L * PAGE_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1);
    call(__NR_mprotect, pages + 2L * PAGE_BYTES, PAGE_BYTES, PROT_READ, 0, 0);

    long file = call(__NR_openat, AT_FDCWD, (long)"inputs/mine.core", O_RDONLY, 0, 0);
    call(__NR_write, 1, pages, call(__NR_read, file, pages, PAGE_BYTES, 0, 0), 0, 0);
    map_more(pages);

    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number. */
    long zero = kernel((long *)(pages + PAGE_BYTES));
    call(__NR_munmap, pages + PAGE_BYTES, PAGE_BYTES, 0, 0, 0);
    call(__NR_exit, 42 + zero, 0, 0, 0, 0);
}
