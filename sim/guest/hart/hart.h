/* A hardware thread in user mode: registers, memory and instructions. It knows nothing of Linux. */
#ifndef GUEST_HART_HART_H
#define GUEST_HART_HART_H

#include "guest/hart/code.h"
#include "guest/memory.h"

/* Why a hart stopped. Only after a system call has `pc` moved past the instruction. */
enum trap {
    TRAP_NONE,
    TRAP_SYSTEM_CALL, /* `trap_value` is the address of the ecall. */
    TRAP_BREAKPOINT,
    TRAP_ILLEGAL_INSTRUCTION, /* `trap_value` is the encoding. */
    TRAP_MISALIGNED_ATOMIC,   /* `trap_value` is the address. */
    TRAP_FETCH,               /* For these three, the memory holds the address and the reason. */
    TRAP_LOAD,
    TRAP_STORE,
};

struct hart {
    uint64_t registers[RISCV_REGISTER_COUNT];
    uint64_t pc;    /* Up to date only between chains. */
    uint8_t fflags; /* While running, the host's FPU holds more; see host_status.h. */
    uint8_t frm;
    uint64_t reserved; /* The address that lr reserved, or 0. */
    uint64_t retired;  /* Instructions before the running chain. */
    uint64_t idle_nanoseconds;

    enum trap trap;
    uint64_t trap_value;

    /* The running chain; see step.h. */
    const struct record *chain_start;
    const struct record *chain_limit;
    struct step *unlinked; /* The direct jump that ended it, for want of a target or of room. */
    struct step *paused;   /* The step at which it ran out of records. */

    struct code code;
    struct memory memory;
};

/* `hart` must be zeroed. False when the host is out of memory. */
bool hart_initialize(struct hart *hart, uint64_t memory_limit_bytes);
void hart_release(struct hart *hart);

/* Executes until it has written `capacity` records or `trap` is set. Returns how many it wrote. */
size_t hart_run(struct hart *hart, struct record *records, size_t capacity);

#define NANOSECONDS_PER_SECOND UINT64_C(1000000000)

/* Time passes at one instruction per nanosecond, and while the program sleeps. */
static inline uint64_t hart_nanoseconds(const struct hart *hart)
{
    return hart->retired + hart->idle_nanoseconds;
}

/* Between runs, these two are the whole floating-point status. */
uint32_t hart_fcsr(const struct hart *hart);
void hart_set_fcsr(struct hart *hart, uint64_t value);

#endif
