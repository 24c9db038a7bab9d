/* The C API has few accessors for debug information, so most of this reads nodes' operands. */
#include "speculate/hints/debug.h"

#include <llvm-c/DebugInfo.h>

#include "ir/module.h"
#include "ir/version.h"

/* Positions among the operands. */
enum {
    OPERAND_VARIABLE_NAME = 1,
    OPERAND_PARENT_SCOPE = 1,
    OPERAND_FUNCTION_NAME = 2,
    OPERAND_FIRST_TYPE = 3, /* Those before it are a file, a scope and a name. */
};

enum {
    DWARF_MEMBER = 0x0d,
    MOST_LINKS = 8,     /* In a chain of scopes, types or loads. */
    MOST_MEMBERS = 256, /* Of one structure. */
    RECORD_REACH = 4,   /* Instructions between a value and the record of its variable. */
};

static unsigned operand_count(LLVMValueRef node)
{
    return node && LLVMIsAMDNode(node) ? (unsigned)LLVMGetNumOperands(node) : 0;
}

static LLVMValueRef operand(LLVMValueRef node, unsigned index)
{
    return index < operand_count(node) ? LLVMGetOperand(node, index) : NULL;
}

static bool is_kind(LLVMValueRef node, LLVMMetadataKind kind)
{
    return node && LLVMIsAMDNode(node) && LLVMGetMetadataKind(LLVMValueAsMetadata(node)) == kind;
}

static LLVMValueRef as_node(LLVMValueRef neighbour, LLVMMetadataRef metadata)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(neighbour));
    return metadata ? LLVMMetadataAsValue(context, metadata) : NULL;
}

static void add_string(struct words *words, LLVMValueRef string)
{
    unsigned length;
    const char *text = string ? LLVMGetMDString(string, &length) : NULL;
    if (text) {
        words_add_identifier(words, text, length);
    }
}

static LLVMValueRef global_variable_of(LLVMValueRef global)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMMetadataRef variable = NULL;
    for (unsigned index = 0; index < count; index++) {
        LLVMMetadataRef entry = LLVMValueMetadataEntriesGetMetadata(entries, index);
        if (LLVMGetMetadataKind(entry) == LLVMDIGlobalVariableExpressionMetadataKind) {
            variable = LLVMDIGlobalVariableExpressionGetVariable(entry);
        }
    }
    LLVMDisposeValueMetadataEntries(entries);
    return as_node(global, variable);
}

/* The record of an assignment stands just after the value, or at the top of its block. */
static LLVMValueRef local_variable_of(LLVMValueRef value)
{
    LLVMValueRef place = LLVMIsAInstruction(value);
    if (LLVMIsAArgument(value)) {
        place = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(LLVMGetParamParent(value)));
    }

    LLVMMetadataRef variable = NULL;
    for (unsigned step = 0; place && !variable && step <= RECORD_REACH; step++) {
        variable = version_recorded_variable(place, value);
        place = LLVMGetNextInstruction(place);
    }
    return as_node(value, variable);
}

/* The type of a variable or a member, or the one that a pointer, typedef or qualifier leads to. */
static LLVMValueRef inner_type(LLVMValueRef node)
{
    for (unsigned index = OPERAND_FIRST_TYPE; index < operand_count(node); index++) {
        LLVMValueRef type = operand(node, index);
        if (is_kind(type, LLVMDIDerivedTypeMetadataKind) ||
            is_kind(type, LLVMDICompositeTypeMetadataKind)) {
            return type;
        }
    }
    return NULL;
}

static LLVMValueRef members_of(LLVMValueRef holder)
{
    LLVMValueRef type = inner_type(holder);
    for (unsigned link = 0; link < MOST_LINKS && is_kind(type, LLVMDIDerivedTypeMetadataKind);
         link++) {
        type = inner_type(type);
    }
    for (unsigned index = OPERAND_FIRST_TYPE; index < operand_count(type); index++) {
        if (is_kind(operand(type, index), LLVMMDTupleMetadataKind)) {
            return operand(type, index);
        }
    }
    return NULL;
}

/* The member at an offset in the structure that a variable or a member holds or points to. */
static LLVMValueRef member_at(LLVMValueRef holder, uint64_t offset_bits)
{
    LLVMValueRef members = members_of(holder);
    for (unsigned index = 0; index < operand_count(members) && index < MOST_MEMBERS; index++) {
        LLVMValueRef member = operand(members, index);
        if (is_kind(member, LLVMDIDerivedTypeMetadataKind)) {
            LLVMMetadataRef node = LLVMValueAsMetadata(member);
            if (LLVMGetDINodeTag(node) == DWARF_MEMBER &&
                offset_bits - LLVMDITypeGetOffsetInBits(node) < LLVMDITypeGetSizeInBits(node)) {
                return member;
            }
        }
    }
    return NULL;
}

/* The optimiser writes a field's address as its structure's plus a number of bytes. */
static bool is_field_address(LLVMValueRef pointer)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(pointer));
    return ir_opcode(pointer) == LLVMGetElementPtr && LLVMGetNumOperands(pointer) == 2 &&
           LLVMGetGEPSourceElementType(pointer) == LLVMInt8TypeInContext(context) &&
           LLVMIsAConstantInt(LLVMGetOperand(pointer, 1)) &&
           LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(pointer, 1))) <= 64;
}

static LLVMValueRef field_of(LLVMValueRef value, unsigned links)
{
    if (!LLVMIsALoadInst(value) || links == MOST_LINKS) {
        return NULL;
    }
    LLVMValueRef base = LLVMGetOperand(value, 0);
    uint64_t offset_bytes = 0;
    if (is_field_address(base)) {
        offset_bytes = LLVMConstIntGetZExtValue(LLVMGetOperand(base, 1));
        base = LLVMGetOperand(base, 0);
    }

    LLVMValueRef holder =
        LLVMIsAGlobalVariable(base) ? global_variable_of(base) : local_variable_of(base);
    return member_at(holder ? holder : field_of(base, links + 1), 8 * offset_bytes);
}

static LLVMMetadataRef call_site_of(LLVMValueRef value)
{
    LLVMMetadataRef location = LLVMIsAInstruction(value) ? LLVMInstructionGetDebugLoc(value) : NULL;
    return location ? LLVMDILocationGetInlinedAt(location) : NULL;
}

static LLVMValueRef inlined_function_of(LLVMValueRef value, LLVMValueRef branch)
{
    if (!call_site_of(value) || call_site_of(value) == call_site_of(branch)) {
        return NULL;
    }
    LLVMValueRef scope = as_node(value, LLVMDILocationGetScope(LLVMInstructionGetDebugLoc(value)));
    for (unsigned link = 0; link < MOST_LINKS; link++) {
        if (is_kind(scope, LLVMDISubprogramMetadataKind)) {
            return scope;
        }
        scope = operand(scope, OPERAND_PARENT_SCOPE);
    }
    return NULL;
}

void debug_add_words(struct words *words, LLVMValueRef value, LLVMValueRef branch)
{
    add_string(words, operand(inlined_function_of(value, branch), OPERAND_FUNCTION_NAME));
    add_string(words, operand(local_variable_of(value), OPERAND_VARIABLE_NAME));

    LLVMValueRef field = field_of(value, 0);
    if (field) {
        size_t length;
        const char *name = LLVMDITypeGetName(LLVMValueAsMetadata(field), &length);
        words_add_identifier(words, length > 0 ? name : "", length);
    }
}
