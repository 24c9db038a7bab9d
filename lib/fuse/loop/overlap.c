#include "fuse/loop/overlap.h"

#include <stdlib.h>

enum {
    LARGEST_OFFSET_BYTES = 1 << 24
};

static struct arena *arena_of(const struct overlap_check *check)
{
    return &check->dependences->arena;
}

/* Where the pointer would be without its constant, so that `out == in` makes two origins equal. */
static struct evolution origin_of(const struct reference *reference)
{
    struct evolution origin = reference->evolution;
    if (origin.start.constant + LARGEST_OFFSET_BYTES < UINT64_C(2) * LARGEST_OFFSET_BYTES) {
        origin.start.constant = 0;
    }
    return origin;
}

static struct overlap_group *find_group(struct overlap_check *check,
                                        const struct reference *reference)
{
    struct evolution origin = origin_of(reference);
    for (size_t index = 0; index < check->groups.count; index++) {
        struct overlap_group *group = check->groups.items[index];
        if (group->origin.base == origin.base &&
            polynomial_equal(&group->origin.start, &origin.start) &&
            evolution_same_strides(&group->origin, &origin)) {
            return group;
        }
    }

    struct overlap_group *group = ARENA_NEW(arena_of(check), struct overlap_group, 1);
    bool is_added = group && VECTOR_PUSH(arena_of(check), &check->groups, group);
    if (!is_added) {
        return NULL;
    }
    *group =
        (struct overlap_group){.origin = origin, .low_bytes = INT64_MAX, .high_bytes = INT64_MIN};
    return group;
}

static const struct overlap_group *join_group(struct overlap_check *check,
                                              const struct reference *reference)
{
    struct overlap_group *group = find_group(check, reference);
    if (!group) {
        return NULL;
    }
    for (size_t index = 0; index < group->members.count; index++) {
        if (group->members.items[index] == reference) {
            return group;
        }
    }

    int64_t low_bytes = overlap_offset(group, reference);
    int64_t high_bytes = low_bytes + (int64_t)reference->reach_bytes;
    group->low_bytes = low_bytes < group->low_bytes ? low_bytes : group->low_bytes;
    group->high_bytes = high_bytes > group->high_bytes ? high_bytes : group->high_bytes;
    return VECTOR_PUSH(arena_of(check), &group->members, reference) ? group : NULL;
}

static bool add_test(struct overlap_check *check, enum overlap_kind kind,
                     const struct reference *first, const struct reference *second)
{
    struct overlap_test test = {.kind = kind, .first = join_group(check, first)};
    test.second = join_group(check, second);
    if (!test.first || !test.second) {
        return false;
    }

    for (size_t index = 0; index < check->tests.count; index++) {
        const struct overlap_test *known = &check->tests.items[index];
        if (known->kind == kind && ((known->first == test.first && known->second == test.second) ||
                                    (known->first == test.second && known->second == test.first))) {
            return true;
        }
    }
    return VECTOR_PUSH(arena_of(check), &check->tests, test);
}

static enum overlap_kind kind_for(const struct reference *first, const struct reference *second)
{
    const struct evolution *from = &first->evolution;
    const struct evolution *to = &second->evolution;
    if (from->base != to->base || !polynomial_equal(&from->strides[0], &to->strides[0]) ||
        polynomial_is_zero(&from->strides[0])) {
        return OVERLAP_APART;
    }
    bool walks_columns = dependence_move_together(first, second) && from->depth == 2 &&
                         from->strides[0].term_count == 0 && from->strides[1].term_count > 0;
    return walks_columns ? OVERLAP_COLUMNS : OVERLAP_ROWS;
}

bool overlap_require(struct overlap_check *check, const struct reference *first,
                     const struct reference *second, unsigned window)
{
    check->window = max_u64(check->window, window);
    return add_test(check, kind_for(first, second), first, second);
}

bool overlap_require_apart(struct overlap_check *check, const struct reference *first,
                           const struct reference *second)
{
    return add_test(check, OVERLAP_APART, first, second);
}

bool overlap_meet_in_place(const struct overlap_group *first_group, const struct reference *first,
                           const struct overlap_group *second_group, const struct reference *second)
{
    int64_t distance = overlap_offset(second_group, second) - overlap_offset(first_group, first);
    return distance < (int64_t)first->reach_bytes && -distance < (int64_t)second->reach_bytes;
}

/* Whether the groups step alike through their loop, each iteration on ground of its own. */
static bool keep_to_own_elements(const struct overlap_group *first,
                                 const struct overlap_group *second)
{
    unsigned level = first->origin.depth - 1;
    int64_t stride;
    if (first->origin.loop != second->origin.loop ||
        !polynomial_equal(&first->origin.strides[level], &second->origin.strides[level]) ||
        !evolution_constant_stride(&first->origin, level, &stride) || stride == INT64_MIN) {
        return false;
    }
    return first->high_bytes - second->low_bytes <= llabs(stride) &&
           second->high_bytes - first->low_bytes <= llabs(stride);
}

/* Any other order would be legal too, but would lose a freedom that disjoint arrays give. */
static bool load_before_storing(const struct overlap_group *first,
                                const struct overlap_group *second)
{
    for (size_t left = 0; left < first->members.count; left++) {
        for (size_t right = 0; right < second->members.count; right++) {
            const struct reference *one = first->members.items[left];
            const struct reference *other = second->members.items[right];
            if (overlap_meet_in_place(first, one, second, other) &&
                reference_writes(one->position < other->position ? one : other)) {
                return false;
            }
        }
    }
    return true;
}

void overlap_allow_in_place(struct overlap_check *check)
{
    for (size_t index = 0; index < check->tests.count; index++) {
        struct overlap_test *test = &check->tests.items[index];
        if (test->kind == OVERLAP_APART && keep_to_own_elements(test->first, test->second) &&
            load_before_storing(test->first, test->second)) {
            test->kind = OVERLAP_IN_PLACE;
        }
    }
}
