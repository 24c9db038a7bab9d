/* One pair of a plan: what may be done with it, and what will be. */
#ifndef FUSE_STEP_H
#define FUSE_STEP_H

#include "caif/plan.h"
#include "fuse/hoist.h"
#include "fuse/job.h"

struct step {
    struct access head;
    struct access tail;
    int64_t distance_bytes;
    bool sinks; /* The head moves, not the tail. */

    struct verdict clustering; /* What forbids making them neighbours. */
    caif_reason packing;       /* What else forbids packing them. */

    caif_action action;
    caif_reason reason; /* Why the action is not a stronger one. */

    struct step_advice {
        bool is_by_matching;    /* The head had a nearer candidate. */
        bool wants_anchors;     /* Its block has few floating-point registers to spare. */
        bool wants_order;       /* Its block would spill if it were scheduled for latency. */
        LLVMValueRef bystander; /* The half that would delay a critical load, or NULL. */
    } advice;
};

/*
 * Decides what is legal for any two instructions of the job's function as it is now, and chooses to
 * leave them. If they may be clustered, `move` says how. It fills in the request's addressing.
 */
struct step step_examine(const struct job *job, struct hoister *hoister,
                         struct hoist_request request, struct move *move);

static inline bool step_may_sink(const struct job *job)
{
    return job->settings->level == LEVEL_FULL && job->settings->sink;
}

/* Whether a step that does nothing might fare better if the other access moved. */
bool step_may_turn(const struct job *job, const struct step *step);

/* What forbids an action, as of the step's examination. */
caif_reason step_refusal(const struct step *step, caif_action action);

/* Chooses `action` for the given reason, or else the strongest weaker action that is legal. */
void step_choose(struct step *step, caif_action action, caif_reason reason);

#endif
