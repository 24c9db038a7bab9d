/* The planner's handle: checks the caller's arguments and edits, and the order of its calls. */
#include "caif/plan.h"

#include <stdlib.h>

#include "api/analysis.h"
#include "api/options.h"
#include "api/verify.h"
#include "fuse/plan.h"
#include "support/sized.h"

struct caif_plan {
    struct settings settings;
    struct module_analysis module;
    LLVMValueRef function; /* NULL unless a plan is built and not yet applied. */
    struct plan plan;
    struct report report;
    struct diagnostic error;
};

caif_status caif_plan_create(LLVMModuleRef module, const caif_options *options, caif_plan **plan)
{
    if (plan) {
        *plan = NULL;
    }
    caif_status status = analysis_check_creation(module, plan);
    if (status != CAIF_OK) {
        return status;
    }

    caif_plan *created = calloc(1, sizeof *created);
    if (!created) {
        return CAIF_ERROR_MEMORY;
    }
    created->settings = settings_of(options);
    created->module = module_analysis_for(module, &created->settings);
    created->report.remarks.enabled = created->settings.remarks;
    *plan = created;
    return CAIF_OK;
}

static void reset(caif_plan *plan)
{
    plan->function = NULL;
    plan_clear(&plan->plan);
    report_clear(&plan->report);
}

void caif_plan_destroy(caif_plan *plan)
{
    if (plan) {
        reset(plan);
        module_forget(&plan->module);
        free(plan);
    }
}

const char *caif_plan_error(const caif_plan *plan)
{
    return plan ? plan->error.message : "";
}

static caif_status memory_status(caif_plan *plan, bool succeeded)
{
    return succeeded ? CAIF_OK : FAIL(&plan->error, CAIF_ERROR_MEMORY, "out of memory");
}

caif_status caif_plan_analyze_module(caif_plan *plan)
{
    if (!plan) {
        return CAIF_ERROR_ARGUMENT;
    }
    struct module_analysis *module = &plan->module;
    module_forget(module);
    *module = module_analysis_of_all(module->ir.module, &plan->settings);

    caif_status status = verify_module(module->ir.module, &plan->error);
    status = status == CAIF_OK ? memory_status(plan, module_solve(module)) : status;
    if (status != CAIF_OK) {
        *module = module_analysis_for(module->ir.module, &plan->settings);
    }
    return status;
}

caif_status caif_plan_build(caif_plan *plan, LLVMValueRef function)
{
    if (!plan) {
        return CAIF_ERROR_ARGUMENT;
    }
    reset(plan);
    if (!LLVMIsAFunction(function) || LLVMGetGlobalParent(function) != plan->module.ir.module) {
        return FAIL(&plan->error, CAIF_ERROR_ARGUMENT, "the value is not a function of the module");
    }
    caif_status status = verify_function(function, &plan->error);
    if (status != CAIF_OK) {
        return status;
    }

    plan->module.ir = ir_module_describe(plan->module.ir.module);
    struct job job = job_for(&plan->module, function, &plan->report);
    if (!plan_build(&plan->plan, &job)) {
        reset(plan);
        return memory_status(plan, false);
    }
    plan->function = function;
    return CAIF_OK;
}

size_t caif_plan_count(const caif_plan *plan)
{
    return plan ? plan->plan.steps.count : 0;
}

static caif_status check_index(caif_plan *plan, size_t index)
{
    if (index >= caif_plan_count(plan)) {
        return FAIL(&plan->error, CAIF_ERROR_ARGUMENT, "there is no step %zu in a plan of %zu",
                    index, caif_plan_count(plan));
    }
    return CAIF_OK;
}

caif_status caif_plan_get_step(caif_plan *plan, size_t index, caif_step *step)
{
    if (!plan || check_index(plan, index) != CAIF_OK) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!sized_is_usable(step)) {
        return FAIL(&plan->error, CAIF_ERROR_ARGUMENT, "the step is NULL, or its size is not set");
    }

    const struct step *found = &plan->plan.steps.items[index];
    bool is_pending = plan->function != NULL;
    caif_step filled = {
        .head = is_pending ? found->head.instruction : NULL,
        .tail = is_pending ? found->tail.instruction : NULL,
        .distance_bytes = found->distance_bytes,
        .action = found->action,
        .reason = found->reason,
        .blocker = is_pending ? found->clustering.blocker : NULL,
        .sinks = found->sinks,
    };
    sized_write(step, &filled, sizeof filled);
    return CAIF_OK;
}

static caif_status check_pending(caif_plan *plan)
{
    if (!plan) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!plan->function) {
        return FAIL(&plan->error, CAIF_ERROR_STATE, "the plan is not built, or already applied");
    }
    return CAIF_OK;
}

static caif_status begin_edit(caif_plan *plan, caif_action action, caif_reason *refusal)
{
    if (refusal) {
        *refusal = CAIF_REASON_NONE;
    }
    caif_status status = check_pending(plan);
    if (status == CAIF_OK && (unsigned)action > CAIF_ACTION_PACK) {
        return FAIL(&plan->error, CAIF_ERROR_ARGUMENT, "%d is not an action", (int)action);
    }
    return status;
}

/* Gives the caller's action to a step that is not in the plan, or to a copy of one that is. */
static caif_status edit(caif_plan *plan, struct step *step, caif_action action,
                        caif_reason *refusal)
{
    caif_reason reason = step_refusal(step, action);
    bool starts_acting = step->action == CAIF_ACTION_LEAVE && action != CAIF_ACTION_LEAVE;
    if (reason == CAIF_REASON_NONE && starts_acting && plan_is_contested(&plan->plan, step)) {
        reason = CAIF_REASON_ALREADY_PAIRED;
    }
    if (reason == CAIF_REASON_NONE) {
        step_choose(step, action, CAIF_REASON_REQUESTED);
        return CAIF_OK;
    }

    if (refusal) {
        *refusal = reason;
    }
    return FAIL(&plan->error, CAIF_ERROR_REFUSED, "%s", caif_reason_text(reason));
}

caif_status caif_plan_set_action(caif_plan *plan, size_t index, caif_action action,
                                 caif_reason *refusal)
{
    caif_status status = begin_edit(plan, action, refusal);
    status = status == CAIF_OK ? check_index(plan, index) : status;
    if (status != CAIF_OK) {
        return status;
    }

    struct step *step = &plan->plan.steps.items[index];
    struct step edited = *step;
    status = edit(plan, &edited, action, refusal);
    return status == CAIF_OK ? memory_status(plan, plan_replace(&plan->plan, step, &edited))
                             : status;
}

/* With analyses of its own, since the caller may have changed the function. */
static caif_status examine(caif_plan *plan, LLVMValueRef head, LLVMValueRef tail, struct step *step)
{
    if (!LLVMIsAInstruction(head) || ir_function_of(head) != plan->function ||
        !LLVMIsAInstruction(tail) || ir_function_of(tail) != plan->function) {
        return FAIL(&plan->error, CAIF_ERROR_ARGUMENT,
                    "head and tail must be instructions of the planned function");
    }

    struct alias_analysis alias;
    alias_initialize(&alias, &plan->module);
    struct hoister hoister = {.alias = &alias};
    struct job job = job_for(&plan->module, plan->function, &plan->report);
    struct move move;
    struct hoist_request request = {.head = head, .tail = tail};
    *step = step_examine(&job, &hoister, request, &move);
    if (step_may_turn(&job, step)) {
        request.sinks = true;
        struct step sunk = step_examine(&job, &hoister, request, &move);
        *step = sunk.reason == CAIF_REASON_NONE ? sunk : *step;
    }

    bool succeeded = !alias_exhausted(&alias);
    alias_forget(&alias);
    return memory_status(plan, succeeded);
}

caif_status caif_plan_add(caif_plan *plan, LLVMValueRef head, LLVMValueRef tail, caif_action action,
                          caif_reason *refusal)
{
    struct step step;
    caif_status status = begin_edit(plan, action, refusal);
    status = status == CAIF_OK ? examine(plan, head, tail, &step) : status;
    status = status == CAIF_OK ? edit(plan, &step, action, refusal) : status;
    return status == CAIF_OK ? memory_status(plan, plan_append(&plan->plan, &step)) : status;
}

caif_status caif_plan_apply(caif_plan *plan)
{
    caif_status status = check_pending(plan);
    status = status == CAIF_OK ? verify_function(plan->function, &plan->error) : status;
    if (status != CAIF_OK) {
        return status;
    }

    plan->module.ir = ir_module_describe(plan->module.ir.module);
    struct job job = job_for(&plan->module, plan->function, &plan->report);
    plan->function = NULL;
    bool succeeded =
        plan->plan.steps.count == 0 || (job_begin_rewrite(&job) && plan_apply(&plan->plan, &job));
    job_end_rewrite(&job);
    return memory_status(plan, succeeded && !plan->report.remarks.arena.exhausted);
}

const char *caif_plan_remarks(const caif_plan *plan)
{
    return plan ? remarks_text(&plan->report.remarks) : "";
}
