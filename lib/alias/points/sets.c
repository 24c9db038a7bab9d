#include "alias/points/sets.h"

#include <string.h>

static uint64_t hash_targets(const struct target_span *targets, uint32_t count)
{
    uint64_t hash = count;
    for (uint32_t index = 0; index < count; index++) {
        hash = span_hash(targets[index].span, hash + targets[index].object);
    }
    return hash;
}

static const struct set *store(struct sets *sets, const struct target_span *targets, uint32_t count)
{
    size_t bytes = sizeof(struct set) + count * sizeof *targets;
    struct set *set = arena_allocate(sets->arena, 1, bytes);
    if (!set) {
        return NULL;
    }

    budget_keep(sets->budget, bytes);
    set->id = sets->all.count;
    set->count = count;
    memcpy(set->targets, targets, count * sizeof *targets);
    return VECTOR_PUSH(sets->arena, &sets->all, set) ? set : NULL;
}

static set_id intern(struct sets *sets, const struct target_span *targets, uint32_t count)
{
    uint64_t key = hash_targets(targets, count);
    for (const struct set *set; (set = map_find(&sets->by_hash, key)); key++) {
        if (set->count == count && memcmp(set->targets, targets, count * sizeof *targets) == 0) {
            return set->id;
        }
    }

    const struct set *set = store(sets, targets, count);
    return set && map_put(sets->arena, &sets->by_hash, key, (void *)set) ? set->id : SET_ANYTHING;
}

bool sets_initialize(struct sets *sets, struct arena *arena, struct budget *budget)
{
    const struct target_span world = {OBJECT_WORLD, SPAN_WHOLE};
    *sets = (struct sets){.arena = arena, .budget = budget};
    return store(sets, &world, 0) && intern(sets, &world, 0) == SET_EMPTY &&
           intern(sets, &world, 1) == SET_WORLD;
}

set_id sets_single(struct sets *sets, uint32_t object)
{
    return intern(sets, &(struct target_span){object, span_at(0)}, 1);
}

void draft_clear(struct draft *draft)
{
    draft->count = 0;
    draft->has_overflowed = false;
}

set_id sets_adopt(struct sets *sets, const struct draft *draft)
{
    budget_spend(sets->budget, draft->count);
    return draft->has_overflowed ? SET_ANYTHING : intern(sets, draft->targets, draft->count);
}

static void insert(struct draft *draft, uint32_t position, struct target_span target)
{
    if (draft->count == SET_LARGEST) {
        draft->has_overflowed = true;
        return;
    }
    if (position < draft->count) {
        memmove(&draft->targets[position + 1], &draft->targets[position],
                (draft->count - position) * sizeof target);
    }
    draft->targets[position] = target;
    draft->count++;
}

static bool draft_covers(const struct draft *draft, const bool *has_escaped, uint32_t object)
{
    return has_escaped[object] && draft->count > 0 && draft->targets[0].object == OBJECT_WORLD;
}

static void drop_escaped(struct draft *draft, const bool *has_escaped)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < draft->count; index++) {
        if (!has_escaped[draft->targets[index].object]) {
            draft->targets[kept++] = draft->targets[index];
        }
    }
    draft->count = kept;
}

/* The first position whose object is not below `object`. */
static uint32_t position_of(const struct draft *draft, uint32_t object)
{
    uint32_t low = 0;
    for (uint32_t high = draft->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (draft->targets[middle].object < object) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void draft_add(struct draft *draft, const bool *has_escaped, struct target_span target)
{
    if (draft_covers(draft, has_escaped, target.object)) {
        return;
    }
    if (target.object == OBJECT_WORLD) {
        drop_escaped(draft, has_escaped);
        target.span = SPAN_WHOLE;
    }

    uint32_t position = position_of(draft, target.object);
    if (position < draft->count && draft->targets[position].object == target.object) {
        draft->targets[position].span = span_join(draft->targets[position].span, target.span);
    } else {
        insert(draft, position, target);
    }
}

/* A walk over two sets at once, in the order of their objects. */
struct zipper {
    const struct set *first;
    const struct set *second;
    uint32_t first_done;
    uint32_t second_done;
};

/* Gives the next object's target in each set, or NULL where it has none. False at the end. */
static bool zip(struct zipper *zipper, const struct target_span **first,
                const struct target_span **second)
{
    const struct target_span *left = zipper->first->targets + zipper->first_done;
    const struct target_span *right = zipper->second->targets + zipper->second_done;
    bool has_left = zipper->first_done < zipper->first->count;
    bool has_right = zipper->second_done < zipper->second->count;

    *first = has_left && (!has_right || left->object <= right->object) ? left : NULL;
    *second = has_right && (!has_left || right->object <= left->object) ? right : NULL;
    zipper->first_done += *first != NULL;
    zipper->second_done += *second != NULL;
    return *first || *second;
}

static struct target_span combine(const struct target_span *old, const struct target_span *added,
                                  const struct addition *addition)
{
    if (!added) {
        return *old;
    }
    struct span span = span_add(added->span, addition->shift);
    if (old) {
        span = addition->widens ? span_widen(old->span, span) : span_join(old->span, span);
    }
    return (struct target_span){added->object, span};
}

set_id sets_merge(struct sets *sets, set_id old, struct addition addition, bool *has_grown)
{
    *has_grown = false;
    if (addition.set == SET_EMPTY) {
        return old;
    }
    if ((old == SET_EMPTY || old == addition.set) &&
        (addition.set == SET_WORLD || span_is_zero(addition.shift))) {
        return addition.set;
    }

    struct draft draft;
    draft_clear(&draft);
    struct zipper zipper = {sets_get(sets, old), sets_get(sets, addition.set), 0, 0};
    for (const struct target_span *kept, *added; zip(&zipper, &kept, &added);) {
        struct target_span target = combine(kept, added, &addition);
        if (!draft_covers(&draft, addition.has_escaped, target.object)) {
            *has_grown |= kept && !span_equals(kept->span, target.span);
            insert(&draft, draft.count, target);
        }
    }
    budget_spend(sets->budget, zipper.first_done + zipper.second_done);
    return sets_adopt(sets, &draft);
}

bool sets_overlap(const struct sets *sets, const bool *has_escaped, set_id first,
                  uint64_t first_bytes, set_id second, uint64_t second_bytes)
{
    struct zipper zipper = {sets_get(sets, first), sets_get(sets, second), 0, 0};
    if (zipper.first->count == 0 || zipper.second->count == 0) {
        return true;
    }

    for (const struct target_span *left, *right; zip(&zipper, &left, &right);) {
        if ((left && has_escaped[left->object] && set_has_world(zipper.second)) ||
            (right && has_escaped[right->object] && set_has_world(zipper.first))) {
            return true;
        }
        if (left && right &&
            extents_overlap(extent_of(left->span, first_bytes),
                            extent_of(right->span, second_bytes))) {
            return true;
        }
    }
    return false;
}
