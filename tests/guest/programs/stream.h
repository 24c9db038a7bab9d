/* What streams_test sends to the `streams` program, and gets back. */
#ifndef PROGRAMS_STREAM_H
#define PROGRAMS_STREAM_H

#define STREAM_CODE 0x20000000
#define STREAM_STATE 0x20001dc0 /* Its memory straddles two pages. */

/* Offsets in struct state. */
#define STATE_FLOATS 256
#define STATE_FCSR 512
#define STATE_EXIT 520
#define STATE_ROUNDS 528
#define STATE_MEMORY 536

#ifndef __ASSEMBLER__
#include <stdint.h>

struct state {
    uint64_t registers[64];
    uint64_t fcsr;
    uint64_t exit; /* Where the code goes when it is done. It may use t5 and t6 to get there. */
    uint64_t rounds;
    uint64_t memory[10];
};

struct stream {
    uint8_t code[1024];
    struct state state;
};
#endif

#endif
