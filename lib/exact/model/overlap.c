/*
 * C1: no two temporaries that are live together share a location.
 *
 * A temporary starts at its definer (V7, C9) and ends at its last user (C10), in the order of the
 * text. Two such ranges overlap just if one of them is live across the other's definer.
 */
#include "exact/model/formulation.h"

/* Makes `*overlap`, which is SAT_FALSE until needed, follow from being live across `writer`. */
static void imply_overlap(const struct formulation *model, const struct temporary *temporary,
                          uint32_t writer, sat_literal *overlap, bool guess)
{
    sat_literal has_started = precedes(model, temporary->definer, writer);
    for (size_t index = 0; has_started != SAT_FALSE && index < temporary->uses.count; index++) {
        const struct choice *use = &temporary->uses.items[index];
        sat_literal is_later = precedes(model, writer, use->operand->user);
        if (is_later == SAT_FALSE) {
            continue;
        }

        if (has_started == SAT_TRUE && is_later == SAT_TRUE && use->is_chosen == SAT_TRUE) {
            *overlap = SAT_TRUE;
        } else if (*overlap == SAT_FALSE) {
            *overlap = sat_variable(model->sat, guess);
        }
        SAT_CLAUSE(model->sat, -has_started, -is_later, -use->is_chosen, *overlap);
    }
}

static void forbid_overlap(const struct formulation *model, const struct temporary *one,
                           const struct temporary *other)
{
    if (!locations_meet(one->reg.domain, other->reg.domain)) {
        return;
    }

    bool guess = one->input_location != other->input_location;
    sat_literal overlap = SAT_FALSE;
    imply_overlap(model, one, other->definer, &overlap, guess);
    imply_overlap(model, other, one->definer, &overlap, guess);
    if (overlap != SAT_FALSE) {
        place_separate(model->sat, overlap, &one->reg, &other->reg);
    }
}

/* At the entry a location holds one value, though that may have several ports. */
static void separate_entries(const struct formulation *model, size_t entry_count)
{
    struct locations taken = {0};
    for (size_t index = 0; index < entry_count; index++) {
        taken = locations_union(taken, model->temporaries[index].reg.domain);
    }

    FOR_EACH_LOCATION(location, &taken)
    {
        sat_literal holds[LOCATION_LIMIT];
        size_t value_count = 0;
        for (size_t index = 0; index < entry_count; index++) {
            const struct temporary *entry = &model->temporaries[index];
            size_t value = (size_t)(entry->value - model->values);
            if (value == value_count) {
                holds[value_count++] = SAT_FALSE;
            }
            holds[value] = sat_or(model->sat, holds[value], place_at(&entry->reg, location));
        }
        sat_at_most_one(model->sat, holds, value_count);
    }
}

void forbid_overlaps(const struct formulation *model)
{
    size_t entry_count = 0;
    for (size_t one = 0; one < model->temporary_count && !sat_is_abandoned(model->sat); one++) {
        if (model->temporaries[one].definer == ENTRY) {
            entry_count++;
            continue;
        }
        for (size_t other = 0; other < one; other++) {
            forbid_overlap(model, &model->temporaries[one], &model->temporaries[other]);
        }
    }
    separate_entries(model, entry_count);
}
