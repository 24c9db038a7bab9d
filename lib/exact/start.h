/* Chooses what the search starts from: for each function, the input or the scheduler's result. */
#ifndef EXACT_START_H
#define EXACT_START_H

#include "exact/run.h"
#include "machine/text/lift.h"

/* A text that is ready to be lifted. Release it with its listing's arena. */
struct version {
    struct listing listing;
    struct lift_request lifting;
};

/* The scheduler must have accepted the text. False when out of memory. */
bool read_version(const struct exact_request *request, struct span text, struct version *version);

/* Whether a node is the first of a function that gets a result. */
bool starts_chosen_function(const struct exact_request *request, const struct node *node);

/*
 * Joins the cheaper version of each function into one text, which lives in `arena`. Adds
 * a result for each chosen function: with the reason why it is skipped, or else with its costs so
 * far and those of the scheduler's blocks. The text is NULL when out of memory.
 */
struct span choose_start(const struct exact_request *request, const struct cost_model *model,
                         struct span scheduled, struct exact_report *report, struct arena *arena);

#endif
