/*
 * The instructions in flight, in one ring indexed by sequence number.
 *
 * An instruction never moves. Each queue of the pipeline is the stretch between two cursors:
 *
 *   committed <= renamed <= decoded <= fetched <= supplied
 *            ROB      decode queue  fetch buffer  not yet fetched
 *
 * The tail of a fused pair keeps its place in the ring, but its head does all the work.
 * That holds for an idiom too, even if its tail is the half that accesses memory or branches.
 */
#ifndef CORE_WINDOW_H
#define CORE_WINDOW_H

#include "core/scheduler.h"
#include "report/event.h"

enum role {
    ROLE_ALONE,
    ROLE_HEAD,         /* Its tail is its neighbour, and they pass rename as one. */
    ROLE_DISTANT_HEAD, /* It waits in the issue queue until its tail has been renamed. */
    ROLE_TAIL,
    ROLE_DISTANT_TAIL,
};

struct entry {
    struct record record;
    struct operation operation;
    struct link *waiters; /* For its result. */
    struct entry *following;
    uint64_t sequence;

    uint64_t fetch_cycle;
    uint64_t decode_cycle;
    uint64_t rename_cycle;
    uint64_t issue_cycle;
    uint64_t done_cycle; /* NEVER until it has issued. */

    uint64_t store_number;       /* A store's own; for a load, that of the youngest older store. */
    uint64_t conflict_store;     /* A load's youngest older store to any of its bytes, or 0. */
    bool awaits_store_addresses; /* A load that is predicted to have a conflict. */
    bool conflict_covers;        /* That store writes all of them. */

    uint8_t role;            /* enum role */
    uint8_t pair_kind;       /* enum pair_kind, in both halves. */
    uint8_t pair_distance;   /* Likewise. */
    int16_t rule;            /* Likewise, or RULE_NONE. */
    uint8_t refusal;         /* enum refusal */
    uint8_t prediction;      /* enum prediction, in a branch. */
    bool taken;              /* In a branch. */
    uint16_t branch_history; /* When pairs are predicted. */
};

struct window {
    struct entry *entries;
    uint64_t index_mask;
    uint64_t committed;
    uint64_t renamed;
    uint64_t decoded;
    uint64_t fetched;
    uint64_t supplied;
};

static inline struct entry *window_entry(const struct window *window, uint64_t sequence)
{
    return &window->entries[sequence & window->index_mask];
}

/* How many instructions lie from `first` up to `end`, which need not hold one yet. */
static inline uint64_t window_distance(const struct window *window, const struct entry *first,
                                       const struct entry *end)
{
    return (uint64_t)(end - first) & window->index_mask;
}

static inline bool is_head(const struct entry *entry)
{
    return entry->role == ROLE_HEAD || entry->role == ROLE_DISTANT_HEAD;
}

static inline bool is_tail(const struct entry *entry)
{
    return entry->role >= ROLE_TAIL;
}

/* The other half of an entry that is no tail; NULL if it is alone. */
static inline struct entry *window_tail(const struct window *window, const struct entry *entry)
{
    return entry->role == ROLE_ALONE ? NULL
                                     : window_entry(window, entry->sequence + entry->pair_distance);
}

static inline struct entry *window_head(const struct window *window, const struct entry *tail)
{
    return window_entry(window, tail->sequence - tail->pair_distance);
}

/* Holds for both halves. Nothing takes an idiom apart: no flush starts at its tail. */
static inline bool is_idiom(const struct entry *entry)
{
    return entry->pair_kind == PAIR_IDIOM;
}

/* The first load or store of an operation that has one. */
static inline const struct entry *first_access(const struct entry *entry)
{
    return LIKELY(is_plain_access(&entry->record.instruction)) ? entry : entry->following;
}

/* The tail of a load pair or a store pair; NULL for any other operation. */
static inline struct entry *second_access(const struct window *window, const struct entry *entry)
{
    return entry->role == ROLE_ALONE || is_idiom(entry) ? NULL : window_tail(window, entry);
}

static inline void join_pair(struct entry *head, struct entry *tail, struct pairing pairing)
{
    uint8_t distance = tail->sequence - head->sequence;
    head->role = distance == 1 ? ROLE_HEAD : ROLE_DISTANT_HEAD;
    tail->role = distance == 1 ? ROLE_TAIL : ROLE_DISTANT_TAIL;
    head->pair_kind = tail->pair_kind = pairing.kind;
    head->rule = tail->rule = (int16_t)pairing.rule;
    head->pair_distance = tail->pair_distance = distance;
}

static inline void split_pair(struct entry *head, struct entry *tail, enum refusal refusal)
{
    head->role = ROLE_ALONE;
    tail->role = ROLE_ALONE;
    tail->refusal = refusal;
}

/* Whether a pair rests on a guess about its addresses. */
static inline bool is_predicted(const struct entry *half)
{
    return half->pair_kind == PAIR_DBR || half->pair_kind == PAIR_NON_CONSECUTIVE;
}

static inline bool is_serializing(const struct entry *entry)
{
    return entry->record.instruction.unit >= RISCV_UNIT_ATOMIC;
}

/* From decode on. It is the instruction's own, except that an idiom's head has the idiom's. */
static inline unsigned entry_unit(const struct entry *entry)
{
    return entry->operation.unit;
}

static inline bool accesses_memory(const struct entry *entry)
{
    return entry_unit(entry) <= RISCV_UNIT_STORE;
}

/* These two give a bit for each register. */
static inline uint64_t sources_of(const struct entry *entry)
{
    const struct riscv_instruction *instruction = &entry->record.instruction;
    return UINT64_C(1) << instruction->source1 | UINT64_C(1) << instruction->source2 |
           UINT64_C(1) << instruction->source3;
}

static inline uint64_t destination_of(const struct entry *entry)
{
    uint8_t number = entry->record.instruction.destination;
    return number == RISCV_DISCARD ? 0 : UINT64_C(1) << number;
}

/* What two neighbours read from outside their pair. */
static inline uint64_t sources_of_pair(const struct entry *head)
{
    return sources_of(head) | (sources_of(head->following) & ~destination_of(head));
}

#endif
