/* All that a guest is, for the files that implement it. */
#ifndef GUEST_PROCESS_H
#define GUEST_PROCESS_H

#include "guest/guest.h"
#include "guest/hart/hart.h"
#include "guest/linux/descriptors.h"
#include "guest/linux/paths.h"
#include "guest/linux/signals.h"
#include "guest/modules.h"
#include "support/map.h"

/* A static program's layout is qemu-riscv64's, so that addresses can be compared with its logs. */
#define MOVABLE_PROGRAM_BASE UINT64_C(0x2000000000)
#define STACK_GUARD UINT64_C(0x4000000000)
#define STACK_BOTTOM (STACK_GUARD + PAGE_BYTES)
#define STACK_BYTES (UINT64_C(8) << 20)
#define STACK_TOP (STACK_BOTTOM + STACK_BYTES)
#define SIGNAL_RETURN_PAGE STACK_TOP
#define FIRST_MAPPING (SIGNAL_RETURN_PAGE + PAGE_BYTES)

/* Fixed, so that a run does not depend on who starts it. */
enum {
    PROCESS_ID = 1000,
    USER_ID = 1000,
    CLOCK_TICKS_PER_SECOND = 100,
};

enum {
    RESOURCE_COUNT = 16
};

/* RV64's struct rlimit. */
struct resource_limit {
    uint64_t soft;
    uint64_t hard;
};

/* As the program registered it; zeroed if it has not. */
struct rseq_area {
    uint64_t address;
    uint32_t bytes;
    uint32_t signature;
};

struct guest {
    struct guest_outcome outcome;
    struct modules modules;
    struct descriptors descriptors;
    struct paths paths;
    struct signals signals;
    struct resource_limit limits[RESOURCE_COUNT];
    struct rseq_area rseq;
    uint64_t stack_bottom;
    uint64_t break_start;
    uint64_t break_end;
    uint64_t random_words; /* Drawn so far. */
    uint64_t instruction_limit;

    void (*warn)(void *context, const char *message);
    void *warn_context;
    struct map warnings_given;
    struct transfer_gate gate;
    struct arena arena;

    struct hart hart;
};

/* Maps the program, its interpreter and its stack, and points the hart at the entry. */
fusesim_status process_load(struct guest *guest, struct elf_file *file,
                            const struct guest_setup *setup);

/* The next bytes of a sequence that is the same in every run. */
void process_random_bytes(struct guest *guest, void *data, size_t bytes);

/* Passes a message to the caller, unless it has had the same one before. */
void process_warn(struct guest *guest, const char *format, ...) PRINTF_FORMAT(2, 3);

/* Ends the run. Its cause is the message, followed by the current instruction's PC and symbol. */
void process_stop(struct guest *guest, enum guest_state state, int signal_number,
                  const char *format, ...) PRINTF_FORMAT(4, 5);

/* Ends the run after an access for which memory_ran_out. */
void process_stop_out_of_memory(struct guest *guest);

/* Turns a trap that is not a system call into a signal or a refusal. */
void process_handle_fault(struct guest *guest);

#endif
