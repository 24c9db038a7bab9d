/* The state of a search: the best rewriting so far, and what is known about it. */
#ifndef EXACT_SEARCH_DRAFT_H
#define EXACT_SEARCH_DRAFT_H

#include "exact/bounds.h"
#include "exact/sat/sat.h"
#include "exact/search/search.h"
#include "exact/values/boundaries.h"
#include "support/map.h"

struct draft {
    struct arena *arena; /* The caller's. Exhaustion anywhere is noted here. */
    const struct search_request *request;
    const struct cost_model *cost_model;
    struct sat_budget budget;

    struct routine routine;
    struct routine_block *blocks; /* The routine's. */
    struct block_room *rooms;     /* What their instructions are kept in. */
    size_t instruction_count;     /* At the start. */
    struct searched_block *reports;
    struct block_bound *bounds; /* Those that hold under every allocation. */
    uint64_t cost;
    uint64_t lower_bound;

    struct boundaries boundaries;
    struct arena boundary_arena;
    bool has_changed; /* Since the boundaries were found. */

    struct map attempts; /* By the fingerprints of their problems. */
};

/* Starts from the request's routine. The draft must not move. False when out of memory. */
bool start_draft(struct draft *draft, struct arena *arena, const struct search_request *request);

void release_draft(struct draft *draft);

/* Releases a step's own arena, and passes its exhaustion on. */
void release_scratch(struct draft *draft, struct arena *scratch);

/* False once the cost meets the bound, or the budget or memory has run out. */
bool is_worth_searching(const struct draft *draft);

/* Finds them again if the rewriting has changed. False when out of memory. */
bool refresh_boundaries(struct draft *draft);

/* What a cost of one run of a block comes to in the routine's. */
uint64_t weigh_block(const struct draft *draft, size_t index, uint64_t cost);

/* How much of the routine's cost a block may yet save. */
uint64_t weighted_gap(const struct draft *draft, size_t index);

/* Whether a block may yet save bytes or slots, which is all that it can with its order fixed. */
bool may_gain_in_order(const struct draft *draft, size_t index);

/* The blocks that have a gap, the widest first. */
size_t rank_blocks(const struct draft *draft, struct arena *arena, uint32_t **indices);

struct stopwatch {
    uint64_t work;
    double seconds;
};

struct stopwatch start_stopwatch(const struct draft *draft);

/* Adds the work and the time since the start to a block's report. */
void charge_block(struct draft *draft, size_t index, struct stopwatch stopwatch);

/* A run of one block's instructions. */
struct span {
    uint32_t block;
    size_t begin;
    size_t end;
};

struct span whole_block(const struct draft *draft, uint32_t index);

/* Puts a rewriting in the place of each span, if that lowers the cost. Tells whether it did. */
bool adopt_if_cheaper(struct draft *draft, const struct span *spans,
                      const struct rewritten *rewritings, size_t count);

/* The same for a change that opens the way to a gain, and may leave the cost as it is. */
bool adopt_unless_dearer(struct draft *draft, const struct span *spans,
                         const struct rewritten *rewritings, size_t count);

#endif
