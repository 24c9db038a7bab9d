/*
 * LLVM keeps the narrow counter, since it wraps if the bound lies beyond its type. But then every
 * value passes the test and the loop never ends, which a `mustprogress` loop may not do.
 */
#include "fuse/loop/widen.h"

#include "ir/counter.h"
#include "ir/edit.h"
#include "ir/walk.h"

/* The `zext` in a latch that continues while `zext x` is below a bound; or NULL. */
static LLVMValueRef find_extension(const struct loop *loop)
{
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(loop->latch));
    LLVMValueRef test =
        branch && LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    if (!test || LLVMGetSuccessor(branch, 0) != loop->header) {
        return NULL;
    }
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    unsigned side = predicate == LLVMIntUGT;
    bool is_bounded = (predicate == LLVMIntULT || predicate == LLVMIntUGT) &&
                      !loop_defines(loop, LLVMGetOperand(test, 1 - side));
    return is_bounded ? LLVMIsAZExtInst(LLVMGetOperand(test, side)) : NULL;
}

/* The start of the counter that `next` steps by one, if it is a constant that leaves room. */
static LLVMValueRef find_start(const struct ir_module *ir, const struct loop *loop,
                               LLVMValueRef next)
{
    FOR_EACH_PHI (phi, loop->header) {
        if (loop_next_value(loop, phi) == next && counter_step(ir, loop, phi) == 1) {
            LLVMValueRef start = LLVMIsAConstantInt(loop_first_value(loop, phi));
            return start && LLVMConstIntGetSExtValue(start) >= 0 ? start : NULL;
        }
    }
    return NULL;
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
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(loop->header));
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(start), "wide");
    edit_add_incoming(phi, start, loop_entering_block(loop));
    edit_add_incoming(phi, extension, loop->latch);
    return phi;
}

static void widen(const struct ir_module *ir, LLVMBuilderRef builder, const struct loop *loop)
{
    LLVMValueRef extension = loop->latch && loop_entering_block(loop) ? find_extension(loop) : NULL;
    LLVMValueRef next = extension ? LLVMGetOperand(extension, 0) : NULL;
    LLVMValueRef start = next ? find_start(ir, loop, next) : NULL;
    if (!start || !counter_must_end_loop(ir, loop)) {
        return;
    }

    LLVMTypeRef type = LLVMTypeOf(extension);
    start = LLVMConstInt(type, LLVMConstIntGetZExtValue(start), false);
    LLVMValueRef phi = wide_phi(builder, loop, extension, start);
    LLVMSetNUW(next, true);
    LLVMPositionBuilderBefore(builder, extension);
    edit_replace(extension, LLVMBuildNUWAdd(builder, phi, LLVMConstInt(type, 1, false), ""));
}

bool widen_counters(const struct job *job)
{
    if (job->settings->level != LEVEL_FULL || !job->settings->unroll ||
        job->target.prefers_small_code) {
        return true;
    }

    struct arena arena = {0};
    struct loops loops;
    bool succeeded = loops_find(&loops, &arena, job->function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(job->ir->context);
    for (size_t index = 0; succeeded && index < loops.all.count; index++) {
        widen(job->ir, builder, loops.all.items[index]);
    }
    LLVMDisposeBuilder(builder);
    arena_release(&arena);
    return succeeded;
}
