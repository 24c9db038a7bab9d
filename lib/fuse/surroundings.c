#include "fuse/surroundings.h"

static const struct demand *demand_of(struct atlas *atlas, const struct loop *loop)
{
    struct demand *demand = map_find(&atlas->demands, pointer_key(loop));
    if (demand) {
        return demand;
    }
    demand = ARENA_NEW(&atlas->arena, struct demand, 1);
    bool succeeded =
        demand &&
        demand_measure(demand, &atlas->liveness, loop->blocks.items, loop->blocks.count) &&
        map_put(&atlas->arena, &atlas->demands, pointer_key(loop), demand);
    return succeeded ? demand : NULL;
}

bool surroundings_find(struct surroundings *surroundings, struct atlas *atlas,
                       LLVMBasicBlockRef block)
{
    atlas->is_built =
        atlas->is_built || (loops_find(&atlas->loops, &atlas->arena, atlas->function) &&
                            liveness_build(&atlas->liveness, &atlas->arena, atlas->function));
    if (!atlas->is_built) {
        return false;
    }

    *surroundings = (struct surroundings){.at_end = liveness_at_end(&atlas->liveness, block)};
    const struct loop *loop = loops_around(&atlas->loops, block);
    if (!loop || loop->children.count > 0) {
        return true;
    }
    surroundings->loop = loop;
    surroundings->demand = demand_of(atlas, loop);
    return surroundings->demand != NULL;
}

/*
 * The allocator spills around an innermost loop what that does not use. Elsewhere, a value that
 * lives long will meet a call, so those beyond the saved registers are in memory already.
 */
int surroundings_resident(const struct surroundings *surroundings, enum register_file file,
                          int passing)
{
    if (!surroundings->loop) {
        return passing < SAVED_REGISTERS ? passing : SAVED_REGISTERS;
    }
    int spillable = surroundings->demand->passing[file];
    return passing > spillable ? passing - spillable : 0;
}
