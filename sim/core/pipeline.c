/* The pipeline's clock: steps the stages, skips idle cycles, and notices when nothing can move. */
#include "core/pipeline.h"

#include <inttypes.h>

#include "core/dispatch.h"
#include "core/helios.h"

/* Room to take records in worthwhile batches even when every queue is full. */
enum {
    SUPPLY_ENTRIES = 128
};

/* Committed entries that stay readable: a head can be this far before its tail. */
enum {
    KEPT_ENTRIES = 64
};

static void init_window(struct window *window, struct arena *arena, const struct settings *settings)
{
    uint64_t queued = 2 * (settings->rob_entries + settings->decode_queue_entries);
    uint64_t fetching = settings->fetch_width * (settings->l1i.latency_cycles + 2);
    uint64_t capacity = ready_ring_capacity(KEPT_ENTRIES + queued + fetching + SUPPLY_ENTRIES);

    /* Sequence numbers start at 1, so that 0 can stand for an instruction long gone. */
    *window = (struct window){
        .entries = ARENA_NEW(arena, struct entry, capacity),
        .index_mask = capacity - 1,
        .committed = 1,
        .renamed = 1,
        .decoded = 1,
        .fetched = 1,
        .supplied = 1,
    };

    struct ready_word *words = ready_ring_create(arena, capacity);
    for (uint64_t index = 0; !arena->exhausted && index < capacity; index++) {
        struct entry *entry = &window->entries[index];
        operation_init(&entry->operation, words, index);
        entry->operation.entry = entry;
        entry->following = window_entry(window, index + 1);
    }
}

static void init_pipeline(struct pipeline *pipeline, struct arena *arena,
                          const struct settings *settings)
{
    pipeline->settings = *settings;
    pipeline->flush_from = NEVER;
    pipeline->front_end.line = NEVER;

    /* A correct prediction fetches on in the next cycle, so the penalty counts from there. */
    pipeline->front_end.redirect_cycles =
        1 + settings->misprediction_cycles - front_end_depth_cycles(settings);

    init_window(&pipeline->window, arena, settings);
    forget_producers_before(pipeline, NEVER);
    ports_init(&pipeline->ports, settings);
    store_queue_init(&pipeline->stores, arena, settings->sq_entries);
    hierarchy_init(&pipeline->caches, arena, settings, pipeline->counters);
    branch_predictor_init(&pipeline->branches, arena, settings);
    pair_predictor_init(&pipeline->helios.predictor, arena, settings);
    pipeline->dependences.waits_left = ARENA_NEW(arena, uint8_t, settings->dependence_entries);
    pipeline->dependences.index_mask = settings->dependence_entries - 1;
}

struct pipeline *pipeline_create(const struct settings *settings, const struct rule_set *rules)
{
    struct arena arena = {0};
    struct pipeline *pipeline = ARENA_NEW(&arena, struct pipeline, 1);
    if (pipeline) {
        pipeline->rules = *rules;
        init_pipeline(pipeline, &arena, settings);
    }
    if (!pipeline || arena.exhausted) {
        arena_release(&arena);
        return NULL;
    }

    pipeline->arena = arena;
    return pipeline;
}

void pipeline_destroy(struct pipeline *pipeline)
{
    if (pipeline) {
        struct arena arena = pipeline->arena;
        arena_release(&arena);
    }
}

static uint64_t earlier_event(uint64_t earliest, uint64_t event, uint64_t cycle)
{
    return event > cycle ? min_u64(earliest, event) : earliest;
}

/* After a cycle in which nothing moved, only the passing of one of these times can change that. */
static uint64_t next_event_cycle(const struct pipeline *pipeline)
{
    const struct window *window = &pipeline->window;
    const struct store_queue *stores = &pipeline->stores;
    uint64_t cycle = pipeline->cycle;

    uint64_t next = min_u64(wheel_next_cycle(&pipeline->wheel, cycle),
                            ports_next_free_divider(&pipeline->ports, cycle));
    next = earlier_event(next, pipeline->front_end.resume_cycle, cycle);
    if (window->decoded < window->fetched) {
        uint64_t fetch_cycle = window_entry(window, window->decoded)->fetch_cycle;
        next = earlier_event(next, fetch_cycle + pipeline->settings.l1i.latency_cycles, cycle);
    }
    next = earlier_event(next, pipeline->commit_awaits_cycle, cycle);
    if (stores->oldest < stores->uncommitted) {
        next = earlier_event(next, store_queue_at(stores, stores->oldest)->writable_cycle, cycle);
    }
    return next;
}

static bool report_deadlock(const struct pipeline *pipeline, struct diagnostic *error)
{
    const struct record *oldest =
        &window_entry(&pipeline->window, pipeline->window.committed)->record;
    return FAIL(error, false, "the pipeline is stuck in cycle %" PRIu64 " at the %s at 0x%" PRIx64,
                pipeline->cycle, riscv_mnemonic(&oldest->instruction), oldest->pc);
}

/* Cycles that are skipped would each have ended as this one did. */
static void advance_clock(struct pipeline *pipeline, uint64_t cycles, uint64_t filled_slots)
{
    uint64_t *counters = pipeline->counters;
    counters[pipeline->rename_stall] += cycles;
    counters[COUNTER_SLOTS_FILLED] += filled_slots;
    counters[pipeline->lost_slots_cause] += cycles * pipeline->settings.rename_width - filled_slots;
    counters[COUNTER_CYCLES] += cycles;
    pipeline->cycle += cycles;
}

/* The stages run from last to first, so that each sees what the one before it did a cycle ago. */
static inline bool step(struct pipeline *pipeline, struct diagnostic *error)
{
    bool moved = write_stage(pipeline);
    moved |= commit_stage(pipeline);
    moved |= issue_stage(pipeline);
    uint64_t filled_slots = rename_stage(pipeline);
    moved |= filled_slots > 0;
    moved |= decode_stage(pipeline);
    moved |= fetch_stage(pipeline);

    uint64_t next_cycle = moved ? pipeline->cycle + 1 : next_event_cycle(pipeline);
    if (UNLIKELY(next_cycle == NEVER)) {
        if (!helios_break_deadlock(pipeline)) {
            return report_deadlock(pipeline, error);
        }
        next_cycle = pipeline->cycle + 1;
    }

    /* An audit skips nothing, so comparing it with a plain run also checks the skipping. */
    bool audits = pipeline->settings.check_invariants;
    advance_clock(pipeline, UNLIKELY(audits) ? 1 : next_cycle - pipeline->cycle, filled_slots);
    return LIKELY(!audits) || check_invariants(pipeline, error);
}

static size_t supply(struct pipeline *pipeline, const struct record *records, size_t count)
{
    struct window *window = &pipeline->window;
    uint64_t capacity = window->index_mask + 1;
    size_t taken = min_u64(count, capacity - KEPT_ENTRIES - (window->supplied - window->committed));

    /* The rename table must not point at an entry that is about to be reused. */
    if (window->supplied + taken > pipeline->oldest_producer + capacity) {
        forget_producers_before(pipeline, window->committed);
    }

    struct entry *entry = window_entry(window, window->supplied);
    uint64_t sequence = window->supplied;
    window->supplied += taken;
    for (const struct record *record = records; record != records + taken; record++) {
        entry->record = *record;
        entry->sequence = sequence++;
        entry = entry->following;
    }
    return taken;
}

/* Steps until `cursor` reaches `goal`. This is the hot loop, and every stage is inlined into it. */
__attribute__((flatten, noinline)) static bool run_until(struct pipeline *pipeline,
                                                         const uint64_t *cursor, uint64_t goal,
                                                         struct diagnostic *error)
{
    while (*cursor < goal) {
        if (!step(pipeline, error)) {
            return false;
        }
    }
    return true;
}

bool pipeline_consume(struct pipeline *pipeline, const struct record *records, size_t count,
                      struct diagnostic *error)
{
    struct window *window = &pipeline->window;
    for (size_t taken = 0; taken < count;) {
        taken += supply(pipeline, records + taken, count - taken);

        /* A cycle needs a whole fetch group, and the instruction after it for the last outcome. */
        uint64_t held_back = min_u64(window->supplied, pipeline->settings.fetch_width);
        if (!run_until(pipeline, &window->fetched, window->supplied - held_back, error)) {
            return false;
        }
    }
    return true;
}

bool pipeline_drain(struct pipeline *pipeline, struct diagnostic *error)
{
    return run_until(pipeline, &pipeline->window.committed, pipeline->window.supplied, error);
}

void pipeline_observe(struct pipeline *pipeline, event_observer *observer, void *context)
{
    pipeline->observer = observer;
    pipeline->observer_context = context;
}

const uint64_t *pipeline_counters(const struct pipeline *pipeline)
{
    return pipeline->counters;
}
