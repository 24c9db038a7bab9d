#include "alias/points/termination.h"

#include "ir/loops.h"
#include "ir/target.h"

/* The hint is on the latch, so it must be the latch of this loop alone. */
static bool edge_must_progress(const struct loops *loops, const struct cfg_node *from,
                               const struct cfg_node *to)
{
    const struct loop *loop = loops_around(loops, from->block);
    return loop && loop->header == to->block && loop->latch == from->block &&
           loop_has_hint(loop, "llvm.loop.mustprogress");
}

bool termination_is_certain(struct arena *arena, LLVMValueRef function, bool is_silent)
{
    static const char *const must_progress[] = {"mustprogress", NULL};

    if (LLVMCountBasicBlocks(function) == 1 ||
        (is_silent && function_has_any(function, must_progress))) {
        return true;
    }

    struct loops loops;
    if (!loops_find(&loops, arena, function)) {
        return false;
    }

    /* Every cycle, natural or not, has an edge that runs against the reverse postorder. */
    for (size_t order = 0; order < loops.cfg.count; order++) {
        const struct cfg_node *to = loops.cfg.nodes[order];
        for (size_t index = 0; index < to->predecessors.count; index++) {
            const struct cfg_node *from = to->predecessors.items[index];
            if (from->order >= order && !(is_silent && edge_must_progress(&loops, from, to))) {
                return false;
            }
        }
    }
    return true;
}
