#include "ir/copy.h"

#include <string.h>

#include "ir/edit.h"
#include "ir/walk.h"

struct image {
    LLVMValueRef original;
    LLVMValueRef copy; /* NULL until it is built or substituted. */
    bool is_substituted;
};

static bool has_attribute(LLVMValueRef call, const char *attribute)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(attribute, strlen(attribute));
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, kind) ||
           (callee && LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, kind));
}

/* Assembly may define labels. */
static bool is_copyable_call(LLVMValueRef call)
{
    return !LLVMIsAInlineAsm(LLVMGetCalledValue(call)) && !has_attribute(call, "convergent") &&
           !has_attribute(call, "noduplicate") && !has_attribute(call, "returns_twice");
}

static bool is_copyable(LLVMValueRef instruction)
{
    if (LLVMIsATerminatorInst(instruction)) {
        return LLVMIsABranchInst(instruction) || LLVMIsASwitchInst(instruction);
    }
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMTokenTypeKind ||
        LLVMIsALandingPadInst(instruction)) {
        return false;
    }
    return !LLVMIsACallInst(instruction) || is_copyable_call(instruction);
}

static bool has_address_taken(LLVMBasicBlockRef block)
{
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(block)) {
        if (!LLVMIsAInstruction(LLVMGetUser(use))) {
            return true;
        }
    }
    return false;
}

bool copy_is_possible(const LLVMBasicBlockRef *blocks, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        if (has_address_taken(blocks[index])) {
            return false;
        }
        FOR_EACH_INSTRUCTION (instruction, blocks[index]) {
            if (!is_copyable(instruction)) {
                return false;
            }
        }
    }
    return true;
}

bool copy_declares_scope(const struct ir_module *ir, const LLVMBasicBlockRef *blocks, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        FOR_EACH_INSTRUCTION (instruction, blocks[index]) {
            if (ir_intrinsic(ir, instruction) == INTRINSIC_SCOPE_DECLARATION) {
                return true;
            }
        }
    }
    return false;
}

static struct image *image_of(const struct copy *copy, const void *value)
{
    return map_find(&copy->images, pointer_key(value));
}

static struct image *add_image(struct copy *copy, LLVMValueRef value)
{
    struct image *image = ARENA_NEW(copy->arena, struct image, 1);
    if (!image || !map_put(copy->arena, &copy->images, pointer_key(value), image)) {
        return NULL;
    }
    image->original = value;
    return image;
}

static bool list_block(struct copy *copy, LLVMBasicBlockRef block)
{
    bool succeeded = true;
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (succeeded && !LLVMIsADbgInfoIntrinsic(instruction)) {
            struct image *image = add_image(copy, instruction);
            succeeded = image && VECTOR_PUSH(copy->arena, &copy->instructions, image);
        }
    }
    struct image *image = succeeded ? add_image(copy, LLVMBasicBlockAsValue(block)) : NULL;
    return image && VECTOR_PUSH(copy->arena, &copy->blocks, image);
}

bool copy_prepare(struct copy *copy, struct arena *arena, const LLVMBasicBlockRef *blocks,
                  size_t count)
{
    *copy = (struct copy){.arena = arena};
    for (size_t index = 0; index < count; index++) {
        if (!list_block(copy, blocks[index])) {
            return false;
        }
    }
    return true;
}

bool copy_substitute(struct copy *copy, LLVMValueRef value, LLVMValueRef replacement)
{
    struct image *image = image_of(copy, value);
    image = image ? image : add_image(copy, value);
    if (image) {
        image->copy = replacement;
        image->is_substituted = true;
    }
    return image != NULL;
}

bool copy_substitute_block(struct copy *copy, LLVMBasicBlockRef block,
                           LLVMBasicBlockRef replacement)
{
    return copy_substitute(copy, LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(replacement));
}

LLVMValueRef copy_of(const struct copy *copy, LLVMValueRef value)
{
    const struct image *image = image_of(copy, value);
    return image && image->copy ? image->copy : value;
}

LLVMBasicBlockRef copy_of_block(const struct copy *copy, LLVMBasicBlockRef block)
{
    return LLVMValueAsBasicBlock(copy_of(copy, LLVMBasicBlockAsValue(block)));
}

static void map_operands(const struct copy *copy, const struct image *image)
{
    for (int index = 0; index < LLVMGetNumOperands(image->original); index++) {
        LLVMSetOperand(image->copy, index, copy_of(copy, LLVMGetOperand(image->original, index)));
    }
}

static void map_entries(const struct copy *copy, const struct image *phi)
{
    for (unsigned index = 0; index < LLVMCountIncoming(phi->original); index++) {
        LLVMBasicBlockRef source = LLVMGetIncomingBlock(phi->original, index);
        if (image_of(copy, LLVMBasicBlockAsValue(source))) {
            edit_add_incoming(phi->copy, copy_of(copy, LLVMGetIncomingValue(phi->original, index)),
                              copy_of_block(copy, source));
        }
    }
}

LLVMValueRef copy_build_instruction(struct copy *copy, LLVMBuilderRef builder,
                                    LLVMValueRef instruction)
{
    struct image *image = image_of(copy, instruction);
    image->copy = edit_build_copy(builder, instruction);
    if (!LLVMIsAPHINode(instruction)) {
        map_operands(copy, image);
    }
    return image->copy;
}

/* A phi may use what comes after it, so operands are mapped once everything exists. */
void copy_build(struct copy *copy, LLVMBuilderRef builder, LLVMBasicBlockRef position,
                const char *name)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(position)));
    for (size_t index = 0; index < copy->blocks.count; index++) {
        struct image *block = copy->blocks.items[index];
        if (!block->is_substituted) {
            block->copy =
                LLVMBasicBlockAsValue(LLVMInsertBasicBlockInContext(context, position, name));
        }
    }

    for (size_t index = 0; index < copy->instructions.count; index++) {
        struct image *image = copy->instructions.items[index];
        if (!image->is_substituted) {
            LLVMBasicBlockRef block = LLVMGetInstructionParent(image->original);
            LLVMPositionBuilderAtEnd(builder, copy_of_block(copy, block));
            image->copy = edit_build_copy(builder, image->original);
        }
    }

    for (size_t index = 0; index < copy->instructions.count; index++) {
        const struct image *image = copy->instructions.items[index];
        if (!image->is_substituted) {
            (LLVMIsAPHINode(image->original) ? map_entries : map_operands)(copy, image);
        }
    }
}

static void join_exit(const struct copy *copy, LLVMBasicBlockRef source, LLVMBasicBlockRef exit)
{
    FOR_EACH_PHI (phi, exit) {
        edit_add_incoming(phi, copy_of(copy, edit_incoming_from(phi, source)),
                          copy_of_block(copy, source));
    }
}

void copy_join_exits(const struct copy *copy)
{
    for (size_t index = 0; index < copy->blocks.count; index++) {
        LLVMBasicBlockRef block = LLVMValueAsBasicBlock(copy->blocks.items[index]->original);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned edge = 0; edge < LLVMGetNumSuccessors(terminator); edge++) {
            LLVMBasicBlockRef target = LLVMGetSuccessor(terminator, edge);
            if (!image_of(copy, LLVMBasicBlockAsValue(target))) {
                join_exit(copy, block, target);
            }
        }
    }
}
