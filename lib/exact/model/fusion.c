/*
 * Fusion, as a decoder does it: neighbours that a rule matches are a pair, unless the first is the
 * second half of another. The solver has no say in that, so the cost of a solution is that of its
 * text.
 */
#include "exact/model/formulation.h"

static void add_reason(const struct formulation *model, mode_list *modes,
                       struct execution execution, sat_literal reason)
{
    if (reason == SAT_FALSE) {
        return;
    }

    size_t index = 0;
    while (index < modes->count && !same_execution(modes->items[index].execution, execution)) {
        index++;
    }
    if (index == modes->count) {
        (void)VECTOR_PUSH(model->arena, modes, (struct mode){.execution = execution});
    }
    if (index < modes->count) {
        (void)VECTOR_PUSH(model->arena, &modes->items[index].reasons, reason);
    }
}

static void close_modes(const struct formulation *model, mode_list *modes)
{
    for (size_t index = 0; index < modes->count; index++) {
        struct mode *mode = &modes->items[index];
        mode->holds = sat_any(model->sat, mode->reasons.items, mode->reasons.count);
    }
}

/* Each mode of `from` is one of `to` if `condition` holds. */
static void pass_modes(const struct formulation *model, const mode_list *from,
                       sat_literal condition, mode_list *to)
{
    for (size_t index = 0; index < from->count; index++) {
        const struct mode *mode = &from->items[index];
        add_reason(model, to, mode->execution, sat_and(model->sat, condition, mode->holds));
    }
}

/* The first rule that matches decides how the pair executes. */
static void match_forms(const struct formulation *model, const struct form *first,
                        const struct form *second, mode_list *modes)
{
    struct sat *sat = model->sat;
    const struct rule_set *rules = model->problem->cost_model->rules;
    const struct riscv_instruction *head = &first->instruction.decoded;
    const struct riscv_instruction *tail = &second->instruction.decoded;
    struct neighbours pair = {sat, {first, second}};

    sat_literal is_open = second->is_chosen;
    uint64_t candidates = rules_candidates(rules, head->opcode, tail->opcode);
    while (candidates && is_open != SAT_FALSE) {
        const struct rule *rule = &rules->rules[__builtin_ctzll(candidates)];
        candidates &= candidates - 1;

        sat_literal matches = rule_matches(&pair, rules, rule);
        if (matches == SAT_FALSE) {
            continue;
        }
        sat_literal decides = sat_and(sat, is_open, matches);
        sat_literal fed = rule->is_memory_pair ? SAT_FALSE : is_fed(&pair);
        add_reason(model, modes, pair_execution(rule, head, tail, true),
                   sat_and(sat, decides, fed));
        add_reason(model, modes, pair_execution(rule, head, tail, false),
                   sat_and(sat, decides, -fed));
        is_open = candidates ? sat_and(sat, is_open, -matches) : SAT_FALSE;
    }
}

static mode_list match_operations(const struct formulation *model, const struct operation *first,
                                  const struct operation *second)
{
    mode_list modes = {0};
    for (size_t one = 0; one < first->forms.count; one++) {
        const struct form *form = &first->forms.items[one];
        mode_list of_form = {0};
        for (size_t other = 0; other < second->forms.count; other++) {
            match_forms(model, form, &second->forms.items[other], &of_form);
        }
        close_modes(model, &of_form);
        pass_modes(model, &of_form, form->is_chosen, &modes);
    }
    close_modes(model, &modes);
    return modes;
}

static bool may_pair(const struct operation *operation)
{
    return !operation->input || !(operation->input->flags & MACHINE_OPAQUE);
}

static void consider_pair(const struct formulation *model, uint32_t first, uint32_t second)
{
    struct operation *head = &model->operations[first];
    struct operation *tail = &model->operations[second];
    if (!may_pair(head) || !may_pair(tail) || !may_be_adjacent(model, first, second)) {
        return;
    }

    struct partner partner = {.second = second, .modes = match_operations(model, head, tail)};
    if (partner.modes.count == 0) {
        return;
    }

    sat_literal matches = SAT_FALSE;
    for (size_t index = 0; index < partner.modes.count; index++) {
        matches = sat_or(model->sat, matches, partner.modes.items[index].holds);
    }
    partner.is_offered = sat_and(model->sat, matches, are_adjacent(model, first, second));
    (void)VECTOR_PUSH(model->arena, &head->partners, partner);
    if (tail->is_second == SAT_FALSE) {
        tail->is_second =
            sat_variable(model->sat, tail->input && model->input_issues[second].is_second);
    }
}

static void take_pairs(const struct formulation *model, struct operation *head)
{
    for (size_t index = 0; index < head->partners.count; index++) {
        struct partner *partner = &head->partners.items[index];
        struct operation *tail = &model->operations[partner->second];
        partner->is_fused = sat_and(model->sat, partner->is_offered, -head->is_second);

        (void)VECTOR_PUSH(model->arena, &head->pairs, partner->is_fused);
        (void)VECTOR_PUSH(model->arena, &tail->pairs_as_second, partner->is_fused);
    }
}

static void define_halves(const struct formulation *model, struct operation *operation)
{
    struct sat *sat = model->sat;
    sat_add(sat, -operation->is_second);
    for (size_t index = 0; index < operation->pairs_as_second.count; index++) {
        sat_literal is_fused = operation->pairs_as_second.items[index];
        sat_add(sat, is_fused);
        SAT_CLAUSE(sat, -is_fused, operation->is_second);
        (void)VECTOR_PUSH(model->arena, &operation->pairs, is_fused);
    }
    sat_end_clause(sat);

    /* This follows from the order, but the solver would be slow to learn it. */
    sat_at_most_one(sat, operation->pairs.items, operation->pairs.count);
}

void formulate_fusion(struct formulation *model)
{
    uint32_t count = model->operation_count;
    for (uint32_t index = 0; index < count; index++) {
        model->operations[index].is_second = SAT_FALSE;
    }
    for (uint32_t first = 0; first < count && !sat_is_abandoned(model->sat); first++) {
        for (uint32_t second = 0; second < count; second++) {
            consider_pair(model, first, second);
        }
    }
    for (uint32_t index = 0; index < count; index++) {
        take_pairs(model, &model->operations[index]);
    }
    for (uint32_t index = 0; index < count; index++) {
        define_halves(model, &model->operations[index]);
    }
}

void formulate_modes(struct formulation *model)
{
    for (uint32_t index = 0; index < model->operation_count; index++) {
        struct operation *operation = &model->operations[index];
        for (size_t number = 0; number < operation->partners.count; number++) {
            const struct partner *partner = &operation->partners.items[number];
            pass_modes(model, &partner->modes, partner->is_fused, &operation->modes);
            pass_modes(model, &partner->modes, partner->is_fused,
                       &model->operations[partner->second].modes);
        }

        mode_list alone = {0};
        for (size_t number = 0; number < operation->forms.count; number++) {
            const struct form *form = &operation->forms.items[number];
            add_reason(model, &alone, single_execution(&form->instruction), form->is_chosen);
        }
        close_modes(model, &alone);
        pass_modes(model, &alone,
                   -sat_any(model->sat, operation->pairs.items, operation->pairs.count),
                   &operation->modes);
    }

    for (uint32_t index = 0; index < model->operation_count; index++) {
        struct operation *operation = &model->operations[index];
        close_modes(model, &operation->modes);
        if (operation->modes.count == 1) {
            operation->modes.items[0].holds = operation->active;
        }
    }
}

struct sat_integer count_slots(const struct formulation *model)
{
    VECTOR(sat_literal) slots = {0};
    for (uint32_t index = 0; index < model->operation_count; index++) {
        const struct operation *operation = &model->operations[index];
        (void)VECTOR_PUSH(model->arena, &slots,
                          sat_and(model->sat, operation->active, -operation->is_second));
    }
    return sat_count(model->sat, slots.items, slots.count, INT32_MAX);
}
