/*
 * The text is scheduled, and the cheaper version of each function is lifted and searched. What the
 * search finds is written, read back and checked. Costs are those of the text that results.
 */
#include "exact/run.h"

#include <stdlib.h>

#include "exact/search/search.h"
#include "exact/start.h"
#include "machine/check/allocation.h"
#include "support/clock.h"

/* This part of the file's budget is shared evenly, so that cold functions get some. */
enum {
    EVEN_SHARE_DIVISOR = 3
};

struct run {
    const struct exact_request *request;
    struct exact_report *report;
    struct cost_model model;
    struct version start;
    struct listing_writer writer;

    size_t solvable_count;  /* Of the functions that are still to come... */
    uint64_t solvable_cost; /* ...and what they cost together. */
    caif_exact_progress progress;
    uint64_t work; /* Of the functions that are done. */
    double started_seconds;
    bool is_stopped;
};

void exact_report_warn(struct exact_report *report, const char *message)
{
    const char *copy = arena_copy_text(&report->arena, message, strlen(message));
    (void)VECTOR_PUSH(&report->arena, &report->warnings, copy);
}

void exact_report_clear(struct exact_report *report)
{
    free(report->text);
    arena_release(&report->arena);
    *report = (struct exact_report){0};
}

static bool is_out_of_memory(const struct run *run)
{
    return run->report->arena.exhausted || run->writer.is_out_of_memory;
}

static bool is_late(const struct run *run)
{
    uint64_t limit_ms = run->request->time_limit_ms;
    return limit_ms > 0 && (clock_seconds() - run->started_seconds) * 1000 >= (double)limit_ms;
}

static bool should_stop(void *context, const struct search_progress *progress)
{
    struct run *run = context;
    run->progress.cost = progress->cost;
    run->progress.lower_bound = progress->lower_bound;
    run->progress.work = progress->work;

    const struct exact_request *request = run->request;
    run->is_stopped = run->is_stopped || is_late(run) ||
                      (request->callback && request->callback(request->context, &run->progress));
    return run->is_stopped;
}

/* The file's budget goes mostly by cost. What one function leaves goes to those after it. */
static uint64_t next_budget(const struct run *run, uint64_t cost)
{
    const struct exact_request *request = run->request;
    if (run->is_stopped || is_late(run)) {
        return 0;
    }
    if (request->file_budget == 0) {
        return request->budget;
    }
    uint64_t left = request->file_budget - min_u64(run->work, request->file_budget);
    uint64_t even = left / EVEN_SHARE_DIVISOR;
    return min_u64(request->budget, proportion_of(even, 1, run->solvable_count) +
                                        proportion_of(left - even, cost, run->solvable_cost));
}

/* Writes a rewriting, and takes that back unless the new text passes the check and is cheaper. */
static bool commit(struct run *run, const struct text_routine *start,
                   const struct routine *rewriting, struct arena *arena, struct routine *written)
{
    struct listing_writer *writer = &run->writer;
    size_t length = writer->length;
    const char *copied = writer->copied;
    struct diagnostic reason;
    reason.message[0] = 0;

    if (write_routine(writer, start, rewriting, arena, written, &reason)) {
        enum check_fault fault = check_routine(start->routine, written, &reason);
        arena->exhausted |= fault == CHECK_OUT_OF_MEMORY;
        if (fault == CHECK_PASSED) {
            if (cost_of_routine(&run->model, written) <
                cost_of_routine(&run->model, start->routine)) {
                return true;
            }
            diagnostic_set(&reason, "it is no cheaper once it is written");
        }
    }

    writer->length = length;
    writer->copied = copied;
    run->report->refusal_count++;
    struct diagnostic warning;
    diagnostic_set(&warning, "%s: the solution for '%s' was refused: %s", run->request->text.name,
                   run->progress.function, reason.message);
    exact_report_warn(run->report, warning.message);
    return false;
}

/* Unwinding directives may cut the scheduler's version otherwise. Its blocks then go unused. */
static void report_blocks(struct run *run, const struct routine *start,
                          const struct search_result *found, bool is_refused,
                          struct function_report *function)
{
    bool has_heuristic = function->result.block_count == start->block_count;
    if (!has_heuristic) {
        function->blocks = ARENA_NEW(&run->report->arena, caif_exact_block, start->block_count);
        function->result.block_count = function->blocks ? start->block_count : 0;
    }

    for (size_t index = 0; index < function->result.block_count; index++) {
        const struct searched_block *searched = &found->blocks[index];
        caif_exact_block *block = &function->blocks[index];
        *block = (caif_exact_block){
            .size = sizeof *block,
            .weight = start->blocks[index].weight,
            .instructions = start->blocks[index].count,
            .cost_heuristic = has_heuristic ? block->cost_heuristic : searched->cost_before,
            .cost_after = is_refused ? searched->cost_before : searched->cost,
            .local_bound = is_refused ? 0 : searched->local_bound,
            .seconds = searched->seconds,
        };
    }
}

static caif_outcome outcome_of(const caif_exact_function *result)
{
    if (result->cost_after == result->lower_bound) {
        return CAIF_OUTCOME_OPTIMAL;
    }
    return result->cost_after < result->cost_before ? CAIF_OUTCOME_IMPROVED
                                                    : CAIF_OUTCOME_UNCHANGED;
}

static void solve_routine(struct run *run, const struct text_routine *start, struct arena *arena,
                          struct function_report *function)
{
    caif_exact_function *result = &function->result;
    run->progress.function = result->name;
    run->progress.cost_before = result->cost_before;
    run->progress.budget = next_budget(run, result->cost_before);

    struct search_request request = {start->routine, &run->model, run->progress.budget, should_stop,
                                     run};
    struct search_result found;
    if (!search_routine(arena, &request, &found)) {
        arena->exhausted = true;
        return;
    }

    struct routine written;
    uint64_t start_cost = cost_of_routine(&run->model, start->routine);
    bool is_cheaper = found.cost < start_cost;
    bool is_written = is_cheaper && commit(run, start, &found.rewriting, arena, &written);

    result->cost_after = is_written ? cost_of_routine(&run->model, &written) : start_cost;
    result->lower_bound = found.lower_bound;
    result->work = found.work;
    result->outcome = outcome_of(result);
    report_blocks(run, start->routine, &found, is_cheaper && !is_written, function);

    run->work += found.work;
    (void)should_stop(run,
                      &(struct search_progress){result->cost_after, found.lower_bound, found.work});
}

static void solve_function(struct run *run, const struct function *text,
                           struct function_report *function)
{
    double started_seconds = clock_seconds();
    struct arena arena = {0};
    struct text_routine start;
    function->result.reason = lift_function(&run->start.lifting, text, &arena, &start);
    if (!function->result.reason) {
        solve_routine(run, &start, &arena, function);
    }

    function->result.seconds = clock_seconds() - started_seconds;
    run->solvable_count--;
    run->solvable_cost -= min_u64(run->solvable_cost, function->result.cost_before);
    run->report->arena.exhausted |= arena.exhausted;
    arena_release(&arena);
}

static void solve_functions(struct run *run)
{
    struct function_report *next = run->report->functions.items;
    size_t count = run->report->functions.count;
    for (size_t index = 0; index < count; index++) {
        run->solvable_count += !next[index].result.reason;
        run->solvable_cost = add_saturating(run->solvable_cost, next[index].result.cost_before);
    }
    run->progress = (caif_exact_progress){.size = sizeof run->progress, .function_count = count};

    FOR_EACH_NODE (node, &run->start.listing) {
        size_t done = run->progress.functions_done;
        bool is_chosen = done < count && starts_chosen_function(run->request, node);
        if (is_chosen && !next[done].result.reason && !is_out_of_memory(run)) {
            solve_function(run, node->function, &next[done]);
        } else if (node == node->function->first) {
            pass_function(node->function);
        }
        run->progress.functions_done += is_chosen;
    }
}

/* False when out of memory. */
static bool solve_scheduled(struct run *run, const struct text_report *scheduled)
{
    for (size_t index = 0; index < scheduled->warnings.count; index++) {
        exact_report_warn(run->report, scheduled->warnings.items[index]);
    }

    struct arena arena = {0};
    struct span text = {scheduled->text, scheduled->text + scheduled->text_bytes};
    text = choose_start(run->request, &run->model, text, run->report, &arena);
    bool is_read = text.begin && read_version(run->request, text, &run->start);
    if (is_read) {
        writer_start(&run->writer, &run->start.listing);
        solve_functions(run);
        writer_finish(&run->writer);
    }

    run->report->text = run->writer.text;
    run->report->text_bytes = run->writer.length;
    arena_release(&run->start.listing.arena);
    arena_release(&arena);
    return is_read && !is_out_of_memory(run);
}

caif_status solve_text(const struct exact_request *request, struct exact_report *report,
                       struct diagnostic *error)
{
    struct run run = {
        .request = request,
        .report = report,
        .model = default_cost_model(request->text.rules, request->goal),
        .started_seconds = clock_seconds(),
    };
    struct text_report scheduled = {0};
    caif_status status = schedule_text(&request->text, &scheduled, error);
    if (status == CAIF_OK && !solve_scheduled(&run, &scheduled)) {
        exact_report_clear(report);
        status = FAIL(error, CAIF_ERROR_MEMORY, "out of memory");
    }
    text_report_clear(&scheduled);
    return status;
}
