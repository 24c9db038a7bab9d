/* Makes a block's nodes. A value from outside becomes one just before its first user. */
#include "ir/effects.h"
#include "ir/walk.h"
#include "ise/lift.h"
#include "ise/lift/lifter.h"

#include <string.h>

struct builder {
    struct lifter *lifter;
    struct flow_node *nodes; /* With room for every instruction and operand. */
    uint32_t count;
    struct map by_value;
};

static bool add_node(struct builder *builder, struct flow_node node)
{
    struct flow_node *place = &builder->nodes[builder->count++];
    *place = node;
    return node.label &&
           map_put(&builder->lifter->scratch, &builder->by_value, pointer_key(node.value), place);
}

/* An address is not one: only the linker knows it. */
static bool is_number(LLVMValueRef value)
{
    return type_fits_register(LLVMTypeOf(value)) &&
           (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) ||
            LLVMIsAConstantPointerNull(value) || LLVMIsAUndefValue(value));
}

static bool add_source(struct builder *builder, LLVMValueRef value)
{
    struct labels *labels = builder->lifter->labels;
    struct flow_node node = {.role = is_number(value) ? ROLE_CONSTANT : ROLE_INPUT, .value = value};
    node.label = node.role == ROLE_CONSTANT ? label_of_constant(labels, value)
                                            : label_of_type(labels, ROLE_INPUT, LLVMTypeOf(value));
    return add_node(builder, node);
}

static bool is_edge(const struct flow_node *node, unsigned index)
{
    if (node->role == ROLE_OPERATION) {
        return !operation_absorbs(node->value, index);
    }
    LLVMValueRef operand = LLVMGetOperand(node->value, index);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(operand));
    bool is_callee = effects_is_call(node->value) && operand == LLVMGetCalledValue(node->value);
    return kind != LLVMLabelTypeKind && kind != LLVMMetadataTypeKind &&
           !(is_callee && (LLVMIsAFunction(operand) || LLVMIsAInlineAsm(operand)));
}

unsigned lift_operand_index(const struct flow_node *node, uint32_t operand)
{
    unsigned index = 0;
    for (uint32_t passed = 0; !is_edge(node, index) || passed < operand; index++) {
        passed += is_edge(node, index);
    }
    return index;
}

static bool add_operands(struct builder *builder, struct flow_node *node)
{
    unsigned count = (unsigned)LLVMGetNumOperands(node->value);
    node->operands.items = ARENA_NEW(builder->lifter->arena, uint32_t, count);
    if (!node->operands.items) {
        return false;
    }

    for (unsigned index = 0; index < count; index++) {
        if (!is_edge(node, index)) {
            continue;
        }
        LLVMValueRef operand = LLVMGetOperand(node->value, index);
        const struct flow_node *source = map_find(&builder->by_value, pointer_key(operand));
        uint32_t position = source ? (uint32_t)(source - builder->nodes) : builder->count;
        if (!source && !add_source(builder, operand)) {
            return false;
        }
        node->operands.items[node->operands.count++] = position;
    }
    return true;
}

static bool is_live_out(LLVMValueRef instruction)
{
    FOR_EACH_USE (use, instruction) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAPHINode(user) ||
            LLVMGetInstructionParent(user) != LLVMGetInstructionParent(instruction)) {
            return true;
        }
    }
    return false;
}

static bool add_instruction(struct builder *builder, LLVMValueRef instruction)
{
    const struct lifter *lifter = builder->lifter;
    struct operation operation;
    bool is_described = operation_describe(lifter->ir, instruction, &operation);
    struct flow_node node = {
        .role = is_described && !lifter->is_strict ? ROLE_OPERATION : ROLE_FIXED,
        .software_cycles = lift_cycles(lifter, instruction, is_described ? &operation : NULL),
        .is_live_out = is_live_out(instruction),
        .value = instruction,
    };
    if (!add_operands(builder, &node)) {
        return false;
    }

    node.label =
        node.role == ROLE_OPERATION
            ? label_of_operation(lifter->labels, instruction, &operation, lifter->components)
            : label_of_type(lifter->labels, ROLE_FIXED, LLVMTypeOf(instruction));
    return add_node(builder, node);
}

bool lift_nodes(struct lifter *lifter, struct flow_block *block)
{
    size_t most_nodes = 0;
    FOR_EACH_INSTRUCTION (instruction, block->block) {
        most_nodes += LLVMIsAPHINode(instruction) ? 0 : 1 + LLVMGetNumOperands(instruction);
    }

    struct builder builder = {
        lifter, ARENA_NEW(&lifter->scratch, struct flow_node, most_nodes), 0, {0}};
    bool succeeded = builder.nodes != NULL;
    FOR_EACH_INSTRUCTION (instruction, block->block) {
        succeeded =
            succeeded && (LLVMIsAPHINode(instruction) || add_instruction(&builder, instruction));
    }

    block->nodes = succeeded ? ARENA_NEW(lifter->arena, struct flow_node, builder.count) : NULL;
    if (!block->nodes) {
        return false;
    }
    memcpy(block->nodes, builder.nodes, builder.count * sizeof *block->nodes);
    block->node_count = builder.count;
    return true;
}
