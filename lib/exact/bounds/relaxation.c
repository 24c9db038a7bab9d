#include "exact/bounds/relaxation.h"

static struct link link_of(const struct candidate *candidate)
{
    return (struct link){
        .earlier = (uint32_t)min_u64(candidate->first, candidate->second),
        .later = (uint32_t)max_u64(candidate->first, candidate->second),
        .execution = candidate->pairing.execution,
    };
}

static void add_link(struct relaxation *relaxation, struct link link)
{
    struct task *earlier = &relaxation->tasks[link.earlier];
    struct task *later = &relaxation->tasks[link.later];

    for (uint32_t index = 0; index < later->link_count; index++) {
        const struct link *known = &relaxation->links[later->links[index]];
        if (known->earlier == link.earlier && same_execution(known->execution, link.execution)) {
            return;
        }
    }

    earlier->links[earlier->link_count++] = relaxation->link_count;
    later->links[later->link_count++] = relaxation->link_count;
    relaxation->links[relaxation->link_count++] = link;
}

static bool make_tasks(struct relaxation *relaxation, const struct candidates *candidates)
{
    const struct routine_block *block = relaxation->precedence->block;
    for (size_t index = 0; index < candidates->count; index++) {
        relaxation->tasks[candidates->items[index].first].link_count++;
        relaxation->tasks[candidates->items[index].second].link_count++;
    }

    for (uint32_t index = 0; index < block->count; index++) {
        const struct machine_instruction *instruction = &block->instructions[index];
        struct task *task = &relaxation->tasks[index];
        if (!(instruction->flags & MACHINE_COPY)) {
            relaxation->operations[relaxation->operation_count++] = index;
            *task = (struct task){
                .alone = execution_beside_copies(relaxation->model->rules, instruction),
                .links = ARENA_NEW(relaxation->arena, uint32_t, task->link_count),
            };
        }
    }
    return !relaxation->arena->exhausted;
}

/* When a task can issue, if it shares a slot with `partner`, which may be NO_ORIGIN. */
static uint32_t earliest_issue_with(const struct relaxation *relaxation, uint32_t index,
                                    uint32_t partner)
{
    const struct dependent *dependent = &relaxation->precedence->dependents[index];
    uint64_t cycle = partner < index ? relaxation->tasks[partner].earliest_issue : 0;

    for (uint32_t edge = 0; edge < dependent->edge_count; edge++) {
        uint32_t from = dependent->edges[edge].from;
        bool waits = dependent->edges[edge].is_data && from != partner;
        const struct task *source = &relaxation->tasks[from];
        cycle = max_u64(cycle, waits ? source->earliest_result : source->earliest_issue);
    }
    return (uint32_t)cycle;
}

static void find_earliest_cycles(struct relaxation *relaxation, uint32_t index)
{
    struct task *task = &relaxation->tasks[index];
    uint64_t issue = earliest_issue_with(relaxation, index, NO_ORIGIN);
    uint64_t latency = task->alone.latency_cycles;
    uint64_t result = issue + latency;

    for (uint32_t way = 0; way < task->link_count; way++) {
        const struct link *link = &relaxation->links[task->links[way]];
        uint32_t fused_issue = earliest_issue_with(relaxation, index, other_end(link, index));
        issue = min_u64(issue, fused_issue);
        latency = min_u64(latency, link->execution.latency_cycles);
        result = min_u64(result, fused_issue + link->execution.latency_cycles);
    }

    task->earliest_issue = (uint32_t)issue;
    task->earliest_result = (uint32_t)result;
    task->least_latency = task->tail_cycles = (uint32_t)latency;
}

static bool are_linked(const struct relaxation *relaxation, uint32_t earlier, uint32_t later)
{
    const struct task *task = &relaxation->tasks[later];
    for (uint32_t way = 0; way < task->link_count; way++) {
        if (relaxation->links[task->links[way]].earlier == earlier) {
            return true;
        }
    }
    return false;
}

static void extend_tails(struct relaxation *relaxation, uint32_t index)
{
    const struct dependent *dependent = &relaxation->precedence->dependents[index];
    for (uint32_t edge = 0; edge < dependent->edge_count; edge++) {
        uint32_t from = dependent->edges[edge].from;
        struct task *source = &relaxation->tasks[from];
        bool waits = dependent->edges[edge].is_data && !are_linked(relaxation, from, index);
        uint32_t tail = relaxation->tasks[index].tail_cycles + (waits ? source->least_latency : 0);
        source->tail_cycles = (uint32_t)max_u64(source->tail_cycles, tail);
    }
}

bool relax_block(struct arena *arena, const struct cost_model *model,
                 const struct precedence *precedence, const struct candidates *candidates,
                 struct relaxation *relaxation)
{
    *relaxation = (struct relaxation){
        .arena = arena,
        .model = model,
        .precedence = precedence,
        .tasks = ARENA_NEW(arena, struct task, precedence->block->count),
        .operations = ARENA_NEW(arena, uint32_t, precedence->block->count),
        .links = ARENA_NEW(arena, struct link, candidates->count),
        .copy_slots = count_copy_slots(model->rules, precedence),
    };
    if (arena->exhausted || !make_tasks(relaxation, candidates)) {
        return false;
    }

    for (size_t index = 0; index < candidates->count; index++) {
        add_link(relaxation, link_of(&candidates->items[index]));
    }
    for (uint32_t rank = 0; rank < relaxation->operation_count; rank++) {
        find_earliest_cycles(relaxation, relaxation->operations[rank]);
    }
    for (uint32_t rank = relaxation->operation_count; rank-- > 0;) {
        extend_tails(relaxation, relaxation->operations[rank]);
    }

    relaxation->most_pairs = bound_matching(relaxation);
    return !arena->exhausted;
}
