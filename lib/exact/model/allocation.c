/* Register allocation: where each temporary is (V1), and which one each operand uses (V3). */
#include "exact/model/formulation.h"

/* V1 and V4, with C2 and C3 for results. */

static struct locations class_of_result(const struct formulation *model,
                                        const struct temporary *temporary)
{
    struct locations class = {0};
    if (!temporary->value) {
        for (size_t index = 0; index < model->value_count; index++) {
            if (!model->values[index].is_kept) {
                class = locations_union(class, model->values[index].homes);
            }
        }
        return class;
    }
    if (model->operations[temporary->definer].is_copy) {
        return temporary->value->homes;
    }

    class.words[0] = model->offered & file_of_register(temporary->input_location);
    locations_add(&class, temporary->input_location);
    return class;
}

static struct place place_temporary(const struct formulation *model,
                                    const struct temporary *temporary)
{
    if (temporary->is_preassigned) {
        return place_fixed(temporary->input_location);
    }
    if (temporary->congruence != FIXED_PORT) {
        return model->congruences[temporary->congruence];
    }
    struct locations domain = locations_without(class_of_result(model, temporary), model->occupied);
    return place_choose(model->sat, domain, is_active(model, temporary->definer),
                        temporary->input_location);
}

static bool is_copy(const struct formulation *model, uint32_t operation)
{
    return operation < ENTRY && model->operations[operation].is_copy;
}

/* V3, with C2 and C3 for the operands that read. */
static struct locations class_of_operand(const struct formulation *model,
                                         const struct operand *operand)
{
    if (operand->is_preassigned) {
        return locations_only(operand->input->input_location);
    }
    if (operand->congruence != FIXED_PORT) {
        return model->congruences[operand->congruence].domain;
    }
    if (is_copy(model, operand->user)) {
        struct locations class =
            slots_in_reach(model->problem->routine, model->stretch->block, true);
        class.words[0] = EVERY_REGISTER;
        return class;
    }
    return locations_of_registers(file_of_register(operand->input->input_location) &
                                  ~register_bit(RISCV_SP));
}

static bool may_use(const struct formulation *model, const struct operand *operand,
                    const struct temporary *temporary)
{
    if (precedes(model, temporary->definer, operand->user) == SAT_FALSE) {
        return false;
    }
    if (!operand->input) {
        return !temporary->value || !temporary->value->is_kept;
    }
    if (!temporary->value) {
        return !operand->input->value->is_kept && !is_copy(model, operand->user);
    }
    return temporary->value == operand->input->value;
}

static void offer(const struct formulation *model, struct operand *operand,
                  struct temporary *temporary, struct locations class)
{
    if (may_use(model, operand, temporary) && locations_meet(class, temporary->reg.domain)) {
        (void)VECTOR_PUSH(model->arena, &operand->choices,
                          (struct choice){temporary, operand, SAT_FALSE});
    }
}

static void list_choices(const struct formulation *model, struct operand *operand,
                         struct locations class)
{
    size_t first = 0;
    if (operand->input) {
        const struct value *value = operand->input->value;
        for (size_t index = 0; index < value->temporaries.count; index++) {
            offer(model, operand, value->temporaries.items[index], class);
        }
        first = model->temporary_count - model->stretch->spare_copies;
    }
    for (size_t index = first; index < model->temporary_count; index++) {
        offer(model, operand, &model->temporaries[index], class);
    }
}

/* An active operand uses one temporary, which is live (C5) and defined before it. */
static void choose_temporary(const struct formulation *model, struct operand *operand)
{
    struct sat *sat = model->sat;
    sat_literal active = is_active(model, operand->user);
    VECTOR(sat_literal) options = {0};
    (void)VECTOR_PUSH(model->arena, &options, -active);

    for (size_t index = 0; index < operand->choices.count; index++) {
        struct choice *choice = &operand->choices.items[index];
        struct temporary *temporary = choice->temporary;
        choice->is_chosen =
            operand->choices.count == 1 ? active : sat_variable(sat, temporary == operand->input);

        SAT_CLAUSE(sat, -choice->is_chosen, is_active(model, temporary->definer));
        SAT_CLAUSE(sat, -choice->is_chosen, precedes(model, temporary->definer, operand->user));
        (void)VECTOR_PUSH(model->arena, &options, choice->is_chosen);
        (void)VECTOR_PUSH(model->arena, &temporary->uses, *choice);
    }
    sat_exactly_one(sat, options.items, options.count);
}

static struct place place_operand(const struct formulation *model, const struct operand *operand,
                                  struct locations class)
{
    if (operand->is_preassigned) {
        return place_fixed(operand->input->input_location);
    }
    if (operand->congruence != FIXED_PORT) {
        return model->congruences[operand->congruence];
    }

    struct locations domain = {0};
    for (size_t index = 0; index < operand->choices.count; index++) {
        domain = locations_union(domain, operand->choices.items[index].temporary->reg.domain);
    }
    domain = locations_common(domain, class);
    if (operand->choices.count != 1) {
        return place_unbound(model->sat, domain,
                             operand->input ? operand->input->input_location : NO_LOCATION);
    }

    const struct choice *only = operand->choices.items;
    place_confine(model->sat, only->is_chosen, &only->temporary->reg, class);
    return (struct place){domain, only->temporary->reg.literals};
}

static void formulate_operand(const struct formulation *model, struct operand *operand)
{
    struct locations class = class_of_operand(model, operand);
    list_choices(model, operand, class);
    choose_temporary(model, operand);
    if (operand->is_preassigned) {
        locations_add(&operand->input->value->fixed_uses, operand->input->input_location);
    }

    operand->reg = place_operand(model, operand, class);
    for (size_t index = 0; index < operand->choices.count; index++) {
        const struct choice *choice = &operand->choices.items[index];
        place_tie(model->sat, choice->is_chosen, &operand->reg, &choice->temporary->reg);
    }
}

/* Copies. */

static sat_literal carries(const struct formulation *model, const struct temporary *temporary,
                           const struct value *value)
{
    if (temporary->value) {
        return sat_constant(temporary->value == value);
    }
    return model->operations[temporary->definer].carries[value - model->values];
}

/* A spare copy of a value comes after the input's, and only once those are all in use. */
static sat_literal choose_carried(const struct formulation *model, uint32_t spare,
                                  const struct value *value)
{
    struct sat *sat = model->sat;
    const struct operation *operation = &model->operations[spare];
    const struct operand *source = operation->operands;
    const struct temporary *result = operation->results;

    sat_literal carried = SAT_FALSE;
    for (size_t index = 0; index < source->choices.count; index++) {
        const struct choice *choice = &source->choices.items[index];
        carried = sat_or(sat, carried,
                         sat_and(sat, choice->is_chosen, carries(model, choice->temporary, value)));
    }
    place_confine(sat, carried, &result->reg, value->homes);

    uint32_t last = value->temporaries.items[value->temporaries.count - 1]->definer;
    SAT_CLAUSE(sat, -carried, precedes(model, last, spare));
    SAT_CLAUSE(sat, -carried, sat_constant(model->stretch->keeps_order), is_active(model, last));
    return carried;
}

static bool formulate_spare(const struct formulation *model, uint32_t spare)
{
    struct operation *operation = &model->operations[spare];
    operation->carries = ARENA_NEW(model->arena, sat_literal, model->value_count + 1);
    if (!operation->carries) {
        return false;
    }

    for (size_t index = 0; index < model->value_count; index++) {
        operation->carries[index] = choose_carried(model, spare, &model->values[index]);
    }
    for (size_t index = 0; index < operation->results->uses.count; index++) {
        const struct choice *use = &operation->results->uses.items[index];
        if (use->operand->input) {
            SAT_CLAUSE(model->sat, -use->is_chosen,
                       carries(model, use->temporary, use->operand->input->value));
        }
    }
    return true;
}

/* C5: an active copy is used. Nor does it leave its value where it was. */
static void require_purpose(const struct formulation *model, const struct operation *copy)
{
    const struct temporary *result = copy->results;
    if (result->value && result->value->has_useless_copy) {
        return;
    }

    sat_add(model->sat, -copy->active);
    for (size_t index = 0; index < result->uses.count; index++) {
        sat_add(model->sat, result->uses.items[index].is_chosen);
    }
    sat_end_clause(model->sat);
    place_separate(model->sat, copy->active, &copy->operands->reg, &result->reg);
}

/*
 * A value needs a temporary for each location at which an operand is fixed. The solver would have
 * to try every way of matching them to see how many copies that takes.
 */
static void require_forced_copies(const struct formulation *model, const struct value *value)
{
    struct locations wanted = value->fixed_uses;
    size_t next = 0;
    size_t movable_count = 0;
    for (; next < value->temporaries.count; next++) {
        const struct temporary *temporary = value->temporaries.items[next];
        if (is_copy(model, temporary->definer)) {
            break;
        }
        if (temporary->is_preassigned) {
            locations_remove(&wanted, temporary->input_location);
        } else {
            movable_count++;
        }
    }

    FOR_EACH_LOCATION(location, &wanted)
    {
        if (movable_count > 0) {
            movable_count--;
        } else if (next < value->temporaries.count) {
            SAT_CLAUSE(model->sat, is_active(model, value->temporaries.items[next]->definer));
            next++;
        }
    }
}

bool formulate_allocation(struct formulation *model)
{
    for (size_t index = 0; index < model->temporary_count; index++) {
        model->temporaries[index].reg = place_temporary(model, &model->temporaries[index]);
    }
    for (size_t index = 0; index < model->operand_count; index++) {
        formulate_operand(model, &model->operands[index]);
    }

    for (uint32_t index = 0; index < model->operation_count; index++) {
        const struct operation *operation = &model->operations[index];
        if (!operation->input && !formulate_spare(model, index)) {
            return false;
        }
        if (operation->is_copy) {
            require_purpose(model, operation);
        }
    }
    for (size_t index = 0; !model->stretch->keeps_order && index < model->value_count; index++) {
        require_forced_copies(model, &model->values[index]);
    }

    forbid_overlaps(model);
    return !model->arena->exhausted;
}
