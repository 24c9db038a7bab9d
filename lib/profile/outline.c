/*
 * The checksum covers the edges, the operations, their constants and whom they call. It leaves out
 * names of values and debug information, and the arguments of calls, among which are line numbers.
 */
#include "profile/outline.h"

#include "ir/linkage.h"
#include "ir/target.h"
#include "ir/walk.h"

bool outline_is_countable(LLVMValueRef function)
{
    static const char *const naked[] = {"naked", NULL};

    if (LLVMIsDeclaration(function) || function_has_any(function, naked) ||
        LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage) {
        return false;
    }
    FOR_EACH_BLOCK (block, function) {
        if (LLVMIsACatchSwitchInst(LLVMGetBasicBlockTerminator(block))) {
            return false; /* Nothing else may stand in its block. */
        }
    }
    return true;
}

size_t outline_successor(const struct outline *outline, const struct outline_block *block,
                         unsigned edge)
{
    const struct outline_block *successor =
        map_find(&outline->by_block, pointer_key(LLVMGetSuccessor(block->terminator, edge)));
    return (size_t)(successor - outline->blocks);
}

static const char *name_of(LLVMValueRef value)
{
    size_t length;
    return LLVMGetValueName2(value, &length);
}

static uint64_t mix_operand(uint64_t checksum, LLVMValueRef operand)
{
    if (is_word_constant(operand)) {
        return format_mix(checksum, LLVMConstIntGetZExtValue(operand));
    }
    return checksum;
}

static uint64_t mix_instruction(uint64_t checksum, LLVMValueRef instruction)
{
    checksum = format_mix(checksum, LLVMGetInstructionOpcode(instruction));
    if (LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction)) {
        LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
        return callee ? format_mix_text(checksum, name_of(callee)) : checksum;
    }

    if (LLVMIsAICmpInst(instruction)) {
        checksum = format_mix(checksum, LLVMGetICmpPredicate(instruction));
    } else if (LLVMIsAFCmpInst(instruction)) {
        checksum = format_mix(checksum, LLVMGetFCmpPredicate(instruction));
    }
    for (int index = 0; index < LLVMGetNumOperands(instruction); index++) {
        checksum = mix_operand(checksum, LLVMGetOperand(instruction, index));
    }
    return checksum;
}

static uint64_t checksum_of(const struct outline *outline)
{
    uint64_t checksum = 0;
    for (size_t index = 0; index < outline->block_count; index++) {
        const struct outline_block *block = &outline->blocks[index];
        FOR_EACH_INSTRUCTION (instruction, block->block) {
            if (!LLVMIsADbgInfoIntrinsic(instruction)) {
                checksum = mix_instruction(checksum, instruction);
            }
        }
        for (unsigned edge = 0; edge < LLVMGetNumSuccessors(block->terminator); edge++) {
            checksum = format_mix(checksum, outline_successor(outline, block, edge));
        }
    }
    return checksum;
}

static const char *file_of(LLVMValueRef function)
{
    if (!linkage_is_local(function)) {
        return "";
    }
    size_t length;
    return LLVMGetSourceFileName(LLVMGetGlobalParent(function), &length);
}

struct identity outline_identify(LLVMValueRef function)
{
    return (struct identity){.name = name_of(function), .file = file_of(function)};
}

bool outline_make(struct outline *outline, struct arena *arena, LLVMValueRef function)
{
    *outline = (struct outline){
        .function = function,
        .blocks = ARENA_NEW(arena, struct outline_block, LLVMCountBasicBlocks(function)),
    };
    if (!outline->blocks) {
        return false;
    }

    FOR_EACH_BLOCK (block, function) {
        struct outline_block *entry = &outline->blocks[outline->block_count++];
        entry->block = block;
        entry->terminator = LLVMGetBasicBlockTerminator(block);
        entry->width = format_block_width(LLVMGetNumSuccessors(entry->terminator));
        if (!map_put(arena, &outline->by_block, pointer_key(block), entry)) {
            return false;
        }
    }
    outline->identity = outline_identify(function);
    outline->identity.checksum = checksum_of(outline);
    return true;
}
