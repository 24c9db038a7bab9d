/*
 * Carries out a plan, trusting nothing in it but the wish.
 *
 * A step's instructions are looked up among those that the function has now, and examined afresh.
 * Even if one was deleted and another took its address, only a legal pair can result. Nothing is
 * deleted until the analyses and the remarks are done with the function.
 */
#include "fuse/pack.h"
#include "fuse/plan.h"
#include "ir/walk.h"

struct application {
    struct plan *plan;
    const struct job *job;
    struct arena arena;
    struct map present; /* Each instruction of the function -> itself. */
    struct map packed;  /* The head of each pair to pack -> its step. */
    VECTOR(struct pack) packs;
    struct alias_analysis alias;
    struct hoister hoister;
    struct move move;
};

static bool list_instructions(struct application *application)
{
    FOR_EACH_BLOCK (block, application->job->function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (!map_put(&application->arena, &application->present, pointer_key(instruction),
                         instruction)) {
                return false;
            }
        }
    }
    return true;
}

static LLVMValueRef find(const struct application *application, LLVMValueRef instruction)
{
    return map_find(&application->present, pointer_key(instruction));
}

static void forget_deleted(const struct application *application, struct step *step)
{
    step->clustering.blocker = find(application, step->clustering.blocker);
    if (!find(application, step->head.instruction) || !find(application, step->tail.instruction)) {
        *step = (struct step){.distance_bytes = step->distance_bytes, .reason = CAIF_REASON_STALE};
    }
}

static bool cluster(struct application *application, struct step *step)
{
    struct step wish = *step;
    LLVMValueRef head = wish.head.instruction;
    LLVMValueRef tail = wish.tail.instruction;
    struct hoist_request request = {.head = head, .tail = tail, .sinks = wish.sinks};
    *step = step_examine(application->job, &application->hoister, request, &application->move);
    step->advice = wish.advice;
    step_choose(step, wish.action, wish.reason);
    if (step->action == CAIF_ACTION_LEAVE) {
        return true;
    }

    hoist_apply(&application->hoister, &application->move);
    return hoist_pin(&application->hoister, head, tail) &&
           (step->action != CAIF_ACTION_PACK ||
            map_put(&application->arena, &application->packed, pointer_key(head), step));
}

static bool cluster_all(struct application *application)
{
    for (size_t index = 0; index < application->plan->steps.count; index++) {
        struct step *step = &application->plan->steps.items[index];
        if (step->action != CAIF_ACTION_LEAVE && !cluster(application, step)) {
            return false;
        }
    }
    return true;
}

/* Goes in program order, so that a pair may share the base register of an earlier one. */
static bool prepare_packs(struct application *application, LLVMBasicBlockRef block)
{
    struct pack_bases bases = {.addresses = &application->alias.addresses,
                               .rules = &application->job->settings->rule_set};
    bool succeeded = true;
    FOR_EACH_INSTRUCTION (instruction, block) {
        const struct step *step = map_find(&application->packed, pointer_key(instruction));
        if (step) {
            struct pack pack = pack_prepare(&bases, &step->head, &step->tail, step->distance_bytes);
            if (step->advice.wants_anchors) {
                pack.anchors = anchors_find(instruction);
            }
            succeeded = succeeded && VECTOR_PUSH(&application->arena, &application->packs, pack);
        }
    }
    return succeeded;
}

static bool keep_order(const struct application *application)
{
    for (size_t index = 0; index < application->plan->steps.count; index++) {
        const struct step *step = &application->plan->steps.items[index];
        if (step->action != CAIF_ACTION_LEAVE && step->advice.wants_order) {
            return anchor_function(application->job, step->head.instruction);
        }
    }
    return true;
}

/* Declining is not enough, since the back end and the scheduler would make the pair themselves. */
static void part_from_critical_load(struct application *application, const struct step *step)
{
    const struct job *job = application->job;
    LLVMValueRef bystander = LLVMIsALoadInst(find(application, step->advice.bystander));
    struct access load;
    if (step->reason != CAIF_REASON_CRITICAL_LOAD || job_refusal(job) != CAIF_REASON_NONE ||
        !bystander || map_find(&application->hoister.partners, pointer_key(bystander)) ||
        !access_describe(job->ir, bystander, &load) ||
        pack_refusal(&job->target, &load, &load) != CAIF_REASON_NONE ||
        !pack_apart(&application->alias.addresses, &load)) {
        return;
    }
    struct remark remark = {.name = "Parted",
                            .summary = "load given a base register of its own",
                            .subject = bystander,
                            .reason = step->reason};
    remarks_add(&job->report->remarks, &remark);
}

/* What it took to make a pair, beyond the paper's method. */
static void report_means(struct report *report, const struct step *step, struct remark remark)
{
    remark.reason = CAIF_REASON_NONE;
    if (step->advice.is_by_matching) {
        remark.name = "Matched";
        remark.summary = "nearer candidate passed over for a pair";
        remarks_add(&report->remarks, &remark);
    }
    if (step->sinks) {
        remark.name = "Sunk";
        remark.summary = "access sunk to pair";
        remarks_add(&report->remarks, &remark);
    }
}

static void report_step(struct report *report, const struct step *step)
{
    bool is_load = step->head.effect == CAIF_MOD_REF_READ;
    struct remark remark = {
        .is_missed = step->action == CAIF_ACTION_LEAVE,
        .subject = step->head.instruction,
        .tail = step->tail.instruction,
        .distance_bytes = step->distance_bytes,
        .reason = step->reason,
        .blocker = step->clustering.blocker,
        .evidence = step->action == CAIF_ACTION_LEAVE ? 0 : step->clustering.evidence,
    };

    if (step->action != CAIF_ACTION_LEAVE) {
        report_means(report, step, remark);
    }
    if (step->action == CAIF_ACTION_PACK) {
        report->counts.pairs_packed++;
        remark.name = "Packed";
        remark.summary = is_load ? "load packed" : "store packed";
    } else if (step->action == CAIF_ACTION_CLUSTER) {
        report->counts.pairs_clustered++;
        remark.name = "Clustered";
        remark.summary = is_load ? "load clustered" : "store clustered";
    } else {
        report->counts.pairs_missed++;
        remark.name = "NotPaired";
        remark.summary = is_load ? "load not paired" : "store not paired";
    }

    /* A stale step has no instruction left to remark on. */
    if (remark.subject) {
        remarks_add(&report->remarks, &remark);
    }
}

static bool run(struct application *application)
{
    struct plan *plan = application->plan;
    if (!list_instructions(application)) {
        return false;
    }
    for (size_t index = 0; index < plan->steps.count; index++) {
        forget_deleted(application, &plan->steps.items[index]);
    }

    bool succeeded = cluster_all(application) && keep_order(application);
    FOR_EACH_BLOCK (block, application->job->function) {
        succeeded = succeeded && prepare_packs(application, block);
    }
    if (!succeeded || alias_exhausted(&application->alias)) {
        return false;
    }

    for (size_t index = 0; index < plan->steps.count; index++) {
        report_step(application->job->report, &plan->steps.items[index]);
        part_from_critical_load(application, &plan->steps.items[index]);
    }
    pack_all(application->job->ir, application->packs.items, application->packs.count);
    return true;
}

bool plan_apply(struct plan *plan, const struct job *job)
{
    if (plan->steps.count == 0) {
        return true;
    }

    struct application application = {
        .plan = plan, .job = job, .hoister.alias = &application.alias};
    alias_initialize(&application.alias, job->module);
    bool succeeded = run(&application);

    hoist_forget(&application.hoister);
    alias_forget(&application.alias);
    arena_release(&application.arena);
    return succeeded;
}
