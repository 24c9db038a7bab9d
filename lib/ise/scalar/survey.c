/*
 * A window is searched in passes that allow ever larger subgraphs, and each pass takes the roots in
 * a scattered order. So wherever the work runs out, what was found covers the window evenly. The
 * search goes on from there if other windows leave some of their work unused.
 */
#include "ise/scalar/survey.h"

#include "ise/scalar/enumerate.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* Filing takes time and room, so these make the budget a bound on memory too. */
    WORK_PER_SUBGRAPH = 64,
    WORK_PER_STEP = 4,

    MOST_ROUNDS = 8,
};

/* Siblings start late: a register with n users has n^2 pairs of them. */
static const struct pass {
    uint32_t most_members;
    bool joins_siblings;
} passes[] = {{2, false}, {3, false}, {3, true},  {4, true},  {5, true},  {6, true},
              {8, true},  {10, true}, {13, true}, {17, true}, {23, true}, {MOST_STEPS, true}};

/* The search of one window. */
struct task {
    uint32_t block;
    uint32_t first;
    double priority;
    double priority_from_here; /* With that of the tasks that come later in the round. */

    uint32_t *roots; /* Those that may have more subgraphs. The pass's first `kept_count`... */
    uint32_t kept_count;
    uint32_t next_root; /* ...and all from here on. */
    uint32_t root_count;
    uint32_t pass;
    uint64_t filed_count; /* Of the next root in this pass, before it was interrupted. */
};

struct visit {
    struct catalogue *catalogue;
    struct task *task;
    uint64_t work_left;
    uint64_t seen_count;
};

struct survey {
    struct catalogue *catalogue;
    VECTOR(struct task) tasks; /* The unfinished ones. */
    uint64_t work_left;
};

static bool on_subgraph(void *context, const struct members *members, bool has_siblings)
{
    struct visit *visit = context;
    struct task *task = visit->task;
    const struct pass *previous = task->pass > 0 ? &passes[task->pass - 1] : NULL;
    bool is_old = previous && members->count <= previous->most_members &&
                  (previous->joins_siblings || !has_siblings);
    if (is_old || visit->seen_count++ < task->filed_count) {
        return true;
    }

    uint64_t work = WORK_PER_SUBGRAPH + (uint64_t)WORK_PER_STEP * members->count;
    if (visit->work_left < work) {
        return false;
    }
    visit->work_left -= work;
    task->filed_count++;
    return catalogue_add(visit->catalogue, task->block, members->items, members->count);
}

static bool is_finished(const struct task *task)
{
    return task->root_count == 0 || task->pass == COUNT_OF(passes);
}

/* False if it was interrupted. */
static bool run_pass(struct visit *visit, struct enumerator *enumerator)
{
    struct task *task = visit->task;
    for (; task->next_root < task->root_count; task->next_root++) {
        struct request request = {.root = task->roots[task->next_root],
                                  .most_members = passes[task->pass].most_members,
                                  .joins_siblings = passes[task->pass].joins_siblings,
                                  .work_left = &visit->work_left,
                                  .listener = on_subgraph,
                                  .context = visit};
        visit->seen_count = 0;
        enum outcome outcome = enumerate_root(enumerator, &request);
        if (outcome == OUTCOME_INTERRUPTED) {
            return false;
        }
        if (outcome == OUTCOME_TOO_SMALL) {
            task->roots[task->kept_count++] = request.root;
        }
        task->filed_count = 0;
    }

    task->root_count = task->kept_count;
    task->kept_count = 0;
    task->next_root = 0;
    task->pass++;
    return true;
}

static bool run_task(struct survey *survey, struct task *task, uint64_t share)
{
    struct catalogue *catalogue = survey->catalogue;
    struct arena scratch = {0};
    struct window window;
    struct enumerator *enumerator =
        window_open(&window, &scratch, &catalogue->program->blocks.items[task->block], task->first)
            ? enumerator_create(&scratch, &window, catalogue->limits)
            : NULL;

    struct visit visit = {.catalogue = catalogue, .task = task, .work_left = share};
    for (bool goes_on = enumerator; goes_on && !is_finished(task);) {
        goes_on = run_pass(&visit, enumerator);
    }
    survey->work_left -= share - visit.work_left;
    arena_release(&scratch);
    return enumerator && !catalogue->arena->exhausted;
}

/* Each task gets its part of the work that is left when its turn comes. */
static bool run_round(struct survey *survey)
{
    struct task *tasks = survey->tasks.items;
    double priority = 0;
    for (size_t index = survey->tasks.count; index-- > 0;) {
        priority += tasks[index].priority;
        tasks[index].priority_from_here = priority;
    }

    size_t kept_count = 0;
    for (size_t index = 0; index < survey->tasks.count; index++) {
        struct task *task = &tasks[index];
        double part = (double)survey->work_left * (task->priority / task->priority_from_here);
        uint64_t share = part < (double)survey->work_left ? (uint64_t)part : survey->work_left;
        if (share > 0 && !run_task(survey, task, share)) {
            return false;
        }
        if (!is_finished(task)) {
            tasks[kept_count++] = *task;
        }
    }
    survey->tasks.count = kept_count;
    return true;
}

/* It leads to every position. Near the golden section, each part of the way is evenly spread. */
static uint32_t scattering_stride(uint32_t count)
{
    uint32_t stride = count * 618 / 1000;
    while (common_divisor(stride, count) != 1) {
        stride++;
    }
    return stride;
}

static bool add_task(struct survey *survey, uint32_t block, uint32_t first)
{
    struct arena *arena = survey->catalogue->arena;
    const struct flow_block *flow = &survey->catalogue->program->blocks.items[block];
    uint32_t count = min_u64(flow->node_count - first, WINDOW_NODES);
    struct task task = {.block = block, .first = first, .roots = ARENA_NEW(arena, uint32_t, count)};
    if (!task.roots) {
        return false;
    }

    uint32_t stride = scattering_stride(count);
    for (uint32_t index = 0; index < count; index++) {
        uint32_t node = first + index * stride % count;
        if (flow->nodes[node].role == ROLE_OPERATION) {
            task.roots[task.root_count++] = node;
        }
    }

    /* More work yields ever less, so the share grows more slowly than the weight. */
    task.priority = sqrt(flow->weight) * task.root_count;
    return task.root_count < 2 || VECTOR_PUSH(arena, &survey->tasks, task);
}

static int compare_tasks(const void *left_task, const void *right_task)
{
    const struct task *left = left_task;
    const struct task *right = right_task;
    if (left->priority != right->priority) {
        return left->priority > right->priority ? -1 : 1;
    }
    if (left->block != right->block) {
        return left->block < right->block ? -1 : 1;
    }
    return (left->first > right->first) - (left->first < right->first);
}

/* No subgraph crosses the border between two windows of a block. */
static bool plan_tasks(struct survey *survey, uint64_t *blocks_in_pieces)
{
    const struct flow_program *program = survey->catalogue->program;
    for (uint32_t block = 0; block < program->blocks.count; block++) {
        const struct flow_block *flow = &program->blocks.items[block];
        uint32_t node_count = flow->weight > 0 ? flow->node_count : 0;
        *blocks_in_pieces += node_count > WINDOW_NODES;
        for (uint32_t first = 0; first < node_count; first += WINDOW_NODES) {
            if (!add_task(survey, block, first)) {
                return false;
            }
        }
    }
    if (survey->tasks.count > 0) {
        qsort(survey->tasks.items, survey->tasks.count, sizeof(struct task), compare_tasks);
    }
    return true;
}

/* A block counts once, however many of its windows are unfinished. */
static bool count_unfinished_blocks(const struct survey *survey, uint64_t *count)
{
    const struct catalogue *catalogue = survey->catalogue;
    bool *is_counted = ARENA_NEW(catalogue->arena, bool, catalogue->program->blocks.count);
    for (size_t index = 0; is_counted && index < survey->tasks.count; index++) {
        uint32_t block = survey->tasks.items[index].block;
        *count += !is_counted[block];
        is_counted[block] = true;
    }
    return is_counted != NULL;
}

bool survey_program(struct catalogue *catalogue, struct scalar_selection *selection)
{
    struct survey survey = {.catalogue = catalogue, .work_left = catalogue->limits->budget};
    if (!plan_tasks(&survey, &selection->blocks_in_pieces)) {
        return false;
    }
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        if (!run_round(&survey)) {
            return false;
        }
    }

    if (!count_unfinished_blocks(&survey, &selection->blocks_cut_short)) {
        return false;
    }
    selection->subgraphs = catalogue->subgraph_count;
    selection->patterns = catalogue->wired_pattern_count;
    selection->work = catalogue->limits->budget - survey.work_left;
    catalogue_sort(catalogue);
    return true;
}
