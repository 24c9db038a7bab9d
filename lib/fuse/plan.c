#include "fuse/plan.h"

#include "fuse/chooser.h"
#include "fuse/cost.h"
#include "ir/walk.h"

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

static bool has_candidates(const struct pair_scan *scan)
{
    for (size_t index = 0; index < scan->accesses.count; index++) {
        if (scan->accesses.items[index].next_in_group) {
            return true;
        }
    }
    return false;
}

static bool choose_pairs(struct chooser *chooser)
{
    const struct settings *settings = chooser->job->settings;
    bool (*choose)(struct chooser *, caif_mod_ref) =
        settings->level == LEVEL_FULL && settings->matching ? choose_by_matching
                                                            : choose_first_come;
    size_t first_step = chooser->plan->steps.count;
    if (!choose(chooser, CAIF_MOD_REF_READ) || !choose(chooser, CAIF_MOD_REF_WRITE)) {
        return false;
    }

    struct tally tally = draft_tally(&chooser->draft);
    for (size_t index = first_step; index < chooser->plan->steps.count; index++) {
        cost_choose_packing(chooser->job, &chooser->surroundings, &tally,
                            &chooser->plan->steps.items[index]);
    }
    return true;
}

static bool plan_block(struct chooser *chooser, struct atlas *atlas, LLVMBasicBlockRef block)
{
    struct pair_scan *scan = &chooser->scan;
    struct pair_limits limits = {PAIR_SPAN_BYTES, PAIR_WINDOW_INSTRUCTIONS};
    bool succeeded = pairs_scan(scan, &chooser->arena, &chooser->alias.addresses, block, limits);
    if (succeeded && has_candidates(scan)) {
        succeeded = surroundings_find(&chooser->surroundings, atlas, block) &&
                    draft_begin(&chooser->draft, &chooser->arena, chooser->job, scan,
                                &chooser->surroundings) &&
                    choose_pairs(chooser);
    }
    hoist_forget(&chooser->hoister);
    arena_release(&chooser->arena);
    return succeeded;
}

bool plan_build(struct plan *plan, const struct job *job)
{
    struct atlas atlas = {.function = job->function};
    struct chooser chooser = {.plan = plan, .job = job, .hoister.alias = &chooser.alias};
    alias_initialize(&chooser.alias, job->module);

    bool succeeded = true;
    FOR_EACH_BLOCK (block, job->function) {
        succeeded = succeeded && plan_block(&chooser, &atlas, block);
    }
    succeeded = succeeded && !alias_exhausted(&chooser.alias);
    alias_forget(&chooser.alias);
    arena_release(&atlas.arena);
    return succeeded;
}

void plan_clear(struct plan *plan)
{
    arena_release(&plan->arena);
    *plan = (struct plan){0};
}
