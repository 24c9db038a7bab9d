/* The constraints of instructions and constants. An unknown one lets its operands escape. */
#include "alias/points/extract.h"

#include "alias/points/offsets.h"
#include "ir/access.h"
#include "ir/effects.h"
#include "ir/walk.h"

node_id extract_new_node(struct extractor *extractor)
{
    return extractor->constraints->node_count++;
}

void extract_bind(struct extractor *extractor, LLVMValueRef value, node_id node)
{
    void *entry = (void *)((uintptr_t)node + 1);
    if (!map_put(extractor->lasting, &extractor->constraints->nodes, pointer_key(value), entry)) {
        extractor->arena->exhausted = true;
    }
}

/* LLVM copies a small structure as an integer, which should not let the pointer in it escape. */
static bool is_copied_word(const struct extractor *extractor, LLVMValueRef value)
{
    LLVMUseRef use = LLVMIsALoadInst(value) ? LLVMGetFirstUse(value) : NULL;
    if (!use || LLVMGetNextUse(use) || !LLVMIsAStoreInst(LLVMGetUser(use))) {
        return false;
    }
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
           LLVMGetIntTypeWidth(type) == 8 * extractor->constraints->pointer_bytes;
}

static bool is_compound_constant(LLVMValueRef value)
{
    return LLVMIsAConstant(value) && LLVMGetNumOperands(value) > 0;
}

node_id extract_node(struct extractor *extractor, LLVMValueRef value)
{
    bool has_own_node = is_plain_pointer(value) || is_copied_word(extractor, value);
    bool is_compound = is_compound_constant(value);
    if (!has_own_node && !is_compound) {
        return NODE_WORLD;
    }
    if (map_find(&extractor->constraints->nodes, pointer_key(value))) {
        return constraints_node(extractor->constraints, value);
    }

    node_id node = NODE_WORLD;
    if (LLVMIsNull(value) || LLVMIsUndef(value)) {
        node = extractor->is_null_valid ? NODE_WORLD : NODE_NOTHING;
    } else if (has_own_node) {
        node = extract_new_node(extractor);
    }
    extract_bind(extractor, value, node);
    if (is_compound) {
        (void)VECTOR_PUSH(extractor->arena, &extractor->constants, value);
    }
    return node;
}

void extract_add(struct extractor *extractor, struct constraint constraint)
{
    (void)VECTOR_PUSH(extractor->arena, &extractor->constraints->all, constraint);
}

uint32_t extract_object(struct extractor *extractor, node_id pointer, struct object object)
{
    uint32_t number = extractor->constraints->objects.count;
    object.origin = pointer;
    (void)VECTOR_PUSH(extractor->arena, &extractor->constraints->objects, object);
    extract_add(extractor, (struct constraint){CONSTRAINT_ADDRESS, number, .value = pointer});
    return number;
}

void extract_copy(struct extractor *extractor, node_id from, node_id to)
{
    if (from != to && from != NODE_NOTHING) {
        extract_add(extractor, (struct constraint){CONSTRAINT_COPY, from, .value = to});
    }
}

void extract_load(struct extractor *extractor, node_id pointer, struct extent where, node_id value)
{
    extract_add(extractor, (struct constraint){CONSTRAINT_LOAD, pointer, value, where});
}

void extract_store(struct extractor *extractor, node_id pointer, struct extent where, node_id value)
{
    if (value != NODE_NOTHING) {
        extract_add(extractor, (struct constraint){CONSTRAINT_STORE, pointer, value, where});
    }
}

void extract_escape(struct extractor *extractor, LLVMValueRef value)
{
    extract_copy(extractor, extract_node(extractor, value), NODE_WORLD);
}

void extract_data_store(struct extractor *extractor, node_id pointer, uint64_t size_bytes,
                        bool is_zero)
{
    struct extent where = extent_of(span_at(0), size_bytes);
    bool is_narrow = size_bytes < extractor->constraints->pointer_bytes;

    /* What is left of a pointer that is partly overwritten may lead anywhere in its object. */
    if (is_narrow) {
        extract_load(extractor, pointer, where, NODE_WORLD);
    }
    if (is_narrow || !is_zero || extractor->is_null_valid) {
        extract_store(extractor, pointer, where, NODE_WORLD);
    }
}

static void extract_stored_value(struct extractor *extractor, const struct access *access,
                                 node_id pointer, LLVMValueRef value)
{
    node_id node = extract_node(extractor, value);
    if (node == NODE_WORLD) {
        bool is_zero = LLVMIsAStoreInst(access->instruction) && LLVMIsNull(value);
        extract_data_store(extractor, pointer, access->size_bytes, is_zero);
    } else {
        extract_store(extractor, pointer, extent_of(span_at(0), access->size_bytes), node);
    }
}

static void extract_access(struct extractor *extractor, const struct access *access)
{
    LLVMValueRef instruction = access->instruction;
    node_id pointer = extract_node(extractor, access->pointer);
    if (access->effect & CAIF_MOD_REF_READ) {
        extract_load(extractor, pointer, extent_of(span_at(0), access->size_bytes),
                     extract_node(extractor, instruction));
    }
    if (access->effect & CAIF_MOD_REF_WRITE) {
        int operand = LLVMIsAStoreInst(instruction) ? 0 : LLVMGetNumOperands(instruction) - 1;
        extract_stored_value(extractor, access, pointer, LLVMGetOperand(instruction, operand));
    }
    /* A device or a debugger may be watching. */
    if (access->is_volatile) {
        extract_copy(extractor, pointer, NODE_WORLD);
    }
    if (LLVMIsAAtomicCmpXchgInst(instruction)) {
        extract_escape(extractor, LLVMGetOperand(instruction, 1));
    }
}

static void extract_operands(struct extractor *extractor, LLVMValueRef user, int first, node_id to)
{
    for (int index = first; index < LLVMGetNumOperands(user); index++) {
        extract_copy(extractor, extract_node(extractor, LLVMGetOperand(user, index)), to);
    }
}

/* Finds the casts of addresses among constant operands, without letting any other escape. */
static void visit_operands(struct extractor *extractor, LLVMValueRef user)
{
    for (int index = 0; index < LLVMGetNumOperands(user); index++) {
        extract_node(extractor, LLVMGetOperand(user, index));
    }
}

static void extract_step(struct extractor *extractor, LLVMValueRef step, node_id result)
{
    /* An offset from null is how some programs spell a cast from an integer. */
    node_id base = extract_node(extractor, LLVMGetOperand(step, 0));
    extract_add(extractor,
                (struct constraint){CONSTRAINT_COPY, base == NODE_NOTHING ? NODE_WORLD : base,
                                    result, .where.starts = offsets_of_step(extractor->ir, step)});
    visit_operands(extractor, step);
}

static void extract_return(struct extractor *extractor, LLVMValueRef instruction)
{
    const struct constraints *constraints = extractor->constraints;
    uint32_t object = constraints_function(constraints, ir_function_of(instruction));
    extract_operands(extractor, instruction, 0,
                     constraints->objects.items[object].signature.result);
}

/* Recognized by its types, since LLVM has come to have two opcodes for it. */
static bool is_address_cast(LLVMValueRef value)
{
    return (LLVMIsACastInst(value) || LLVMIsAConstantExpr(value)) &&
           LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
           is_plain_pointer(LLVMGetOperand(value, 0));
}

static void extract_address_cast(struct extractor *extractor, LLVMValueRef cast)
{
    node_id pointer = extract_node(extractor, LLVMGetOperand(cast, 0));
    extract_copy(extractor, pointer, NODE_WORLD);
    extract_add(extractor, (struct constraint){CONSTRAINT_EXPOSE, .subject = pointer});
}

/* For an instruction or a constant. */
static void extract_operation(struct extractor *extractor, LLVMValueRef value)
{
    node_id result = extract_node(extractor, value);
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMGetElementPtr && result != NODE_WORLD) {
        extract_step(extractor, value, result);
    } else if (opcode == LLVMPHI || opcode == LLVMSelect || opcode == LLVMFreeze ||
               opcode == LLVMBitCast) {
        visit_operands(extractor, value);
        extract_operands(extractor, value, opcode == LLVMSelect ? 1 : 0, result);
    } else if (opcode == LLVMAlloca) {
        visit_operands(extractor, value);
        extract_object(extractor, result, (struct object){0});
    } else if (opcode == LLVMICmp) {
        visit_operands(extractor, value);
    } else if (opcode == LLVMRet) {
        extract_return(extractor, value);
    } else if (is_address_cast(value)) {
        extract_address_cast(extractor, value);
    } else {
        extract_operands(extractor, value, 0, NODE_WORLD);
        extract_copy(extractor, NODE_WORLD, result);
    }
}

static void extract_instruction(struct extractor *extractor, LLVMValueRef instruction)
{
    struct access access;
    if (access_describe(extractor->ir, instruction, &access)) {
        extract_access(extractor, &access);
    } else if (effects_is_call(instruction)) {
        extract_call(extractor, instruction);
    } else {
        extract_operation(extractor, instruction);
    }
}

static void extract_body(struct extractor *extractor, LLVMValueRef function)
{
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (!extractor->arena->exhausted && !LLVMIsADbgInfoIntrinsic(instruction)) {
                extractor->constraints->instruction_count++;
                extract_instruction(extractor, instruction);
            }
        }
    }
}

bool constraints_extract(struct constraints *constraints, const struct ir_module *ir,
                         struct arena *lasting)
{
    *constraints = (struct constraints){
        .ir = ir, .pointer_bytes = LLVMPointerSize(ir->layout), .node_count = NODE_FIRST};
    struct extractor extractor = {constraints, ir, &constraints->arena, .lasting = lasting};
    for (uint32_t number = 0; number < OBJECT_FIRST; number++) {
        struct object reserved = {.is_constant = number == OBJECT_CONSTANTS};
        (void)VECTOR_PUSH(extractor.arena, &constraints->objects, reserved);
    }

    extract_declare_globals(&extractor);
    if (extractor.arena->exhausted) {
        return false;
    }
    extract_define_globals(&extractor);
    FOR_EACH_FUNCTION (function, ir->module) {
        extract_body(&extractor, function);
    }
    while (extractor.constants.count > 0 && !extractor.arena->exhausted) {
        extract_operation(&extractor, extractor.constants.items[--extractor.constants.count]);
    }
    return !extractor.arena->exhausted;
}
