#include "exact/values/boundaries.h"

/* What holds at one point of a block. */
struct point {
    struct liveness liveness;
    struct equalities equalities;
    register_mask kept;
};

static void step_forward(const struct routine *routine, const struct routine_block *block,
                         size_t position, struct point *point)
{
    for (size_t index = 0; index < position; index++) {
        step_equalities(routine, &block->instructions[index], &point->equalities);
        point->kept = step_kept_registers(&block->instructions[index], point->kept);
    }
}

static bool list_ports(struct arena *arena, const struct routine *routine,
                       const struct point *point, struct ports *ports)
{
    struct locations live = point->liveness.live;
    live.words[0] &= routine->allocatable;

    size_t count = 0;
    for (size_t index = 0; index < LOCATION_WORDS; index++) {
        count += (size_t)__builtin_popcountll(live.words[index]);
    }
    *ports = (struct ports){.items = ARENA_NEW(arena, struct port, count)};
    if (!ports->items) {
        return false;
    }

    for (uint32_t location = 0; ports->count < count; location++) {
        if (locations_have(&live, location)) {
            ports->items[ports->count++] = (struct port){
                .location = location,
                .congruence = FIXED_PORT,
                .value = point->equalities.numbers[location],
                .is_kept = (point->kept & register_bit(location)) != 0,
            };
        }
    }
    return true;
}

bool cut_block(struct arena *arena, const struct routine *routine,
               const struct boundaries *boundaries, size_t index, size_t position,
               struct ports *ports)
{
    const struct routine_block *block = &routine->blocks[index];
    struct point point = {boundaries->at_exits[index], boundaries->equalities[index],
                          boundaries->kept[index]};
    step_forward(routine, block, position, &point);
    for (size_t offset = block->count; offset-- > position;) {
        step_liveness_back(routine, &block->instructions[offset], &point.liveness);
    }
    return list_ports(arena, routine, &point, ports);
}

static bool find_predecessors(struct arena *arena, const struct routine *routine,
                              struct boundary *blocks)
{
    for (size_t index = 0; index < routine->block_count; index++) {
        for (size_t edge = 0; edge < routine->blocks[index].successor_count; edge++) {
            blocks[routine->blocks[index].successors[edge]].predecessor_count++;
        }
    }
    for (size_t index = 0; index < routine->block_count; index++) {
        blocks[index].predecessors = ARENA_NEW(arena, uint32_t, blocks[index].predecessor_count);
        blocks[index].predecessor_count = 0;
    }
    if (arena->exhausted) {
        return false;
    }

    for (uint32_t index = 0; index < routine->block_count; index++) {
        for (size_t edge = 0; edge < routine->blocks[index].successor_count; edge++) {
            struct boundary *next = &blocks[routine->blocks[index].successors[edge]];
            next->predecessors[next->predecessor_count++] = index;
        }
    }
    return true;
}

bool find_boundaries(struct arena *arena, const struct routine *routine,
                     struct boundaries *boundaries)
{
    size_t count = routine->block_count;
    struct liveness *at_entries = ARENA_NEW(arena, struct liveness, count);
    struct liveness *at_exits = ARENA_NEW(arena, struct liveness, count);
    register_mask *kept = ARENA_NEW(arena, register_mask, count);
    *boundaries = (struct boundaries){
        .blocks = ARENA_NEW(arena, struct boundary, count),
        .equalities = find_equalities(arena, routine),
        .kept = kept,
        .at_entries = at_entries,
        .at_exits = at_exits,
    };
    if (arena->exhausted) {
        return false;
    }

    find_location_liveness(routine, at_entries, at_exits);
    find_kept_registers(routine, kept);
    for (size_t index = 0; index < count; index++) {
        struct boundary *boundary = &boundaries->blocks[index];
        if (!cut_block(arena, routine, boundaries, index, 0, &boundary->entries) ||
            !cut_block(arena, routine, boundaries, index, routine->blocks[index].count,
                       &boundary->exits)) {
            return false;
        }
    }
    return find_predecessors(arena, routine, boundaries->blocks);
}
