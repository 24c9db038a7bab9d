/* Solves one file of assembly, from text to text. */
#ifndef EXACT_RUN_H
#define EXACT_RUN_H

#include <caif/exact.h>

#include "exact/cost.h"
#include "machine/text/run.h"

struct exact_request {
    struct text_request text;

    /* As the options of these names. */
    enum objective goal;
    uint64_t budget;
    uint64_t file_budget;
    uint64_t time_limit_ms;

    /*
     * The functions to solve, or NULL for all. With a choice, whatever is not solved is scheduled;
     * with none, a skipped function stays as it was.
     */
    const struct names *chosen;
    const struct names *counts; /* As machine/text/weights.h takes them, or NULL. */

    caif_progress_callback *callback; /* Or NULL. */
    void *context;
};

struct function_report {
    caif_exact_function result;
    caif_exact_block *blocks;
};

/* A zeroed report is empty. */
struct exact_report {
    char *text;
    size_t text_bytes;
    VECTOR(struct function_report) functions;
    VECTOR(const char *) warnings;
    uint64_t refusal_count; /* Of solutions that could not be written, or failed the check. */
    struct arena arena;
};

/* Fills an empty report. After a failure it is still empty, and `error` says why. */
caif_status solve_text(const struct exact_request *request, struct exact_report *report,
                       struct diagnostic *error);

/* The message is copied. A failure leaves the report's arena exhausted. */
void exact_report_warn(struct exact_report *report, const char *message);

void exact_report_clear(struct exact_report *report);

#endif
