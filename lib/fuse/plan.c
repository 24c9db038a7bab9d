/* Chooses pairs as the paper does: each head in turn takes the first tail that will do. */
#include "fuse/plan.h"

#include "fuse/cost.h"
#include "fuse/fusible.h"
#include "fuse/pairs.h"
#include "ir/walk.h"

enum {
    ATTEMPTS_PER_HEAD = 8 /* Each costs a pass over its catalyst. */
};

struct chooser {
    struct plan *plan;
    const struct job *job;
    struct alias_analysis alias;
    struct hoister hoister;
    struct move move;
    struct pair_scan scan;
    struct pressure pressure;
};

static bool is_paired(const struct plan *plan, const struct access *access)
{
    return map_find(&plan->paired, pointer_key(access->instruction)) != NULL;
}

bool plan_is_contested(const struct plan *plan, const struct step *step)
{
    return is_paired(plan, &step->head) || is_paired(plan, &step->tail);
}

static bool set_paired(struct plan *plan, const struct step *step, bool paired)
{
    LLVMValueRef head = step->head.instruction;
    LLVMValueRef tail = step->tail.instruction;
    return map_put(&plan->arena, &plan->paired, pointer_key(head), paired ? head : NULL) &&
           map_put(&plan->arena, &plan->paired, pointer_key(tail), paired ? tail : NULL);
}

bool plan_replace(struct plan *plan, struct step *step, const struct step *edited)
{
    bool acts = edited->action != CAIF_ACTION_LEAVE;
    if (acts != (step->action != CAIF_ACTION_LEAVE) && !set_paired(plan, step, acts)) {
        (void)set_paired(plan, step, !acts);
        return false;
    }
    *step = *edited;
    return true;
}

bool plan_append(struct plan *plan, const struct step *step)
{
    struct step idle = {.head = step->head, .tail = step->tail};
    size_t index = plan->steps.count;
    bool succeeded = VECTOR_PUSH(&plan->arena, &plan->steps, idle) &&
                     plan_replace(plan, &plan->steps.items[index], step);
    plan->steps.count = succeeded ? index + 1 : index;
    return succeeded;
}

static bool is_available(const struct plan *plan, const struct access *access)
{
    bool is_dead = access->effect == CAIF_MOD_REF_READ && !LLVMGetFirstUse(access->instruction);
    return !is_dead && !is_paired(plan, access);
}

static struct step consider(struct chooser *chooser, const struct candidate *candidate)
{
    struct step step =
        step_examine(chooser->job, &chooser->hoister, candidate->head->access.instruction,
                     candidate->tail->access.instruction, &chooser->move);
    if (step.clustering.reason == CAIF_REASON_NONE) {
        struct advice advice = cost_advise(chooser->job, &chooser->pressure, candidate);
        step_choose(&step, advice.action, advice.reason);
    }
    return step;
}

/* Appends the head's first pair that works out, or failing that its first one that does not. */
static bool choose_tail(struct chooser *chooser, const struct scanned_access *head)
{
    struct step first_miss = {0};
    struct candidate candidate = {.head = head};
    unsigned attempts = 0;
    while (attempts < ATTEMPTS_PER_HEAD && pairs_next_tail(&chooser->scan, &candidate)) {
        const struct access *tail = &candidate.tail->access;
        if (!is_available(chooser->plan, tail) ||
            !is_fusible(&chooser->job->settings->rule_set, &chooser->alias.addresses, &head->access,
                        tail, candidate.distance_bytes)) {
            continue;
        }

        struct step step = consider(chooser, &candidate);
        if (step.action != CAIF_ACTION_LEAVE) {
            return plan_append(chooser->plan, &step);
        }
        if (attempts++ == 0) {
            first_miss = step;
        }
    }
    return attempts == 0 || plan_append(chooser->plan, &first_miss);
}

static bool plan_block(struct chooser *chooser, LLVMBasicBlockRef block)
{
    struct arena arena = {0};
    struct pair_limits limits = {PAIR_SPAN_BYTES, PAIR_WINDOW_INSTRUCTIONS};
    bool succeeded =
        pairs_scan(&chooser->scan, &arena, &chooser->alias.addresses, block, limits) &&
        (chooser->scan.accesses.count < 2 ||
         pressure_measure(&chooser->pressure, &arena, &chooser->job->target, &chooser->scan));

    for (size_t index = 0; succeeded && index < chooser->scan.accesses.count; index++) {
        const struct scanned_access *head = &chooser->scan.accesses.items[index];
        succeeded = !is_available(chooser->plan, &head->access) || choose_tail(chooser, head);
    }
    arena_release(&arena);
    return succeeded;
}

bool plan_build(struct plan *plan, const struct job *job)
{
    struct chooser chooser = {.plan = plan, .job = job, .hoister.alias = &chooser.alias};
    alias_initialize(&chooser.alias, job->module);

    bool succeeded = true;
    FOR_EACH_BLOCK (block, job->function) {
        succeeded = succeeded && plan_block(&chooser, block);
    }
    succeeded = succeeded && !alias_exhausted(&chooser.alias);
    alias_forget(&chooser.alias);
    return succeeded;
}

void plan_clear(struct plan *plan)
{
    arena_release(&plan->arena);
    *plan = (struct plan){0};
}
