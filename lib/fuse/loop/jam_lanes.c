#include "fuse/loop/jam_lanes.h"

#include "ir/copy.h"
#include "ir/edit.h"

static LLVMValueRef *offsets_of(const struct jam_lanes *lanes,
                                const struct jam_operation *operation)
{
    return &lanes->offsets[operation->index * (lanes->order->lanes + 1)];
}

static LLVMBasicBlockRef *blocks_of(const struct jam_lanes *lanes, const struct jam_block *block)
{
    return &lanes->blocks[block->index * lanes->order->lanes];
}

static void build_offsets(const struct jam_lanes *lanes, const struct jam_operation *operation,
                          struct expander *expander)
{
    LLVMValueRef stride = expander_build(expander, operation->stride);
    for (unsigned lane = 0; lane <= lanes->order->lanes; lane++) {
        offsets_of(lanes, operation)[lane] =
            expander_combine(expander, LLVMMul, stride, expander_constant(expander, lane));
    }
}

bool jam_lanes_prepare(struct jam_lanes *lanes, const struct jam_order *order,
                       struct overlap_check *check, struct expander *expander)
{
    const struct jam_body *body = order->body;
    const struct loop *root = body->root;
    struct arena *arena = &check->dependences->arena;
    *lanes = (struct jam_lanes){
        .order = order,
        .check = check,
        .builder = expander->builder,
        .drops_scopes = copy_declares_scope(body->ir, root->blocks.items, root->blocks.count),
        .values = ARENA_NEW(arena, LLVMValueRef, order->count),
        .blocks = ARENA_NEW(arena, LLVMBasicBlockRef, body->blocks.count * order->lanes),
        .offsets = ARENA_NEW(arena, LLVMValueRef, body->operations.count * (order->lanes + 1)),
    };

    for (size_t index = 0; lanes->offsets && index < body->operations.count; index++) {
        const struct jam_operation *operation = body->operations.items[index];
        if (operation->stride && (!operation->leader || operation->leader == operation)) {
            build_offsets(lanes, operation, expander);
        }
    }
    return !jam_body_exhausted(body);
}

LLVMValueRef jam_lanes_value(const struct jam_lanes *lanes, LLVMValueRef value, unsigned lane)
{
    struct jam_source source = jam_source_of(lanes->order, value, lane);
    return source.step ? lanes->values[jam_position(lanes->order, source.step)] : source.outside;
}

/* Blocks */

static bool is_serial_block(const struct jam_body *body, const struct jam_block *block)
{
    return body->operations.items[block->first]->is_serial && block != body->split->block;
}

static void create_blocks(const struct jam_lanes *lanes, LLVMBasicBlockRef position)
{
    const struct jam_body *body = lanes->order->body;
    const struct jam_block *latch = jam_block_of(body, body->root->latch);
    for (unsigned lane = 0; lane < lanes->order->lanes; lane++) {
        for (size_t index = 0; index < body->blocks.count; index++) {
            const struct jam_block *block = body->blocks.items[index];
            LLVMBasicBlockRef *copies = blocks_of(lanes, block);
            if (lane == 0 || is_serial_block(body, block)) {
                copies[lane] = LLVMInsertBasicBlockInContext(body->ir->context, position, "jam");
            } else if (block == body->split->block) {
                copies[lane] = blocks_of(lanes, latch)[lane - 1];
            }
        }
    }
}

/* A lane starts its serial part in the block where the lane before has ended. */
static LLVMBasicBlockRef block_in_lane(const struct jam_lanes *lanes, const struct jam_step *step,
                                       LLVMBasicBlockRef original)
{
    const struct jam_block *block = jam_block_of(lanes->order->body, original);
    return blocks_of(lanes, block)[step->operation->is_serial ? step->lane : 0];
}

/* Instructions */

static LLVMValueRef build_induction(const struct jam_lanes *lanes, const struct jam_operation *phi,
                                    unsigned lane)
{
    return edit_build_sum(lanes->builder, jam_lanes_value(lanes, phi->instruction, 0),
                          offsets_of(lanes, phi)[lane]);
}

static LLVMValueRef build_address(const struct jam_lanes *lanes, const struct jam_step *access)
{
    struct jam_place place = jam_place_of(access);
    LLVMValueRef first = jam_lanes_value(lanes, place.leader->reference->access.pointer, 0);
    LLVMValueRef row =
        edit_build_sum(lanes->builder, first, offsets_of(lanes, place.leader)[place.strides]);
    return place.offset_bytes ? edit_build_offset(lanes->builder, row, place.offset_bytes) : row;
}

/*
 * A scope that the loop declares holds for one iteration. Serial stores may reuse memory for
 * another type, and no back edge keeps LLVM's scheduler from reordering them any more.
 */
static void correct_metadata(const struct jam_lanes *lanes, const struct jam_operation *access,
                             LLVMValueRef copy)
{
    const unsigned *kinds = lanes->order->body->ir->metadata_kinds;
    if (lanes->drops_scopes) {
        LLVMSetMetadata(copy, kinds[METADATA_ALIAS_SCOPE], NULL);
        LLVMSetMetadata(copy, kinds[METADATA_NOALIAS], NULL);
    }
    if (access->is_serial && LLVMIsAStoreInst(copy)) {
        LLVMSetMetadata(copy, kinds[METADATA_TBAA], NULL);
    }
    (void)overlap_mark(lanes->check, access->instruction, copy); /* The arena tells of failure. */
}

static void map_operands(const struct jam_lanes *lanes, const struct jam_step *step,
                         LLVMValueRef copy)
{
    for (int index = 0; index < LLVMGetNumOperands(copy); index++) {
        LLVMValueRef operand = LLVMGetOperand(copy, index);
        LLVMSetOperand(
            copy, index,
            LLVMValueIsBasicBlock(operand)
                ? LLVMBasicBlockAsValue(block_in_lane(lanes, step, LLVMValueAsBasicBlock(operand)))
                : jam_lanes_value(lanes, operand, step->lane));
    }
}

static LLVMValueRef build_step(const struct jam_lanes *lanes, const struct jam_step *step)
{
    const struct jam_operation *operation = step->operation;
    LLVMValueRef original = operation->instruction;
    LLVMPositionBuilderAtEnd(lanes->builder,
                             block_in_lane(lanes, step, operation->block->original));
    edit_locate_at(lanes->builder, original);
    if (step->lane > 0 && jam_is_root_phi(lanes->order->body, operation)) {
        return build_induction(lanes, operation, step->lane);
    }

    LLVMValueRef address = operation->leader ? build_address(lanes, step) : NULL;
    LLVMValueRef copy = edit_build_copy(lanes->builder, original);
    if (!LLVMIsAPHINode(original)) {
        map_operands(lanes, step, copy);
    }
    if (address) {
        LLVMSetOperand(copy, access_pointer_index(copy), address);
    }
    if (operation->reference) {
        correct_metadata(lanes, operation, copy);
    }
    return copy;
}

static void add_entries(const struct jam_lanes *lanes, const struct jam_step *step)
{
    LLVMValueRef phi = step->operation->instruction;
    for (unsigned index = 0; index < LLVMCountIncoming(phi); index++) {
        edit_add_incoming(lanes->values[jam_position(lanes->order, step)],
                          jam_lanes_value(lanes, LLVMGetIncomingValue(phi, index), step->lane),
                          block_in_lane(lanes, step, LLVMGetIncomingBlock(phi, index)));
    }
}

LLVMBasicBlockRef jam_lanes_build(const struct jam_lanes *lanes, LLVMBasicBlockRef position)
{
    const struct jam_order *order = lanes->order;
    const struct jam_body *body = order->body;
    create_blocks(lanes, position);
    for (size_t index = 0; index < order->count; index++) {
        const struct jam_step *step = &order->steps[index];
        lanes->values[index] = step->twin ? NULL : build_step(lanes, step);
    }
    for (size_t index = 0; index < order->count; index++) {
        const struct jam_operation *operation = order->steps[index].operation;
        if (LLVMIsAPHINode(operation->instruction) && !jam_is_root_phi(body, operation)) {
            add_entries(lanes, &order->steps[index]);
        }
    }

    const struct jam_block *latch = jam_block_of(body, body->root->latch);
    LLVMPositionBuilderAtEnd(lanes->builder, blocks_of(lanes, latch)[order->lanes - 1]);
    return blocks_of(lanes, body->blocks.items[0])[0];
}

LLVMValueRef jam_lanes_next_value(const struct jam_lanes *lanes, LLVMValueRef phi)
{
    const struct jam_body *body = lanes->order->body;
    const struct jam_operation *operation = jam_operation_of(body, phi);
    unsigned count = lanes->order->lanes;
    return operation->stride ? build_induction(lanes, operation, count)
                             : jam_lanes_value(lanes, loop_next_value(body->root, phi), count - 1);
}
