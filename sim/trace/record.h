/*
 * One executed instruction: all that passes from a front end to the timing model.
 *
 * A record has no branch outcome. The next record's PC is the outcome, which is all that an
 * outside trace can offer, so every front end gives the same timing.
 */
#ifndef TRACE_RECORD_H
#define TRACE_RECORD_H

#include "riscv/instruction.h"

struct record {
    uint64_t pc;
    uint64_t address; /* Of the data; meaningless unless the instruction accesses memory. */
    struct riscv_instruction instruction;
};

#endif
