/* C6: the ports of a congruence are at one location, since they share one variable. */
#include "exact/model/formulation.h"

struct congruence {
    unsigned input_location;
    struct locations domain;
    bool is_seen;
};

static struct locations allowed_at_port(const struct problem *problem,
                                        const struct routine_block *block, unsigned location)
{
    const struct routine *routine = problem->routine;
    bool is_slot = location >= FIRST_SLOT;
    bool is_single = is_slot && routine->slots[location - FIRST_SLOT].size_bytes == SINGLE_BYTES;
    register_mask files = is_slot ? EVERY_REGISTER : file_of_register(location);

    struct locations allowed = {0};
    if (!problem->keeps_slots) {
        allowed = slots_in_reach(routine, block, is_single);
    }
    allowed.words[0] = routine->allocatable & (is_single ? FLOAT_FILE : files);
    locations_add(&allowed, location);
    return allowed;
}

static void note_ports(const struct problem *problem, const struct routine_block *block,
                       const struct port *ports, size_t count, struct congruence *congruences)
{
    for (const struct port *port = ports; count-- > 0; port++) {
        if (port->congruence == FIXED_PORT) {
            continue;
        }
        struct congruence *congruence = &congruences[port->congruence];
        struct locations allowed = allowed_at_port(problem, block, port->location);
        congruence->domain =
            congruence->is_seen ? locations_common(congruence->domain, allowed) : allowed;
        congruence->input_location = port->location;
        congruence->is_seen = true;
    }
}

struct place *formulate_congruences(struct sat *sat, const struct problem *problem)
{
    size_t count = problem->congruence_count;
    struct congruence *congruences = ARENA_NEW(sat_arena(sat), struct congruence, count + 1);
    struct place *places = ARENA_NEW(sat_arena(sat), struct place, count + 1);
    if (!congruences || !places) {
        return NULL;
    }

    for (size_t index = 0; index < problem->stretch_count; index++) {
        const struct stretch *stretch = &problem->stretches[index];
        note_ports(problem, stretch->block, stretch->entries, stretch->entry_count, congruences);
        note_ports(problem, stretch->block, stretch->exits, stretch->exit_count, congruences);
    }
    for (size_t index = 0; index < count; index++) {
        const struct congruence *congruence = &congruences[index];
        if (congruence->is_seen) {
            places[index] =
                place_choose(sat, congruence->domain, SAT_TRUE, congruence->input_location);
        }
    }
    return places;
}
