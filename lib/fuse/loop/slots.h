/*
 * An estimate of how many operations a round of an innermost loop sends down the pipeline, once it
 * is unrolled and its accesses are paired. It guides no decision on legality.
 */
#ifndef FUSE_LOOP_SLOTS_H
#define FUSE_LOOP_SLOTS_H

#include "fuse/job.h"
#include "fuse/loop/stream.h"

struct slots {
    const struct rule_set *rules;
    const struct streams *streams;
    unsigned instructions; /* Of one iteration as machine code, less its steps and back branch. */
    unsigned work;         /* Those of them that are not accesses of streams. */
    unsigned steps;        /* Of pointers and counters: once a round, like the back branch. */
    unsigned chain; /* The operations that could issue while an integer recurrence takes a step. */
    unsigned integer_loads;
    bool carries_integer;           /* One that is no counter, such as a sum. */
    bool has_barrier;               /* A call, or a volatile or atomic access. */
    bool may_pair[STREAMS_MOST][2]; /* A stream's loads, and its stores, across iterations. */
};

/* Describes the loop as it stands. False when memory runs out. */
bool slots_describe(struct slots *slots, const struct job *job, struct dependences *dependences,
                    const struct streams *streams);

/* The operations of a stream's loads, or stores, in `count` successive iterations. */
unsigned slots_of_stream(const struct slots *slots, size_t stream, bool are_stores, unsigned count);

/* The operations of `count` iterations, with their steps and one branch; or their chain. */
unsigned slots_of_round(const struct slots *slots, unsigned count);

#endif
