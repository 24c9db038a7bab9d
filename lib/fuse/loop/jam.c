#include "fuse/loop/jam.h"

#include "fuse/loop/growth.h"
#include "fuse/loop/jam_walkers.h"

enum {
    LARGEST_NEST = 1000, /* Instructions. Its accesses are compared in pairs. */
    MOST_TESTS = 32,
};

struct jammer {
    const struct job *job;
    const struct jam_client *client; /* Or NULL. */
    struct arena arena;
    struct loops loops;
    struct frequencies frequencies;
    struct alias_analysis alias;
    struct map outdated; /* The loops around a jammed one. */
};

/* An innermost loop that is not jammed gets its remark from the unroller. */
static void report_loop(const struct job *job, const struct loop *loop, caif_reason reason,
                        unsigned lanes)
{
    bool is_missed = reason != CAIF_REASON_NONE;
    if (is_missed && loop->children.count == 0) {
        return;
    }
    struct remark remark = {
        .is_missed = is_missed,
        .name = is_missed ? "NotJammed" : "Jammed",
        .summary = is_missed ? "loop not unrolled and jammed" : "loop unrolled and jammed",
        .subject = LLVMGetBasicBlockTerminator(loop->latch ? loop->latch : loop->header),
        .reason = reason,
        .factor = lanes,
    };
    remarks_add(&job->report->remarks, &remark);
}

static unsigned client_lanes(const struct jammer *jammer, const struct loop *loop)
{
    return jammer->client->lanes_for(jammer->client->context, loop);
}

/* What can be seen without analysing the body. Any jam adds a copy of the loop at least. */
static caif_reason early_refusal(const struct jammer *jammer, const struct loop *loop)
{
    if (jammer->job->target.prefers_small_code) {
        return CAIF_REASON_OPTSIZE;
    }
    if (jammer->client && client_lanes(jammer, loop) < 2) {
        return CAIF_REASON_LOOP_NO_GAIN;
    }
    if (!loop->latch) {
        return CAIF_REASON_LOOP_NOT_COUNTED;
    }
    if (loop_has_hint(loop, "llvm.loop.unroll.") ||
        loop_has_hint(loop, "llvm.loop.unroll_and_jam.disable") ||
        loop_has_hint(loop, "llvm.loop.disable_nonforced")) {
        return CAIF_REASON_LOOP_HINT;
    }
    if (loop->blocks.count > LARGEST_NEST || growth_size(loop) > LARGEST_NEST) {
        return CAIF_REASON_LOOP_TOO_LARGE;
    }

    caif_reason reason = growth_refusal(jammer->job, &jammer->frequencies, loop, growth_size(loop));
    if (reason != CAIF_REASON_NONE || !jam_weighs_costs(jammer->job)) {
        return reason;
    }
    return growth_is_kernel(jammer->job, &jammer->frequencies, loop) ? CAIF_REASON_NONE
                                                                     : CAIF_REASON_LOOP_NO_GAIN;
}

/* Two accesses of the serial part keep their order anyway. */
static caif_reason plan_check(const struct job *job, struct jam_body *body, unsigned lanes,
                              struct overlap_check *check)
{
    *check = (struct overlap_check){.dependences = &body->dependences};
    for (size_t index = 0; index < body->unknown.count; index++) {
        struct reference_pair pair = body->unknown.items[index];
        if (jam_operation_of(body, pair.first->access.instruction)->is_serial &&
            jam_operation_of(body, pair.second->access.instruction)->is_serial) {
            continue;
        }
        if (!job->settings->version || !overlap_require(check, pair.first, pair.second, lanes) ||
            check->tests.count > MOST_TESTS) {
            return CAIF_REASON_LOOP_DEPENDENCE;
        }
    }
    bool lacks_check = jam_narrow_index_count(body) > 0 && !job->settings->version;
    return lacks_check ? CAIF_REASON_LOOP_DEPENDENCE : CAIF_REASON_NONE;
}

static bool outdate_parents(struct jammer *jammer, const struct loop *loop)
{
    for (struct loop *parent = loop->parent; parent; parent = parent->parent) {
        if (!map_put(&jammer->arena, &jammer->outdated, pointer_key(parent), parent)) {
            return false;
        }
    }
    return true;
}

static caif_reason choose(const struct jammer *jammer, struct jam_body *body, size_t test_count,
                          struct jam_plan *plan)
{
    struct settings settings = *jammer->job->settings;
    if (jammer->client) {
        settings.jam_factor = client_lanes(jammer, body->root);
    }
    struct job job = *jammer->job;
    job.settings = &settings;
    return jam_choose(plan, &job, &jammer->frequencies, body, test_count);
}

static bool jam_if_it_pays(struct jammer *jammer, struct jam_body *body)
{
    const struct job *job = jammer->job;
    struct overlap_check check;
    struct jam_plan plan;
    caif_reason reason = plan_check(job, body, body->most_lanes, &check);
    if (reason == CAIF_REASON_NONE) {
        reason = choose(jammer, body, check.tests.count + jam_narrow_index_count(body), &plan);
    }
    if (reason == CAIF_REASON_NONE) {
        reason = plan_check(job, body, plan.stages[0]->lanes, &check);
    }
    if (jam_body_exhausted(body)) {
        return false;
    }
    if (reason != CAIF_REASON_NONE) {
        report_loop(job, body->root, reason, 0);
        return true;
    }

    report_loop(job, body->root, reason, plan.stages[0]->lanes);
    growth_spend(job, plan.added_instructions);
    const struct jam_client *client = jammer->client;
    struct jam_layout layout;
    bool succeeded = outdate_parents(jammer, body->root) &&
                     jam_rewrite(body, &plan, &check, &layout) &&
                     !alias_exhausted(&jammer->alias) &&
                     (!client || client->after_jam(client->context, body, &plan, &layout));
    alias_forget(&jammer->alias);
    return succeeded;
}

static bool jam_loop(struct jammer *jammer, const struct loop *loop)
{
    caif_reason reason = early_refusal(jammer, loop);
    if (reason != CAIF_REASON_NONE) {
        report_loop(jammer->job, loop, reason, 0);
        return true;
    }

    struct jam_body body;
    reason = jam_body_open(&body, &jammer->alias, &jammer->loops, loop);
    bool succeeded = !jam_body_exhausted(&body);
    if (reason == CAIF_REASON_NONE) {
        succeeded = jam_if_it_pays(jammer, &body);
    } else if (succeeded) {
        report_loop(jammer->job, loop, reason, 0);
    }
    jam_body_close(&body);
    return succeeded;
}

/* Only where the nest has room to be jammed afterwards. */
static void close_walkers(const struct jammer *jammer)
{
    for (size_t index = jammer->loops.all.count; index-- > 0;) {
        const struct loop *loop = jammer->loops.all.items[index];
        if (loop->parent && early_refusal(jammer, loop->parent) == CAIF_REASON_NONE) {
            jam_close_walkers(jammer->job->ir, loop);
        }
    }
}

static bool jam_function(const struct job *job, const struct jam_client *client)
{
    struct jammer jammer = {.job = job, .client = client};
    alias_initialize(&jammer.alias, job->module);
    bool succeeded = loops_find(&jammer.loops, &jammer.arena, job->function) &&
                     (jammer.loops.all.count == 0 ||
                      frequencies_find(&jammer.frequencies, &jammer.arena, job->ir, job->function));
    if (succeeded) {
        close_walkers(&jammer);
    }

    /*
     * Of the loops in a nest, the innermost that gains is jammed, since its lanes lie closest in
     * memory. Going backwards also keeps the snapshots true of all that dominates the next loop.
     */
    for (size_t index = jammer.loops.all.count; succeeded && index-- > 0;) {
        const struct loop *loop = jammer.loops.all.items[index];
        succeeded = map_find(&jammer.outdated, pointer_key(loop)) || jam_loop(&jammer, loop);
    }

    succeeded = succeeded && !alias_exhausted(&jammer.alias);
    alias_forget(&jammer.alias);
    arena_release(&jammer.arena);
    return succeeded;
}

bool jam_loops(const struct job *job)
{
    return job->settings->level != LEVEL_FULL || !job->settings->jam || jam_function(job, NULL);
}

bool jam_loops_for(const struct job *job, const struct jam_client *client)
{
    struct settings settings = *job->settings;
    settings.cost_model = false;
    struct job forced = *job;
    forced.settings = &settings;
    return jam_function(&forced, client);
}
