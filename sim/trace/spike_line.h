/*
 * The syntax of one line of Spike's --log-commits output:
 *
 *     core   0: 3 0x0000000080000050 (0x6910) x12 0x0000000000000003 mem 0x0000000080001058
 *
 * That is the hart, the privilege level, the PC, the encoding, and the effects in any order.
 */
#ifndef TRACE_SPIKE_LINE_H
#define TRACE_SPIKE_LINE_H

#include "support/common.h"

enum spike_line {
    SPIKE_OTHER_TEXT,
    SPIKE_COMMIT,
    SPIKE_BAD_EFFECTS, /* A commit that can be read as far as its encoding. */
    SPIKE_DAMAGED,
    SPIKE_RV32,
};

struct spike_commit {
    uint64_t hart;
    uint64_t pc;
    uint32_t encoding;
    uint64_t written_registers; /* A bit each, numbered as in a decoded instruction. */
    uint64_t result;            /* What the last of them now holds. */
    uint64_t address;           /* Of the first access. */
    bool reads_memory;
    unsigned stored_bytes;
};

/* `end` points at the line's '\n', which stops every scan. The commit may follow other text. */
enum spike_line spike_line_parse(const char *line, const char *end, struct spike_commit *commit);

/* Whether a line could be a commit that was cut off before it became recognisable. */
bool spike_line_is_stub(const char *line, const char *end);

#endif
