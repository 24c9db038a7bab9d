/*
 * The original body stays as the first iteration of a round, so it keeps its debug records. All
 * others are copied from it, one after another, at the end of the code so far.
 */
#include "fuse/loop/repeat.h"

#include "fuse/loop/overlap.h"
#include "ir/copy.h"
#include "ir/edit.h"
#include "ir/isolate.h"
#include "ir/walk.h"

enum {
    DEEPEST_OPTION = 2
};

/* What an iteration hands on: to the next through a phi, to the code after the loop, or both. */
struct carried {
    LLVMValueRef phi;      /* Of the header, or NULL. */
    LLVMValueRef exported; /* A phi of the exit, or NULL. */
    LLVMValueRef next;     /* What the original body hands on. */
    int64_t step;          /* Zero unless the phi moves by a constant. */

    LLVMValueRef value;                   /* At the end of the code so far. */
    LLVMValueRef anchor;                  /* Before the latest run of iterations. */
    LLVMValueRef skipped[DEEPEST_OPTION]; /* Before each option that is open. */
};

/* Code that runs only on a condition. */
struct option {
    unsigned depth;
    LLVMBasicBlockRef before;
    LLVMBasicBlockRef after; /* NULL if the condition always holds. */
};

struct repeater {
    const struct ir_module *ir;
    const struct isolated_loop *isolated;
    const struct loop *loop;
    LLVMBuilderRef builder;
    struct copy copy;
    VECTOR(struct carried) carried;
    VECTOR(LLVMValueRef) accesses; /* Of the original body. */
    LLVMValueRef back_branch;      /* The original one, which is taken out of its block. */
    LLVMBasicBlockRef end;         /* Of the code so far. It has no terminator. */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name being declared. */
#define FOR_EACH_CARRIED(each, repeater)                   \
    for (struct carried *each = (repeater)->carried.items; \
         each < (repeater)->carried.items + (repeater)->carried.count; each++)
/* NOLINTEND(bugprone-macro-parentheses) */

uint64_t repeat_added_copies(struct repetition repetition, uint64_t trips)
{
    uint64_t steps = round_up_to_power_of_two(repetition.factor) - 1;
    uint64_t rest = trips ? trips % repetition.factor : repetition.loops_over_rest ? 1 : steps;
    return repetition.factor - 1 + rest;
}

static bool list_export(struct repeater *repeater, struct arena *arena, LLVMValueRef exported)
{
    LLVMValueRef next = LLVMGetIncomingValue(exported, 0);
    FOR_EACH_CARRIED (carried, repeater) {
        if (carried->next == next) {
            carried->exported = exported;
            return true;
        }
    }
    struct carried carried = {
        .exported = exported, .next = next, .value = LLVMGetPoison(LLVMTypeOf(next))};
    return VECTOR_PUSH(arena, &repeater->carried, carried);
}

static bool list_accesses(struct repeater *repeater, struct arena *arena)
{
    bool succeeded = true;
    for (size_t index = 0; index < repeater->loop->blocks.count; index++) {
        FOR_EACH_INSTRUCTION (instruction, repeater->loop->blocks.items[index]) {
            if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
                succeeded = succeeded && VECTOR_PUSH(arena, &repeater->accesses, instruction);
            }
        }
    }
    return succeeded;
}

/* Gets all the memory that the rewriting needs. */
static bool prepare(struct repeater *repeater, struct arena *arena)
{
    const struct loop *loop = repeater->loop;
    bool succeeded = true;
    FOR_EACH_PHI (phi, loop->header) {
        struct carried carried = {
            .phi = phi,
            .next = loop_next_value(loop, phi),
            .step = counter_step(repeater->ir, loop, phi),
            .value = edit_incoming_from(phi, repeater->isolated->preheader),
        };
        succeeded = succeeded && VECTOR_PUSH(arena, &repeater->carried, carried);
    }
    FOR_EACH_PHI (phi, repeater->isolated->exit) {
        succeeded = succeeded && list_export(repeater, arena, phi);
    }
    return succeeded && list_accesses(repeater, arena) &&
           copy_prepare(&repeater->copy, arena, loop->blocks.items, loop->blocks.count) &&
           copy_substitute(&repeater->copy, repeater->back_branch, repeater->back_branch) &&
           loop_add_hint(loop, arena, "llvm.loop.unroll.disable");
}

static LLVMBasicBlockRef new_block(const struct repeater *repeater, const char *name)
{
    return LLVMInsertBasicBlockInContext(repeater->ir->context, repeater->isolated->exit, name);
}

/* Goes on building at the end of a block, at the source location of the loop's own branch. */
static void continue_in(struct repeater *repeater, LLVMBasicBlockRef block)
{
    repeater->end = block;
    LLVMPositionBuilderAtEnd(repeater->builder, block);
    edit_locate_at(repeater->builder, repeater->back_branch);
}

static LLVMValueRef word(const struct repeater *repeater, uint64_t value)
{
    return LLVMConstInt(LLVMInt64TypeInContext(repeater->ir->context), value, false);
}

/* An integer or a pointer, as a word. */
static LLVMValueRef build_word(const struct repeater *repeater, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMInt64TypeInContext(repeater->ir->context);
    return ir_is_pointer(value) ? LLVMBuildPtrToInt(repeater->builder, value, type, "")
                                : LLVMBuildZExtOrBitCast(repeater->builder, value, type, "");
}

/* `start` plus `count` steps, with no promise not to wrap. */
static LLVMValueRef build_advanced(const struct repeater *repeater, LLVMValueRef start,
                                   int64_t step, LLVMValueRef count)
{
    LLVMBuilderRef builder = repeater->builder;
    LLVMValueRef travel = LLVMBuildMul(builder, count, word(repeater, (uint64_t)step), "");
    return edit_build_sum(builder, start, travel);
}

/* Ends the code so far. It goes on in `inside`, or in a new block if that is NULL. */
static struct option open_option(struct repeater *repeater, unsigned depth, LLVMValueRef condition,
                                 LLVMBasicBlockRef inside)
{
    struct option option = {depth, repeater->end, NULL};
    if (LLVMIsAConstantInt(condition) && !LLVMIsNull(condition)) {
        if (inside) {
            LLVMBuildBr(repeater->builder, inside);
            continue_in(repeater, inside);
        }
        return option;
    }

    FOR_EACH_CARRIED (carried, repeater) {
        carried->skipped[depth] = carried->value;
    }
    inside = inside ? inside : new_block(repeater, "unroll.rest");
    option.after = new_block(repeater, "unroll.join");
    LLVMBuildCondBr(repeater->builder, condition, inside, option.after);
    continue_in(repeater, inside);
    return option;
}

static void close_option(struct repeater *repeater, struct option option)
{
    if (!option.after) {
        return;
    }
    LLVMBasicBlockRef inside = repeater->end;
    LLVMBuildBr(repeater->builder, option.after);
    LLVMMoveBasicBlockBefore(option.after, repeater->isolated->exit);

    continue_in(repeater, option.after);
    FOR_EACH_CARRIED (carried, repeater) {
        LLVMValueRef phi = LLVMBuildPhi(repeater->builder, LLVMTypeOf(carried->next), "");
        edit_add_incoming(phi, carried->skipped[option.depth], option.before);
        edit_add_incoming(phi, carried->value, inside);
        carried->value = phi;
    }
}

static void set_anchors(const struct repeater *repeater)
{
    FOR_EACH_CARRIED (carried, repeater) {
        carried->anchor = carried->value;
    }
}

/* Turns (i + step) + step into i + 2 * step, the only form whose no-wrap flags LLVM will use. */
static void step_from_anchor(const struct carried *carried, unsigned steps)
{
    LLVMValueRef step = LLVMGetOperand(carried->next, 1);
    int64_t total = LLVMConstIntGetSExtValue(step) * steps;
    LLVMValueRef constant = LLVMConstInt(LLVMTypeOf(step), (uint64_t)total, true);
    if (LLVMConstIntGetSExtValue(constant) == total) {
        LLVMSetOperand(carried->value, 0, carried->anchor);
        LLVMSetOperand(carried->value, 1, constant);
    }
}

/* Tells the latest iteration, or the original for an empty `copy`, its place. It may lose facts. */
static void mark_iteration(const struct repeater *repeater, const struct copy *copy,
                           unsigned number, unsigned count)
{
    for (size_t index = 0; index < repeater->accesses.count; index++) {
        overlap_mark_iteration(repeater->ir, repeater->copy.arena,
                               copy_of(copy, repeater->accesses.items[index]), number, count);
    }
}

/* Appends iteration `number` of a run of `count`. Everything is listed, so substitution is safe. */
static void append_iteration(struct repeater *repeater, unsigned number, unsigned count)
{
    struct copy *copy = &repeater->copy;
    FOR_EACH_CARRIED (carried, repeater) {
        if (carried->phi) {
            copy_substitute(copy, carried->phi, carried->value);
        }
    }
    copy_substitute_block(copy, repeater->loop->header, repeater->end);
    copy_build(copy, repeater->builder, repeater->isolated->exit, "unroll.body");
    if (count > 1) {
        mark_iteration(repeater, copy, number, count);
    }

    FOR_EACH_CARRIED (carried, repeater) {
        carried->value = copy_of(copy, carried->next);
        if (carried->step != 0) {
            step_from_anchor(carried, number + 1);
        }
    }
    continue_in(repeater, copy_of_block(copy, repeater->loop->latch));
}

/* Ends a loop like the original, with a branch that keeps its hints and weights. */
static void build_back_branch(struct repeater *repeater, LLVMValueRef condition,
                              LLVMBasicBlockRef header)
{
    unsigned back_edge = LLVMGetSuccessor(repeater->back_branch, 0) != repeater->loop->header;
    LLVMBasicBlockRef after = new_block(repeater, "unroll.after");
    LLVMValueRef branch = edit_build_copy(repeater->builder, repeater->back_branch);
    LLVMSetCondition(branch, condition);
    LLVMSetSuccessor(branch, back_edge, header);
    LLVMSetSuccessor(branch, 1 - back_edge, after);
    continue_in(repeater, after);
}

static const struct carried *find_pacer(const struct repeater *repeater)
{
    FOR_EACH_CARRIED (carried, repeater) {
        if (carried->phi && carried->phi == repeater->isolated->pacer) {
            return carried;
        }
    }
    return NULL;
}

/* The counts are words. All but `has_round` may wrap. */
struct counts {
    LLVMValueRef has_round;
    LLVMValueRef whole; /* Iterations in whole rounds. */
    LLVMValueRef rest;
};

/* Whether a counter with an even step will pass its bound without ever being equal to it. */
static LLVMValueRef build_misses_bound(const struct repeater *repeater)
{
    LLVMBuilderRef builder = repeater->builder;
    const struct counter *counter = &repeater->isolated->counter;
    LLVMValueRef difference = LLVMBuildXor(builder, build_word(repeater, counter->start),
                                           build_word(repeater, counter->bound), "");
    uint64_t fixed_bits = ((uint64_t)counter->step & -(uint64_t)counter->step) - 1;
    difference = LLVMBuildAnd(builder, difference, word(repeater, fixed_bits), "");
    LLVMValueRef misses = LLVMBuildIsNotNull(builder, difference, "");
    return LLVMIsAConstantInt(misses) ? misses : LLVMBuildFreeze(builder, misses, "");
}

/* A loop that its counter never ends stays in its rounds, which then never end either. */
static LLVMValueRef build_has_round(const struct repeater *repeater, LLVMValueRef back_edges,
                                    LLVMValueRef whole, unsigned factor)
{
    LLVMBuilderRef builder = repeater->builder;
    const struct carried *pacer = find_pacer(repeater);
    if (pacer) {
        /* A stream cannot wrap, and the end of the rounds needs this product anyway. */
        LLVMValueRef step = word(repeater, (uint64_t)pacer->step);
        return LLVMBuildIsNotNull(builder, LLVMBuildMul(builder, whole, step, ""), "");
    }

    const struct counter *counter = &repeater->isolated->counter;
    LLVMValueRef has_round =
        LLVMBuildICmp(builder, LLVMIntUGE, back_edges, word(repeater, factor - 1), "");
    bool may_miss = counter->continues == LLVMIntNE && counter->step % 2 == 0;
    return may_miss ? LLVMBuildOr(builder, has_round, build_misses_bound(repeater), "") : has_round;
}

static struct counts build_counts(const struct repeater *repeater, unsigned factor)
{
    LLVMBuilderRef builder = repeater->builder;
    const struct counter *counter = &repeater->isolated->counter;
    LLVMValueRef back_edges = build_word(
        repeater, counter_build_back_edges(repeater->ir, builder, counter, counter->start));
    LLVMValueRef trips = LLVMBuildAdd(builder, back_edges, word(repeater, 1), "trips");

    struct counts counts;
    counts.rest = LLVMBuildURem(builder, trips, word(repeater, factor), "rest");
    counts.whole = LLVMBuildSub(builder, trips, counts.rest, "whole");
    counts.has_round = build_has_round(repeater, back_edges, counts.whole, factor);
    return counts;
}

/* Builds, before the rounds, what their test compares with. */
static LLVMValueRef build_limit(const struct repeater *repeater, const struct counts *counts)
{
    const struct counter *counter = &repeater->isolated->counter;
    const struct carried *pacer = find_pacer(repeater);
    if (!pacer) {
        return build_advanced(repeater, counter->bound, -counter->step, counts->rest);
    }

    /* If strength reduction could see that both pointers share a base, it would count again. */
    LLVMValueRef end = build_advanced(repeater, pacer->value, pacer->step, counts->whole);
    return LLVMBuildFreeze(repeater->builder, end, "end");
}

/* The condition of the back branch after the iteration that was copied last. */
static LLVMValueRef build_test(const struct repeater *repeater, LLVMValueRef limit)
{
    const struct carried *pacer = find_pacer(repeater);
    if (pacer) {
        bool continues = LLVMGetSuccessor(repeater->back_branch, 0) == repeater->loop->header;
        return LLVMBuildICmp(repeater->builder, continues ? LLVMIntNE : LLVMIntEQ, pacer->value,
                             limit, "");
    }

    LLVMValueRef test = LLVMGetCondition(repeater->back_branch);
    LLVMValueRef sides[2];
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef operand = LLVMGetOperand(test, side);
        bool is_bound = operand == repeater->isolated->counter.bound;
        sides[side] = is_bound ? limit : copy_of(&repeater->copy, operand);
    }
    return LLVMBuildICmp(repeater->builder, LLVMGetICmpPredicate(test), sides[0], sides[1], "");
}

/* Gives the header's phis what a whole round hands on. They still name the original latch. */
static void close_phis(const struct repeater *repeater)
{
    FOR_EACH_CARRIED (carried, repeater) {
        if (carried->phi) {
            unsigned entry = LLVMGetIncomingBlock(carried->phi, 0) != repeater->loop->latch;
            LLVMSetOperand(carried->phi, entry, carried->value);
        }
    }
}

/* An integer counter that only later code needs is computed there, and need not run in the loop. */
static void recompute_counters(const struct repeater *repeater, const struct counts *counts)
{
    FOR_EACH_CARRIED (carried, repeater) {
        if (carried->step != 0 && !ir_is_pointer(carried->phi)) {
            LLVMValueRef start = loop_first_value(repeater->loop, carried->phi);
            carried->value = build_advanced(repeater, start, carried->step, counts->whole);
        }
    }
}

/* Builds the unrolled loop from its preheader on, and returns its latch. */
static LLVMBasicBlockRef build_rounds(struct repeater *repeater, const struct counts *counts,
                                      unsigned factor)
{
    LLVMValueRef limit = build_limit(repeater, counts);
    LLVMBuildBr(repeater->builder, repeater->loop->header);

    FOR_EACH_CARRIED (carried, repeater) {
        carried->anchor = carried->phi;
        carried->value = carried->next;
    }
    continue_in(repeater, repeater->loop->latch);
    for (unsigned number = 1; number < factor; number++) {
        append_iteration(repeater, number, factor);
    }

    LLVMBasicBlockRef latch = repeater->end;
    close_phis(repeater);
    build_back_branch(repeater, build_test(repeater, limit), repeater->loop->header);
    if (repeater->isolated->pacer) {
        recompute_counters(repeater, counts);
    }
    return latch;
}

static void build_rest_as_loop(struct repeater *repeater)
{
    LLVMBasicBlockRef before = repeater->end;
    LLVMBasicBlockRef header = new_block(repeater, "unroll.rest");
    LLVMBuildBr(repeater->builder, header);

    continue_in(repeater, header);
    FOR_EACH_CARRIED (carried, repeater) {
        LLVMValueRef phi = LLVMBuildPhi(repeater->builder, LLVMTypeOf(carried->next), "");
        edit_add_incoming(phi, carried->value, before);
        carried->value = phi;
    }
    set_anchors(repeater);
    append_iteration(repeater, 0, 1);

    FOR_EACH_CARRIED (carried, repeater) {
        edit_add_incoming(carried->anchor, carried->value, repeater->end);
    }
    LLVMValueRef test = copy_of(&repeater->copy, LLVMGetCondition(repeater->back_branch));
    build_back_branch(repeater, test, header);
}

static void append_run(struct repeater *repeater, unsigned count)
{
    set_anchors(repeater);
    for (unsigned number = 0; number < count; number++) {
        append_iteration(repeater, number, count);
    }
}

/* Tests of single bits would all be hoisted out of an outer loop, and take a register each. */
static void build_rest_in_steps(struct repeater *repeater, LLVMValueRef rest, unsigned factor)
{
    LLVMBuilderRef builder = repeater->builder;
    for (unsigned count = round_up_to_power_of_two(factor) / 2; count > 0; count /= 2) {
        LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntUGE, rest, word(repeater, count), "");
        struct option option = open_option(repeater, 1, fits, NULL);
        append_run(repeater, count);
        LLVMValueRef less = LLVMBuildSub(builder, rest, word(repeater, count), "");
        LLVMBasicBlockRef inside = repeater->end;
        close_option(repeater, option);

        LLVMValueRef left = LLVMBuildPhi(builder, LLVMTypeOf(rest), "rest");
        edit_add_incoming(left, rest, option.before);
        edit_add_incoming(left, less, inside);
        rest = left;
    }
}

static void build_rest(struct repeater *repeater, LLVMValueRef rest, struct repetition repetition)
{
    if (LLVMIsAConstantInt(rest)) {
        append_run(repeater, LLVMConstIntGetZExtValue(rest));
        return;
    }

    struct option option =
        open_option(repeater, 0, LLVMBuildIsNotNull(repeater->builder, rest, ""), NULL);
    if (repetition.factor == 2) {
        append_run(repeater, 1);
    } else if (repetition.loops_over_rest) {
        build_rest_as_loop(repeater);
    } else {
        build_rest_in_steps(repeater, rest, repetition.factor);
    }
    close_option(repeater, option);
}

static void build_exit(const struct repeater *repeater)
{
    LLVMBuildBr(repeater->builder, repeater->isolated->exit);
    FOR_EACH_CARRIED (carried, repeater) {
        if (carried->exported) {
            LLVMReplaceAllUsesWith(carried->exported, carried->value);
            LLVMInstructionEraseFromParent(carried->exported);
        }
    }
}

static void rewrite(struct repeater *repeater, struct repetition repetition)
{
    const struct loop *loop = repeater->loop;
    LLVMBasicBlockRef guard = repeater->isolated->preheader;
    LLVMBasicBlockRef preheader = isolate_entry(repeater->builder, loop, "unroll.enter");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(guard));
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(preheader));
    LLVMInstructionRemoveFromParent(repeater->back_branch);

    continue_in(repeater, guard);
    struct counts counts = build_counts(repeater, repetition.factor);
    struct option rounds = open_option(repeater, 0, counts.has_round, preheader);
    LLVMBasicBlockRef latch = build_rounds(repeater, &counts, repetition.factor);
    close_option(repeater, rounds);
    build_rest(repeater, counts.rest, repetition);
    build_exit(repeater);

    mark_iteration(repeater, &(struct copy){0}, 0, repetition.factor);
    LLVMDeleteInstruction(repeater->back_branch);
    if (latch != loop->latch) {
        edit_rename_predecessor(repeater->builder, loop->header, loop->latch, latch);
    }
}

bool repeat_loop(const struct ir_module *ir, struct arena *arena, LLVMBuilderRef builder,
                 const struct isolated_loop *isolated, struct repetition repetition)
{
    struct repeater repeater = {
        .ir = ir,
        .isolated = isolated,
        .loop = isolated->loop,
        .builder = builder,
        .back_branch = LLVMGetBasicBlockTerminator(isolated->loop->latch),
    };
    if (!prepare(&repeater, arena)) {
        return false;
    }
    rewrite(&repeater, repetition);
    return !arena->exhausted;
}
