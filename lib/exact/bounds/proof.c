/*
 * Raises a bound by refuting schedules of the relaxation, the cheapest first, so that the budget
 * may end at any time. Each question, "so many pairs within so many cycles?", gets a formula of its
 * own: a known length leaves each task only a few cycles to choose from.
 */
#include "exact/bounds/relaxation.h"

#include "exact/sat/counting.h"
#include "support/vector.h"

/* One execution that a task may have. A pair's resources are charged to its earlier half. */
struct mode {
    uint32_t task;
    struct execution execution;
    bool holds_resources;
    sat_literal is_chosen;
};

struct question {
    const struct relaxation *relaxation;
    uint32_t pairs;
    int32_t cycles;

    struct sat *sat;
    struct sat_integer *issues;  /* By task. */
    struct sat_integer *results; /* By task: no sooner than its result is ready. */
    sat_literal *is_linked;      /* By link. */
    sat_literal *scratch;        /* Room for one for each link and each task. */
    VECTOR(struct mode) modes;   /* Those of a task are neighbours. */
};

static void state_links(struct question *question)
{
    const struct relaxation *relaxation = question->relaxation;
    for (uint32_t index = 0; index < relaxation->link_count; index++) {
        struct sat_integer earlier = question->issues[relaxation->links[index].earlier];
        struct sat_integer later = question->issues[relaxation->links[index].later];
        bool can_meet = earlier.lowest <= later.highest && later.lowest <= earlier.highest;
        sat_literal is_linked = can_meet ? sat_variable(question->sat, false) : SAT_FALSE;

        sat_precede(question->sat, is_linked, earlier, 0, later);
        sat_precede(question->sat, is_linked, later, 0, earlier);
        question->is_linked[index] = is_linked;
    }
}

/* Adds a case to the task's mode of that kind, or else adds the mode. */
static void add_mode(struct question *question, struct mode mode)
{
    for (size_t index = question->modes.count; index-- > 0;) {
        struct mode *known = &question->modes.items[index];
        if (known->task != mode.task) {
            break;
        }
        if (same_execution(known->execution, mode.execution) &&
            known->holds_resources == mode.holds_resources) {
            known->is_chosen = sat_or(question->sat, known->is_chosen, mode.is_chosen);
            return;
        }
    }
    (void)VECTOR_PUSH(sat_arena(question->sat), &question->modes, mode);
}

static void state_modes(struct question *question, uint32_t index)
{
    const struct task *task = &question->relaxation->tasks[index];
    for (uint32_t way = 0; way < task->link_count; way++) {
        const struct link *link = &question->relaxation->links[task->links[way]];
        question->scratch[way] = question->is_linked[task->links[way]];
        add_mode(question, (struct mode){index, link->execution, link->earlier == index,
                                         question->scratch[way]});
    }

    sat_at_most_one(question->sat, question->scratch, task->link_count);
    sat_literal is_alone = -sat_any(question->sat, question->scratch, task->link_count);
    add_mode(question, (struct mode){index, task->alone, true, is_alone});
}

/* Its modes are the last, from `first_mode` on. */
static void state_result(struct question *question, uint32_t index, size_t first_mode)
{
    const struct task *task = &question->relaxation->tasks[index];
    int32_t least_latency = (int32_t)task->least_latency;
    struct sat_integer issue = question->issues[index];
    struct sat_integer *result = &question->results[index];

    bool varies = false;
    for (size_t mode = first_mode; mode < question->modes.count; mode++) {
        varies |= question->modes.items[mode].execution.latency_cycles != least_latency;
    }
    if (!varies) {
        *result = sat_shifted(issue, least_latency);
        return;
    }

    *result = sat_integer(question->sat, (int32_t)task->earliest_result, question->cycles, 0);
    sat_precede(question->sat, SAT_TRUE, issue, least_latency, *result);
    for (size_t number = first_mode; number < question->modes.count; number++) {
        const struct mode *mode = &question->modes.items[number];
        sat_precede(question->sat, mode->is_chosen, issue, mode->execution.latency_cycles, *result);
    }
}

static sat_literal share_slot(struct question *question, uint32_t earlier, uint32_t later)
{
    const struct task *task = &question->relaxation->tasks[later];
    sat_literal shared = SAT_FALSE;
    for (uint32_t way = 0; way < task->link_count; way++) {
        if (question->relaxation->links[task->links[way]].earlier == earlier) {
            shared = sat_or(question->sat, shared, question->is_linked[task->links[way]]);
        }
    }
    return shared;
}

static void state_edges(struct question *question, uint32_t index)
{
    const struct dependent *dependent = &question->relaxation->precedence->dependents[index];
    struct sat_integer issue = question->issues[index];

    for (uint32_t edge = 0; edge < dependent->edge_count; edge++) {
        uint32_t from = dependent->edges[edge].from;
        sat_literal waits =
            dependent->edges[edge].is_data ? -share_slot(question, from, index) : SAT_FALSE;
        sat_precede(question->sat, waits, question->results[from], 0, issue);
        sat_precede(question->sat, -waits, question->issues[from], 0, issue);
    }
}

static void state_capacity(struct question *question, unsigned resource, int32_t cycle)
{
    const struct processor *processor = &question->relaxation->model->processor;
    size_t count = 0;

    for (size_t index = 0; index < question->modes.count; index++) {
        const struct mode *mode = &question->modes.items[index];
        struct sat_integer issue = question->issues[mode->task];
        int32_t held = (int32_t)held_cycles(processor, mode->execution, resource);
        if (mode->holds_resources && held && issue.lowest <= cycle &&
            cycle < issue.highest + held) {
            sat_literal is_running = sat_and(question->sat, sat_at_most(issue, cycle),
                                             sat_at_least(issue, cycle - held + 1));
            question->scratch[count++] = sat_and(question->sat, is_running, mode->is_chosen);
        }
    }
    sat_limit_count(question->sat, question->scratch, count, processor->capacity[resource]);
}

static void state_pair_count(struct question *question)
{
    size_t count = 0;
    for (size_t index = 0; index < question->modes.count; index++) {
        const struct mode *mode = &question->modes.items[index];
        if (!mode->holds_resources) {
            question->scratch[count++] = mode->is_chosen;
        }
    }

    int32_t pairs = (int32_t)question->pairs;
    struct sat_integer made = sat_count(question->sat, question->scratch, count, pairs);
    SAT_CLAUSE(question->sat, sat_at_least(made, pairs));
}

static void state_question(struct question *question)
{
    const struct relaxation *relaxation = question->relaxation;
    for (uint32_t rank = 0; rank < relaxation->operation_count; rank++) {
        uint32_t index = relaxation->operations[rank];
        const struct task *task = &relaxation->tasks[index];
        question->issues[index] = sat_integer(question->sat, (int32_t)task->earliest_issue,
                                              question->cycles - (int32_t)task->tail_cycles, 0);
    }
    state_links(question);

    for (uint32_t rank = 0; rank < relaxation->operation_count; rank++) {
        uint32_t index = relaxation->operations[rank];
        size_t first_mode = question->modes.count;
        state_modes(question, index);
        state_result(question, index, first_mode);
        state_edges(question, index);
    }
    state_pair_count(question);

    for (int32_t cycle = 0; cycle < question->cycles && !sat_is_abandoned(question->sat); cycle++) {
        for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++) {
            state_capacity(question, resource, cycle);
        }
    }
}

/* False when out of memory. */
static bool ask(const struct relaxation *relaxation, uint32_t pairs, uint32_t cycles,
                struct sat_budget *budget, enum sat_answer *answer)
{
    size_t count = relaxation->precedence->block->count;
    struct arena arena = {0};
    struct question question = {
        .relaxation = relaxation,
        .pairs = pairs,
        .cycles = (int32_t)cycles,
        .sat = sat_create(&arena, budget),
        .issues = ARENA_NEW(&arena, struct sat_integer, count),
        .results = ARENA_NEW(&arena, struct sat_integer, count),
        .is_linked = ARENA_NEW(&arena, sat_literal, relaxation->link_count),
        .scratch = ARENA_NEW(&arena, sat_literal, relaxation->link_count + count),
    };
    if (!arena.exhausted) {
        state_question(&question);
    }

    *answer = arena.exhausted ? SAT_UNKNOWN : sat_solve(question.sat, NULL, 0);
    bool is_done = !arena.exhausted;
    sat_destroy(question.sat);
    arena_release(&arena);
    return is_done;
}

/* Whether any schedule costs exactly `bound->total`, given that none costs less. */
static bool ask_of_total(const struct relaxation *relaxation, const struct block_bound *bound,
                         struct sat_budget *budget, enum sat_answer *answer)
{
    *answer = SAT_UNSATISFIABLE;
    for (uint32_t pairs = relaxation->most_pairs + 1; pairs-- > 0;) {
        uint64_t slot_cost = speed_cost(relaxation->model, slots_with(relaxation, pairs), 0);
        if (*answer != SAT_UNSATISFIABLE || slot_cost + bound->cycles > bound->total) {
            break;
        }
        if (!ask(relaxation, pairs, (uint32_t)(bound->total - slot_cost), budget, answer)) {
            return false;
        }
    }
    return true;
}

bool prove_block_bound(const struct cost_model *model, const struct precedence *precedence,
                       const struct candidates *candidates, uint64_t known_cost,
                       struct sat_budget *budget, struct block_bound *bound)
{
    if (model->objective == OBJECTIVE_SIZE || bound->total >= known_cost) {
        return true;
    }

    struct arena arena = {0};
    struct relaxation relaxation;
    bool is_done = relax_block(&arena, model, precedence, candidates, &relaxation);

    enum sat_answer answer = SAT_UNSATISFIABLE;
    while (is_done && answer == SAT_UNSATISFIABLE && bound->total < known_cost) {
        is_done = ask_of_total(&relaxation, bound, budget, &answer);
        bound->total += answer == SAT_UNSATISFIABLE;
    }
    arena_release(&arena);
    return is_done;
}
