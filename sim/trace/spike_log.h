/* Turns a commit log, which arrives in pieces of any size, into records. */
#ifndef TRACE_SPIKE_LOG_H
#define TRACE_SPIKE_LOG_H

#include "fusesim/status.h"
#include "trace/decode_cache.h"
#include "trace/record.h"

enum {
    SPIKE_LINE_BYTES = 8192, /* Many times the longest scalar commit. */
    SPIKE_BARREN_LIMIT_MIB = 64,
};

/* Zeroed, it is at the start of a log. */
struct spike_log {
    uint64_t lines; /* Read to their end. */
    uint64_t commits;
    uint64_t hart;
    uint64_t atomic_address;  /* The latest. */
    uint64_t known_registers; /* A bit for each that the log has written. */
    uint64_t registers[RISCV_REGISTER_COUNT];

    size_t carried_bytes;  /* Of a line whose end has not yet arrived. */
    uint64_t barren_bytes; /* Since the last piece that had a commit. */
    char carried[SPIKE_LINE_BYTES + 1];
};

/* What one call reads, and where it puts what it finds. */
struct spike_piece {
    const char *text;
    const char *end;
    struct record *records;
    size_t record_count;
    size_t record_capacity;
    struct decode_cache *decodes;
    struct diagnostic *error;
};

/* Advances `text` until it is used up, the records are full or a line is refused. */
fusesim_status spike_log_parse(struct spike_log *log, struct spike_piece *piece);

/* Reads a last line that has no newline, which may add one record. */
fusesim_status spike_log_end(struct spike_log *log, struct spike_piece *piece);

#endif
