#include "fuse/loop/unwrap.h"

#include "ir/edit.h"

struct wide_address {
    const struct reference *reference;
    const struct wide_address *leader; /* The first that it moves together with, maybe itself. */

    /* Only a leader has these. */
    LLVMValueRef start; /* For one run of the innermost loop. */
    LLVMValueRef strides[NEST_DEEPEST];
    LLVMValueRef phi;
};

static void add_address(struct unwrapping *unwrapping, struct expander *expander,
                        const struct reference *reference)
{
    struct wide_address *address = &unwrapping->addresses[unwrapping->count++];
    address->reference = reference;
    address->leader = unwrapping->addresses;
    while (!dependence_move_together(address->leader->reference, reference)) {
        address->leader++;
    }
    if (address->leader != address) {
        return;
    }

    const struct evolution *evolution = &reference->evolution;
    LLVMValueRef base = expander_build_value(expander, evolution->base);
    address->start =
        edit_build_advance(expander->builder, base, expander_build(expander, &evolution->start));
    for (unsigned level = 0; level < evolution->depth; level++) {
        address->strides[level] = expander_build(expander, &evolution->strides[level]);
    }
}

static LLVMValueRef build_walk(LLVMBuilderRef builder, const struct loop *loop,
                               LLVMBasicBlockRef entering, LLVMValueRef start, LLVMValueRef stride)
{
    LLVMValueRef phi = edit_build_phi(builder, loop->header, LLVMTypeOf(start), "wide");
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(loop->latch));
    edit_add_incoming(phi, start, entering);
    edit_add_incoming(phi, edit_build_advance(builder, phi, stride), loop->latch);
    return phi;
}

/* Lets a leader's start walk with the loops around the innermost. */
static void follow_outer_loops(LLVMBuilderRef builder, struct wide_address *leader)
{
    const struct evolution *evolution = &leader->reference->evolution;
    for (unsigned level = 0; level + 1 < evolution->depth; level++) {
        const struct loop *loop = evolution_loop(evolution, level);
        if (!LLVMIsNull(leader->strides[level])) {
            leader->start = build_walk(builder, loop, loop_entering_block(loop), leader->start,
                                       leader->strides[level]);
        }
    }
}

bool unwrap_prepare(struct unwrapping *unwrapping, struct dependences *dependences,
                    struct expander *expander)
{
    size_t capacity = dependences->references.count;
    *unwrapping = (struct unwrapping){
        .addresses = ARENA_NEW(&dependences->arena, struct wide_address, capacity)};
    if (!unwrapping->addresses) {
        return false;
    }
    for (size_t index = 0; index < capacity; index++) {
        const struct reference *reference = dependences->references.items[index];
        if (reference->is_affine && reference->evolution.needs_no_wrap) {
            add_address(unwrapping, expander, reference);
        }
    }

    for (size_t index = 0; index < unwrapping->count; index++) {
        if (unwrapping->addresses[index].start) {
            follow_outer_loops(expander->builder, &unwrapping->addresses[index]);
        }
    }
    return !dependences_exhausted(dependences);
}

void unwrap_apply(const struct unwrapping *unwrapping, LLVMBuilderRef builder,
                  const struct loop *loop, LLVMBasicBlockRef preheader)
{
    for (size_t index = 0; index < unwrapping->count; index++) {
        struct wide_address *address = &unwrapping->addresses[index];
        const struct evolution *evolution = &address->reference->evolution;
        if (address->leader == address) {
            address->phi = build_walk(builder, loop, preheader, address->start,
                                      address->strides[evolution->depth - 1]);
        }

        LLVMValueRef access = address->reference->access.instruction;
        uint64_t offset_bytes =
            evolution->start.constant - address->leader->reference->evolution.start.constant;
        LLVMPositionBuilderBefore(builder, access);
        LLVMSetOperand(access, access_pointer_index(access),
                       edit_build_offset(builder, address->leader->phi, (int64_t)offset_bytes));
    }
}
