#include "fuse/loop/jam_walkers.h"

#include "ir/counter.h"
#include "ir/edit.h"
#include "ir/integer.h"
#include "ir/walk.h"

enum {
    MOST_STEPS = 4
};

/* The phi's next value is itself, moved by some `getelementptr`s with one index each. */
struct walker {
    LLVMValueRef phi;
    LLVMValueRef next;
    LLVMValueRef steps[MOST_STEPS];
    size_t step_count;
};

static LLVMValueRef index_of(LLVMValueRef step)
{
    return LLVMGetOperand(step, 1);
}

static bool match_walker(const struct loop *loop, LLVMValueRef phi, struct walker *walker)
{
    *walker = (struct walker){.phi = phi, .next = loop_next_value(loop, phi)};
    for (LLVMValueRef step = walker->next; step != phi; step = LLVMGetOperand(step, 0)) {
        if (!LLVMIsAGetElementPtrInst(step) || !ir_is_pointer(step) ||
            LLVMGetNumOperands(step) != 2 || integer_width(index_of(step)) != 64 ||
            walker->step_count == MOST_STEPS) {
            return false;
        }
        walker->steps[walker->step_count++] = step;
    }
    return walker->step_count > 0;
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

static bool is_length_fixed_in(const struct loop *outer, const struct counter *counter,
                               const struct walker *walker)
{
    bool is_fixed = !loop_defines(outer, counter->start) && !loop_defines(outer, counter->bound);
    for (size_t index = 0; index < walker->step_count; index++) {
        is_fixed &= !loop_defines(outer, index_of(walker->steps[index]));
    }
    return is_fixed;
}

/* The block before the outermost loop in which the length of the walk is fixed; or NULL. */
static LLVMBasicBlockRef where_length_is_known(const struct loop *loop,
                                               const struct counter *counter,
                                               const struct walker *walker)
{
    LLVMBasicBlockRef block = NULL;
    for (const struct loop *outer = loop->parent;
         outer && loop_entering_block(outer) && is_length_fixed_in(outer, counter, walker);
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
    LLVMTypeRef wide = LLVMInt64TypeInContext(ir->context);
    position_at_exit(builder, early);
    LLVMValueRef back_edges = counter_build_back_edges(ir, builder, counter, counter->start);
    back_edges = LLVMBuildIntCast2(builder, back_edges, wide, false, "");
    LLVMValueRef trips = LLVMBuildAdd(builder, back_edges, LLVMConstInt(wide, 1, false), "");

    LLVMValueRef end = loop_first_value(loop, walker->phi);
    for (size_t index = 0; index < walker->step_count; index++) {
        LLVMValueRef step = walker->steps[index];
        position_at_exit(builder, early);
        LLVMValueRef length = LLVMBuildMul(builder, trips, index_of(step), "walk.length");
        position_at_exit(builder, loop_entering_block(loop));
        end =
            LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(step), end, &length, 1, "walk.end");
    }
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
