/*
 * Summarizes functions from the leaves of the call graph up, then every call from its callees.
 * Functions that call each other share one summary, and are not known to return.
 */
#include "alias/points/summaries.h"

#include "alias/points/components.h"
#include "alias/points/footprint.h"
#include "alias/points/termination.h"
#include "ir/walk.h"

struct summarizer {
    const struct constraints *constraints;
    const struct solution *solution;
    struct sets *sets;
    struct arena arena;
    struct summary *functions; /* For each object. */
    bool *calls_itself;        /* Likewise. */
    struct map by_key;         /* A distinct summary -> its number. */
    struct footprint footprint;
};

static bool may_go_on(const struct summarizer *summarizer)
{
    return outcome_so_far(summarizer->sets, &summarizer->arena) == OUTCOME_FINISHED;
}

static void list_calls(struct summarizer *summarizer, struct graph *graph)
{
    const struct constraints *constraints = summarizer->constraints;
    for (size_t number = 0; number < constraints->all.count && may_go_on(summarizer); number++) {
        const struct constraint *call = &constraints->all.items[number];
        if (call->kind != CONSTRAINT_CALL) {
            continue;
        }

        uint32_t caller = constraints->call_sites.items[call->value].caller;
        const struct set *callees =
            sets_get(summarizer->sets, summarizer->solution->targets[call->subject]);
        budget_keep(summarizer->sets->budget, callees->count * sizeof(struct arc));
        for (uint32_t index = 0; index < callees->count && caller != OBJECT_WORLD; index++) {
            uint32_t callee = callees->targets[index].object;
            summarizer->calls_itself[caller] |= callee == caller;
            (void)VECTOR_PUSH(&summarizer->arena, &graph->arcs, (struct arc){caller, callee});
        }
    }
}

static void add_body(struct summarizer *summarizer, LLVMValueRef function)
{
    struct footprint *footprint = &summarizer->footprint;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (footprint_is_total(footprint) || !may_go_on(summarizer)) {
                return;
            }
            footprint_add(footprint, instruction);
        }
    }
}

static void check_loops(struct summarizer *summarizer, LLVMValueRef function)
{
    struct arena scratch = {0};
    unsigned *promises = &summarizer->footprint.promises;
    if ((*promises & PROMISE_RETURNS) &&
        !termination_is_certain(&scratch, function, *promises & PROMISE_SILENT)) {
        *promises &= ~PROMISE_RETURNS;
    }
    summarizer->arena.exhausted |= scratch.exhausted;
    arena_release(&scratch);
}

static void summarize_component(struct summarizer *summarizer, const uint32_t *members,
                                size_t count)
{
    const struct object *objects = summarizer->constraints->objects.items;
    bool recurs = count > 1 || summarizer->calls_itself[members[0]];

    /* A call within the component adds nothing that the component's bodies do not. */
    for (size_t index = 0; index < count; index++) {
        summarizer->functions[members[index]] = (struct summary){SET_EMPTY, SET_EMPTY, PROMISE_ALL};
    }
    footprint_start(&summarizer->footprint, recurs ? VIEW_OF_CYCLE : VIEW_FROM_CALLER);
    summarizer->footprint.promises &= recurs ? ~PROMISE_RETURNS : PROMISE_ALL;
    for (size_t index = 0; index < count; index++) {
        add_body(summarizer, objects[members[index]].function);
    }
    check_loops(summarizer, objects[members[0]].function);

    struct summary summary = footprint_finish(&summarizer->footprint);
    for (size_t index = 0; index < count; index++) {
        summarizer->functions[members[index]] = summary;
    }
}

static void summarize_functions(struct summarizer *summarizer)
{
    struct graph graph = {.vertex_count = summarizer->constraints->objects.count};
    struct components components;
    list_calls(summarizer, &graph);
    if (!components_find(&components, &summarizer->arena, &graph)) {
        return;
    }

    for (size_t start = 0, end = 0; start < graph.vertex_count; start = end) {
        uint32_t leader = components.leaders[components.order[start]];
        while (end < graph.vertex_count && components.leaders[components.order[end]] == leader) {
            end++;
        }
        if (summarizer->constraints->objects.items[leader].function && may_go_on(summarizer)) {
            summarize_component(summarizer, components.order + start, end - start);
        }
    }
}

static void record(struct summarizer *summarizer, struct summaries *summaries, LLVMValueRef call,
                   struct summary summary)
{
    /* The budget keeps the numbers of sets far below 2^30. */
    uint64_t key = (uint64_t)summary.reads << 34 | (uint64_t)summary.writes << 4 | summary.promises;
    if (key == 0) {
        return;
    }

    struct arena *arena = summarizer->sets->arena;
    void *number = map_find(&summarizer->by_key, key);
    if (!number) {
        number = (void *)(uintptr_t)summaries->distinct.count;
        (void)VECTOR_PUSH(arena, &summaries->distinct, summary);
        map_put(&summarizer->arena, &summarizer->by_key, key, number);
    }
    map_put(arena, &summaries->numbers, pointer_key(call), number);
}

static void summarize_calls(struct summarizer *summarizer, struct summaries *summaries,
                            LLVMValueRef function)
{
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (effects_is_call(instruction) && may_go_on(summarizer)) {
                footprint_start(&summarizer->footprint, VIEW_INSIDE);
                footprint_add(&summarizer->footprint, instruction);
                record(summarizer, summaries, instruction,
                       footprint_finish(&summarizer->footprint));
            }
        }
    }
}

enum outcome summaries_find(struct summaries *summaries, const struct constraints *constraints,
                            const struct solution *solution, struct sets *sets)
{
    struct summarizer summarizer = {.constraints = constraints, .solution = solution, .sets = sets};
    summarizer.functions = ARENA_NEW(&summarizer.arena, struct summary, constraints->objects.count);
    summarizer.calls_itself = ARENA_NEW(&summarizer.arena, bool, constraints->objects.count);
    summarizer.footprint =
        (struct footprint){constraints, solution, sets, .functions = summarizer.functions};

    (void)VECTOR_PUSH(sets->arena, &summaries->distinct, (struct summary){0});
    if (may_go_on(&summarizer)) {
        summarize_functions(&summarizer);
        FOR_EACH_FUNCTION (function, constraints->ir->module) {
            summarize_calls(&summarizer, summaries, function);
        }
    }

    enum outcome outcome = outcome_so_far(sets, &summarizer.arena);
    arena_release(&summarizer.arena);
    return outcome;
}

caif_mod_ref summary_effect(struct summary summary, const struct sets *sets,
                            const struct solution *solution, set_id targets, uint64_t size_bytes)
{
    bool reads = summary.reads != SET_EMPTY &&
                 sets_overlap(sets, solution->has_escaped, summary.reads, 1, targets, size_bytes);
    bool writes = summary.writes != SET_EMPTY &&
                  sets_overlap(sets, solution->has_escaped, summary.writes, 1, targets, size_bytes);
    return (reads ? CAIF_MOD_REF_READ : 0) | (writes ? CAIF_MOD_REF_WRITE : 0);
}
