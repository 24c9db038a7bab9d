#include "fuse/loop/jam_order.h"

#include "fuse/prune.h"

enum {
    TWIN_REACH_STEPS = 256
};

struct jam_place jam_place_of(const struct jam_step *access)
{
    const struct jam_operation *operation = access->operation;
    if (operation->stride->term_count > 0) {
        return (struct jam_place){operation->leader, access->lane, operation->distance_bytes};
    }
    uint64_t offset = (uint64_t)operation->distance_bytes;
    offset += access->lane * operation->stride->constant;
    return (struct jam_place){operation->leader, 0, (int64_t)offset};
}

struct jam_source jam_source_of(const struct jam_order *order, LLVMValueRef value, unsigned lane)
{
    const struct jam_operation *operation = jam_operation_of(order->body, value);
    if (!operation) {
        return (struct jam_source){.outside = value};
    }
    lane = jam_is_replicated(operation) ? lane : 0;
    if (lane > 0 && jam_is_root_phi(order->body, operation) && !operation->stride) {
        return jam_source_of(order, loop_next_value(order->body->root, value), lane - 1);
    }
    const struct jam_step *step = order->by_lane[operation->index * order->lanes + lane];
    return (struct jam_source){.step = step && step->twin ? step->twin : step};
}

static bool may_have_twin(const struct jam_operation *operation)
{
    return operation->leader && operation->is_varying && !operation->is_linked &&
           LLVMIsALoadInst(operation->instruction);
}

/*
 * A store that came between two such loads would meet a lane that is not its own, and there is no
 * such dependence. That says nothing about two loads of one lane.
 */
static bool are_twins(const struct jam_step *first, const struct jam_step *second)
{
    if (!may_have_twin(first->operation) || first->lane == second->lane ||
        first->operation->reference->access.type != second->operation->reference->access.type) {
        return false;
    }
    struct jam_place one = jam_place_of(first);
    struct jam_place other = jam_place_of(second);
    return one.leader == other.leader && one.strides == other.strides &&
           one.offset_bytes == other.offset_bytes;
}

static const struct jam_step *find_twin(const struct jam_order *order, const struct jam_step *load)
{
    size_t position = jam_position(order, load);
    for (size_t back = 1; back <= position && back <= TWIN_REACH_STEPS; back++) {
        const struct jam_step *earlier = load - back;
        if (earlier->operation->block != load->operation->block) {
            break;
        }
        if (are_twins(earlier, load) &&
            !prune_load_constrains_value(order->body->ir, earlier->operation->instruction)) {
            return earlier->twin ? earlier->twin : earlier;
        }
    }
    return NULL;
}

static bool has_step(const struct jam_body *body, const struct jam_operation *operation,
                     unsigned lane)
{
    if (LLVMIsATerminatorInst(operation->instruction) &&
        operation->block->original == body->root->latch) {
        return false;
    }
    bool is_carried = jam_is_root_phi(body, operation) && !operation->stride;
    return lane == 0 || (jam_is_replicated(operation) && !is_carried);
}

static void add_step(struct jam_order *order, const struct jam_operation *operation, unsigned lane)
{
    if (!has_step(order->body, operation, lane)) {
        return;
    }
    struct jam_step *step = &order->steps[order->count++];
    *step = (struct jam_step){operation, lane, NULL};
    order->by_lane[operation->index * order->lanes + lane] = step;
    if (order->merges_loads && may_have_twin(operation)) {
        step->twin = find_twin(order, step);
        order->twin_count += step->twin != NULL;
    }
}

/*
 * The lanes take turns, each running a *stretch* of the block: some loads and the arithmetic that
 * follows them. So few values wait in registers, and yet neighbours in memory are loaded close
 * together. Phis, stores and the terminator stand alone.
 */
static size_t end_of_stretch(const struct jam_body *body, size_t first)
{
    struct jam_operation *const *operations = body->operations.items;
    const struct jam_block *block = operations[first]->block;
    LLVMValueRef opening = operations[first]->instruction;
    if (LLVMIsAPHINode(opening) || (LLVMIsAStoreInst(opening) && !block->has_links)) {
        return first + 1;
    }

    bool has_computed = false;
    size_t end = first + 1;
    for (; end + 1 < block->end && !operations[end]->is_serial; end++) {
        const struct jam_operation *next = operations[end];
        bool is_store = LLVMIsAStoreInst(next->instruction);
        if (!block->has_links && next->reference && (is_store || has_computed)) {
            break;
        }
        has_computed |= !next->reference && jam_is_replicated(next);
    }
    return end;
}

/* The later lanes' inductions are additions, and so must follow all of the header's phis. */
static size_t end_of_root_phis(const struct jam_body *body)
{
    size_t end = 0;
    while (jam_is_root_phi(body, body->operations.items[end])) {
        end++;
    }
    return end;
}

static void add_lockstep_part(struct jam_order *order)
{
    const struct jam_body *body = order->body;
    for (size_t first = 0, end; first < body->operations.count; first = end) {
        if (body->operations.items[first]->is_serial) {
            end = first + 1;
            continue;
        }
        end = first == 0 ? end_of_root_phis(body) : end_of_stretch(body, first);
        for (unsigned lane = 0; lane < order->lanes; lane++) {
            for (size_t index = first; index < end; index++) {
                add_step(order, body->operations.items[index], lane);
            }
        }
    }
}

static void add_serial_part(struct jam_order *order)
{
    const struct jam_body *body = order->body;
    for (unsigned lane = 0; lane < order->lanes; lane++) {
        for (size_t index = body->split->index; index < body->operations.count; index++) {
            if (body->operations.items[index]->is_serial) {
                add_step(order, body->operations.items[index], lane);
            }
        }
    }
}

bool jam_order_build(struct jam_order *order, struct arena *arena)
{
    size_t most_steps = order->body->operations.count * order->lanes;
    order->steps = ARENA_NEW(arena, struct jam_step, most_steps);
    order->by_lane = ARENA_NEW(arena, const struct jam_step *, most_steps);
    if (!order->steps || !order->by_lane) {
        return false;
    }
    add_lockstep_part(order);
    add_serial_part(order);
    return true;
}
