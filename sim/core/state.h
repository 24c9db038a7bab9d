/* The state that the pipeline's stages share, and the stages themselves. */
#ifndef CORE_STATE_H
#define CORE_STATE_H

#include "cache/hierarchy.h"
#include "core/ports.h"
#include "core/scheduler.h"
#include "core/store_queue.h"
#include "predict/branch_predictor.h"
#include "predict/dependence.h"
#include "report/counters.h"

struct front_end {
    uint64_t resume_cycle;              /* NEVER while a mispredicted branch is unresolved. */
    const struct entry *awaited_branch; /* That branch. */
    uint64_t line;                      /* The instruction-cache line being read. */
    uint64_t predicted;                 /* Branches before this one keep their first prediction. */
    uint64_t redirect_cycles;           /* From a branch's result to the next fetch. */
};

/* Entries in use. A fused pair takes one of each. */
struct occupancy {
    uint64_t decode_queue;
    uint64_t rob;
    uint64_t iq;
    uint64_t lq;
};

struct pipeline {
    uint64_t cycle;
    struct window window;
    struct occupancy used;
    struct front_end front_end;

    uint64_t producers[RISCV_REGISTER_COUNT]; /* The rename table: each register's last writer. */
    uint64_t serializer;                      /* The last serializing instruction renamed. */
    enum counter rename_stall;                /* Why rename stopped short in this cycle. */
    uint64_t flush_from;                      /* What issue found must be flushed, or NEVER. */

    struct settings settings;
    uint64_t counters[COUNTER_SLOTS];
    struct scheduler scheduler;
    struct ports ports;
    struct hierarchy caches;
    struct dependence_predictor dependences;
    struct store_queue stores;
    struct branch_predictor branches;
    struct arena arena;
};

/* The stages. Each does one cycle's work and tells whether there was any. */
bool fetch_stage(struct pipeline *pipeline);
bool decode_stage(struct pipeline *pipeline);
bool rename_stage(struct pipeline *pipeline);
bool issue_stage(struct pipeline *pipeline);
bool commit_stage(struct pipeline *pipeline);
bool write_stage(struct pipeline *pipeline);

/* Enters a renamed instruction in the rename table and the queues, as far as it has not issued. */
void dispatch(struct pipeline *pipeline, struct entry *entry);

/* Throws away everything from `sequence` on, and fetches it again. */
void flush(struct pipeline *pipeline, uint64_t sequence);

#endif
