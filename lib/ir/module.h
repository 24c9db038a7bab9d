/*
 * A borrowed module, with the numbers that LLVM gives to the attributes, metadata and intrinsics
 * that the analyses read. Those vary between versions, so they are looked up by name, once.
 * The structure owns nothing and may be copied.
 */
#ifndef IR_MODULE_H
#define IR_MODULE_H

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include "support/common.h"

enum attribute {
    ATTRIBUTE_ALIGN,
    ATTRIBUTE_ALLOCSIZE,
    ATTRIBUTE_BUILTIN,
    ATTRIBUTE_BYVAL,
    ATTRIBUTE_CAPTURES,
    ATTRIBUTE_COLD,
    ATTRIBUTE_CONVERGENT,
    ATTRIBUTE_DEREFERENCEABLE,
    ATTRIBUTE_DEREFERENCEABLE_OR_NULL,
    ATTRIBUTE_INALLOCA,
    ATTRIBUTE_MEMORY,
    ATTRIBUTE_NEST,
    ATTRIBUTE_NOALIAS,
    ATTRIBUTE_NOBUILTIN,
    ATTRIBUTE_NOCALLBACK,
    ATTRIBUTE_NOFREE,
    ATTRIBUTE_NOSYNC,
    ATTRIBUTE_NOUNDEF,
    ATTRIBUTE_NOUNWIND,
    ATTRIBUTE_PREALLOCATED,
    ATTRIBUTE_READNONE,
    ATTRIBUTE_READONLY,
    ATTRIBUTE_RETURNED,
    ATTRIBUTE_RETURNS_TWICE,
    ATTRIBUTE_SPECULATABLE,
    ATTRIBUTE_SRET,
    ATTRIBUTE_STRICTFP,
    ATTRIBUTE_WILLRETURN,
    ATTRIBUTE_WRITEONLY,
    ATTRIBUTE_COUNT
};

enum metadata {
    METADATA_ABSOLUTE_SYMBOL,
    METADATA_ALIAS_SCOPE,
    METADATA_ALIGN,
    METADATA_BASELINE,
    METADATA_DEREFERENCEABLE,
    METADATA_DEREFERENCEABLE_OR_NULL,
    METADATA_IN_PLACE,
    METADATA_NOALIAS,
    METADATA_NONTEMPORAL,
    METADATA_NOUNDEF,
    METADATA_PROFILE,
    METADATA_SPECULATED,
    METADATA_TBAA,
    METADATA_COUNT
};

enum intrinsic {
    INTRINSIC_ASSUME,
    INTRINSIC_EXPECT,
    INTRINSIC_EXPECT_WITH_PROBABILITY,
    INTRINSIC_LIFETIME_END,
    INTRINSIC_LIFETIME_START,
    INTRINSIC_MEMCPY,
    INTRINSIC_MEMCPY_INLINE,
    INTRINSIC_MEMMOVE,
    INTRINSIC_MEMSET,
    INTRINSIC_MEMSET_INLINE,
    INTRINSIC_PREFETCH,
    INTRINSIC_SCOPE_DECLARATION,
    INTRINSIC_SMAX,
    INTRINSIC_SMIN,
    INTRINSIC_STACKRESTORE,
    INTRINSIC_STACKSAVE,
    INTRINSIC_THREAD_LOCAL_ADDRESS,
    INTRINSIC_UMAX,
    INTRINSIC_UMIN,
    INTRINSIC_OTHER /* Any other intrinsic, or none. */
};

struct ir_module {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMTargetDataRef layout;
    bool has_narrow_indices; /* Some pointers have bits that address arithmetic leaves alone. */
    unsigned attribute_kinds[ATTRIBUTE_COUNT];
    unsigned metadata_kinds[METADATA_COUNT];
    unsigned intrinsic_ids[INTRINSIC_OTHER];
};

/* A RISC-V module that has no data layout is given its triple's, as `opt` and `llc` do. */
struct ir_module ir_module_describe(LLVMModuleRef module);

/* An instruction's metadata node of one kind, or NULL. */
LLVMValueRef ir_metadata(const struct ir_module *ir, LLVMValueRef instruction, enum metadata kind);

/* Which intrinsic an instruction calls. */
enum intrinsic ir_intrinsic(const struct ir_module *ir, LLVMValueRef instruction);

/* The function that holds an instruction or an argument; NULL for any other value. */
LLVMValueRef ir_function_of(LLVMValueRef value);

/* The opcode of an instruction or a constant expression; zero for any other value. */
LLVMOpcode ir_opcode(LLVMValueRef value);

/* True for one pointer, false for a vector of them. */
bool ir_is_pointer(LLVMValueRef value);

/* False for NULL too. */
bool ir_is_conditional_branch(LLVMValueRef value);

/* Whether a value is one constant integer of at most 64 bits. False for NULL too. */
static inline bool is_word_constant(LLVMValueRef value)
{
    return value && LLVMIsAConstantInt(value) &&
           LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
           LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
}

/* Whether a type's size is known at compile time. Asking LLVM for any other size is fatal. */
bool ir_has_fixed_size(LLVMTypeRef type);

/* With its padding. Zero if the size is not fixed. */
static inline uint64_t ir_size_bytes(const struct ir_module *ir, LLVMTypeRef type)
{
    return ir_has_fixed_size(type) ? LLVMABISizeOfType(ir->layout, type) : 0;
}

bool ir_is_float_or_double(LLVMTypeRef type);

/* What a pointer adds constants to, and so an access's base register; else the value itself. */
LLVMValueRef ir_without_offsets(LLVMValueRef pointer);

#endif
