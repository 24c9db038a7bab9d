/* Runs the programs in programs/, on the guest and on the oracle, qemu-riscv64. */
#ifndef TESTS_GUEST_RUN_H
#define TESTS_GUEST_RUN_H

#include <stdio.h>

#include "guest/guest.h"
#include "harness/files.h"
#include "harness/suite.h"

struct run {
    /* The caller fills in what it needs of these. */
    const char *program; /* A name in programs/. */
    const char *argument;
    FILE *input;
    FILE *output; /* By default, a new temporary file. */
    uint64_t memory_limit_bytes;
    uint64_t instruction_limit;

    struct guest *guest;
    uint64_t instructions;
    struct diagnostic warnings; /* A line each. */
};

/* Creates the guest. */
void run_start(struct run *run);

/* Creates the guest and executes it to its end. */
const struct guest_outcome *run_to_end(struct run *run);

/* Frees the guest, and closes the output. */
void run_release(struct run *run);

/* Runs qemu with `options`. Returns the exit code, or 128 plus the fatal signal. */
int run_on_qemu(struct run *run, const char *options);

/* The start of the output, as a string that lasts until the next call. */
const char *run_output(const struct run *run);

#endif
