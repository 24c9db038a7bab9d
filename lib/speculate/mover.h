/* What the parts of the motion share: the state of one run, and the move that is in question. */
#ifndef SPECULATE_MOVER_H
#define SPECULATE_MOVER_H

#include "fuse/hoist.h"
#include "fuse/job.h"
#include "fuse/surroundings.h"
#include "speculate/odds/need.h"
#include "speculate/safety/safety.h"

enum {
    LONGEST_CHAIN = 16,
    MOST_CHAINED_LOADS = 3, /* The load itself included. */
    LONGEST_LOOK = 64       /* Instructions of one block that any search looks at. */
};

/* Holds pointers into itself. */
struct mover {
    const struct job *job;
    bool is_forced; /* Whatever is legal is done. */
    bool has_changed;

    struct arena arena;
    struct alias_analysis alias;
    struct loops loops;
    struct map moved; /* Each load that has moved -> itself. */

    struct hoister hoister; /* With `move`, for asking what the planner could pair. */
    struct move move;
    struct map matched; /* Each block whose loads have been given mates -> itself. */
    struct map mates;   /* Load -> the load that it is expected to pair with. */

    bool is_surveyed; /* The rest is found when a cost is first weighed. */
    struct odds odds;
    struct needs needs;
    struct atlas atlas;
    struct map pressures; /* Block -> an int for each register file. */
};

/* What a load stands to gain, best first. */
enum motive {
    MOTIVE_REUSE,    /* Its twin has moved up already, and has its value. */
    MOTIVE_PAIR,     /* It goes beside a partner. */
    MOTIVE_MERGE,    /* Its twin in another arm will reuse it. */
    MOTIVE_LATENCY,  /* It starts early. */
    MOTIVE_PREFETCH, /* It stays, and its line starts early. */
    MOTIVE_COUNT
};

/* What an address needs and a block lacks. Operands come before their users. */
struct chain {
    size_t count;
    LLVMValueRef members[LONGEST_CHAIN];
};

/* One load's part in a move. */
struct ticket {
    struct chain chain;
    struct speculation speculation;
    struct proof proof;
};

enum miss_risk {
    MISS_UNLIKELY, /* Its object is small, or its line has just been used. */
    MISS_POSSIBLE,
    MISS_LIKELY /* It indexes an object that the cache cannot hold. */
};

/* Holds pointers into itself, once legality has been decided. */
struct proposal {
    enum motive motive;
    struct access load;
    enum miss_risk risk;
    const struct cfg_node *home;   /* The load's block. */
    const struct cfg_node *target; /* A strict dominator of it. */

    LLVMValueRef partner;   /* In the target, for a pair or a reuse. */
    int64_t distance_bytes; /* From the partner to the load. */
    LLVMValueRef twin;      /* In another successor of the target, or NULL. */
    double probability;     /* That the load is needed, from the end of the target. */

    LLVMValueRef place; /* What moves goes just before it. */
    struct chain chain;
    size_t ticket_count; /* For the chain's loads in order, and then for the load if it moves. */
    struct ticket tickets[MOST_CHAINED_LOADS];
};

static inline bool is_speculated(const struct mover *mover, LLVMValueRef instruction)
{
    return ir_metadata(mover->job->ir, instruction, METADATA_SPECULATED) != NULL;
}

/* Whether two pointers are a constant apart, and how far the second lies from the first. */
static inline bool mover_distance(struct mover *mover, LLVMValueRef from, LLVMValueRef to,
                                  int64_t *distance_bytes)
{
    return addresses_distance(&mover->alias.addresses, from, to, distance_bytes);
}

#endif
