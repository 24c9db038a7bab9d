#include "fuse/loop/jam_needs.h"

#include "ir/walk.h"

static void find_leader(const struct jam_body *body, struct jam_operation *access)
{
    const struct evolution *own = &access->reference->evolution;
    access->stride = &own->strides[0];
    access->leader = access;
    for (size_t index = access->block->first; index < access->index; index++) {
        const struct jam_operation *earlier = body->operations.items[index];
        if (earlier->leader != earlier) {
            continue;
        }
        const struct evolution *other = &earlier->reference->evolution;
        if (other->base == own->base && evolution_same_strides(other, own) &&
            polynomial_same_terms(&other->start, &own->start)) {
            access->leader = earlier;
            access->distance_bytes = (int64_t)(own->start.constant - other->start.constant);
            return;
        }
    }
}

static void mark_data(const struct jam_body *body, struct jam_operation *operation)
{
    if (!operation || operation->is_data) {
        return;
    }
    operation->is_data = true;

    LLVMValueRef instruction = operation->instruction;
    bool is_shared_test = LLVMIsAICmpInst(instruction) && !jam_is_replicated(operation);
    if (is_shared_test || (jam_is_root_phi(body, operation) && operation->stride)) {
        return;
    }
    for (int index = 0; index < LLVMGetNumOperands(instruction); index++) {
        if (!operation->leader || (unsigned)index != access_pointer_index(instruction)) {
            mark_data(body, jam_operation_of(body, LLVMGetOperand(instruction, index)));
        }
    }
}

static bool is_used_outside(const struct jam_body *body, LLVMValueRef value)
{
    FOR_EACH_USE (use, value) {
        if (!loop_defines(body->root, LLVMGetUser(use))) {
            return true;
        }
    }
    return false;
}

/* The latch's branch is not copied, so a test and a step that only it needs are not wanted. */
static bool is_wanted(const struct jam_body *body, const struct jam_operation *operation)
{
    LLVMValueRef instruction = operation->instruction;
    if (LLVMIsATerminatorInst(instruction)) {
        return operation->block->original != body->root->latch;
    }
    bool has_effect = !LLVMIsALoadInst(instruction) && !jam_has_no_effect(body->ir, instruction);
    return has_effect || is_used_outside(body, instruction) ||
           (jam_is_root_phi(body, operation) && !operation->stride);
}

void jam_find_needs(const struct jam_body *body)
{
    for (size_t index = 0; index < body->operations.count; index++) {
        struct jam_operation *operation = body->operations.items[index];
        if (!operation->is_serial && operation->reference && operation->reference->is_affine) {
            find_leader(body, operation);
        }
    }
    for (size_t index = 0; index < body->operations.count; index++) {
        if (is_wanted(body, body->operations.items[index])) {
            mark_data(body, body->operations.items[index]);
        }
    }
}
