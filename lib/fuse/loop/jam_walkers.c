#include "fuse/loop/jam_walkers.h"

#include "ir/counter.h"
#include "ir/edit.h"
#include "ir/integer.h"
#include "ir/walk.h"

/* `next` is `phi` plus `step`, an operand of a `getelementptr`. */
struct walker {
    LLVMValueRef phi;
    LLVMValueRef next;
    LLVMValueRef step;
};

static bool match_walker(const struct loop *loop, LLVMValueRef phi, struct walker *walker)
{
    LLVMValueRef next = LLVMIsAGetElementPtrInst(loop_next_value(loop, phi));
    if (!next || !ir_is_pointer(phi) || LLVMGetNumOperands(next) != 2 ||
        LLVMGetOperand(next, 0) != phi) {
        return false;
    }
    *walker = (struct walker){phi, next, LLVMGetOperand(next, 1)};
    return integer_width(walker->step) == 64;
}

/* Whether a use hands a value to the next iteration of a loop around `loop`. */
static bool is_carried_on(const struct loop *loop, LLVMUseRef use)
{
    LLVMValueRef phi = LLVMIsAPHINode(LLVMGetUser(use));
    for (const struct loop *outer = loop->parent; phi && outer; outer = outer->parent) {
        if (LLVMGetInstructionParent(phi) == outer->header) {
            return true;
        }
    }
    return false;
}

static LLVMUseRef find_carried_use(const struct loop *loop, LLVMValueRef value)
{
    FOR_EACH_USE (use, value) {
        if (is_carried_on(loop, use)) {
            return use;
        }
    }
    return NULL;
}

/* The block before the outermost loop in which the length of the walk is fixed; or NULL. */
static LLVMBasicBlockRef where_length_is_known(const struct loop *loop,
                                               const struct counter *counter,
                                               const struct walker *walker)
{
    LLVMBasicBlockRef block = NULL;
    for (const struct loop *outer = loop->parent;
         outer && loop_entering_block(outer) && !loop_defines(outer, counter->start) &&
         !loop_defines(outer, counter->bound) && !loop_defines(outer, walker->step);
         outer = outer->parent) {
        block = loop_entering_block(outer);
    }
    return block;
}

static bool ends_in_branch(LLVMBasicBlockRef block)
{
    return block && LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
}

static void position_at_exit(LLVMBuilderRef builder, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(block));
    edit_locate_at(builder, LLVMGetBasicBlockTerminator(block));
}

static void close_walker(const struct ir_module *ir, const struct loop *loop,
                         const struct counter *counter, const struct walker *walker)
{
    LLVMBasicBlockRef early = where_length_is_known(loop, counter, walker);
    if (!ends_in_branch(early) || !find_carried_use(loop, walker->next)) {
        return;
    }

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir->context);
    LLVMTypeRef wide = LLVMTypeOf(walker->step);
    position_at_exit(builder, early);
    LLVMValueRef back_edges = counter_build_back_edges(ir, builder, counter, counter->start);
    back_edges = LLVMBuildIntCast2(builder, back_edges, wide, false, "");
    LLVMValueRef trips = LLVMBuildAdd(builder, back_edges, LLVMConstInt(wide, 1, false), "");
    LLVMValueRef length = LLVMBuildMul(builder, trips, walker->step, "walk.length");

    position_at_exit(builder, loop_entering_block(loop));
    LLVMValueRef end = LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(walker->next),
                                     loop_first_value(loop, walker->phi), &length, 1, "walk.end");
    LLVMDisposeBuilder(builder);

    for (LLVMUseRef use; (use = find_carried_use(loop, walker->next));) {
        edit_set_use(use, end);
    }
}

void jam_close_walkers(const struct ir_module *ir, const struct loop *loop)
{
    struct counter counter;
    if (!loop->parent || !loop->latch || !ends_in_branch(loop_entering_block(loop)) ||
        loop_leaves_before_latch(loop) || !counter_find(ir, loop, &counter)) {
        return;
    }
    FOR_EACH_PHI (phi, loop->header) {
        struct walker walker;
        if (match_walker(loop, phi, &walker)) {
            close_walker(ir, loop, &counter, &walker);
        }
    }
}
