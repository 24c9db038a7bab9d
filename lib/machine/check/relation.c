#include "machine/check/relation.h"

#include "machine/check/operate.h"

/* Members are numbered through the original's locations and then the rewriting's. */
struct membership {
    uint64_t offset; /* Its value, less its leader's. */
    uint16_t leader; /* The first member of its class. Member 0 is x0, and leads the constants. */
    bool is_single;
};

enum {
    MOST_MEMBERS = 2 * (FIRST_SLOT + MOST_SLOTS)
};

/* The events of instructions, which have 32-bit names, lie below these. */
#define FIRST_LEADER_EVENT (UINT64_C(1) << 33)

static struct value value_of_leader(size_t leader)
{
    return leader == 0 ? value_constant(0) : value_unknown(FIRST_LEADER_EVENT + leader, 0);
}

static struct value *value_of_member(struct twins *twins, size_t member)
{
    return member < twins->location_count
               ? value_in(&twins->original, member)
               : value_in(&twins->rewriting, member - twins->location_count);
}

bool relation_allocate(struct relation *relation, struct arena *arena, size_t location_count)
{
    *relation = (struct relation){ARENA_NEW(arena, struct membership, 2 * location_count), false};
    return relation->members != NULL;
}

void twins_start(struct twins *twins, struct value_table *values)
{
    twins->original.state.values = values;
    twins->rewriting.state.values = values;
    for (size_t location = 0; location < twins->location_count; location++) {
        *value_in(&twins->original, location) = value_of_leader(location);
        *value_in(&twins->rewriting, location) = value_of_leader(location);
    }
}

void twins_assume(struct twins *twins, const struct relation *relation)
{
    for (size_t member = 0; member < 2 * twins->location_count; member++) {
        const struct membership *known = &relation->members[member];
        struct value value = value_plus(value_of_leader(known->leader), known->offset);
        *value_of_member(twins, member) = value;
        if (known->is_single) {
            note_single(twins->original.state.values, value);
        }
    }
}

/* Two members stay together if they were together, and have one root and their old distance. */
static struct term class_key(const struct relation *relation, size_t member, struct value value)
{
    struct term key = {.operands = {{.root = value.root}}};
    if (relation->is_reached) {
        const struct membership *known = &relation->members[member];
        key.operands[1] = (struct value){known->leader, value.offset - known->offset};
    }
    return key;
}

bool relation_meet(struct relation *relation, struct twins *twins, struct value_table *scratch)
{
    uint16_t leaders[MOST_MEMBERS + 1] = {0}; /* By the root of a class's key. */
    bool has_changed = !relation->is_reached;
    value_table_reset(scratch, 2 * twins->location_count);

    for (size_t member = 0; member < 2 * twins->location_count; member++) {
        struct value value = *value_of_member(twins, member);
        struct term key = class_key(relation, member, value);
        size_t class_count = scratch->count;
        uint64_t root = value_of_term(scratch, &key).root;
        if (root > class_count) {
            leaders[root] = (uint16_t)member;
        }

        struct membership *known = &relation->members[member];
        struct membership met = {
            .offset = value.offset - value_of_member(twins, leaders[root])->offset,
            .leader = leaders[root],
            .is_single = (known->is_single || !relation->is_reached) &&
                         is_single(twins->original.state.values, value),
        };
        has_changed |= met.leader != known->leader || met.is_single != known->is_single;
        *known = met;
    }
    relation->is_reached = true;
    return has_changed;
}
