/*
 * A function's pairs, chosen first and made later.
 *
 * The function may change in between, so a step's instructions are only names until plan_apply has
 * found them again. No access belongs to two steps that do something. Steps are made in their
 * order, and each may count on those before it.
 */
#ifndef FUSE_PLAN_H
#define FUSE_PLAN_H

#include "fuse/step.h"

/* A zeroed plan is empty. */
struct plan {
    struct arena arena;
    VECTOR(struct step) steps;
    struct map paired; /* Each access of a step that does something -> itself. */
};

/* Fills an empty plan, and changes nothing in the function. False when memory runs out. */
bool plan_build(struct plan *plan, const struct job *job);

/* Whether another step's claim on an access keeps this one, which does nothing yet, from acting. */
bool plan_is_contested(const struct plan *plan, const struct step *step);

/* Appends a step. False, with the steps unchanged, when memory runs out. */
bool plan_append(struct plan *plan, const struct step *step);

/* Puts `edited`, which has the same accesses, in the place of a step. Fails like plan_append. */
bool plan_replace(struct plan *plan, struct step *step, const struct step *edited);

/* Makes the pairs that are still legal, and reports every step. False when memory runs out. */
bool plan_apply(struct plan *plan, const struct job *job);

/* Frees all memory, and leaves the plan empty. */
void plan_clear(struct plan *plan);

#endif
