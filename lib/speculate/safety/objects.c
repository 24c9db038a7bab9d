#include "speculate/safety/objects.h"

#include "alias/capture.h"
#include "ir/effects.h"
#include "ir/linkage.h"
#include "ir/metadata.h"
#include "ir/target.h"
#include "speculate/safety/indices.h"
#include "speculate/safety/paths.h"

enum {
    MOST_USES = 256
};

/* Zero unless the value is a constant that is small enough to multiply by another. */
static uint64_t small_constant(LLVMValueRef value)
{
    bool is_known = LLVMIsAConstantInt(value) && index_is_measurable(value);
    return is_known && LLVMConstIntGetZExtValue(value) <= INT32_MAX
               ? LLVMConstIntGetZExtValue(value)
               : 0;
}

/*
 * A program can make a guard page inside a variable, or of it. For that it aligns the variable to a
 * page, or rounds an address within it, which takes a copy of that address.
 */
static bool may_hold_guard_page(struct alias_analysis *alias, LLVMValueRef variable,
                                struct object object)
{
    return object.alignment_bytes >= SMALLEST_PAGE_BYTES ||
           (object.size_bytes >= SMALLEST_PAGE_BYTES && capture_may_copy_address(alias, variable));
}

/* Programs declare the linker's own marks, such as `_end` and `etext`, as variables. */
static bool may_be_linker_mark(const struct ir_module *ir, LLVMValueRef declaration,
                               uint64_t size_bytes)
{
    size_t length;
    const char *name = LLVMGetValueName2(declaration, &length);
    return size_bytes == 1 || (length > 1 && name[0] == '_' && name[1] != 'Z') ||
           metadata_of_global(ir, declaration, METADATA_ABSOLUTE_SYMBOL);
}

/* Whether the variable that the program gets is at least as large as the module says. */
static bool has_reliable_size(const struct ir_module *ir, LLVMValueRef variable,
                              uint64_t size_bytes)
{
    switch (LLVMGetLinkage(variable)) {
    case LLVMExternalLinkage:
        return LLVMIsDeclaration(variable) ? !may_be_linker_mark(ir, variable, size_bytes)
                                           : linkage_is_final(ir, variable);
    case LLVMAvailableExternallyLinkage:
    case LLVMCommonLinkage:
    case LLVMLinkOnceODRLinkage:
    case LLVMWeakODRLinkage:
        return true;
    default:
        return linkage_is_local(variable);
    }
}

/* A section of the program's own naming may be discarded, overlaid or never mapped. */
static struct object global_object(struct alias_analysis *alias, LLVMValueRef variable)
{
    const struct ir_module *ir = &alias->ir;
    const char *section = LLVMGetSection(variable);
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    struct object object = {ir_size_bytes(ir, type), LLVMGetAlignment(variable)};
    if (object.size_bytes == 0 || (section && *section) ||
        !has_reliable_size(ir, variable, object.size_bytes)) {
        return (struct object){0};
    }
    if (object.alignment_bytes == 0) {
        object.alignment_bytes = LLVMABIAlignmentOfType(ir->layout, type);
    }
    return may_hold_guard_page(alias, variable, object) ? (struct object){0} : object;
}

static struct object stack_object(struct alias_analysis *alias, LLVMValueRef slot)
{
    uint64_t element_bytes = ir_size_bytes(&alias->ir, LLVMGetAllocatedType(slot));
    if (LLVMGetInstructionParent(slot) != LLVMGetEntryBasicBlock(ir_function_of(slot)) ||
        element_bytes > INT32_MAX) {
        return (struct object){0};
    }
    struct object object = {element_bytes * small_constant(LLVMGetOperand(slot, 0)),
                            LLVMGetAlignment(slot)};
    return may_hold_guard_page(alias, slot, object) ? (struct object){0} : object;
}

/* The number in an attribute of a parameter or a result, or in the like metadata of a load. */
static uint64_t promised(const struct ir_module *ir, LLVMValueRef pointer, enum attribute attribute,
                         enum metadata metadata)
{
    if (LLVMIsALoadInst(pointer)) {
        LLVMValueRef node = ir_metadata(ir, pointer, metadata);
        return node ? LLVMConstIntGetZExtValue(LLVMGetOperand(node, 0)) : 0;
    }
    LLVMAttributeRef found = value_attribute(ir, pointer, attribute);
    return found ? LLVMGetEnumAttributeValue(found) : 0;
}

static uint64_t promised_by_type(const struct ir_module *ir, LLVMValueRef pointer,
                                 enum attribute attribute)
{
    LLVMAttributeRef found =
        LLVMIsAArgument(pointer) ? value_attribute(ir, pointer, attribute) : NULL;
    return found ? ir_size_bytes(ir, LLVMGetTypeAttributeValue(found)) : 0;
}

/* `allocsize` packs the numbers of two arguments, of which the second may be absent. */
static uint64_t allocated_bytes(const struct ir_module *ir, LLVMValueRef pointer)
{
    LLVMAttributeRef found =
        effects_is_call(pointer) ? call_attribute(ir, pointer, ATTRIBUTE_ALLOCSIZE) : NULL;
    if (!found) {
        return 0;
    }
    uint64_t packed = LLVMGetEnumAttributeValue(found);
    uint32_t second = (uint32_t)packed;
    return small_constant(LLVMGetOperand(pointer, packed >> 32)) *
           (second == UINT32_MAX ? 1 : small_constant(LLVMGetOperand(pointer, second)));
}

static struct object promised_object(const struct argument *argument, LLVMValueRef pointer)
{
    const struct ir_module *ir = argument->ir;
    uint64_t size = promised(ir, pointer, ATTRIBUTE_DEREFERENCEABLE, METADATA_DEREFERENCEABLE);
    size = max_u64(size, promised_by_type(ir, pointer, ATTRIBUTE_BYVAL));
    size = max_u64(size, promised_by_type(ir, pointer, ATTRIBUTE_SRET));

    if (LLVMIsAConstantPointerNull(knowledge_excluded_constant(argument->knowledge, pointer))) {
        size = max_u64(size, promised(ir, pointer, ATTRIBUTE_DEREFERENCEABLE_OR_NULL,
                                      METADATA_DEREFERENCEABLE_OR_NULL));
        size = max_u64(size, allocated_bytes(ir, pointer));
    }
    return (struct object){size,
                           max_u64(promised(ir, pointer, ATTRIBUTE_ALIGN, METADATA_ALIGN), 1)};
}

struct object object_at(const struct argument *argument, LLVMValueRef pointer)
{
    struct alias_analysis *alias = argument->speculation->alias;
    if (LLVMIsAGlobalVariable(pointer)) {
        return LLVMIsThreadLocal(pointer) ? (struct object){0} : global_object(alias, pointer);
    }
    if (argument->is_past || speculation_moves(argument->speculation, pointer)) {
        return (struct object){0};
    }
    if (ir_intrinsic(argument->ir, pointer) == INTRINSIC_THREAD_LOCAL_ADDRESS &&
        LLVMIsAGlobalVariable(LLVMGetOperand(pointer, 0))) {
        return global_object(alias, LLVMGetOperand(pointer, 0));
    }
    return LLVMIsAAllocaInst(pointer) ? stack_object(alias, pointer)
                                      : promised_object(argument, pointer);
}

struct lifetime {
    const struct ir_module *ir;
    LLVMValueRef slot;
};

static struct finding find_marker(void *context, LLVMValueRef instruction)
{
    const struct lifetime *lifetime = context;
    if (paths_marked_object(lifetime->ir, instruction) != lifetime->slot) {
        return (struct finding){0};
    }
    bool starts = ir_intrinsic(lifetime->ir, instruction) == INTRINSIC_LIFETIME_START;
    return (struct finding){starts ? CAIF_REASON_NONE : CAIF_REASON_MAY_BE_FREED,
                            .ends_path = true};
}

/* A slot with markers lives where the last of them, on every path, was a start. */
static struct objection check_markers(const struct argument *argument, LLVMValueRef slot)
{
    size_t count = 0;
    LLVMUseRef use = LLVMGetFirstUse(slot);
    while (use && count++ < MOST_USES && !paths_marked_object(argument->ir, LLVMGetUser(use))) {
        use = LLVMGetNextUse(use);
    }
    if (!use) {
        return (struct objection){0};
    }

    struct lifetime lifetime = {argument->ir, slot};
    struct retreat retreat = {
        .cfg = argument->speculation->cfg,
        .visit = find_marker,
        .context = &lifetime,
        .at_entry = CAIF_REASON_MAY_BE_FREED,
    };
    return paths_retreat(&retreat, argument->speculation->place);
}

/* A function that neither frees nor synchronizes keeps all that it was given. */
static bool is_lasting_parameter(const struct ir_module *ir, LLVMValueRef pointer)
{
    static const char *const nofree[] = {"nofree", NULL};
    static const char *const nosync[] = {"nosync", NULL};

    if (!LLVMIsAArgument(pointer)) {
        return false;
    }
    LLVMValueRef function = ir_function_of(pointer);
    return parameter_has(ir, pointer, ATTRIBUTE_BYVAL) ||
           (function_has_any(function, nofree) && function_has_any(function, nosync));
}

/*
 * Memory goes a page at a time, and a promise may be of any part of a larger object. So an access
 * shows that the rest is still there only if the alignment keeps it all in one page.
 */
static LLVMValueRef latest_sign_of_life(const struct argument *argument, LLVMValueRef pointer)
{
    struct object object = object_at(argument, pointer);
    bool is_in_one_page = object.size_bytes <= min_u64(object.alignment_bytes, SMALLEST_PAGE_BYTES);
    for (size_t index = 0; is_in_one_page && index < argument->knowledge->witness_count; index++) {
        LLVMValueRef witness = argument->knowledge->witnesses[index];
        LLVMValueRef touched = LLVMGetOperand(witness, access_pointer_index(witness));
        int64_t offset_bytes;
        if (argument_distance(argument, pointer, touched, &offset_bytes) &&
            (uint64_t)offset_bytes < object.size_bytes) {
            return witness;
        }
    }
    return LLVMIsAInstruction(pointer);
}

struct objection object_check_life(const struct argument *argument, LLVMValueRef pointer)
{
    if (LLVMIsAAllocaInst(pointer)) {
        return check_markers(argument, pointer);
    }
    if (LLVMIsAGlobalVariable(pointer) ||
        ir_intrinsic(argument->ir, pointer) == INTRINSIC_THREAD_LOCAL_ADDRESS ||
        is_lasting_parameter(argument->ir, pointer)) {
        return (struct objection){0};
    }
    return paths_keep_memory(argument->speculation, pointer,
                             latest_sign_of_life(argument, pointer));
}
