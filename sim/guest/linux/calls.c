/* Dispatches system calls, and moves their data across the boundary. */
#include "guest/linux/calls.h"

#include <inttypes.h>

int64_t access_error(struct guest *guest)
{
    if (memory_ran_out(&guest->hart.memory)) {
        process_stop_out_of_memory(guest);
    }
    return -EFAULT;
}

int64_t copy_in(struct guest *guest, void *data, uint64_t address, size_t bytes)
{
    if (!memory_read(&guest->hart.memory, address, data, bytes, MAY_READ)) {
        return access_error(guest);
    }
    return 0;
}

int64_t copy_out(struct guest *guest, uint64_t address, const void *data, size_t bytes)
{
    if (!memory_write(&guest->hart.memory, address, data, bytes, MAY_WRITE)) {
        return access_error(guest);
    }
    return 0;
}

int64_t copy_out_if_asked(struct guest *guest, uint64_t address, const void *data, size_t bytes)
{
    return address ? copy_out(guest, address, data, bytes) : 0;
}

int64_t copy_text_in(struct guest *guest, char *text, uint64_t address, size_t capacity)
{
    for (size_t index = 0; index < capacity; index++) {
        int64_t error = copy_in(guest, &text[index], address + index, 1);
        if (error || text[index] == '\0') {
            return error;
        }
    }
    return -ENAMETOOLONG;
}

static LINUX_CALL(do_nothing)
{
    return 0;
}

/* For calls that a C library only tries, and does without. */
static LINUX_CALL(decline_quietly)
{
    return -ENOSYS;
}

typedef int64_t linux_call(struct guest *guest, const uint64_t *argument);

#define X(number, name) [number] = linux_##name,
static linux_call *const calls[] = {[94] = linux_exit,             /* exit_group */
                                    [96] = linux_getpid,           /* set_tid_address */
                                    [178] = linux_getpid,          /* gettid */
                                    [175] = linux_getuid,          /* geteuid */
                                    [176] = linux_getuid,          /* getgid */
                                    [177] = linux_getuid,          /* getegid */
                                    [122] = linux_do_nothing,      /* sched_setaffinity */
                                    [124] = linux_do_nothing,      /* sched_yield */
                                    [71] = linux_decline_quietly,  /* sendfile */
                                    [99] = linux_decline_quietly,  /* set_robust_list */
                                    [435] = linux_decline_quietly, /* clone3 */
                                    LINUX_CALLS(X)};
#undef X

void linux_serve_call(struct guest *guest)
{
    uint64_t *registers = guest->hart.registers;
    uint64_t number = registers[RISCV_A7];
    int64_t result = -ENOSYS;
    if (number < COUNT_OF(calls) && calls[number]) {
        result = calls[number](guest, &registers[RISCV_A0]);
    } else {
        process_warn(guest, "system call %" PRIu64 " is not simulated; it fails with ENOSYS",
                     number);
    }

    /* What the program does must not depend on the memory that the host has left. */
    if (guest->hart.memory.failure == MEMORY_HOST_EXHAUSTED ||
        guest->paths.mounts.arena.exhausted) {
        process_stop_out_of_memory(guest);
    }

    registers[RISCV_A0] = result;
    guest->hart.reserved = 0;
    signals_deliver_pending(guest);
}
