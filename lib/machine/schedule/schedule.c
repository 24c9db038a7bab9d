/*
 * Schedules a block region by region. It goes from the end to the start, as liveness does, and the
 * regions overlap so that a pair can form across a seam.
 *
 * A decoder's greedy choice is a largest matching of neighbours, and so is the same choice made
 * backwards. A seam never splits one of the latter's pairs, so what a region gains, the block does.
 */
#include "machine/schedule/schedule.h"

#include "machine/schedule/region.h"

#include <stdlib.h>

enum {
    REGION_STRIDE = 112, /* The rest of a region is scheduled again with the next. */
};

struct scheduler {
    struct region region;
    struct layout layout;
    node_set candidates[REGION_LIMIT];
};

static void summarise_rules(struct region *region, const struct rule_set *rules)
{
    region->rules = rules;
    for (int index = 0; index < (int)rules->count; index++) {
        const struct rule *rule = &rules->rules[index];
        if (!rule_is_enabled(rules, index)) {
            continue;
        }

        if (rule->is_memory_pair && rule->span_bytes > region->reach_bytes) {
            region->reach_bytes = rule->span_bytes;
        }
        if (!rule->is_memory_pair && !rule->is_dependent) {
            region->independent_idioms |= UINT64_C(1) << index;
        }
    }
}

struct scheduler *scheduler_create(const struct rule_set *rules)
{
    struct scheduler *scheduler = calloc(1, sizeof *scheduler);
    if (scheduler) {
        summarise_rules(&scheduler->region, rules);
    }
    return scheduler;
}

void scheduler_destroy(struct scheduler *scheduler)
{
    free(scheduler);
}

/* The rule that fuses an instruction with the next, or RULE_NONE. */
static int match_next(const struct rule_set *rules, const struct machine_instruction *first)
{
    return match_instructions(rules, first, &first[0].decoded, first + 1, &first[1].decoded);
}

size_t count_fused_pairs(const struct rule_set *rules,
                         const struct machine_instruction *instructions, size_t count,
                         uint64_t *per_rule)
{
    size_t pairs = 0;
    for (size_t index = 0; index + 1 < count; index++) {
        int rule = match_next(rules, &instructions[index]);
        if (rule == RULE_NONE) {
            continue;
        }

        if (per_rule) {
            per_rule[rule]++;
        }
        pairs++;
        index++;
    }
    return pairs;
}

/* The earliest seam that is at most `limit` instructions before `end`. */
static size_t find_seam(const struct rule_set *rules, const struct machine_instruction *schedule,
                        size_t end, size_t limit)
{
    if (end <= limit) {
        return 0;
    }

    size_t seam = end;
    while (end - seam + 2 <= limit) {
        seam -= match_next(rules, &schedule[seam - 2]) == RULE_NONE ? 1 : 2;
    }
    return seam;
}

/* Holds in place whatever is glued to an instruction beyond a seam. */
static void pin_glued_ends(struct region *region, bool follows_glue)
{
    if (follows_glue) {
        region->nodes[0].original.flags |= MACHINE_PINNED;
    }
    if (has_flag(region, region->count - 1, MACHINE_GLUED)) {
        region->nodes[region->count - 1].original.flags |= MACHINE_PINNED;
    }
}

static void write_layout(const struct region *region, const struct layout *layout,
                         struct machine_instruction *instructions)
{
    for (unsigned position = 0; position < region->count; position++) {
        unsigned node = layout->order[position];
        uint32_t origin = region->nodes[node].original.origin;

        instructions[position] = region->block->instructions[origin];
        instructions[position].origin = origin;
        if (!region->nodes[node].is_verbatim) {
            instructions[position].decoded = layout->operations[node].decoded;
        }
    }
}

/* Rewrites a region's instructions, and returns true, only if they gain a pair. */
static bool schedule_region(struct scheduler *scheduler, struct machine_instruction *instructions,
                            bool follows_glue)
{
    struct region *region = &scheduler->region;
    struct layout *layout = &scheduler->layout;

    trace_values(region, instructions, follows_glue, layout);
    pin_glued_ends(region, follows_glue);
    trace_order(region);

    unsigned pairs_before = decode_pairs(region, layout);
    if (!find_candidates(region, layout, scheduler->candidates)) {
        return false;
    }
    region->path_limit_cycles = critical_path_cycles(region, layout);
    improve_matching(region, layout, scheduler->candidates);

    /* Where three neighbours could pair, the decoder may take other pairs than were meant. */
    if (decode_pairs(region, layout) <= pairs_before ||
        critical_path_cycles(region, layout) > region->path_limit_cycles) {
        return false;
    }
    write_layout(region, layout, instructions);
    return true;
}

/* Copies a block as the first schedule, and returns the registers that renaming may write. */
static register_mask start_schedule(const struct machine_block *block,
                                    struct machine_instruction *schedule)
{
    register_mask writable = block->scratch & ~UINT64_C(1);
    for (size_t index = 0; index < block->count; index++) {
        schedule[index] = block->instructions[index];
        schedule[index].origin = (uint32_t)index;
        writable |= registers_written(&schedule[index]);
    }
    return writable & ~block->fixed & ~register_bit(RISCV_SP);
}

bool schedule_block(struct scheduler *scheduler, const struct machine_block *block,
                    struct machine_instruction *schedule)
{
    struct region *region = &scheduler->region;
    bool has_gained = false;

    region->block = block;
    region->writable = start_schedule(block, schedule);
    region->live_out = block->live_out;

    for (size_t end = block->count; end > 1;) {
        size_t start = find_seam(region->rules, schedule, end, REGION_LIMIT);
        bool follows_glue = start > 0 && schedule[start - 1].flags & MACHINE_GLUED;

        region->count = (unsigned)(end - start);
        has_gained |= schedule_region(scheduler, schedule + start, follows_glue);
        if (start == 0) {
            break;
        }

        for (size_t seam = find_seam(region->rules, schedule, end, REGION_STRIDE); end > seam;) {
            region->live_out = live_before(block, &schedule[--end], region->live_out);
        }
    }
    return has_gained;
}
