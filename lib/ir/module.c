#include "ir/module.h"

#include <stdlib.h>
#include <string.h>

#include "ir/version.h"

enum {
    MOST_OFFSETS = 8 /* How many ir_without_offsets looks through. */
};

static const char *const attribute_names[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_ALIGN] = "align",
    [ATTRIBUTE_ALLOCSIZE] = "allocsize",
    [ATTRIBUTE_BUILTIN] = "builtin",
    [ATTRIBUTE_BYVAL] = "byval",
    [ATTRIBUTE_COLD] = "cold",
    [ATTRIBUTE_CONVERGENT] = "convergent",
    [ATTRIBUTE_DEREFERENCEABLE] = "dereferenceable",
    [ATTRIBUTE_DEREFERENCEABLE_OR_NULL] = "dereferenceable_or_null",
    [ATTRIBUTE_INALLOCA] = "inalloca",
    [ATTRIBUTE_MEMORY] = "memory",
    [ATTRIBUTE_NEST] = "nest",
    [ATTRIBUTE_NOALIAS] = "noalias",
    [ATTRIBUTE_NOBUILTIN] = "nobuiltin",
    [ATTRIBUTE_NOCALLBACK] = "nocallback",
    [ATTRIBUTE_NOFREE] = "nofree",
    [ATTRIBUTE_NOSYNC] = "nosync",
    [ATTRIBUTE_NOUNDEF] = "noundef",
    [ATTRIBUTE_NOUNWIND] = "nounwind",
    [ATTRIBUTE_PREALLOCATED] = "preallocated",
    [ATTRIBUTE_READNONE] = "readnone",
    [ATTRIBUTE_READONLY] = "readonly",
    [ATTRIBUTE_RETURNED] = "returned",
    [ATTRIBUTE_RETURNS_TWICE] = "returns_twice",
    [ATTRIBUTE_SPECULATABLE] = "speculatable",
    [ATTRIBUTE_SRET] = "sret",
    [ATTRIBUTE_STRICTFP] = "strictfp",
    [ATTRIBUTE_WILLRETURN] = "willreturn",
    [ATTRIBUTE_WRITEONLY] = "writeonly",
};

static const char *const metadata_names[METADATA_COUNT] = {
    [METADATA_ABSOLUTE_SYMBOL] = "absolute_symbol",
    [METADATA_ALIAS_SCOPE] = "alias.scope",
    [METADATA_ALIGN] = "align",
    [METADATA_BASELINE] = "caif.baseline",
    [METADATA_DEREFERENCEABLE] = "dereferenceable",
    [METADATA_DEREFERENCEABLE_OR_NULL] = "dereferenceable_or_null",
    [METADATA_IN_PLACE] = "caif.in_place",
    [METADATA_NOALIAS] = "noalias",
    [METADATA_NONTEMPORAL] = "nontemporal",
    [METADATA_NOUNDEF] = "noundef",
    [METADATA_PROFILE] = "prof",
    [METADATA_SPECULATED] = "caif.speculated",
    [METADATA_TBAA] = "tbaa",
};

static const char *const intrinsic_names[INTRINSIC_OTHER] = {
    [INTRINSIC_ASSUME] = "llvm.assume",
    [INTRINSIC_EXPECT] = "llvm.expect",
    [INTRINSIC_EXPECT_WITH_PROBABILITY] = "llvm.expect.with.probability",
    [INTRINSIC_LIFETIME_END] = "llvm.lifetime.end",
    [INTRINSIC_LIFETIME_START] = "llvm.lifetime.start",
    [INTRINSIC_MEMCPY] = "llvm.memcpy",
    [INTRINSIC_MEMCPY_INLINE] = "llvm.memcpy.inline",
    [INTRINSIC_MEMMOVE] = "llvm.memmove",
    [INTRINSIC_MEMSET] = "llvm.memset",
    [INTRINSIC_MEMSET_INLINE] = "llvm.memset.inline",
    [INTRINSIC_PREFETCH] = "llvm.prefetch",
    [INTRINSIC_SCOPE_DECLARATION] = "llvm.experimental.noalias.scope.decl",
    [INTRINSIC_SMAX] = "llvm.smax",
    [INTRINSIC_SMIN] = "llvm.smin",
    [INTRINSIC_STACKRESTORE] = "llvm.stackrestore",
    [INTRINSIC_STACKSAVE] = "llvm.stacksave",
    [INTRINSIC_THREAD_LOCAL_ADDRESS] = "llvm.threadlocal.address",
    [INTRINSIC_UMAX] = "llvm.umax",
    [INTRINSIC_UMIN] = "llvm.umin",
};

/* A pointer's entry in a data layout reads p[space]:size:alignment[:preferred[:index size]]. */
static bool entry_has_narrow_index(const char *entry)
{
    unsigned long fields[4] = {0};
    for (size_t index = 0; index < COUNT_OF(fields); index++) {
        entry += strcspn(entry, ":-");
        if (*entry != ':') {
            return false;
        }
        fields[index] = strtoul(++entry, NULL, 10);
    }
    return fields[3] != fields[0];
}

/* The C API does not tell the index size, so it is read from the layout's text. */
static bool has_narrow_indices(const char *layout)
{
    for (const char *entry = strchr(layout, 'p'); entry; entry = strchr(entry + 1, 'p')) {
        if (entry_has_narrow_index(entry)) {
            return true;
        }
    }
    return false;
}

/* LLVM's default aligns an i64 to four bytes, so its offsets would not be the back end's. */
static void complete_layout(LLVMModuleRef module)
{
    static const struct {
        const char *triple;
        const char *layout;
    } layouts[] = {
        {"riscv32be", "E-m:e-p:32:32-i64:64-n32-S128"},
        {"riscv32", "e-m:e-p:32:32-i64:64-n32-S128"},
        {"riscv64be", "E-m:e-p:64:64-i64:64-i128:128-n32:64-S128"},
        {"riscv64", "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"},
    };
    for (size_t index = 0; index < COUNT_OF(layouts) && !*LLVMGetDataLayoutStr(module); index++) {
        const char *triple = layouts[index].triple;
        if (strncmp(LLVMGetTarget(module), triple, strlen(triple)) == 0) {
            LLVMSetDataLayout(module, layouts[index].layout);
        }
    }
}

struct ir_module ir_module_describe(LLVMModuleRef module)
{
    complete_layout(module);
    struct ir_module ir = {
        .module = module,
        .context = LLVMGetModuleContext(module),
        .layout = LLVMGetModuleDataLayout(module),
        .has_narrow_indices = has_narrow_indices(LLVMGetDataLayoutStr(module)),
    };

    for (size_t kind = 0; kind < ATTRIBUTE_COUNT; kind++) {
        const char *name =
            kind == ATTRIBUTE_CAPTURES ? version_capture_attribute() : attribute_names[kind];
        ir.attribute_kinds[kind] = LLVMGetEnumAttributeKindForName(name, strlen(name));
    }
    for (size_t kind = 0; kind < METADATA_COUNT; kind++) {
        const char *name = metadata_names[kind];
        ir.metadata_kinds[kind] = LLVMGetMDKindIDInContext(ir.context, name, strlen(name));
    }
    for (size_t kind = 0; kind < INTRINSIC_OTHER; kind++) {
        const char *name = intrinsic_names[kind];
        ir.intrinsic_ids[kind] = LLVMLookupIntrinsicID(name, strlen(name));
    }
    return ir;
}

LLVMValueRef ir_metadata(const struct ir_module *ir, LLVMValueRef instruction, enum metadata kind)
{
    return LLVMGetMetadata(instruction, ir->metadata_kinds[kind]);
}

enum intrinsic ir_intrinsic(const struct ir_module *ir, LLVMValueRef instruction)
{
    if (!LLVMIsAIntrinsicInst(instruction)) {
        return INTRINSIC_OTHER;
    }

    unsigned id = LLVMGetIntrinsicID(LLVMGetCalledValue(instruction));
    enum intrinsic kind = 0;
    while (kind < INTRINSIC_OTHER && ir->intrinsic_ids[kind] != id) {
        kind++;
    }
    return kind;
}

LLVMValueRef ir_function_of(LLVMValueRef value)
{
    if (LLVMIsAArgument(value)) {
        return LLVMGetParamParent(value);
    }
    LLVMBasicBlockRef block = LLVMIsAInstruction(value) ? LLVMGetInstructionParent(value) : NULL;
    return block ? LLVMGetBasicBlockParent(block) : NULL;
}

LLVMOpcode ir_opcode(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

bool ir_is_conditional_branch(LLVMValueRef value)
{
    return LLVMIsABranchInst(value) && LLVMIsConditional(value);
}

bool ir_is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

bool ir_has_fixed_size(LLVMTypeRef type)
{
    if (!LLVMTypeIsSized(type)) {
        return false;
    }

    switch (LLVMGetTypeKind(type)) {
    case LLVMScalableVectorTypeKind:
    case LLVMTargetExtTypeKind:
        return false;
    case LLVMArrayTypeKind:
        return ir_has_fixed_size(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        /* A sized structure is scalable in all its fields or in none. */
        return LLVMCountStructElementTypes(type) == 0 ||
               ir_has_fixed_size(LLVMStructGetTypeAtIndex(type, 0));
    default:
        return true;
    }
}

bool ir_is_float_or_double(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMFloatTypeKind ||
           LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

static bool adds_constant(LLVMValueRef pointer)
{
    if (ir_opcode(pointer) != LLVMGetElementPtr) {
        return false;
    }
    for (int index = 1; index < LLVMGetNumOperands(pointer); index++) {
        if (!LLVMIsAConstantInt(LLVMGetOperand(pointer, index))) {
            return false;
        }
    }
    return true;
}

LLVMValueRef ir_without_offsets(LLVMValueRef pointer)
{
    /* The limit also ends the cycles that unreachable code may have. */
    for (int depth = 0; depth < MOST_OFFSETS && adds_constant(pointer); depth++) {
        pointer = LLVMGetOperand(pointer, 0);
    }
    return pointer;
}
