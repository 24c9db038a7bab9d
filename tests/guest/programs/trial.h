/* What instructions_test sends to the `trials` program, and gets back. */
#ifndef PROGRAMS_TRIAL_H
#define PROGRAMS_TRIAL_H

#include <stdint.h>

enum {
    TRIALS_PER_BATCH = 250,
    CODE_ADDRESS = 0x20000000,
    DATA_ADDRESS = CODE_ADDRESS + 0x2000 - 8, /* The data straddles two pages. */
};

/* Operand n goes to both a(n+1) and fa(n+1). Memory starts as the last one, scrambled. */
struct trial {
    uint64_t operands[3];
    uint64_t fcsr;
};

struct batch {
    uint32_t code[4];
    struct trial trials[TRIALS_PER_BATCH];
};

struct result {
    uint64_t a0;
    uint64_t fa0;
    uint64_t fcsr;
    uint64_t t0; /* Starts as 0; the code may use it to show its path. */
    uint64_t memory[2];
};

#endif
