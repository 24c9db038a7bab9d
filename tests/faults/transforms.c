/* The jobs that change a module. */
#include <llvm-c/Core.h>

#include "faults/compiler.h"

static void note_run(struct transcript *transcript, const caif_optimizer *optimizer, bool is_done)
{
    const char *remarks = caif_optimizer_remarks(optimizer);
    note(transcript, "%s", remarks);
    promise(transcript, is_done || *caif_optimizer_error(optimizer), "a failure has a message");
}

void optimize(struct transcript *transcript, const struct bench *bench)
{
    caif_optimizer *optimizer = NULL;
    if (STEP(caif_names_keep(bench->module)) &&
        STEP(caif_optimizer_create(bench->options, &optimizer))) {
        note_run(transcript, optimizer, ONCE(caif_optimizer_run(optimizer, bench->module)));
    }
    caif_optimizer_destroy(optimizer);
}

void optimize_function(struct transcript *transcript, const struct bench *bench)
{
    caif_optimizer *optimizer = NULL;
    if (STEP(caif_optimizer_create(bench->options, &optimizer))) {
        note_run(transcript, optimizer,
                 ONCE(caif_optimizer_run_function(optimizer, bench->function)));
    }
    caif_optimizer_destroy(optimizer);
}

void optimize_with_profile(struct transcript *transcript, const struct bench *bench)
{
    struct input counts;
    caif_profile *profile = NULL;
    if (job_read(transcript, "inputs/counted.caifprof", &counts) &&
        STEP(caif_profile_create(&profile)) &&
        ONCE(caif_profile_add(profile, "counts", counts.text, counts.bytes)) &&
        ONCE(caif_profile_apply(profile, bench->module))) {
        for (size_t index = 0; caif_profile_warning(profile, index); index++) {
            note(transcript, "%s\n", caif_profile_warning(profile, index));
        }
        optimize(transcript, bench);
    }
    caif_profile_destroy(profile);
}

void instrument(struct transcript *transcript, const struct bench *bench)
{
    LLVMModuleRef copy = LLVMCloneModule(bench->module);
    caif_profile *profile = NULL;
    if (STEP(caif_profile_create(&profile)) &&
        STEP(caif_profile_instrument(profile, bench->module, "counts")) &&
        STEP(caif_names_keep(copy))) {
        (void)STEP(caif_profile_instrument_branches(profile, copy, "branches", "program"));
    }
    note_module(transcript, copy);
    caif_profile_destroy(profile);
    LLVMDisposeModule(copy);
}

static bool hoist_pair(struct transcript *transcript, caif_hoist *hoist, const caif_pair *pair)
{
    caif_verdict sinking = {.size = sizeof sinking};
    caif_verdict rising = {.size = sizeof rising};
    bool is_done = STEP(caif_hoist_check_sinking(hoist, pair->head, pair->tail, &sinking)) &&
                   STEP(caif_hoist_apply(hoist, pair->head, pair->tail, &rising)) &&
                   STEP(caif_hoist_apply_sinking(hoist, pair->head, pair->tail, &sinking));
    note(transcript, "reason %d, %d\n", rising.reason, sinking.reason);
    return is_done;
}

void hoist_pairs(struct transcript *transcript, const struct bench *bench)
{
    caif_pairs *pairs = NULL;
    caif_hoist *hoist = NULL;
    bool is_going = STEP(caif_pairs_create(bench->module, bench->options, &pairs)) &&
                    STEP(caif_hoist_create(bench->module, bench->options, &hoist)) &&
                    STEP(caif_pairs_scan(pairs, LLVMGetEntryBasicBlock(bench->function)));
    for (caif_pair pair = {.size = sizeof pair}; is_going && caif_pairs_next(pairs, &pair);) {
        is_going = hoist_pair(transcript, hoist, &pair);
    }
    caif_hoist_destroy(hoist);
    caif_pairs_destroy(pairs);
}

/* Takes the first step out of the plan, and puts it back as the caller's own. */
static bool edit_plan(struct transcript *transcript, caif_plan *plan)
{
    caif_step step = {.size = sizeof step};
    return STEP(caif_plan_get_step(plan, 0, &step)) &&
           STEP(caif_plan_set_action(plan, 0, CAIF_ACTION_LEAVE, NULL)) &&
           STEP(caif_plan_add(plan, step.head, step.tail, CAIF_ACTION_PACK, NULL));
}

void plan_pairs(struct transcript *transcript, const struct bench *bench)
{
    caif_plan *plan = NULL;
    if (STEP(caif_plan_create(bench->module, bench->options, &plan)) &&
        STEP(caif_plan_analyze_module(plan)) && STEP(caif_plan_build(plan, bench->function)) &&
        edit_plan(transcript, plan) && ONCE(caif_plan_apply(plan))) {
        note(transcript, "%s", caif_plan_remarks(plan));
    }
    caif_plan_destroy(plan);
}

void discover_instructions(struct transcript *transcript, const struct bench *bench)
{
    caif_ise *ise = NULL;
    LLVMModuleRef rewritten = NULL;
    if (STEP(caif_ise_create(bench->options, &ise)) &&
        ONCE(caif_ise_discover(ise, bench->module, &rewritten))) {
        caif_ise_instruction first = {.size = sizeof first};
        if (STEP(caif_ise_get_instruction(ise, 0, &first))) {
            note(transcript, "%s%s", caif_ise_report(ise), first.picture);
        }
        note_module(transcript, rewritten);
        LLVMDisposeModule(rewritten);
    } else {
        promise(transcript, !rewritten, "a failure gives no module");
    }
    caif_ise_destroy(ise);
}
