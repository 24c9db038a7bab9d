#include "caif/exact_summary.h"

#include "common/message.h"

#include <inttypes.h>

/* Costs are summed as doubles, since each may be near the top of its range. */
struct totals {
    size_t functions;
    size_t outcomes[CAIF_OUTCOME_OPTIMAL + 1];
    double cost_before;
    double cost_after;
    double lower_bound;
    double seconds;
};

static struct totals add_up(const caif_exact *exact)
{
    struct totals totals = {0};
    caif_exact_function function = {.size = sizeof function};
    for (; caif_exact_get_function(exact, totals.functions, &function) == CAIF_OK;
         totals.functions++) {
        totals.outcomes[function.outcome]++;
        totals.seconds += function.seconds;
        if (function.outcome != CAIF_OUTCOME_SKIPPED) {
            totals.cost_before += (double)function.cost_before;
            totals.cost_after += (double)function.cost_after;
            totals.lower_bound += (double)function.lower_bound;
        }
    }
    return totals;
}

void exact_print_summary(const caif_exact *exact)
{
    struct totals totals = add_up(exact);
    const size_t *outcomes = totals.outcomes;
    message_note("%zu optimal, %zu improved, %zu unchanged, %zu skipped%s; "
                 "cost %.0f -> %.0f, bound %.0f; %.1f s",
                 outcomes[CAIF_OUTCOME_OPTIMAL], outcomes[CAIF_OUTCOME_IMPROVED],
                 outcomes[CAIF_OUTCOME_UNCHANGED], outcomes[CAIF_OUTCOME_SKIPPED],
                 outcomes[CAIF_OUTCOME_SKIPPED] > 0 ? " (--stats says why)" : "",
                 totals.cost_before, totals.cost_after, totals.lower_bound, totals.seconds);
}

void exact_print_table(const caif_exact *exact)
{
    fprintf(stderr, "%-9s %12s %12s %12s %12s %8s  %s\n", "status", "before", "heuristic", "after",
            "bound", "seconds", "function");

    caif_exact_function function = {.size = sizeof function};
    for (size_t index = 0; caif_exact_get_function(exact, index, &function) == CAIF_OK; index++) {
        fprintf(stderr, "%-9s %12" PRIu64 " %12" PRIu64 " %12" PRIu64 " %12" PRIu64 " %8.2f  ",
                caif_outcome_name(function.outcome), function.cost_before, function.cost_heuristic,
                function.cost_after, function.lower_bound, function.seconds);
        message_quote(stderr, function.name);
        if (function.reason) {
            fputs(": ", stderr);
            message_quote(stderr, function.reason);
        }
        fputc('\n', stderr);
    }
}
