/*
 * LLVM keeps the narrow counter, since it wraps if the bound lies beyond its type. But then every
 * value passes the test and the loop never ends, which a `mustprogress` loop may not do.
 */
#include "fuse/loop/widen.h"

#include "ir/counter.h"
#include "ir/edit.h"
#include "ir/walk.h"

/* Whether an edge is taken while `zext x` is below a bound, or at most that. */
static bool find_test(LLVMBasicBlockRef from, LLVMBasicBlockRef to, struct comparison *test)
{
    for (unsigned side = 0; side < 2 && comparison_read(from, to, side, test); side++) {
        bool is_below = test->predicate == LLVMIntULT || test->predicate == LLVMIntULE ||
                        test->predicate == LLVMIntSLT || test->predicate == LLVMIntSLE;
        if (is_below && LLVMIsAZExtInst(test->left)) {
            return true;
        }
    }
    return false;
}

static LLVMValueRef find_narrow_phi(const struct ir_module *ir, const struct loop *loop,
                                    LLVMValueRef next)
{
    FOR_EACH_PHI (phi, loop->header) {
        if (loop_next_value(loop, phi) == next && counter_step(ir, loop, phi) == 1) {
            return phi;
        }
    }
    return NULL;
}

static LLVMBasicBlockRef only_predecessor(LLVMBasicBlockRef block)
{
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    LLVMValueRef user = use && !LLVMGetNextUse(use) ? LLVMIsAInstruction(LLVMGetUser(use)) : NULL;
    return user ? LLVMGetInstructionParent(user) : NULL;
}

/*
 * The start, extended; or NULL. The first step is not tested by the latch, so the start must be a
 * constant that leaves room for it, or have passed the same test on the way in.
 */
static LLVMValueRef find_wide_start(const struct loop *loop, const struct comparison *test,
                                    LLVMValueRef start)
{
    if (LLVMIsAConstantInt(start)) {
        bool has_room = LLVMConstIntGetSExtValue(start) >= 0;
        return has_room
                   ? LLVMConstInt(LLVMTypeOf(test->left), LLVMConstIntGetZExtValue(start), false)
                   : NULL;
    }

    LLVMBasicBlockRef entering = loop_entering_block(loop);
    LLVMBasicBlockRef earlier = only_predecessor(entering);
    struct comparison guard;
    if (!find_test(entering, loop->header, &guard) &&
        !(earlier && find_test(earlier, entering, &guard))) {
        return NULL;
    }
    bool is_as_strong = guard.predicate == test->predicate || guard.predicate == LLVMIntSLT;
    bool is_same = guard.right == test->right && LLVMGetOperand(guard.left, 0) == start;
    return is_as_strong && is_same ? guard.left : NULL;
}

/* LLVM has often made a phi of the extended values already. */
static LLVMValueRef wide_phi(LLVMBuilderRef builder, const struct loop *loop,
                             LLVMValueRef extension, LLVMValueRef start)
{
    FOR_EACH_PHI (phi, loop->header) {
        if (loop_next_value(loop, phi) == extension && loop_first_value(loop, phi) == start) {
            return phi;
        }
    }
    LLVMValueRef phi = edit_build_phi(builder, loop->header, LLVMTypeOf(start), "wide");
    edit_add_incoming(phi, start, loop_entering_block(loop));
    edit_add_incoming(phi, extension, loop->latch);
    return phi;
}

static void widen(const struct job *job, LLVMBuilderRef builder, const struct loop *loop)
{
    const struct ir_module *ir = job->ir;
    struct comparison test;
    if (!loop->latch || !loop_entering_block(loop) ||
        !find_test(loop->latch, loop->header, &test) || loop_defines(loop, test.right) ||
        !loop_defines(loop, test.left)) {
        return;
    }
    LLVMValueRef next = LLVMGetOperand(test.left, 0);
    LLVMValueRef narrow = find_narrow_phi(ir, loop, next);
    LLVMValueRef start =
        narrow ? find_wide_start(loop, &test, loop_first_value(loop, narrow)) : NULL;
    if (!start || !counter_must_end_loop(ir, loop)) {
        return;
    }

    LLVMValueRef phi = wide_phi(builder, loop, test.left, start);
    LLVMSetNUW(next, true);
    LLVMPositionBuilderBefore(builder, test.left);
    LLVMValueRef sum = LLVMBuildNUWAdd(builder, phi, LLVMConstInt(LLVMTypeOf(phi), 1, false), "");
    LLVMSetNSW(sum, true);
    edit_replace(test.left, sum);
    remarks_add_passed(&job->report->remarks, "Widened", "counter widened to its bound's type",
                       LLVMGetBasicBlockTerminator(loop->latch));
}

bool widen_counters(const struct job *job)
{
    if (job->settings->level != LEVEL_FULL || !job->settings->widen_counters) {
        return true;
    }

    struct arena arena = {0};
    struct loops loops;
    bool succeeded = loops_find(&loops, &arena, job->function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(job->ir->context);
    for (size_t index = 0; succeeded && index < loops.all.count; index++) {
        widen(job, builder, loops.all.items[index]);
    }
    LLVMDisposeBuilder(builder);
    arena_release(&arena);
    return succeeded;
}
