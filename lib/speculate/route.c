#include "speculate/route.h"

enum {
    MOST_INSTRUCTIONS = 512
};

static void add_node(struct route *route, const struct cfg_node *node)
{
    for (size_t index = 0; index < route->count; index++) {
        if (route->nodes[index] == node) {
            return;
        }
    }
    if (route->count == LONGEST_ROUTE - 1) {
        route->is_cut_short = true;
        return;
    }
    route->nodes[route->count++] = node;
}

static void add_predecessors(struct route *route, const struct cfg_node *node,
                             const struct cfg_node *target)
{
    route->is_cut_short |= node->predecessors.count > MOST_INSTRUCTIONS;
    for (size_t index = 0; !route->is_cut_short && index < node->predecessors.count; index++) {
        const struct cfg_node *source = node->predecessors.items[index];
        route->has_cycle |= source->order >= node->order;
        if (source != target) {
            add_node(route, source);
        }
    }
}

/* From `first` up to `end`, or to the end of the block for NULL. */
static void add_stretch(struct route *route, LLVMValueRef first, LLVMValueRef end)
{
    for (LLVMValueRef at = first; at != end && !route->is_cut_short;
         at = LLVMGetNextInstruction(at)) {
        route->has_call |= clobbers_registers(at);
        route->instruction_count += !LLVMIsAPHINode(at) && !LLVMIsADbgInfoIntrinsic(at);
        route->is_cut_short = route->instruction_count > MOST_INSTRUCTIONS;
    }
}

struct route route_find(const struct proposal *proposal)
{
    struct route route = {.count = 1, .nodes = {proposal->home}};
    for (size_t index = 0; index < route.count; index++) {
        add_predecessors(&route, route.nodes[index], proposal->target);
        add_stretch(&route, LLVMGetFirstInstruction(route.nodes[index]->block),
                    index == 0 ? proposal->load.instruction : NULL);
    }
    add_stretch(&route, proposal->place, NULL);
    route.nodes[route.count++] = proposal->target;
    return route;
}

static bool measure(struct mover *mover, LLVMBasicBlockRef block, int *pressures)
{
    struct surroundings surroundings;
    struct demand demand;
    if (!surroundings_find(&surroundings, &mover->atlas, block) ||
        !demand_measure(&demand, &mover->atlas.liveness, &block, 1)) {
        return false;
    }
    for (int file = 0; file < REGISTER_FILE_COUNT; file++) {
        pressures[file] =
            demand.peak[file] + surroundings_resident(&surroundings, file, demand.passing[file]);
    }
    return true;
}

/* NULL when memory runs out, which the mover's arena then shows. */
static int *pressures_of(struct mover *mover, LLVMBasicBlockRef block)
{
    int *pressures = map_find(&mover->pressures, pointer_key(block));
    if (pressures) {
        return pressures;
    }
    pressures = ARENA_NEW(&mover->arena, int, REGISTER_FILE_COUNT);
    if (!pressures || !measure(mover, block, pressures) ||
        !map_put(&mover->arena, &mover->pressures, pointer_key(block), pressures)) {
        mover->arena.exhausted = true;
        return NULL;
    }
    return pressures;
}

int route_pressure(struct mover *mover, const struct route *route, enum register_file file)
{
    int most = 0;
    for (size_t index = 0; index < route->count; index++) {
        const int *pressures = pressures_of(mover, route->nodes[index]->block);
        if (pressures && pressures[file] > most) {
            most = pressures[file];
        }
    }
    return most;
}

void route_occupy(struct mover *mover, const struct route *route, enum register_file file)
{
    for (size_t index = 0; index < route->count; index++) {
        int *pressures = pressures_of(mover, route->nodes[index]->block);
        if (pressures) {
            pressures[file]++;
        }
    }
}
