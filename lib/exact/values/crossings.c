#include "exact/values/crossings.h"

#include "support/vector.h"

typedef VECTOR(struct port) port_list;

struct member {
    struct ports entries;
    bool is_open;
};

void add_member(struct crossings *crossings, uint32_t index)
{
    const struct routine_block *block = &crossings->routine->blocks[index];
    for (size_t position = 0; position < block->count; position++) {
        if (block->instructions[position].flags & MACHINE_COPY) {
            locations_add(&crossings->copied,
                          copy_source(crossings->routine, &block->instructions[position]));
        }
    }
    (void)map_put(crossings->arena, &crossings->members, index,
                  ARENA_NEW(crossings->arena, struct member, 1));
}

/* The unwinder looks for it there, or it is in a slot that the block cannot name. */
static bool is_held_in_place(const struct routine *routine, uint32_t index, const struct port *port)
{
    if (port->location < FIRST_SLOT) {
        return port->is_kept;
    }
    return !block_covers_slot(&routine->blocks[index],
                              &routine->slots[port->location - FIRST_SLOT]);
}

static bool may_enter_elsewhere(const struct crossings *crossings, uint32_t index,
                                const struct port *port)
{
    const struct boundary *boundary = &crossings->boundaries->blocks[index];
    bool is_from_caller = index == 0 || boundary->predecessor_count == 0;
    bool is_held = is_from_caller || is_held_in_place(crossings->routine, index, port);
    for (size_t edge = 0; edge < boundary->predecessor_count; edge++) {
        is_held |= is_held_in_place(crossings->routine, boundary->predecessors[edge], port);
    }
    return !is_held;
}

static bool deserves_twin(const struct crossings *crossings, uint32_t index,
                          const struct port *port)
{
    if (crossings->twins != TWINS_FOR_COPIED) {
        return crossings->twins == TWINS_FOR_ALL;
    }
    return locations_have(&crossings->copied, port->location) &&
           locations_have(&crossings->boundaries->at_entries[index].copied, port->location);
}

static void add_free_port(struct crossings *crossings, port_list *list, struct port port)
{
    port.congruence = (uint32_t)crossings->congruence_count++;
    (void)VECTOR_PUSH(crossings->arena, list, port);
}

static struct ports free_entries(struct crossings *crossings, uint32_t index)
{
    struct ports given = crossings->boundaries->blocks[index].entries;
    struct locations twinned = {0}; /* Values are numbered by locations. */
    port_list entries = {0};

    for (size_t number = 0; number < given.count; number++) {
        struct port port = given.items[number];
        if (!may_enter_elsewhere(crossings, index, &port)) {
            (void)VECTOR_PUSH(crossings->arena, &entries, port);
            continue;
        }

        add_free_port(crossings, &entries, port);
        if (!locations_have(&twinned, port.value) && deserves_twin(crossings, index, &port)) {
            locations_add(&twinned, port.value);
            add_free_port(crossings, &entries, port);
        }
    }
    return (struct ports){entries.items, entries.count};
}

static bool has_only_members_before(const struct crossings *crossings, uint32_t index)
{
    const struct boundary *boundary = &crossings->boundaries->blocks[index];
    for (size_t edge = 0; edge < boundary->predecessor_count; edge++) {
        if (!map_find(&crossings->members, boundary->predecessors[edge])) {
            return false;
        }
    }
    return true;
}

/* Of any block. Each call gives the same congruences. */
static struct ports entries_of(struct crossings *crossings, uint32_t index)
{
    struct ports fixed = crossings->boundaries->blocks[index].entries;
    struct member *member = map_find(&crossings->members, index);
    if (member && !member->is_open) {
        member->entries =
            has_only_members_before(crossings, index) ? free_entries(crossings, index) : fixed;
        member->is_open = true;
    }
    return member ? member->entries : fixed;
}

/* What is live into a block is live out of its predecessor, so each entry finds its exit. */
static struct port exit_for(struct ports exits, const struct port *entry)
{
    const struct port *found = exits.items;
    while (found->location != entry->location) {
        found++;
    }

    struct port exit = *found;
    exit.congruence = entry->congruence;
    return exit;
}

static struct ports exits_of(struct crossings *crossings, uint32_t index)
{
    const struct routine_block *block = &crossings->routine->blocks[index];
    struct ports given = crossings->boundaries->blocks[index].exits;
    struct locations fixed = {0}; /* One exit serves all the entries that stay there. */
    port_list exits = {0};

    for (size_t edge = 0; edge < block->successor_count; edge++) {
        struct ports entries = entries_of(crossings, block->successors[edge]);
        for (size_t number = 0; number < entries.count; number++) {
            const struct port *entry = &entries.items[number];
            if (entry->congruence == FIXED_PORT) {
                if (locations_have(&fixed, entry->location)) {
                    continue;
                }
                locations_add(&fixed, entry->location);
            }
            (void)VECTOR_PUSH(crossings->arena, &exits, exit_for(given, entry));
        }
    }
    return (struct ports){exits.items, exits.count};
}

void open_member(struct crossings *crossings, uint32_t index, struct ports *entries,
                 struct ports *exits)
{
    *entries = entries_of(crossings, index);
    *exits = exits_of(crossings, index);
}

void open_alone(struct crossings *crossings, uint32_t index, struct ports *entries,
                struct ports *exits)
{
    *entries = free_entries(crossings, index);

    struct ports given = crossings->boundaries->blocks[index].exits;
    port_list list = {0};
    for (size_t number = 0; number < given.count; number++) {
        if (is_held_in_place(crossings->routine, index, &given.items[number])) {
            (void)VECTOR_PUSH(crossings->arena, &list, given.items[number]);
        } else {
            add_free_port(crossings, &list, given.items[number]);
            add_free_port(crossings, &list, given.items[number]);
        }
    }
    *exits = (struct ports){list.items, list.count};
}
