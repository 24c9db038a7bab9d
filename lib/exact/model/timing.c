/* Instruction scheduling: the cycle in which each operation issues (V6), as exact/cost.h has it. */
#include "exact/model/formulation.h"

/* What is known of an operation's timing before there is a variable for it. */
struct window {
    int32_t least_latency;
    int32_t most_latency;
    int32_t earliest;  /* Its issue cycle. */
    int32_t remaining; /* From then until the stretch ends. */
};

static void raise_to(int32_t *number, int32_t floor)
{
    *number = *number > floor ? *number : floor;
}

static struct window measure_latencies(const struct operation *operation)
{
    struct window window = {0};
    for (size_t index = 0; index < operation->modes.count; index++) {
        int32_t latency = operation->modes.items[index].execution.latency_cycles;
        raise_to(&window.most_latency, latency);
        if (index == 0 || latency < window.least_latency) {
            window.least_latency = latency;
        }
    }
    return window;
}

static sat_literal are_fused(const struct formulation *model, uint32_t first, uint32_t second)
{
    const struct operation *head = &model->operations[first];
    for (size_t index = 0; index < head->partners.count; index++) {
        if (head->partners.items[index].second == second) {
            return head->partners.items[index].is_fused;
        }
    }
    return SAT_FALSE;
}

/* How many cycles an operation that is no copy certainly issues after an earlier one, or -1. */
static int32_t least_distance(const struct formulation *model, const struct window *windows,
                              uint32_t earlier, uint32_t later)
{
    const struct operation *operation = &model->operations[later];
    if (precedes(model, earlier, later) != SAT_TRUE || model->operations[earlier].is_copy ||
        operation->is_copy) {
        return -1;
    }

    for (size_t index = 0; index < operation->operand_count; index++) {
        const struct value *value = operation->operands[index].input->value;
        if (value->temporaries.items[0]->definer == earlier) {
            return are_fused(model, earlier, later) == SAT_FALSE ? windows[earlier].least_latency
                                                                 : 0;
        }
    }
    return 0;
}

static void find_windows(const struct formulation *model, struct window *windows)
{
    uint32_t count = model->operation_count;
    for (uint32_t later = 0; later < count; later++) {
        windows[later] = measure_latencies(&model->operations[later]);
        for (uint32_t earlier = 0; earlier < later; earlier++) {
            int32_t distance = least_distance(model, windows, earlier, later);
            if (distance >= 0) {
                raise_to(&windows[later].earliest, windows[earlier].earliest + distance);
            }
        }
    }

    for (uint32_t earlier = count; earlier-- > 0;) {
        if (!model->operations[earlier].is_copy) {
            windows[earlier].remaining = windows[earlier].least_latency;
        }
        for (uint32_t later = earlier + 1; later < count; later++) {
            int32_t distance = least_distance(model, windows, earlier, later);
            if (distance >= 0) {
                raise_to(&windows[earlier].remaining, distance + windows[later].remaining);
            }
        }
    }
}

/* A spare copy is guessed to idle at the end. */
static int32_t guess_issue(const struct formulation *model, uint32_t operation)
{
    size_t count = model->stretch->block->count;
    return count ? (int32_t)model->input_issues[min_u64(operation, count - 1)].cycle : 0;
}

static void issue_in_order(const struct formulation *model, uint32_t first)
{
    const struct operation *operation = &model->operations[first];
    for (uint32_t second = 0; second < model->operation_count; second++) {
        if (may_be_adjacent(model, first, second)) {
            sat_precede(model->sat, precedes(model, first, second), operation->issue, 0,
                        model->operations[second].issue);
        }
    }
    for (size_t index = 0; index < operation->partners.count; index++) {
        const struct partner *partner = &operation->partners.items[index];
        sat_precede(model->sat, partner->is_fused, model->operations[partner->second].issue, 0,
                    operation->issue);
    }
}

/* The cycle from which an operation's results can be read. */
static struct sat_integer find_completion(const struct formulation *model, uint32_t index,
                                          struct window window)
{
    const struct operation *operation = &model->operations[index];
    if (window.least_latency == window.most_latency) {
        return sat_shifted(operation->issue, window.least_latency);
    }

    int32_t latency = 0;
    for (size_t number = 0; number < operation->modes.count; number++) {
        const struct mode *mode = &operation->modes.items[number];
        latency = sat_guess(mode->holds) ? mode->execution.latency_cycles : latency;
    }

    struct sat_integer completion =
        sat_integer(model->sat, operation->issue.lowest + window.least_latency,
                    operation->issue.highest + window.most_latency,
                    guess_issue(model, index) + (latency ? latency : window.least_latency));
    sat_precede(model->sat, SAT_TRUE, operation->issue, window.least_latency, completion);
    for (size_t number = 0; number < operation->modes.count; number++) {
        const struct mode *mode = &operation->modes.items[number];
        if (mode->execution.latency_cycles > window.least_latency) {
            sat_precede(model->sat, mode->holds, operation->issue, mode->execution.latency_cycles,
                        completion);
        }
    }
    return completion;
}

/* C7: a user waits for the temporary that it has chosen, unless the two are one pair. */
static void respect_latency(const struct formulation *model, const struct temporary *result,
                            struct sat_integer completion)
{
    for (size_t index = 0; index < result->uses.count; index++) {
        const struct choice *use = &result->uses.items[index];
        uint32_t user = use->operand->user;
        if (user != EXIT) {
            sat_literal waits =
                sat_and(model->sat, use->is_chosen, -are_fused(model, result->definer, user));
            sat_precede(model->sat, waits, completion, 0, model->operations[user].issue);
        }
    }
}

/* A pair's resources are counted with its first half. */
static sat_literal holds_resource(const struct formulation *model,
                                  const struct operation *operation, enum resource resource,
                                  int32_t cycle)
{
    struct sat *sat = model->sat;
    const struct processor *processor = &model->problem->cost_model->processor;
    sat_literal holds = SAT_FALSE;

    for (size_t index = 0; index < operation->modes.count; index++) {
        const struct mode *mode = &operation->modes.items[index];
        int32_t duration = (int32_t)held_cycles(processor, mode->execution, resource);
        sat_literal excuses[] = {
            -mode->holds,
            operation->is_second,
            sat_at_most(operation->issue, cycle - duration),
            sat_at_least(operation->issue, cycle + 1),
        };
        if (duration > 0) {
            holds = sat_or(sat, holds, -sat_any(sat, excuses, COUNT_OF(excuses)));
        }
    }
    return holds;
}

static bool may_hold(const struct processor *processor, const struct operation *operation,
                     enum resource resource)
{
    for (size_t index = 0; index < operation->modes.count; index++) {
        if (held_cycles(processor, operation->modes.items[index].execution, resource)) {
            return true;
        }
    }
    return false;
}

/* C8 */
static void respect_capacity(const struct formulation *model, enum resource resource,
                             int32_t most_cycles)
{
    const struct processor *processor = &model->problem->cost_model->processor;
    VECTOR(const struct operation *) users = {0};
    for (uint32_t index = 0; index < model->operation_count; index++) {
        if (may_hold(processor, &model->operations[index], resource)) {
            (void)VECTOR_PUSH(model->arena, &users, &model->operations[index]);
        }
    }

    sat_literal *holders = ARENA_NEW(model->arena, sat_literal, users.count + 1);
    if (!holders || users.count <= processor->capacity[resource]) {
        return;
    }
    for (int32_t cycle = 0; cycle < most_cycles && !sat_is_abandoned(model->sat); cycle++) {
        for (size_t index = 0; index < users.count; index++) {
            holders[index] = holds_resource(model, users.items[index], resource, cycle);
        }
        sat_limit_count(model->sat, holders, users.count, processor->capacity[resource]);
    }
}

struct sat_integer formulate_timing(struct formulation *model, uint64_t affordable_cycles)
{
    struct window *windows = ARENA_NEW(model->arena, struct window, model->operation_count + 1);
    if (!windows) {
        return (struct sat_integer){0};
    }
    find_windows(model, windows);

    int32_t least_cycles = (int32_t)model->stretch->least_cycles;
    uint64_t serial_cycles = 0;
    for (uint32_t index = 0; index < model->operation_count; index++) {
        raise_to(&least_cycles, windows[index].earliest + windows[index].remaining);
        serial_cycles += (uint64_t)windows[index].most_latency;
    }
    int32_t most_cycles = (int32_t)min_u64(affordable_cycles, serial_cycles);

    for (uint32_t index = 0; index < model->operation_count; index++) {
        model->operations[index].issue =
            sat_integer(model->sat, windows[index].earliest, most_cycles - windows[index].remaining,
                        guess_issue(model, index));
    }
    struct sat_integer cycles =
        sat_integer(model->sat, least_cycles, most_cycles, (int32_t)model->input_cost.cycles);

    for (uint32_t index = 0; index < model->operation_count && !sat_is_abandoned(model->sat);
         index++) {
        const struct operation *operation = &model->operations[index];
        struct sat_integer completion = find_completion(model, index, windows[index]);
        issue_in_order(model, index);
        sat_precede(model->sat, operation->active, completion, 0, cycles);
        for (size_t result = 0; result < operation->result_count; result++) {
            respect_latency(model, &operation->results[result], completion);
        }
    }
    for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        respect_capacity(model, resource, most_cycles);
    }
    return cycles;
}
