/*
 * The planner: lets libcaif choose a function's pairs, overrules it, and applies the result.
 * This host wants every legal pair packed, whatever the planner thinks that it costs.
 */
#include <caif/plan.h>

#include "fail.h"
#include "module.h"

static void insist_on_packing(caif_plan *plan, size_t index)
{
    caif_step step = {.size = sizeof step};
    if (caif_plan_get_step(plan, index, &step) != CAIF_OK) {
        fail(caif_plan_error(plan));
    }

    /* A host has the last word on what pays, but not on what is legal. */
    caif_reason refusal;
    caif_status status = caif_plan_set_action(plan, index, CAIF_ACTION_PACK, &refusal);
    if (status != CAIF_OK && status != CAIF_ERROR_REFUSED) {
        fail(caif_plan_error(plan));
    }
    printf("; %s and %s: %s\n", name_of(step.head), name_of(step.tail),
           status == CAIF_OK ? "pack" : caif_reason_name(refusal));
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 3) {
        fail("usage: plan FILE.ll FUNCTION");
    }
    LLVMModuleRef module = read_module(arguments[1]);

    caif_plan *plan;
    caif_status status = caif_plan_create(module, NULL, &plan);
    if (status != CAIF_OK) {
        fail(caif_status_text(status));
    }
    if (caif_plan_build(plan, find_function(module, arguments[2])) != CAIF_OK) {
        fail(caif_plan_error(plan));
    }
    for (size_t index = 0; index < caif_plan_count(plan); index++) {
        insist_on_packing(plan, index);
    }
    if (caif_plan_apply(plan) != CAIF_OK) {
        fail(caif_plan_error(plan));
    }
    print_module(module);

    caif_plan_destroy(plan);
    dispose_module(module);
    return finish_output();
}
