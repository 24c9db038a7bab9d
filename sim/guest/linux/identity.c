/* The process and its machine: one thread, described alike on every host. */
#include <sched.h>

#include "guest/linux/calls.h"

LINUX_CALL(exit)
{
    guest->outcome.state = GUEST_EXITED;
    guest->outcome.exit_code = (uint8_t)argument[0];
    return 0;
}

LINUX_CALL(clone)
{
    if (argument[0] & CLONE_THREAD) {
        process_stop(guest, GUEST_REFUSED, 0, "threads are not simulated: the program starts one");
    } else {
        process_warn(guest, "child processes are not simulated; clone fails with ENOSYS");
    }
    return -ENOSYS;
}

LINUX_CALL(getpid)
{
    return PROCESS_ID;
}

LINUX_CALL(getppid)
{
    return 1;
}

LINUX_CALL(getuid)
{
    return USER_ID;
}

LINUX_CALL(uname)
{
    static const char fields[6][65] = {"Linux", "fusesim", "6.1.0", "#1", "riscv64", "(none)"};
    return copy_out(guest, argument[0], fields, sizeof fields);
}

LINUX_CALL(sysinfo)
{
    const struct memory *memory = &guest->hart.memory;
    const struct {
        uint64_t uptime_seconds;
        uint64_t loads[3];
        uint64_t total_bytes;
        uint64_t free_bytes;
        uint64_t shared_buffer_and_swap[4];
        uint64_t processes; /* 16 bits, and padding. */
        uint64_t high_memory[2];
        uint64_t unit_bytes; /* 32 bits, and padding. */
    } information = {
        .uptime_seconds = hart_nanoseconds(&guest->hart) / NANOSECONDS_PER_SECOND,
        .total_bytes = memory->limit_bytes,
        .free_bytes = memory->limit_bytes - memory->committed_bytes,
        .processes = 1,
        .unit_bytes = 1,
    };
    return copy_out(guest, argument[0], &information, sizeof information);
}
