/*
 * C6: the ports of a congruence are at one location, since they share one variable.
 *
 * Most values only pass through a stretch. Where nothing can copy one, its entry and its exit are
 * made one congruence, and if that reaches a fixed port it needs no variable at all.
 */
#include "exact/model/formulation.h"

struct congruence {
    struct congruence *leader; /* NULL if it leads its own class. */

    /* Of a leader, for its whole class. */
    unsigned input_location;
    struct locations domain;
    bool has_domain;
    bool is_fixed;
};

static struct congruence *find_leader(struct congruence *congruence)
{
    while (congruence->leader) {
        if (congruence->leader->leader) {
            congruence->leader = congruence->leader->leader;
        }
        congruence = congruence->leader;
    }
    return congruence;
}

static void join_ports(struct congruence *congruences, uint32_t entry, uint32_t exit)
{
    struct congruence *one = entry == FIXED_PORT ? NULL : find_leader(&congruences[entry]);
    struct congruence *other = exit == FIXED_PORT ? NULL : find_leader(&congruences[exit]);
    if (one == other) {
        return;
    }

    if (one && other) {
        one->is_fixed |= other->is_fixed;
        other->leader = one;
    } else {
        (one ? one : other)->is_fixed = true;
    }
}

static void join_passing_values(const struct formulation *model, struct congruence *congruences)
{
    for (size_t index = 0; index < model->operand_count; index++) {
        const struct operand *operand = &model->operands[index];
        if (operand->user == EXIT && stays_put(model, operand->input->value)) {
            join_ports(congruences, operand->input->congruence, operand->congruence);
        }
    }
}

static struct locations allowed_at_port(const struct formulation *model, unsigned location)
{
    const struct routine *routine = model->problem->routine;
    bool is_slot = location >= FIRST_SLOT;
    bool is_single = is_slot && routine->slots[location - FIRST_SLOT].size_bytes == SINGLE_BYTES;
    register_mask files = is_slot ? EVERY_REGISTER : file_of_register(location);

    struct locations allowed = {0};
    if (!model->problem->is_frugal) {
        allowed = slots_in_reach(routine, model->stretch->block, is_single);
    }
    allowed.words[0] = model->offered & (is_single ? FLOAT_FILE : files);
    locations_add(&allowed, location);
    return allowed;
}

/* A port of a fixed class becomes a fixed port. Returns whether it now is one. */
static bool settle_port(struct congruence *congruences, uint32_t *number, unsigned location)
{
    if (*number == FIXED_PORT) {
        return false;
    }

    struct congruence *leader = find_leader(&congruences[*number]);
    leader->input_location = location;
    *number = leader->is_fixed ? FIXED_PORT : *number;
    return leader->is_fixed;
}

/* It holds its location from the entry to the exit, so no other temporary is offered that. */
static void note_occupant(struct formulation *model, const struct operand *exit)
{
    if (exit->is_preassigned && stays_put(model, exit->input->value)) {
        locations_add(&model->occupied, exit->input->input_location);
    }
}

static void settle_ports(struct formulation *model, struct congruence *congruences)
{
    for (size_t index = 0; index < model->temporary_count; index++) {
        struct temporary *entry = &model->temporaries[index];
        entry->is_preassigned |=
            settle_port(congruences, &entry->congruence, entry->input_location);
    }
    for (size_t index = 0; index < model->operand_count; index++) {
        struct operand *exit = &model->operands[index];
        if (exit->user == EXIT) {
            exit->is_preassigned |=
                settle_port(congruences, &exit->congruence, exit->input->input_location);
            note_occupant(model, exit);
        }
    }
}

static void confine_ports(const struct formulation *model, const struct port *ports, size_t count,
                          struct congruence *congruences)
{
    for (const struct port *port = ports; count-- > 0; port++) {
        if (port->congruence == FIXED_PORT) {
            continue;
        }

        struct congruence *leader = find_leader(&congruences[port->congruence]);
        struct locations allowed =
            locations_without(allowed_at_port(model, port->location), model->occupied);
        locations_add(&allowed, port->location);
        leader->domain = leader->has_domain ? locations_common(leader->domain, allowed) : allowed;
        leader->has_domain = true;
    }
}

static struct place place_congruence(struct sat *sat, const struct congruence *leader)
{
    return leader->is_fixed || !leader->has_domain
               ? place_fixed(leader->input_location)
               : place_choose(sat, leader->domain, SAT_TRUE, leader->input_location);
}

struct place *formulate_congruences(struct sat *sat, const struct problem *problem,
                                    struct formulation *models)
{
    size_t count = problem->congruence_count;
    struct congruence *congruences = ARENA_NEW(sat_arena(sat), struct congruence, count + 1);
    struct place *places = ARENA_NEW(sat_arena(sat), struct place, count + 1);
    if (!congruences || !places) {
        return NULL;
    }

    for (size_t index = 0; index < problem->stretch_count; index++) {
        join_passing_values(&models[index], congruences);
    }
    for (size_t index = 0; index < problem->stretch_count; index++) {
        const struct stretch *stretch = &problem->stretches[index];
        settle_ports(&models[index], congruences);
        confine_ports(&models[index], stretch->entries, stretch->entry_count, congruences);
        confine_ports(&models[index], stretch->exits, stretch->exit_count, congruences);
    }

    for (size_t index = 0; index < count; index++) {
        if (!congruences[index].leader) {
            places[index] = place_congruence(sat, &congruences[index]);
        }
    }
    for (size_t index = 0; index < count; index++) {
        places[index] = places[find_leader(&congruences[index]) - congruences];
    }
    return places;
}
