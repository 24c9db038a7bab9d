/* The state that the pipeline's stages share, and the stages themselves. */
#ifndef CORE_STATE_H
#define CORE_STATE_H

#include "cache/hierarchy.h"
#include "config/counters.h"
#include "core/ports.h"
#include "core/scheduler.h"
#include "core/store_queue.h"
#include "fusion/pair_predictor.h"
#include "predict/branch_predictor.h"
#include "predict/dependence.h"

struct front_end {
    uint64_t resume_cycle;              /* NEVER while a mispredicted branch is unresolved. */
    const struct entry *awaited_branch; /* That branch. */
    uint64_t line;                      /* The instruction-cache line being read. */
    uint64_t predicted;                 /* Branches before this one keep their first prediction. */
    uint64_t redirect_cycles;           /* From a branch's result to the next fetch. */

    /* Where fetch was last sent after a mistake, and the time before; both may be on their way. */
    uint64_t restarts[2];
};

/* Entries in use. A fused pair takes one of each. */
struct occupancy {
    uint64_t decode_queue;
    uint64_t rob;
    uint64_t iq;
    uint64_t lq;
};

/* A predicted pair whose head has been renamed and whose tail has not. */
struct open_pair {
    struct entry *head;
    uint64_t dependent_registers; /* A bit for each that now depends on the head. */
    uint8_t needed_pairs;         /* A bit for each open pair on which the head depends. */
    bool holds_store;             /* The head, or an instruction since. */
    bool base_changed;
};

struct helios {
    struct open_pair open_pairs[MOST_OVERLAPPING_PAIRS];
    unsigned open_mask;
    uint16_t branch_history; /* As decode sees it. */
    uint64_t split_tail;     /* The last tail that a flush took from its head. */
    uint64_t finished_until; /* Commit has seen everything before this one done. */
    struct pair_predictor predictor;
};

struct pipeline {
    uint64_t cycle;
    struct window window;
    struct occupancy used;
    struct front_end front_end;

    /* The rename table: each register's last writer, or `long_done`. */
    struct entry *producers[RISCV_REGISTER_COUNT];
    struct entry long_done;
    uint64_t oldest_producer; /* None in the table is older. */

    uint64_t serializer;       /* The last serializing instruction renamed. */
    enum counter rename_stall; /* Why rename stopped short in this cycle. */
    enum counter lost_slots_cause;
    uint64_t commit_awaits_cycle; /* When what held commit up will be done. */
    uint64_t flush_from;          /* What issue found must be flushed, or NEVER. */

    event_observer *observer;
    void *observer_context;

    struct settings settings;
    uint64_t counters[COUNTER_ARRAY_SIZE];
    struct wheel wheel;
    struct ports ports;
    struct hierarchy caches;
    struct dependence_predictor dependences;
    struct helios helios;
    struct store_queue stores;
    struct branch_predictor branches;
    struct rule_set rules;
    struct arena arena;
};

/* The stages. Each does one cycle's work and tells whether there was any. */
bool fetch_stage(struct pipeline *pipeline);
bool decode_stage(struct pipeline *pipeline);
uint64_t rename_stage(struct pipeline *pipeline); /* The slots that it filled. */
bool issue_stage(struct pipeline *pipeline);
bool commit_stage(struct pipeline *pipeline);
bool write_stage(struct pipeline *pipeline);

/* Throws away everything from `sequence` on, and fetches it again. */
void flush(struct pipeline *pipeline, uint64_t sequence);

/* Tells the observer; there must be one. */
void report_event(const struct pipeline *pipeline, const struct entry *entry, enum fate fate);

/* Recounts what the stages keep running totals of. False, with a message, if anything is off. */
bool check_invariants(const struct pipeline *pipeline, struct diagnostic *error);

static inline void request_flush(struct pipeline *pipeline, uint64_t sequence)
{
    pipeline->flush_from = min_u64(pipeline->flush_from, sequence);
}

static inline void note_restart(struct front_end *front_end, uint64_t sequence)
{
    front_end->restarts[1] = front_end->restarts[0];
    front_end->restarts[0] = sequence;
}

#endif
