/*
 * Only a counted loop of one block gains: the iterations of any other stay in separate blocks. If
 * its accesses may overlap, it is first versioned, and the check is taken to pass.
 */
#include "ise/lift/unroll.h"

#include "fuse/loop/growth.h"
#include "fuse/loop/repeat.h"
#include "fuse/loop/version.h"
#include "fuse/tidy.h"
#include "ir/copy.h"
#include "ir/effects.h"
#include "ir/isolate.h"
#include "ir/walk.h"
#include "ise/lift/trips.h"

/* In IR instructions. */
enum {
    LARGEST_ROUND = 640,
    MOST_ADDED = 40000, /* To a module. */
};

struct choice {
    LLVMBasicBlockRef header;
    unsigned factor;
    double trips;      /* Each time that the loop is entered. */
    double rest_trips; /* Those of them that fill no round. */
};

struct unroller {
    const struct job *job;
    struct block_weights *weights;
    struct unroll_budget *budget;
    struct unrolling *unrolling;
    VECTOR(struct choice) choices;
    struct map chosen; /* Each of their headers -> itself. */
};

/* Legality. */
static bool can_unroll(const struct ir_module *ir, const struct loop *loop, struct counter *counter)
{
    return loop->blocks.count == 1 && isolate_is_possible(loop) &&
           loop_is_entered_by_branch(loop) && !loop_has_hint(loop, "llvm.loop.unroll.disable") &&
           !loop_has_hint(loop, "llvm.loop.disable_nonforced") &&
           copy_is_possible(&loop->header, 1) && !copy_declares_scope(ir, &loop->header, 1) &&
           counter_find(ir, loop, counter);
}

/* A call would keep the iterations apart. */
static bool calls_out(const struct ir_module *ir, LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (effects_is_call(instruction) && !effects_is_computation(ir, instruction) &&
            ir_intrinsic(ir, instruction) != INTRINSIC_ASSUME) {
            return true;
        }
    }
    return false;
}

/* Profitability. A factor of one leaves the loop alone. */
static struct choice choose(const struct unroller *self, const struct loop *loop,
                            const struct counter *counter)
{
    struct trips trips = trips_of(self->weights, loop, counter);
    uint64_t size = growth_size(loop);
    uint64_t room = min_u64(LARGEST_ROUND, MOST_ADDED - self->budget->added_instructions);
    unsigned factor = self->budget->factor;
    while (factor > 1 && (factor > trips.whole || factor * size > room)) {
        factor /= 2;
    }
    return (struct choice){loop->header, factor, trips.mean, trips_left_over(trips, factor)};
}

static bool consider(struct unroller *self, const struct loop *loop)
{
    struct counter counter;
    if (!loop_is_warm(self->weights, loop) || !can_unroll(self->job->ir, loop, &counter) ||
        calls_out(self->job->ir, loop->header)) {
        return true;
    }

    struct choice choice = choose(self, loop, &counter);
    if (choice.factor < 2) {
        return true;
    }
    self->budget->added_instructions += choice.factor * growth_size(loop);
    struct arena *arena = self->weights->arena;
    return VECTOR_PUSH(arena, &self->choices, choice) &&
           map_put(arena, &self->chosen, pointer_key(loop->header), loop->header);
}

/* Versions just the chosen loops, whether or not their accesses would then fuse. */
static bool version_chosen(struct unroller *self)
{
    struct block_weights *weights = self->weights;
    struct loops before = weights->loops;
    bool succeeded = true;
    for (size_t index = 0; succeeded && index < before.innermost.count; index++) {
        const struct loop *loop = before.innermost.items[index];
        succeeded = !loop->latch || map_find(&self->chosen, pointer_key(loop->header)) ||
                    loop_add_hint(loop, weights->arena, "llvm.loop.licm_versioning.disable");
    }

    struct settings forced = *self->job->settings;
    forced.level = LEVEL_FULL;
    forced.cost_model = false;
    struct job job = *self->job;
    job.settings = &forced;
    succeeded = succeeded && version_loops(&job) && block_weights_survey(weights);

    for (size_t index = 0; succeeded && index < weights->loops.innermost.count; index++) {
        LLVMBasicBlockRef header = weights->loops.innermost.items[index]->header;
        bool is_fallback = !cfg_node_of(&before.cfg, header);
        succeeded = !is_fallback || block_weight_set(weights, header, 0);
    }
    return succeeded;
}

/* The block that runs once for each iteration of the rest. NULL if the rest is straight code. */
static LLVMBasicBlockRef find_rest(const struct isolated_loop *isolated)
{
    for (LLVMBasicBlockRef block = LLVMGetPreviousBasicBlock(isolated->exit);
         block != isolated->loop->header; block = LLVMGetPreviousBasicBlock(block)) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (ir_is_conditional_branch(branch)) {
            return LLVMGetSuccessor(branch, 1) == block ? block : LLVMGetSuccessor(branch, 0);
        }
    }
    return NULL;
}

/* The new blocks lie from the preheader to the exit. */
static bool share_weight(struct block_weights *weights, const struct isolated_loop *isolated,
                         const struct choice *choice)
{
    double entries = block_weight(weights, choice->header) / choice->trips;
    double rounds = (choice->trips - choice->rest_trips) / choice->factor;
    LLVMBasicBlockRef rest = find_rest(isolated);

    bool succeeded = true;
    LLVMBasicBlockRef end = LLVMGetNextBasicBlock(isolated->exit);
    for (LLVMBasicBlockRef block = isolated->preheader; succeeded && block != end;
         block = LLVMGetNextBasicBlock(block)) {
        double runs = block == choice->header ? rounds : block == rest ? choice->rest_trips : 1;
        succeeded = block_weight_set(weights, block, entries * runs);
    }
    return succeeded;
}

/* Rewriting. */
static bool unroll_one(struct unroller *self, LLVMBuilderRef builder, const struct choice *choice)
{
    const struct ir_module *ir = self->job->ir;
    const struct loop *loop = loops_around(&self->weights->loops, choice->header);
    struct isolated_loop isolated = {.loop = loop};
    if (!counter_find(ir, loop, &isolated.counter)) {
        return true; /* Versioning has changed its test. */
    }
    isolated.preheader = isolate_entry(builder, loop, "unroll.guard");
    isolated.exit = isolate_exit(builder, loop, "unroll.done");
    counter_find(ir, loop, &isolated.counter);

    struct unrolling *unrolling = self->unrolling;
    struct repetition repetition = {.factor = choice->factor, .loops_over_rest = true};
    self->budget->loop_count++;
    return VECTOR_PUSH(&unrolling->arena, &unrolling->runs,
                       (struct run){loop->header, isolated.exit}) &&
           repeat_loop(ir, &unrolling->arena, builder, &isolated, repetition) &&
           share_weight(self->weights, &isolated, choice);
}

static bool unroll_chosen(struct unroller *self)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(self->job->ir->context);
    bool succeeded = true;
    for (size_t index = 0; succeeded && index < self->choices.count; index++) {
        succeeded = unroll_one(self, builder, &self->choices.items[index]);
    }
    LLVMDisposeBuilder(builder);
    return succeeded;
}

bool unroll_for_search(const struct job *job, struct block_weights *weights,
                       struct unroll_budget *budget, struct unrolling *unrolling)
{
    if (budget->factor < 2 || job->target.is_unoptimized) {
        return true;
    }

    struct unroller self = {
        .job = job, .weights = weights, .budget = budget, .unrolling = unrolling};
    bool succeeded = true;
    for (size_t index = 0; succeeded && index < weights->loops.innermost.count; index++) {
        succeeded = consider(&self, weights->loops.innermost.items[index]);
    }
    if (!succeeded || self.choices.count == 0) {
        return succeeded;
    }

    succeeded = module_begin_rewrite(job->module, job->function) && version_chosen(&self) &&
                unroll_chosen(&self) && tidy_function(job);
    return succeeded && block_weights_survey(weights);
}
