#include "fuse/loop/jam_shape.h"

#include "ir/copy.h"
#include "ir/isolate.h"
#include "ir/walk.h"

/*
 * The root is run for a computed number of iterations, and later lanes start before the first has
 * finished its inner loops. Either is wrong for a loop that never ends.
 */
static bool is_sure_to_end(const struct ir_module *ir, const struct loop *loop)
{
    struct counter counter;
    bool ends = loop->latch && (loop_has_hint(loop, "llvm.loop.mustprogress") ||
                                (counter_find(ir, loop, &counter) && !counter_may_miss(&counter)));
    for (size_t index = 0; ends && index < loop->children.count; index++) {
        ends = is_sure_to_end(ir, loop->children.items[index]);
    }
    return ends;
}

static bool is_counted(struct jam_body *body)
{
    const struct loop *root = body->root;
    if (!isolate_is_possible(root) || !counter_find(body->ir, root, &body->counter)) {
        return false;
    }
    LLVMValueRef bound = body->counter.bound;
    return (ir_is_pointer(bound) || integer_width(bound) <= 64) && !root->has_inner_cycle &&
           is_sure_to_end(body->ir, root);
}

/* Only unreachable code can enter a natural loop from the side. */
static bool has_one_entrance(const struct loop *root)
{
    size_t entrances = 0;
    for (size_t index = 0; index < root->blocks.count; index++) {
        FOR_EACH_USE (use, LLVMBasicBlockAsValue(root->blocks.items[index])) {
            entrances += !loop_defines(root, LLVMGetUser(use));
        }
    }
    return entrances == 1;
}

caif_reason jam_shape_refusal(struct jam_body *body)
{
    const struct loop *root = body->root;
    if (!has_one_entrance(root) || !is_counted(body)) {
        return CAIF_REASON_LOOP_NOT_COUNTED;
    }
    return copy_is_possible(root->blocks.items, root->blocks.count) ? CAIF_REASON_NONE
                                                                    : CAIF_REASON_LOOP_NOT_COPYABLE;
}
