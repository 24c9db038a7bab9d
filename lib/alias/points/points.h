/*
 * Where the pointers of a whole module may lead, and what its calls may do. This is the only header
 * of the folder that the rest of the library includes.
 *
 * The module is read once, by points_solve, and never changed. An answer is about every execution
 * of a value, so it holds across loop iterations and for every copy of an instruction. Values are
 * looked up by address: do that before deleting any. The numbers that come back stay good until
 * points_destroy, and zero always means that nothing is known.
 */
#ifndef ALIAS_POINTS_POINTS_H
#define ALIAS_POINTS_POINTS_H

#include "caif/alias.h"
#include "ir/module.h"

struct points;

struct points_options {
    bool is_flow_sensitive;
    bool summarizes_calls;
    uint64_t steps_per_instruction; /* The budget of all stages together. */
};

enum points_stage {
    POINTS_STAGE_NONE,
    POINTS_STAGE_ANDERSEN,
    POINTS_STAGE_MOD_REF,
    POINTS_STAGE_FLOW,
};

/* Where a pointer may lead. */
typedef uint32_t points_place;

/* What a call may do, with all that it calls in turn. */
typedef uint32_t points_call;

/* NULL when memory runs out. */
struct points *points_solve(const struct ir_module *ir, struct points_options options);

/* Accepts NULL. */
void points_destroy(struct points *points);

/* The stage in which the budget ran out, if any. It and the later ones prove nothing. */
enum points_stage points_unfinished_stage(const struct points *points);

uint64_t points_steps_taken(const struct points *points);

points_place points_place_of(const struct points *points, LLVMValueRef pointer);

points_call points_call_of(const struct points *points, LLVMValueRef call);

/*
 * The first stage that proves two accesses apart, if any. A size of CAIF_SIZE_UNKNOWN reaches both
 * ways. An object that is dead may have left its bytes to another.
 */
enum points_stage points_separate(const struct points *points, points_place first,
                                  uint64_t first_bytes, points_place second, uint64_t second_bytes);

/*
 * What a call itself may do to some memory. Other threads may do more if it synchronizes. This and
 * the next two add to what the call's attributes say, and do not lift call_is_barrier.
 */
caif_mod_ref points_mod_ref(const struct points *points, points_call call, points_place place,
                            uint64_t size_bytes);

/* Whether a call is sure to come back: it does not exit, unwind, jump away or run for ever. */
bool points_call_returns(const struct points *points, points_call call);

/* Whether a call is sure to do nothing volatile, and to order no other thread. */
bool points_call_is_unsynchronized(const struct points *points, points_call call);

#endif
