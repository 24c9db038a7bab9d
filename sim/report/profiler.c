#include "report/profiler.h"

static struct site *find_site(struct profiler *profiler, struct arena *arena,
                              const struct record *record)
{
    struct site *site = map_find(&profiler->site_at_pc, record->pc);
    if (site) {
        return site;
    }

    site = ARENA_NEW(arena, struct site, 1);
    if (!site) {
        return NULL;
    }
    site->instruction = record->instruction;
    site->index = profiler->sites.count;
    site->row.pc = record->pc;
    site->row.encoding = record->instruction.encoding;
    bool is_kept = VECTOR_PUSH(arena, &profiler->sites, site) &&
                   map_put(arena, &profiler->site_at_pc, record->pc, site);
    return is_kept ? site : NULL;
}

static struct miss *find_miss(struct arena *arena, const struct site *head, struct site *tail,
                              fusesim_reason reason)
{
    struct miss *miss = tail->misses;
    while (miss && (miss->head != head || miss->reason != reason)) {
        miss = miss->next;
    }
    if (miss) {
        return miss;
    }

    miss = ARENA_NEW(arena, struct miss, 1);
    if (miss) {
        *miss = (struct miss){.head = head, .reason = reason, .next = tail->misses};
        tail->misses = miss;
    }
    return miss;
}

/* For two accesses that only a prediction could fuse, and only from `mode` on. */
static fusesim_reason explain_unpredicted(const struct settings *settings, enum fusion_mode mode,
                                          enum refusal refusal, fusesim_reason otherwise)
{
    if (settings->functional || settings->fusion < mode) {
        return otherwise;
    }
    return refusal == REFUSAL_NONE ? FUSESIM_REASON_NOT_PREDICTED : reason_of_refusal(refusal);
}

/* For neighbours with one base register that no rule fuses. */
static fusesim_reason explain_unmatched(const struct rule_set *rules,
                                        const struct riscv_instruction *first,
                                        const struct riscv_instruction *second)
{
    uint64_t candidates = rules_candidates(rules, first->opcode, second->opcode);
    bool lacks_contiguity = candidates != 0 && !accesses_are_contiguous(first, second);
    for (; candidates != 0; candidates &= candidates - 1) {
        lacks_contiguity &= rules->rules[__builtin_ctzll(candidates)].needs_contiguous;
    }
    return lacks_contiguity ? FUSESIM_REASON_NOT_CONTIGUOUS : FUSESIM_REASON_NO_RULE;
}

static fusesim_reason explain(const struct profiler *profiler, const struct candidate *head,
                              const struct event *tail)
{
    const struct settings *settings = profiler->settings;
    const struct riscv_instruction *first = &head->record.instruction;
    const struct riscv_instruction *second = &tail->record->instruction;
    if (tail->sequence - head->number > 1) {
        return explain_unpredicted(settings, FUSION_HELIOS, tail->refusal,
                                   FUSESIM_REASON_NOT_NEIGHBOURS);
    }
    if (first->destination == second->source1) {
        return FUSESIM_REASON_HEAD_OVERWRITES_BASE;
    }
    if (first->source1 != second->source1) {
        return explain_unpredicted(settings, FUSION_CONS, tail->refusal,
                                   FUSESIM_REASON_BASES_DIFFER);
    }

    if (settings->fusion == FUSION_NONE) {
        return FUSESIM_REASON_FUSION_OFF;
    }
    if (classify_neighbours(first, second, profiler->rules, settings).kind == PAIR_NONE) {
        return explain_unmatched(profiler->rules, first, second);
    }
    return tail->refusal == REFUSAL_FLUSHED ? FUSESIM_REASON_FLUSHED
                                            : FUSESIM_REASON_HEAD_LEFT_QUEUE;
}

static bool within_span(const struct record *one, const struct record *other, uint64_t span_bytes)
{
    uint64_t end = max_u64(one->address + one->instruction.access_bytes,
                           other->address + other->instruction.access_bytes);
    return end - min_u64(one->address, other->address) <= span_bytes;
}

/*
 * The nearest access that is free, or is the tail of a more distant head. Were the first match
 * final, a loop could stay out of step for good, each access matched with the wrong neighbour.
 */
static struct candidate *find_head(struct candidates *candidates, const struct event *tail,
                                   uint64_t span_bytes)
{
    for (uint64_t index = candidates->count; index-- > 0;) {
        struct candidate *candidate = &candidates->ring[index % KEPT_CANDIDATES];
        uint64_t distance = tail->sequence - candidate->number;
        if (distance > MISSED_PAIR_REACH) {
            break;
        }

        bool is_available =
            !candidate->is_head &&
            (!candidate->head || candidate->number - candidate->head->number > distance);
        if (is_available && within_span(&candidate->record, tail->record, span_bytes)) {
            return candidate;
        }
    }
    return NULL;
}

static void match(struct candidate *head, struct candidate *tail, struct miss *miss)
{
    if (head->head) {
        head->miss->count--;
        head->head->is_head = false;
        head->head = NULL;
    }
    head->is_head = true;
    tail->head = head;
    tail->miss = miss;

    uint32_t distance = (uint32_t)(tail->number - head->number);
    if (miss->count++ == 0 || distance < miss->distance) {
        miss->distance = distance;
    }
}

static void add_unfused(struct profiler *profiler, struct arena *arena, struct site *site,
                        const struct event *event)
{
    struct candidates *candidates =
        event->record->instruction.unit == RISCV_UNIT_LOAD ? &profiler->loads : &profiler->stores;
    struct candidate *head = find_head(candidates, event, profiler->settings->pair_span_bytes);
    struct candidate *tail = &candidates->ring[candidates->count++ % KEPT_CANDIDATES];
    *tail = (struct candidate){.record = *event->record, .number = event->sequence, .site = site};

    struct miss *miss =
        head ? find_miss(arena, head->site, site, explain(profiler, head, event)) : NULL;
    if (miss) {
        match(head, tail, miss);
    }
}

void profiler_add(struct profiler *profiler, struct arena *arena,
                  const struct observation *observation)
{
    const struct event *event = &observation->event;
    struct site *site = find_site(profiler, arena, event->record);
    if (!site) {
        return;
    }

    profiler->last_site = site;
    site->row.instructions++;
    site->row.cycles += observation->cycles;
    site->row.mispredictions += event->mispredicted;
    if (!is_plain_access(&event->record->instruction)) {
        return;
    }

    site->row.mem_ops++;
    if (event->pair_kind == PAIR_NONE) {
        add_unfused(profiler, arena, site, event);
    } else if (event->pair_kind != PAIR_IDIOM) {
        site->row.paired++;
    }
}
