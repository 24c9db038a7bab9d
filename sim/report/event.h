/* What a core tells an observer: one event for each instruction that leaves it. */
#ifndef REPORT_EVENT_H
#define REPORT_EVENT_H

#include "fusion/pair.h"
#include "trace/record.h"

/* The time of something that has not happened. */
#define NEVER UINT64_MAX

enum fate {
    FATE_COMMITTED,
    FATE_FLUSHED, /* It will be fetched again, under the same sequence number. */
};

/* Why a load or store is not the tail of a predicted pair. Only `cons` and `helios` say. */
enum refusal {
    REFUSAL_NONE,
    REFUSAL_NOT_PREDICTED,
    REFUSAL_HEAD_LEFT_QUEUE,
    REFUSAL_HEAD_UNSUITABLE, /* The instruction at that distance is of another kind, or paired. */
    REFUSAL_STORE_BASES_DIFFER,
    REFUSAL_TOO_MANY_OVERLAP,
    REFUSAL_DEPENDS_ON_HEAD,
    REFUSAL_SERIALIZING_BETWEEN,
    REFUSAL_STORE_BETWEEN,     /* Inside a store pair. */
    REFUSAL_MEMORY_DEPENDENCE, /* A load up to the tail is expected to need a store of the pair. */
    REFUSAL_DEADLOCK,
    REFUSAL_SPAN_TOO_WIDE,
    REFUSAL_FLUSHED, /* A flush fell between the head and the tail. */
};

struct event {
    const struct record *record;
    uint64_t sequence; /* 1 for the first record that the core was given. */
    enum fate fate;

    enum pair_kind pair_kind;  /* In both halves; otherwise PAIR_NONE. */
    int rule;                  /* In both halves, unless it is predicted; otherwise RULE_NONE. */
    uint64_t partner_sequence; /* The other half, or 0. */
    enum refusal refusal;
    bool mispredicted; /* A branch or jump. */

    /* NEVER for a stage that it did not reach. A tail issues and is done with its head. */
    uint64_t fetch_cycle;
    uint64_t decode_cycle;
    uint64_t rename_cycle;
    uint64_t issue_cycle; /* The last time, if it issued more than once. */
    uint64_t done_cycle;
    uint64_t end_cycle;
};

/*
 * Commits arrive in program order. When one does, the counters of instructions, loads and stores
 * include it, a pair has been counted with its head, and the cycle count is `end_cycle`.
 */
typedef void event_observer(void *context, const struct event *event);

#endif
