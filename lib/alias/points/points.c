/* Runs the stages in order, each on what the earlier ones found, and keeps only their answers. */
#include "alias/points/points.h"

#include <stdlib.h>

#include "alias/points/flow.h"

/* The targets of a pointer in each solution. */
struct place {
    set_id inclusive;
    set_id refined;
};

struct points {
    struct arena arena;
    struct budget budget;
    struct sets sets;
    enum points_stage unfinished_stage;

    struct solution inclusive;
    struct solution refined; /* The same, if no load was refined. */
    struct summaries summaries;
    bool has_summaries;

    struct map nodes;     /* As in the constraints. */
    points_place *places; /* For each node; NULL if nothing is known. */
    VECTOR(struct place) distinct_places;
};

static enum outcome refine(struct points *points, struct constraints *constraints)
{
    bool has_changed = false;
    enum outcome outcome = flow_refine(constraints, &points->inclusive, &points->summaries,
                                       &points->sets, &has_changed);
    if (outcome != OUTCOME_FINISHED || !has_changed) {
        return outcome;
    }

    struct solution refined;
    outcome = solver_run(constraints, &points->sets, &refined);
    if (outcome == OUTCOME_FINISHED) {
        points->refined = refined;
    }
    return outcome;
}

/* Leaves the last stage that it began in `unfinished_stage`. */
static enum outcome run_stages(struct points *points, struct constraints *constraints,
                               struct points_options options)
{
    points->unfinished_stage = POINTS_STAGE_ANDERSEN;
    enum outcome outcome = solver_run(constraints, &points->sets, &points->inclusive);
    points->refined = points->inclusive;

    /* The refinement needs the summaries, whether or not the caller does. */
    if (outcome == OUTCOME_FINISHED && (options.summarizes_calls || options.is_flow_sensitive)) {
        points->unfinished_stage =
            options.summarizes_calls ? POINTS_STAGE_MOD_REF : POINTS_STAGE_FLOW;
        outcome =
            summaries_find(&points->summaries, constraints, &points->inclusive, &points->sets);
        points->has_summaries = options.summarizes_calls && outcome == OUTCOME_FINISHED;
    }
    if (outcome == OUTCOME_FINISHED && options.is_flow_sensitive) {
        points->unfinished_stage = POINTS_STAGE_FLOW;
        outcome = refine(points, constraints);
    }
    return outcome;
}

static void number_places(struct points *points, struct constraints *constraints)
{
    struct map numbers = {0};
    points->nodes = constraints->nodes;
    points->places = ARENA_NEW(&points->arena, points_place, constraints->node_count);
    (void)VECTOR_PUSH(&points->arena, &points->distinct_places, (struct place){0});
    if (points->arena.exhausted) {
        return;
    }

    for (node_id node = 0; node < constraints->node_count; node++) {
        struct place place = {points->inclusive.targets[node], points->refined.targets[node]};
        uint64_t key = (uint64_t)place.inclusive << 32 | place.refined;
        uintptr_t number = (uintptr_t)map_find(&numbers, key);
        if (number == 0) {
            number = points->distinct_places.count;
            (void)VECTOR_PUSH(&points->arena, &points->distinct_places, place);
            map_put(&constraints->arena, &numbers, key, (void *)number);
        }
        points->places[node] = number;
    }
}

static uint64_t allowed_steps(const struct constraints *constraints, struct points_options options)
{
    /* A body that is out of sight may do anything to any object. */
    if (constraints->lacks_bodies) {
        return 0;
    }

    /* Initializers count too, since a module may be all tables. */
    uint64_t size = max_u64(constraints->instruction_count, constraints->all.count);
    return multiply_saturating(size, options.steps_per_instruction);
}

/* False when memory runs out. */
static bool analyze(struct points *points, struct constraints *constraints,
                    struct points_options options)
{
    if (!sets_initialize(&points->sets, &points->arena, &points->budget)) {
        return false;
    }

    points->budget = (struct budget){.allowed_steps = allowed_steps(constraints, options)};
    enum outcome outcome = run_stages(points, constraints, options);
    if (outcome == OUTCOME_OUT_OF_MEMORY) {
        return false;
    }
    if (outcome == OUTCOME_FINISHED) {
        points->unfinished_stage = POINTS_STAGE_NONE;
    }
    if (points->unfinished_stage != POINTS_STAGE_ANDERSEN) {
        number_places(points, constraints);
    }
    return !points->arena.exhausted && !constraints->arena.exhausted;
}

struct points *points_solve(const struct ir_module *ir, struct points_options options)
{
    struct points *points = calloc(1, sizeof *points);
    if (!points) {
        return NULL;
    }

    struct constraints constraints;
    bool has_succeeded = constraints_extract(&constraints, ir, &points->arena) &&
                         analyze(points, &constraints, options);
    arena_release(&constraints.arena);
    if (!has_succeeded) {
        points_destroy(points);
        return NULL;
    }
    return points;
}

void points_destroy(struct points *points)
{
    if (points) {
        arena_release(&points->arena);
        free(points);
    }
}

enum points_stage points_unfinished_stage(const struct points *points)
{
    return points->unfinished_stage;
}

uint64_t points_steps_taken(const struct points *points)
{
    return points->budget.spent_steps;
}

points_place points_place_of(const struct points *points, LLVMValueRef pointer)
{
    uintptr_t entry = (uintptr_t)map_find(&points->nodes, pointer_key(pointer));
    return entry ? points->places[entry - 1] : 0;
}

points_call points_call_of(const struct points *points, LLVMValueRef call)
{
    return points->has_summaries ? summaries_number(&points->summaries, call) : 0;
}

/* A number that was never given out says nothing, like zero. */
static struct place place_at(const struct points *points, points_place number)
{
    return number < points->distinct_places.count ? points->distinct_places.items[number]
                                                  : (struct place){SET_ANYTHING, SET_ANYTHING};
}

static struct summary summary_at(const struct points *points, points_call number)
{
    return points->has_summaries && number < points->summaries.distinct.count
               ? points->summaries.distinct.items[number]
               : (struct summary){0};
}

enum points_stage points_separate(const struct points *points, points_place first,
                                  uint64_t first_bytes, points_place second, uint64_t second_bytes)
{
    struct place left = place_at(points, first);
    struct place right = place_at(points, second);
    if (!sets_overlap(&points->sets, points->inclusive.has_escaped, left.inclusive, first_bytes,
                      right.inclusive, second_bytes)) {
        return POINTS_STAGE_ANDERSEN;
    }
    return sets_overlap(&points->sets, points->refined.has_escaped, left.refined, first_bytes,
                        right.refined, second_bytes)
               ? POINTS_STAGE_NONE
               : POINTS_STAGE_FLOW;
}

caif_mod_ref points_mod_ref(const struct points *points, points_call call, points_place place,
                            uint64_t size_bytes)
{
    return summary_effect(summary_at(points, call), &points->sets, &points->inclusive,
                          place_at(points, place).inclusive, size_bytes);
}

bool points_call_returns(const struct points *points, points_call call)
{
    return summary_at(points, call).promises & PROMISE_RETURNS;
}

bool points_call_is_unsynchronized(const struct points *points, points_call call)
{
    return summary_at(points, call).promises & PROMISE_UNSYNCHRONIZED;
}
