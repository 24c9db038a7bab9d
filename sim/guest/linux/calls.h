/*
 * Linux system calls. Each returns its result, or a negated error number, as the kernel does.
 * Structures are spelled out in RV64's layout; the host's are never copied as they are.
 */
#ifndef GUEST_LINUX_CALLS_H
#define GUEST_LINUX_CALLS_H

#include <errno.h>

#include "guest/process.h"

_Static_assert(EAGAIN == 11 && EDEADLK == 35 && ENOSYS == 38 && ETIMEDOUT == 110,
               "host error numbers pass through, so they must be Linux's generic ones");

/* X(number, name), grouped by the file that implements them. */
/* clang-format off */
#define LINUX_CALLS(X)                                                                             \
    /* descriptors.c */                                                                            \
    X(23, dup) X(24, dup3) X(25, fcntl) X(29, ioctl) X(32, flock) X(56, openat) X(57, close)       \
    X(59, pipe2)                                                                                   \
    /* transfers.c */                                                                              \
    X(46, ftruncate) X(61, getdents64) X(62, lseek) X(63, read) X(64, write) X(65, readv)          \
    X(66, writev) X(67, pread64) X(68, pwrite64) X(82, fsync) X(83, fdatasync) X(278, getrandom)   \
    /* files.c */                                                                                  \
    X(45, truncate) X(48, faccessat) X(52, fchmod) X(53, fchmodat) X(79, newfstatat) X(80, fstat)  \
    X(166, umask) X(291, statx) X(439, faccessat2)                                                 \
    /* entries.c */                                                                                \
    X(17, getcwd) X(34, mkdirat) X(35, unlinkat) X(36, symlinkat) X(37, linkat) X(49, chdir)       \
    X(50, fchdir) X(78, readlinkat) X(276, renameat2)                                              \
    /* mappings.c */                                                                               \
    X(214, brk) X(215, munmap) X(216, mremap) X(222, mmap) X(226, mprotect) X(233, madvise)        \
    X(227, msync) X(259, riscv_flush_icache)                                                       \
    /* clocks.c */                                                                                 \
    X(98, futex) X(101, nanosleep) X(113, clock_gettime) X(114, clock_getres)                      \
    X(115, clock_nanosleep) X(153, times) X(165, getrusage) X(169, gettimeofday)                   \
    /* signals.c */                                                                                \
    X(129, kill) X(130, tkill) X(131, tgkill) X(132, sigaltstack) X(134, rt_sigaction)             \
    X(135, rt_sigprocmask) X(136, rt_sigpending) X(139, rt_sigreturn)                              \
    /* identity.c */                                                                               \
    X(93, exit) X(160, uname) X(172, getpid) X(173, getppid) X(174, getuid) X(179, sysinfo)        \
    X(220, clone)                                                                                  \
    /* processor.c */                                                                              \
    X(123, sched_getaffinity) X(168, getcpu) X(258, riscv_hwprobe) X(293, rseq)                    \
    /* limits.c */                                                                                 \
    X(261, prlimit64)
/* clang-format on */

#define LINUX_CALL(name)                                              \
    int64_t linux_##name(struct guest *guest __attribute__((unused)), \
                         const uint64_t *argument __attribute__((unused)))

#define X(number, name) LINUX_CALL(name);
LINUX_CALLS(X)
#undef X

/* Serves the call that the hart's registers describe, and delivers any signal that is due. */
void linux_serve_call(struct guest *guest);

void limits_initialize(struct guest *guest);

/* Leaves any restartable sequence before a signal's handler runs. False if it is malformed. */
bool rseq_interrupt(struct guest *guest);

/* A host call's result in the kernel's convention. */
static inline int64_t host_result(int64_t result)
{
    return result < 0 ? -errno : result;
}

/* These return 0 or -EFAULT, and stop the guest if memory runs out. */
int64_t copy_in(struct guest *guest, void *data, uint64_t address, size_t bytes);
int64_t copy_out(struct guest *guest, uint64_t address, const void *data, size_t bytes);

/* The same for an address that may be null, to ask for nothing. */
int64_t copy_out_if_asked(struct guest *guest, uint64_t address, const void *data, size_t bytes);

/* The same for a terminated string; -ENAMETOOLONG if it does not fit. */
int64_t copy_text_in(struct guest *guest, char *text, uint64_t address, size_t capacity);

/* The result of a call whose access to guest memory has just failed. */
int64_t access_error(struct guest *guest);

#endif
