/* The exact solver's handle: keeps the caller's choices and counts, and the last run's report. */
#include "api/exact.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/assembly.h"
#include "exact/run.h"
#include "fuse/remarks.h"
#include "machine/text/weights.h"
#include "support/sized.h"

struct counted_function {
    struct function_counts counts; /* First, since the run takes the record for this. */
    const char *symbol;
};

struct caif_exact {
    const caif_assembly *assembly;
    struct arena arena; /* Of the choices and the counts. */
    bool has_chosen;
    struct names chosen;
    struct names counts;
    VECTOR(struct counted_function *) counted;
    caif_progress_callback *callback;
    void *context;

    struct exact_report report;
    struct remarks remarks;
    struct diagnostic error;
};

caif_status caif_exact_create(const caif_assembly *assembly, caif_exact **exact)
{
    if (exact) {
        *exact = NULL;
    }
    if (!assembly || !exact) {
        return CAIF_ERROR_ARGUMENT;
    }
    caif_exact *created = *exact = calloc(1, sizeof *created);
    if (!created) {
        return CAIF_ERROR_MEMORY;
    }
    created->assembly = assembly;
    created->remarks.enabled = assembly->settings.remarks;
    return CAIF_OK;
}

static void forget_run(caif_exact *exact)
{
    exact_report_clear(&exact->report);
    remarks_clear(&exact->remarks);
}

void caif_exact_destroy(caif_exact *exact)
{
    if (exact) {
        forget_run(exact);
        arena_release(&exact->arena);
        free(exact);
    }
}

struct diagnostic *exact_diagnostic(caif_exact *exact)
{
    return &exact->error;
}

const char *caif_exact_error(const caif_exact *exact)
{
    return exact ? exact->error.message : "";
}

static caif_status out_of_memory(caif_exact *exact)
{
    return FAIL(&exact->error, CAIF_ERROR_MEMORY, "out of memory");
}

caif_status caif_exact_choose(caif_exact *exact, const char *symbol)
{
    if (!exact) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (symbol && !assembly_intern(&exact->arena, &exact->chosen, symbol, sizeof(bool))) {
        return out_of_memory(exact);
    }
    exact->has_chosen = true;
    return CAIF_OK;
}

/* The symbol's record, old or new. NULL when memory runs out. */
static struct counted_function *counted_function(caif_exact *exact, const char *symbol)
{
    struct arena *arena = &exact->arena;
    struct counted_function *function =
        assembly_intern(arena, &exact->counts, symbol, sizeof *function);
    if (function && !function->symbol) {
        /* The symbol marks a record as listed, so a call that follows a failure tries again. */
        const char *copy = arena_copy_text(arena, symbol, strlen(symbol));
        bool is_listed = copy && VECTOR_PUSH(arena, &exact->counted, function);
        if (!is_listed) {
            return NULL;
        }
        function->symbol = copy;
    }
    return function;
}

caif_status caif_exact_add_runs(caif_exact *exact, const char *symbol, const uint64_t *runs,
                                size_t stretch_count)
{
    if (!exact) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!symbol || (!runs && stretch_count > 0) || stretch_count > INT32_MAX) {
        return FAIL(&exact->error, CAIF_ERROR_ARGUMENT, "the symbol or the counts are unusable");
    }

    struct stretch_counts *counts = ARENA_NEW(&exact->arena, struct stretch_counts, 1);
    uint64_t *copy = ARENA_NEW(&exact->arena, uint64_t, 2 * stretch_count + 1);
    struct counted_function *function = counts && copy ? counted_function(exact, symbol) : NULL;
    if (!function) {
        return out_of_memory(exact);
    }
    for (size_t index = 0; index < 2 * stretch_count; index++) {
        copy[index] = runs[index];
    }
    *counts = (struct stretch_counts){copy, stretch_count, NULL};

    struct stretch_counts **end = &function->counts.candidates;
    while (*end) {
        end = &(*end)->next;
    }
    *end = counts;
    return CAIF_OK;
}

caif_status caif_exact_listen(caif_exact *exact, caif_progress_callback *callback, void *context)
{
    if (!exact) {
        return CAIF_ERROR_ARGUMENT;
    }
    exact->callback = callback;
    exact->context = context;
    return CAIF_OK;
}

static void warn_of_stale_counts(caif_exact *exact, const char *name)
{
    struct exact_report *report = &exact->report;
    for (size_t index = 0; index < exact->counted.count; index++) {
        const struct counted_function *function = exact->counted.items[index];
        if (function->counts.is_stale) {
            struct diagnostic warning;
            diagnostic_set(&warning, "%s: the profile is stale for '%s'", name, function->symbol);
            exact_report_warn(report, warning.message);
        }
    }
}

static void add_remark(struct remarks *remarks, const caif_exact_function *function)
{
    enum {
        COST_COUNT = 3
    };
    const uint64_t costs[COST_COUNT] = {function->cost_heuristic, function->cost_after,
                                        function->lower_bound};
    char texts[COST_COUNT][sizeof "18446744073709551615"];
    for (size_t index = 0; index < COST_COUNT; index++) {
        (void)snprintf(texts[index], sizeof texts[index], "%" PRIu64, costs[index]);
    }

    const struct remark_detail solved[] = {
        {": ", "Status", caif_outcome_name(function->outcome)},
        {", from the scheduler's cost of ", "CostHeuristic", texts[0]},
        {" to ", "CostAfter", texts[1]},
        {", with a lower bound of ", "LowerBound", texts[2]},
    };
    const struct remark_detail skipped = {": ", "Reason", function->reason};
    bool is_skipped = function->outcome == CAIF_OUTCOME_SKIPPED;
    remarks_add(remarks, &(struct remark){
                             .is_missed = is_skipped,
                             .name = is_skipped ? "NotSolved" : "Solved",
                             .summary = is_skipped ? "not solved exactly" : "solved exactly",
                             .function = function->name,
                             .details = is_skipped ? &skipped : solved,
                             .detail_count = is_skipped ? 1 : COUNT_OF(solved),
                         });
}

static caif_status solve(caif_exact *exact, const struct text_request *text)
{
    for (size_t index = 0; index < exact->counted.count; index++) {
        exact->counted.items[index]->counts.is_stale = false;
    }

    const struct settings *settings = &exact->assembly->settings;
    struct exact_request request = {
        .text = *text,
        .goal = (enum objective)settings->goal,
        .budget = settings->budget,
        .file_budget = settings_file_budget(settings),
        .time_limit_ms = settings->time_limit_ms,
        .chosen = exact->has_chosen ? &exact->chosen : NULL,
        .counts = &exact->counts,
        .callback = exact->callback,
        .context = exact->context,
    };
    struct exact_report *report = &exact->report;
    caif_status status = solve_text(&request, report, &exact->error);
    if (status != CAIF_OK) {
        return status;
    }

    warn_of_stale_counts(exact, text->name);
    for (size_t index = 0; index < report->functions.count; index++) {
        add_remark(&exact->remarks, &report->functions.items[index].result);
    }
    if (report->arena.exhausted || exact->remarks.arena.exhausted) {
        forget_run(exact);
        return out_of_memory(exact);
    }
    return CAIF_OK;
}

caif_status caif_exact_solve(caif_exact *exact, const char *name, const char *text,
                             size_t text_bytes)
{
    if (!exact) {
        return CAIF_ERROR_ARGUMENT;
    }
    struct assembly_input input = {name, text, text_bytes, text && text == exact->report.text};
    forget_run(exact);

    struct text_request request;
    caif_status status = assembly_make_request(exact->assembly, input, &request, &exact->error);
    return status == CAIF_OK ? solve(exact, &request) : status;
}

const char *caif_exact_text(const caif_exact *exact, size_t *text_bytes)
{
    if (text_bytes) {
        *text_bytes = exact ? exact->report.text_bytes : 0;
    }
    return exact && exact->report.text ? exact->report.text : "";
}

const char *caif_exact_warning(const caif_exact *exact, size_t index)
{
    return exact && index < exact->report.warnings.count ? exact->report.warnings.items[index]
                                                         : NULL;
}

const char *caif_exact_remarks(const caif_exact *exact)
{
    return exact ? remarks_text(&exact->remarks) : "";
}

static const struct function_report *function_at(const caif_exact *exact, size_t index)
{
    return exact && index < exact->report.functions.count ? &exact->report.functions.items[index]
                                                          : NULL;
}

caif_status caif_exact_get_function(const caif_exact *exact, size_t index,
                                    caif_exact_function *function)
{
    const struct function_report *found = function_at(exact, index);
    if (!found || !sized_is_usable(function)) {
        return CAIF_ERROR_ARGUMENT;
    }
    sized_write(function, &found->result, sizeof *function);
    return CAIF_OK;
}

caif_status caif_exact_get_block(const caif_exact *exact, size_t function_index, size_t index,
                                 caif_exact_block *block)
{
    const struct function_report *found = function_at(exact, function_index);
    if (!found || index >= found->result.block_count || !sized_is_usable(block)) {
        return CAIF_ERROR_ARGUMENT;
    }
    sized_write(block, &found->blocks[index], sizeof *block);
    return CAIF_OK;
}

const char *caif_outcome_name(caif_outcome outcome)
{
    static const char *const names[] = {
        [CAIF_OUTCOME_SKIPPED] = "skipped",
        [CAIF_OUTCOME_UNCHANGED] = "unchanged",
        [CAIF_OUTCOME_IMPROVED] = "improved",
        [CAIF_OUTCOME_OPTIMAL] = "optimal",
    };
    return (size_t)outcome < COUNT_OF(names) ? names[outcome] : "unknown";
}
