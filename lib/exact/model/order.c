/*
 * Which operations the text has (V5), and their order: a literal for each two, which is a constant
 * wherever the dependences decide. An inactive copy has a position too, which means nothing.
 *
 * The copies of one value are interchangeable, and so are the spare ones. They keep their order,
 * and the earlier are used first.
 */
#include "exact/model/formulation.h"

static sat_literal *order_entry(const struct formulation *model, uint32_t one, uint32_t other)
{
    return &model->order[(size_t)one * model->operation_count + other];
}

static void set_order(const struct formulation *model, uint32_t one, uint32_t other,
                      sat_literal literal)
{
    *order_entry(model, one, other) = literal;
    *order_entry(model, other, one) = -literal;
}

static bool is_constant(sat_literal literal)
{
    return literal == SAT_TRUE || literal == SAT_FALSE;
}

static bool is_pinned(const struct operation *operation)
{
    return operation->input && operation->input->flags & MACHINE_PINNED;
}

/* Of two of the input's instructions, of which `one` comes first there. */
static bool must_stay_before(const struct formulation *model, const struct precedence *precedence,
                             uint32_t one, uint32_t other)
{
    const struct operation *earlier = &model->operations[one];
    const struct operation *later = &model->operations[other];
    if (model->stretch->keeps_order || is_pinned(later)) {
        return true;
    }
    if (!later->is_copy) {
        return !earlier->is_copy && must_precede(precedence, one, other);
    }

    const struct value *value = later->results->value;
    if (earlier->is_copy) {
        return earlier->results->value == value;
    }
    uint32_t definer = value->temporaries.items[0]->definer;
    return definer != ENTRY && (one == definer || must_precede(precedence, one, definer));
}

static sat_literal choose_order(const struct formulation *model,
                                const struct precedence *precedence, uint32_t one, uint32_t other)
{
    const struct operation *earlier = &model->operations[one];
    if (!earlier->input) {
        return SAT_TRUE;
    }
    if (!model->operations[other].input) {
        return is_pinned(earlier) ? SAT_FALSE : sat_variable(model->sat, true);
    }
    return must_stay_before(model, precedence, one, other) ? SAT_TRUE
                                                           : sat_variable(model->sat, true);
}

/* Each three get their clauses once, from the first of their pairs whose order is open. */
static void forbid_cycles_through(const struct formulation *model, uint32_t one, uint32_t other)
{
    sat_literal direct = precedes(model, one, other);
    for (uint32_t third = 0; third < model->operation_count; third++) {
        sat_literal to_third = precedes(model, one, third);
        sat_literal from_third = precedes(model, third, other);
        bool is_done =
            (third < other && !is_constant(to_third)) || (third < one && !is_constant(from_third));
        if (third != one && third != other && !is_done) {
            SAT_CLAUSE(model->sat, -to_third, -from_third, direct);
            SAT_CLAUSE(model->sat, to_third, from_third, -direct);
        }
    }
}

bool may_be_adjacent(const struct formulation *model, uint32_t first, uint32_t second)
{
    if (precedes(model, first, second) == SAT_FALSE) {
        return false;
    }

    /* The constant edges follow the input's order, but for those to a pinned operation. */
    for (uint32_t third = first + 1; third < second; third++) {
        if (is_active(model, third) == SAT_TRUE && precedes(model, first, third) == SAT_TRUE &&
            precedes(model, third, second) == SAT_TRUE) {
            return false;
        }
    }
    return true;
}

sat_literal are_adjacent(const struct formulation *model, uint32_t first, uint32_t second)
{
    struct sat *sat = model->sat;
    VECTOR(sat_literal) obstacles = {0};
    (void)VECTOR_PUSH(model->arena, &obstacles, -is_active(model, first));
    (void)VECTOR_PUSH(model->arena, &obstacles, -is_active(model, second));
    (void)VECTOR_PUSH(model->arena, &obstacles, -precedes(model, first, second));

    for (uint32_t third = 0; third < model->operation_count; third++) {
        sat_literal is_between =
            sat_and(sat, precedes(model, first, third), precedes(model, third, second));
        if (is_between != SAT_FALSE) {
            (void)VECTOR_PUSH(model->arena, &obstacles,
                              sat_and(sat, is_between, is_active(model, third)));
        }
    }
    return -sat_any(sat, obstacles.items, obstacles.count);
}

/* C4: only a copy may be inactive. */
static void choose_active(const struct formulation *model)
{
    for (uint32_t index = 0; index < model->operation_count; index++) {
        struct operation *operation = &model->operations[index];
        operation->active =
            operation->is_copy ? sat_variable(model->sat, operation->input != NULL) : SAT_TRUE;
    }
}

static void use_earlier_copies_first(const struct formulation *model)
{
    size_t first_spare = model->stretch->block->count;
    for (size_t index = first_spare + 1; index < model->operation_count; index++) {
        SAT_CLAUSE(model->sat, -model->operations[index].active,
                   model->operations[index - 1].active);
    }

    for (size_t index = 0; !model->stretch->keeps_order && index < model->value_count; index++) {
        const struct value *value = &model->values[index];
        for (size_t copy = 1; copy < value->temporaries.count; copy++) {
            SAT_CLAUSE(model->sat, -is_active(model, value->temporaries.items[copy]->definer),
                       is_active(model, value->temporaries.items[copy - 1]->definer));
        }
    }
}

void classify_entries(const struct stretch *stretch, uint32_t classes[LOCATION_LIMIT])
{
    for (uint32_t location = 0; location < LOCATION_LIMIT; location++) {
        classes[location] = LOCATION_LIMIT + location;
    }
    for (size_t index = 0; index < stretch->entry_count; index++) {
        classes[stretch->entries[index].location] = stretch->entries[index].value;
    }
}

static bool find_dependences(const struct formulation *model, struct precedence *precedence)
{
    uint32_t classes[LOCATION_LIMIT];
    classify_entries(model->stretch, classes);
    return find_precedence(model->arena, model->problem->routine, model->stretch->block, classes,
                           precedence);
}

bool formulate_order(struct formulation *model)
{
    const struct stretch *stretch = model->stretch;
    uint32_t count = model->operation_count;
    struct precedence precedence = {0};
    model->order = ARENA_NEW(model->arena, sat_literal, (size_t)count * count);
    if (model->arena->exhausted ||
        (!stretch->keeps_order && !find_dependences(model, &precedence))) {
        return false;
    }

    choose_active(model);
    use_earlier_copies_first(model);
    for (uint32_t one = 0; one < count; one++) {
        for (uint32_t other = one + 1; other < count; other++) {
            set_order(model, one, other, choose_order(model, &precedence, one, other));
        }
    }

    for (uint32_t one = 0; one < count && !sat_is_abandoned(model->sat); one++) {
        for (uint32_t other = one + 1; other < count; other++) {
            if (!is_constant(precedes(model, one, other))) {
                forbid_cycles_through(model, one, other);
            }
        }
        if (one + 1 < stretch->block->count &&
            model->operations[one].input->flags & MACHINE_GLUED) {
            SAT_CLAUSE(model->sat, are_adjacent(model, one, one + 1));
        }
    }
    return true;
}
