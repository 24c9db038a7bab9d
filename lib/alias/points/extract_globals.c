/*
 * The constraints of variables, functions and aliases. A global is an object only if the module
 * decides what it is. One that the linker may replace, overlay or lay out for others to walk over
 * is a pointer into the world, and all that its initializer names escapes.
 */
#include <ctype.h>
#include <string.h>

#include "alias/points/extract.h"
#include "alias/points/library.h"
#include "ir/linkage.h"
#include "ir/target.h"
#include "ir/walk.h"

enum {
    LONGEST_ARRAY_TOLD_APART = 16, /* The elements of a longer initializer share their offsets. */
    DEEPEST_INITIALIZER = 16,
};

/* Whether a global may have a node of its own. */
static bool is_final(const struct ir_module *ir, LLVMValueRef global)
{
    return is_plain_pointer(global) && linkage_is_final(ir, global);
}

static bool has_section(LLVMValueRef global)
{
    const char *section = LLVMGetSection(global);
    return section && section[0] != '\0';
}

static bool is_constant(LLVMValueRef variable)
{
    return LLVMIsGlobalConstant(variable) && !LLVMIsExternallyInitialized(variable);
}

static bool is_constant_data(LLVMValueRef variable)
{
    LLVMValueRef content = LLVMGetInitializer(variable);
    return is_constant(variable) && LLVMGetNumOperands(content) == 0 &&
           !LLVMIsAGlobalValue(content);
}

static void declare_variable(struct extractor *extractor, LLVMValueRef variable, node_id constants)
{
    node_id node = NODE_WORLD;
    if (is_final(extractor->ir, variable) && !has_section(variable)) {
        node = is_constant_data(variable) ? constants : extract_new_node(extractor);
    }
    if (node != NODE_WORLD && node != constants) {
        extract_object(extractor, node, (struct object){.is_constant = is_constant(variable)});
    }
    extract_bind(extractor, variable, node);
}

static struct signature signature_of(struct extractor *extractor, LLVMValueRef function)
{
    struct signature signature = {.type = LLVMGlobalGetValueType(function)};
    if (LLVMGetTypeKind(LLVMGetReturnType(signature.type)) == LLVMPointerTypeKind) {
        signature.result = extract_new_node(extractor);
    }

    signature.arguments = ARENA_NEW(extractor->arena, node_id, LLVMCountParams(function));
    while (signature.arguments && signature.argument_count < LLVMCountParams(function)) {
        LLVMValueRef parameter = LLVMGetParam(function, signature.argument_count);
        /* It leads to a copy, which takes stores even if the original is a constant. */
        if (LLVMGetEnumAttributeAtIndex(function, signature.argument_count + 1,
                                        extractor->ir->attribute_kinds[ATTRIBUTE_BYVAL])) {
            extract_bind(extractor, parameter, NODE_WORLD);
        }
        signature.arguments[signature.argument_count++] = extract_node(extractor, parameter);
    }
    return signature;
}

static void declare_function(struct extractor *extractor, LLVMValueRef function)
{
    /* The body of a naked function is assembly, which takes its arguments unseen. */
    static const char *const naked[] = {"naked", NULL};

    if (!is_final(extractor->ir, function) || function_has_any(function, naked)) {
        extract_bind(extractor, function, NODE_WORLD);
        for (unsigned index = 0; !LLVMIsDeclaration(function) && index < LLVMCountParams(function);
             index++) {
            extract_bind(extractor, LLVMGetParam(function, index), NODE_WORLD);
        }
        return;
    }

    node_id node = extract_new_node(extractor);
    struct object object = {function, signature_of(extractor, function), .is_constant = true};
    uintptr_t number = extract_object(extractor, node, object);
    map_put(extractor->arena, &extractor->constraints->functions, pointer_key(function),
            (void *)number);
    extract_bind(extractor, function, node);
}

void extract_declare_globals(struct extractor *extractor)
{
    static const char *const null_is_valid[] = {"null_pointer_is_valid", NULL};

    LLVMModuleRef module = extractor->ir->module;
    extractor->constraints->trusts_allocator = !library_is_replaced(module);
    FOR_EACH_FUNCTION (function, module) {
        extractor->constraints->lacks_bodies |=
            !LLVMIsDeclaration(function) && !LLVMGetFirstBasicBlock(function);
        extractor->is_null_valid |= function_has_any(function, null_is_valid);
        declare_function(extractor, function);
    }

    node_id start = extract_new_node(extractor);
    node_id constants = extract_new_node(extractor);
    extract_add(extractor,
                (struct constraint){CONSTRAINT_ADDRESS, OBJECT_CONSTANTS, .value = start});
    extract_add(extractor,
                (struct constraint){CONSTRAINT_COPY, start, constants, .where.starts = SPAN_WHOLE});
    FOR_EACH_VARIABLE (variable, module) {
        declare_variable(extractor, variable, constants);
    }

    FOR_EACH_ALIAS (alias, module) {
        bool is_fixed = is_final(extractor->ir, alias);
        extract_bind(extractor, alias, is_fixed ? extract_new_node(extractor) : NODE_WORLD);
    }
}

/* Where an operand of a constant structure or array starts. */
static struct span offsets_of_part(const struct extractor *extractor, LLVMTypeRef type, int index)
{
    LLVMTargetDataRef layout = extractor->ir->layout;
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        return span_at((int64_t)LLVMOffsetOfElement(layout, type, index));
    }
    int64_t stride = (int64_t)LLVMABISizeOfType(layout, LLVMGetElementType(type));
    int64_t length = (int64_t)LLVMGetArrayLength2(type);
    return length > LONGEST_ARRAY_TOLD_APART ? span_between(0, (length - 1) * stride, stride, 0)
                                             : span_at(index * stride);
}

static void initialize(struct extractor *extractor, node_id variable, struct span offsets,
                       LLVMValueRef value, unsigned depth)
{
    if ((LLVMIsNull(value) || LLVMIsUndef(value)) && !extractor->is_null_valid) {
        return;
    }

    LLVMTypeRef type = LLVMTypeOf(value);
    if (depth < DEEPEST_INITIALIZER &&
        (LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value))) {
        for (int index = 0; index < LLVMGetNumOperands(value); index++) {
            initialize(extractor, variable,
                       span_add(offsets, offsets_of_part(extractor, type, index)),
                       LLVMGetOperand(value, index), depth + 1);
        }
        return;
    }

    uint64_t size_bytes = ir_has_fixed_size(type) ? LLVMStoreSizeOfType(extractor->ir->layout, type)
                                                  : CAIF_SIZE_UNKNOWN;
    extract_add(extractor,
                (struct constraint){CONSTRAINT_INITIALIZE, variable, extract_node(extractor, value),
                                    extent_of(offsets, size_bytes)});
}

static void define_variable(struct extractor *extractor, LLVMValueRef variable)
{
    node_id node = extract_node(extractor, variable);
    if (node == NODE_WORLD) {
        extract_escape(extractor, LLVMGetInitializer(variable));
    } else if (!is_constant_data(variable)) {
        initialize(extractor, node, span_at(0), LLVMGetInitializer(variable), 0);
    }
    if (!linkage_is_local(variable) || LLVMIsExternallyInitialized(variable)) {
        extract_escape(extractor, variable);
    }
}

static void define_function(struct extractor *extractor, LLVMValueRef function)
{
    if (!linkage_is_local(function) || has_section(function)) {
        extract_escape(extractor, function);
    }
    /* Its personality, prefix and prologue. */
    for (int index = 0; index < LLVMGetNumOperands(function); index++) {
        extract_escape(extractor, LLVMGetOperand(function, index));
    }
}

static bool is_symbol_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '.' ||
           (unsigned char)character > 127;
}

static void escape_by_name(struct extractor *extractor, const char *text, size_t length)
{
    LLVMModuleRef module = extractor->ir->module;
    const char *name = arena_copy_text(extractor->arena, text, length);
    if (!name) {
        return;
    }

    LLVMValueRef named[] = {LLVMGetNamedGlobal(module, name), LLVMGetNamedFunction(module, name),
                            LLVMGetNamedGlobalAlias(module, name, length)};
    for (size_t index = 0; index < COUNT_OF(named); index++) {
        if (named[index]) {
            extract_escape(extractor, named[index]);
        }
    }
}

void extract_assembly(struct extractor *extractor, const char *text, size_t length)
{
    for (size_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && is_symbol_character(text[end])) {
            end++;
        }
        /* A private global's symbol has a prefix. */
        if (end - start > 2 && memcmp(text + start, ".L", 2) == 0) {
            escape_by_name(extractor, text + start + 2, end - start - 2);
        }
        if (end > start) {
            escape_by_name(extractor, text + start, end - start);
        }
    }
}

void extract_define_globals(struct extractor *extractor)
{
    LLVMModuleRef module = extractor->ir->module;
    FOR_EACH_VARIABLE (variable, module) {
        if (!LLVMIsDeclaration(variable)) {
            define_variable(extractor, variable);
        }
    }
    FOR_EACH_FUNCTION (function, module) {
        define_function(extractor, function);
    }
    FOR_EACH_ALIAS (alias, module) {
        extract_copy(extractor, extract_node(extractor, LLVMAliasGetAliasee(alias)),
                     extract_node(extractor, alias));
        if (!linkage_is_local(alias)) {
            extract_escape(extractor, alias);
        }
    }

    /* The loader calls each resolver, and what that gives is called in turn. */
    for (LLVMValueRef ifunc = LLVMGetFirstGlobalIFunc(module); ifunc;
         ifunc = LLVMGetNextGlobalIFunc(ifunc)) {
        extract_escape(extractor, LLVMGetGlobalIFuncResolver(ifunc));
    }

    size_t length;
    const char *assembly = LLVMGetModuleInlineAsm(module, &length);
    extract_assembly(extractor, assembly, length);
}
