/* A RISC-V Linux process. It executes instructions and describes them; it knows nothing of time. */
#ifndef GUEST_GUEST_H
#define GUEST_GUEST_H

#include "fusesim/status.h"
#include "support/diagnostic.h"
#include "trace/record.h"

struct guest;

/* Asked before each attempt at a read or write; false kills the guest. */
struct transfer_gate {
    bool (*allows)(void *context, int descriptor, bool is_write); /* May be NULL. */
    void *context;
};

struct guest_folder {
    const char *path; /* Absolute, and free of symbolic links. */
    bool is_writable;
};

/* Everything is copied or used up by guest_create, except the streams, which stay the caller's. */
struct guest_setup {
    const char *path;
    const char *const *arguments;   /* From argv[0], ending in NULL. */
    const char *const *environment; /* NAME=VALUE strings, ending in NULL. */
    int streams[3];                 /* Host descriptors behind the guest's 0, 1 and 2. */
    const char *sysroot;            /* Absolute, and free of symbolic links; or NULL. */
    const struct guest_folder *folders;
    size_t folder_count;
    uint64_t memory_limit_bytes;
    uint64_t instruction_limit;                       /* 0 for none. */
    void (*warn)(void *context, const char *message); /* May be NULL. */
    void *warn_context;
    struct transfer_gate gate;
};

enum guest_state {
    GUEST_RUNNING,
    GUEST_EXITED,
    GUEST_KILLED,  /* By a fault, or by a signal that it sent itself. */
    GUEST_REFUSED, /* It needs something that is not simulated. */
    GUEST_STARVED, /* The host ran out of memory. */
    GUEST_LIMITED, /* It reached its limit of instructions or of memory. */
};

struct guest_outcome {
    enum guest_state state;
    int exit_code;           /* When exited. */
    int signal_number;       /* When killed or limited. */
    struct diagnostic cause; /* Unless it exited: what happened, its PC and its symbol. */
};

struct guest_symbol {
    const char *name; /* Lives as long as the guest. */
    uint64_t address;
    uint64_t size_bytes;
};

fusesim_status guest_create(const struct guest_setup *setup, struct guest **guest,
                            struct diagnostic *error);
void guest_destroy(struct guest *guest);

/*
 * Executes `capacity` instructions, or fewer if the guest stops, and returns how many. Each leaves
 * a record; one that faults does not count. The caller's floating-point environment is preserved.
 */
size_t guest_execute(struct guest *guest, struct record *records, size_t capacity);

const struct guest_outcome *guest_outcome(const struct guest *guest);

/* Copies instructions from executable memory. False if they are not all there. */
bool guest_read_code(struct guest *guest, uint64_t address, void *code, size_t bytes);

/* Code symbols. False when there is none. */
bool guest_symbol_at(const struct guest *guest, uint64_t address, struct guest_symbol *symbol);
bool guest_symbol_named(const struct guest *guest, const char *name, struct guest_symbol *symbol);

#endif
