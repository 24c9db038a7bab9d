/* The calls that a C library makes as it starts, checked against the kernel's documentation. */
#include <elf.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/rseq.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "check.h"

enum {
    HWPROBE = 258,
    SIGNATURE = 0x0ff0000f, /* A fence, so that it can sit among instructions. */
};

static void check_auxiliary_vector(const char *path)
{
    static const char zeros[16];
    const Elf64_Phdr *segments = (const Elf64_Phdr *)getauxval(AT_PHDR);
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)segments - 1;
    CHECK(header->e_entry == getauxval(AT_ENTRY) && header->e_phnum == getauxval(AT_PHNUM));
    CHECK(getauxval(AT_BASE) == 0 && getauxval(AT_PAGESZ) == 4096);
    CHECK(memcmp((const void *)getauxval(AT_RANDOM), zeros, sizeof zeros) != 0);
    CHECK(strcmp((const char *)getauxval(AT_EXECFN), path) == 0);

    unsigned long extensions = 0;
    for (const char *letter = "IMAFDC"; *letter; letter++) {
        extensions |= 1UL << (*letter - 'A');
    }
    CHECK(getauxval(AT_HWCAP) == extensions);
}

static void check_probe(void)
{
    long pairs[3][2] = {{3, 9}, {4, 9}, {1000, 9}};
    CHECK(syscall(HWPROBE, pairs, 3, 0, NULL, 0) == 0);
    CHECK(pairs[0][1] == 1 && pairs[2][0] == -1 && pairs[2][1] == 0);

    /* FD, C, Zba, Zbb, Zbs and Zicond; bit 2 would be the vector extension. */
    CHECK(pairs[1][1] == (1 << 0 | 1 << 1 | 1 << 3 | 1 << 4 | 1 << 5 | 1L << 35));

    const long first = 1;
    const long second = 2;
    CHECK(syscall(HWPROBE, pairs, 1, sizeof first, &first, 0) == 0);
    CHECK_FAILS(syscall(HWPROBE, pairs, 1, sizeof second, &second, 0), EINVAL);
    CHECK_FAILS(syscall(HWPROBE, pairs, 1, 0, NULL, 2), EINVAL);
    CHECK_FAILS(syscall(HWPROBE, NULL, 1, 0, NULL, 0), EFAULT);
}

static void ignore(int number)
{
    (void)number;
}

/* Sends itself a signal inside a critical section, and tells whether that was abandoned. */
static long is_interrupted(struct rseq *area)
{
    static struct rseq_cs section;
    register long a0 __asm__("a0") = getpid();
    register long a1 __asm__("a1") = SIGUSR1;
    register long a7 __asm__("a7") = SYS_kill;
    area->rseq_cs = (uintptr_t)&section;
    __asm__ volatile("lla t0, 1f\n sd t0, 8(%1)\n lla t1, 2f\n sub t1, t1, t0\n sd t1, 16(%1)\n"
                     "lla t0, 3f\n sd t0, 24(%1)\n"
                     "1: ecall\n li a0, 0\n"
                     "2: j 4f\n .word %4\n"
                     "3: li a0, 1\n"
                     "4:"
                     : "+r"(a0)
                     : "r"(&section), "r"(a1), "r"(a7), "i"(SIGNATURE)
                     : "t0", "t1", "memory");
    return a0;
}

/* The C library of the cross toolchain may have registered an area of its own. */
static void check_restartable_sequences(void)
{
    static struct rseq area = {.cpu_id = 5};
#ifdef RSEQ_SIG
    syscall(SYS_rseq, (char *)__builtin_thread_pointer() + __rseq_offset, sizeof area, 1, RSEQ_SIG);
#endif
    CHECK_FAILS(syscall(SYS_rseq, (char *)&area + 8, sizeof area, 0, SIGNATURE), EINVAL);
    CHECK_FAILS(syscall(SYS_rseq, &area, 16, 0, SIGNATURE), EINVAL);
    CHECK(syscall(SYS_rseq, &area, sizeof area, 0, SIGNATURE) == 0 && area.cpu_id == 0);
    CHECK_FAILS(syscall(SYS_rseq, &area, sizeof area, 0, SIGNATURE), EBUSY);
    CHECK_FAILS(syscall(SYS_rseq, &area, sizeof area, RSEQ_FLAG_UNREGISTER, 0), EPERM);

    CHECK(signal(SIGUSR1, ignore) != SIG_ERR && is_interrupted(&area) && area.rseq_cs == 0);
    CHECK(syscall(SYS_rseq, &area, sizeof area, RSEQ_FLAG_UNREGISTER, SIGNATURE) == 0);
    CHECK(area.cpu_id == (uint32_t)-1 && !is_interrupted(&area));
}

static char use_deep_stack(void)
{
    volatile char frame[20 << 20];
    frame[0] = 1;
    return frame[0];
}

static void check_limits(void)
{
    struct rlimit old;
    CHECK(setrlimit(RLIMIT_STACK, &(struct rlimit){32 << 20, RLIM_INFINITY}) == 0);
    char (*volatile on_new_stack)(void) = use_deep_stack;
    CHECK(on_new_stack() == 1);

    CHECK(prlimit(0, RLIMIT_NOFILE, &(struct rlimit){4, 8}, &old) == 0 && old.rlim_cur == 1024);
    CHECK(getrlimit(RLIMIT_NOFILE, &old) == 0 && old.rlim_cur == 4 && old.rlim_max == 8);
    CHECK(fcntl(STDOUT_FILENO, F_DUPFD, 3) == 3);
    CHECK_FAILS(fcntl(STDOUT_FILENO, F_DUPFD, 3), EMFILE);
    CHECK_FAILS(setrlimit(RLIMIT_NOFILE, &(struct rlimit){4, 9}), EPERM);
    CHECK_FAILS(setrlimit(RLIMIT_NOFILE, &(struct rlimit){5, 4}), EINVAL);
}

int main(int count, char **arguments)
{
    char byte;
    CHECK(getrandom(&byte, 1, GRND_NONBLOCK) == 1);
    CHECK_FAILS(getrandom(&byte, 1, 8), EINVAL);

    check_auxiliary_vector(arguments[count - 1]);
    check_probe();
    check_restartable_sequences();
    check_limits();
    return 0;
}
