/* Decides which loops may be unrolled. factor.c says how far, and repeat.c does the rewriting. */
#include "fuse/loop/unroll.h"

#include "fuse/fusible.h"
#include "fuse/loop/factor.h"
#include "fuse/loop/growth.h"
#include "fuse/loop/split.h"
#include "ir/copy.h"
#include "ir/isolate.h"
#include "ir/walk.h"

enum {
    LARGEST_BODY = 600 /* At level full. Nothing larger gains, and the estimate is quadratic. */
};

struct unroller {
    const struct job *job;
    struct arena *arena;
    struct loops loops;
    struct alias_analysis alias;

    bool is_surveyed; /* The two below are found for the first loop that needs them. */
    struct frequencies frequencies;
    struct liveness liveness;
};

struct decision {
    caif_reason reason;
    struct repetition repetition;
    unsigned lanes; /* For split_sums; none at level paper. */
};

static bool is_paper(const struct job *job)
{
    return job->settings->level == LEVEL_PAPER;
}

static caif_reason reason_in_accesses(const struct job *job, const struct loop *loop)
{
    bool loads = false;
    bool stores = false;
    for (size_t index = 0; index < loop->blocks.count; index++) {
        FOR_EACH_INSTRUCTION (instruction, loop->blocks.items[index]) {
            loads |= LLVMIsALoadInst(instruction) != NULL;
            stores |= LLVMIsAStoreInst(instruction) != NULL;
        }
    }
    if (!loads && !stores) {
        return CAIF_REASON_LOOP_NO_ACCESS;
    }

    const struct rule_set *rules = &job->settings->rule_set;
    bool may_pair = (loads && rules_pair_kind(rules, RISCV_UNIT_LOAD)) ||
                    (stores && rules_pair_kind(rules, RISCV_UNIT_STORE));
    return may_pair ? CAIF_REASON_NONE : CAIF_REASON_NO_MEMORY_RULE;
}

/* Profitability, as far as a glance tells. For level paper, that is all. */
static caif_reason reason_against(const struct job *job, const struct loop *loop)
{
    if (job->target.prefers_small_code) {
        return CAIF_REASON_OPTSIZE;
    }
    if (growth_size(loop) >= (is_paper(job) ? job->settings->unroll_limit : LARGEST_BODY)) {
        return CAIF_REASON_LOOP_TOO_LARGE;
    }
    return reason_in_accesses(job, loop);
}

/* No pragma gives `runtime.disable`: the vectorizer leaves it on loops that it has interleaved. */
static bool has_hint_against(const struct job *job, const struct loop *loop)
{
    static const char *const pragmas[] = {"llvm.loop.unroll.disable", "llvm.loop.unroll.count",
                                          "llvm.loop.unroll.enable", "llvm.loop.unroll.full",
                                          "llvm.loop.disable_nonforced"};

    for (size_t index = 0; index < COUNT_OF(pragmas); index++) {
        if (loop_has_hint(loop, pragmas[index])) {
            return true;
        }
    }
    return is_paper(job) && loop_has_hint(loop, "llvm.loop.unroll.");
}

/* Legality. */
static caif_reason refusal(const struct job *job, const struct loop *loop, struct counter *counter)
{
    if (!loop->latch) {
        return CAIF_REASON_LOOP_NOT_COUNTED;
    }
    if (has_hint_against(job, loop)) {
        return CAIF_REASON_LOOP_HINT;
    }
    if (!copy_is_possible(loop->blocks.items, loop->blocks.count) ||
        copy_declares_scope(job->ir, loop->blocks.items, loop->blocks.count)) {
        return CAIF_REASON_LOOP_NOT_COPYABLE;
    }
    bool is_counted = isolate_is_possible(loop) && counter_find(job->ir, loop, counter);
    return is_counted ? CAIF_REASON_NONE : CAIF_REASON_LOOP_NOT_COUNTED;
}

static bool survey(struct unroller *unroller)
{
    const struct job *job = unroller->job;
    unroller->is_surveyed =
        unroller->is_surveyed ||
        (frequencies_find(&unroller->frequencies, unroller->arena, job->ir, job->function) &&
         liveness_build(&unroller->liveness, unroller->arena, job->function));
    return unroller->is_surveyed;
}

static bool weigh(struct unroller *unroller, const struct loop *loop, const struct counter *counter,
                  struct decision *decision)
{
    const struct job *job = unroller->job;
    struct prospect prospect = {
        .job = job,
        .frequencies = &unroller->frequencies,
        .loop = loop,
        .trips = counter_constant_trips(job->ir, counter),
        .most_trips = counter_most_trips(job->ir, counter),
    };
    struct dependences dependences;
    struct streams streams;
    bool succeeded = dependences_open(&dependences, &unroller->alias, &unroller->loops, loop) &&
                     streams_find(&streams, &dependences) &&
                     slots_describe(&prospect.slots, job, &dependences, &streams) &&
                     survey(unroller) &&
                     demand_measure(&prospect.demand, &unroller->liveness, loop->blocks.items,
                                    loop->blocks.count) &&
                     !dependences_exhausted(&dependences);
    if (succeeded) {
        decision->reason = factor_choose(&prospect, &decision->repetition);
    }
    if (succeeded && decision->reason == CAIF_REASON_NONE) {
        growth_spend(job, factor_growth(&prospect, decision->repetition));
        decision->lanes = factor_lanes(&prospect);
    }
    dependences_close(&dependences);
    return succeeded;
}

static bool decide(struct unroller *unroller, const struct loop *loop, struct decision *decision)
{
    const struct job *job = unroller->job;
    struct counter counter;
    decision->reason = reason_against(job, loop);
    if (decision->reason == CAIF_REASON_NONE) {
        decision->reason = refusal(job, loop, &counter);
    }
    if (decision->reason != CAIF_REASON_NONE) {
        return true;
    }
    if (!is_paper(job)) {
        return weigh(unroller, loop, &counter, decision);
    }

    decision->repetition.factor = 2;
    growth_spend(job, growth_size(loop));
    return true;
}

static void report_loop(const struct job *job, const struct loop *loop,
                        const struct decision *decision)
{
    bool is_missed = decision->reason != CAIF_REASON_NONE;
    struct remark remark = {
        .is_missed = is_missed,
        .name = is_missed ? "NotUnrolled" : "Unrolled",
        .summary = is_missed ? "loop not unrolled" : "loop unrolled",
        .subject = LLVMGetBasicBlockTerminator(loop->latch ? loop->latch : loop->header),
        .reason = decision->reason,
        .factor = is_missed ? 0 : decision->repetition.factor,
    };
    remarks_add(&job->report->remarks, &remark);
    job->report->counts.loops_unrolled += !is_missed;
}

/* The streams are found afresh, since rewriting an earlier loop may have replaced their starts. */
static bool remove_counter(struct unroller *unroller, LLVMBuilderRef builder,
                           struct isolated_loop *isolated)
{
    struct dependences dependences;
    struct streams streams;
    bool succeeded =
        dependences_open(&dependences, &unroller->alias, &unroller->loops, isolated->loop) &&
        streams_find(&streams, &dependences) &&
        streams_walk(&streams, &dependences, builder, isolated->preheader, &isolated->pacer);
    dependences_close(&dependences);
    if (isolated->pacer) {
        remarks_add_passed(&unroller->job->report->remarks, "CounterRemoved",
                           "loop ends on an address instead of its counter",
                           LLVMGetBasicBlockTerminator(isolated->loop->latch));
    }
    return succeeded;
}

static bool rewrite(struct unroller *unroller, struct unrolling *unrolling, const struct loop *loop,
                    const struct decision *decision)
{
    const struct job *job = unroller->job;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(job->ir->context);
    struct isolated_loop isolated = {.loop = loop};
    isolated.preheader = isolate_entry(builder, loop, "unroll.guard");
    isolated.exit = isolate_exit(builder, loop, "unroll.done");
    counter_find(job->ir, loop, &isolated.counter);

    struct arena arena = {0};
    bool succeeded =
        VECTOR_PUSH(unroller->arena, &unrolling->runs, (struct run){loop->latch, isolated.exit}) &&
        (!job->settings->remove_counters || remove_counter(unroller, builder, &isolated)) &&
        repeat_loop(job->ir, &arena, builder, &isolated, decision->repetition);
    if (succeeded && job->settings->split_sums && loop->blocks.count == 1 &&
        split_sums(builder, loop->header, decision->lanes)) {
        remarks_add_passed(&job->report->remarks, "SumSplit", "sum spread over several registers",
                           LLVMGetBasicBlockTerminator(loop->header));
    }
    arena_release(&arena);
    LLVMDisposeBuilder(builder);
    return succeeded;
}

/* Every loop is weighed before any changes, since the analyses are snapshots. */
static bool unroll_all(struct unroller *unroller, struct unrolling *unrolling)
{
    size_t count = unroller->loops.innermost.count;
    struct loop *const *loops = unroller->loops.innermost.items;
    struct decision *decisions = ARENA_NEW(unroller->arena, struct decision, count);
    bool succeeded = decisions || count == 0;
    for (size_t index = 0; succeeded && index < count; index++) {
        succeeded = decide(unroller, loops[index], &decisions[index]);
    }
    succeeded = succeeded && !alias_exhausted(&unroller->alias);

    for (size_t index = 0; succeeded && index < count; index++) {
        report_loop(unroller->job, loops[index], &decisions[index]);
        succeeded = decisions[index].reason != CAIF_REASON_NONE ||
                    rewrite(unroller, unrolling, loops[index], &decisions[index]);
    }
    return succeeded;
}

bool unroll_loops(const struct job *job, struct unrolling *unrolling)
{
    if (!job->settings->unroll) {
        return true;
    }

    struct unroller unroller = {.job = job, .arena = &unrolling->arena};
    alias_initialize(&unroller.alias, job->module);
    bool succeeded = loops_find(&unroller.loops, unroller.arena, job->function) &&
                     unroll_all(&unroller, unrolling);
    alias_forget(&unroller.alias);
    return succeeded;
}

/*
 * LLVM's scheduler lets a store pass an earlier access of another type, which is wrong where the
 * store reuses that memory. The back edge used to keep the iterations in order.
 */
static void untype_writes(const struct ir_module *ir, LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (!LLVMIsALoadInst(instruction)) {
            LLVMSetMetadata(instruction, ir->metadata_kinds[METADATA_TBAA], NULL);
        }
    }
}

void unroll_finish(const struct job *job, struct unrolling *unrolling)
{
    for (size_t index = 0; index < unrolling->runs.count; index++) {
        const struct run *run = &unrolling->runs.items[index];
        for (LLVMBasicBlockRef block = run->first; block != run->end;
             block = LLVMGetNextBasicBlock(block)) {
            untype_writes(job->ir, block);
        }
    }
    arena_release(&unrolling->arena);
}
