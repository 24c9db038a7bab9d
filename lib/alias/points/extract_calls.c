/* The constraints of calls. Those that may stay inside the module are left to the solver. */
#include "alias/points/extract.h"
#include "alias/points/library.h"
#include "ir/effects.h"

enum {
    MOST_WORDS_COPIED_APART = 32 /* A longer copy mixes the fields of its source. */
};

static node_id argument_node(struct extractor *extractor, LLVMValueRef call, unsigned index)
{
    return extract_node(extractor, LLVMGetOperand(call, index));
}

/* A length that is not known counts as the largest that runs forwards. */
static uint64_t block_bytes(const struct extractor *extractor, LLVMValueRef call)
{
    return min_u64(call_argument_bytes(extractor->ir, call), SPAN_FAR);
}

static void copy_piece(struct extractor *extractor, LLVMValueRef call, uint64_t offset_bytes,
                       uint64_t size_bytes)
{
    struct extent where = extent_of(span_at((int64_t)offset_bytes), size_bytes);
    node_id destination = argument_node(extractor, call, 0);
    node_id piece = NODE_WORLD;
    if (size_bytes < extractor->constraints->pointer_bytes) {
        extract_load(extractor, destination, where, NODE_WORLD); /* As for a narrow store. */
    } else {
        piece = extract_new_node(extractor);
    }
    extract_load(extractor, argument_node(extractor, call, 1), where, piece);
    extract_store(extractor, destination, where, piece);
}

static void extract_block_copy(struct extractor *extractor, LLVMValueRef call)
{
    uint64_t total_bytes = block_bytes(extractor, call);
    uint64_t word_bytes = extractor->constraints->pointer_bytes;
    if (total_bytes > MOST_WORDS_COPIED_APART * word_bytes) {
        copy_piece(extractor, call, 0, total_bytes);
        return;
    }
    for (uint64_t offset = 0; offset < total_bytes; offset += word_bytes) {
        copy_piece(extractor, call, offset, min_u64(word_bytes, total_bytes - offset));
    }
}

/* False if the call is of no intrinsic that has a rule of its own. */
static bool extract_intrinsic(struct extractor *extractor, LLVMValueRef call, node_id result)
{
    if (call_is_volatile(extractor->ir, call)) {
        extract_escape(extractor, LLVMGetOperand(call, 0));
        extract_escape(extractor, LLVMGetOperand(call, 1));
    }

    switch (ir_intrinsic(extractor->ir, call)) {
    case INTRINSIC_MEMCPY:
    case INTRINSIC_MEMCPY_INLINE:
    case INTRINSIC_MEMMOVE:
        extract_block_copy(extractor, call);
        return true;
    case INTRINSIC_MEMSET:
    case INTRINSIC_MEMSET_INLINE:
        extract_data_store(extractor, argument_node(extractor, call, 0),
                           block_bytes(extractor, call), LLVMIsNull(LLVMGetOperand(call, 1)));
        return true;
    case INTRINSIC_THREAD_LOCAL_ADDRESS:
        extract_copy(extractor, argument_node(extractor, call, 0), result);
        return true;
    case INTRINSIC_ASSUME:
    case INTRINSIC_LIFETIME_END:
    case INTRINSIC_LIFETIME_START:
        return true;
    default:
        return false;
    }
}

static bool extract_allocator(struct extractor *extractor, LLVMValueRef call, node_id result)
{
    enum library_role role = library_role_of(extractor->ir, call);
    if (role == LIBRARY_OTHER || !extractor->constraints->trusts_allocator ||
        (role == LIBRARY_FREES) != (result == NODE_WORLD)) {
        return false;
    }

    if (role != LIBRARY_FREES) {
        extract_object(extractor, result, (struct object){0});
    }
    /* The old block stands for its copy too, which gives the copy its contents. */
    if (role == LIBRARY_REALLOCATES) {
        extract_copy(extractor, argument_node(extractor, call, 0), result);
    }
    return true;
}

/*
 * A callee that does not capture a pointer may still pass it back into the module, as qsort does,
 * and may capture any pointer that it reads through it.
 */
static void extract_outside_argument(struct extractor *extractor, LLVMValueRef call, unsigned index,
                                     bool may_call_back)
{
    node_id argument = argument_node(extractor, call, index);
    if (argument == NODE_WORLD || may_call_back || call_may_capture(extractor->ir, call, index)) {
        extract_copy(extractor, argument, NODE_WORLD);
        return;
    }

    struct extent whole = extent_of(span_at(0), CAIF_SIZE_UNKNOWN);
    caif_mod_ref effect = call_argument_effect(extractor->ir, call, index);
    if (effect != CAIF_MOD_REF_NONE) {
        extract_load(extractor, argument, whole, NODE_WORLD);
    }
    if (effect & CAIF_MOD_REF_WRITE) {
        extract_store(extractor, argument, whole, NODE_WORLD);
    }
}

static void extract_outside_call(struct extractor *extractor, LLVMValueRef call, node_id result)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    bool is_elsewhere = LLVMIsAFunction(callee) && LLVMIsDeclaration(callee);
    bool may_call_back = !call_stays_outside(extractor->ir, call);
    for (unsigned index = 0; index < LLVMGetNumArgOperands(call); index++) {
        extract_outside_argument(extractor, call, index, may_call_back);
    }

    /* Such a result is a new object, but its maker may have filled it and may keep its address. */
    if (is_elsewhere && extractor->constraints->trusts_allocator && result != NODE_WORLD &&
        call_result_has(extractor->ir, call, ATTRIBUTE_NOALIAS)) {
        extract_object(extractor, result, (struct object){0});
        extract_copy(extractor, result, NODE_WORLD);
    } else {
        extract_copy(extractor, NODE_WORLD, result);
    }
}

static void extract_call_site(struct extractor *extractor, LLVMValueRef call, node_id callee,
                              node_id result)
{
    struct constraints *constraints = extractor->constraints;
    struct signature site = {LLVMGetCalledFunctionType(call), result,
                             .argument_count = LLVMGetNumArgOperands(call)};
    site.caller = constraints_function(constraints, ir_function_of(call));
    site.arguments = ARENA_NEW(extractor->arena, node_id, site.argument_count);
    for (unsigned index = 0; site.arguments && index < site.argument_count; index++) {
        site.arguments[index] = argument_node(extractor, call, index);
    }

    extract_add(extractor, (struct constraint){CONSTRAINT_CALL, callee,
                                               .value = constraints->call_sites.count});
    (void)VECTOR_PUSH(extractor->arena, &constraints->call_sites, site);
}

static void extract_inline_assembly(struct extractor *extractor, LLVMValueRef assembly)
{
    if (!map_find(&extractor->assembly, pointer_key(assembly))) {
        size_t length;
        const char *text = LLVMGetInlineAsmAsmString(assembly, &length);
        extract_assembly(extractor, text, length);
        map_put(extractor->arena, &extractor->assembly, pointer_key(assembly), assembly);
    }
}

/* Gives every operand its node. Those after the arguments, but for the callee, are in bundles. */
static void extract_call_operands(struct extractor *extractor, LLVMValueRef call)
{
    bool are_bundles_facts = ir_intrinsic(extractor->ir, call) == INTRINSIC_ASSUME;
    for (int index = 0; index < LLVMGetNumOperands(call) - 1; index++) {
        node_id operand = argument_node(extractor, call, index);
        if ((unsigned)index >= LLVMGetNumArgOperands(call) && !are_bundles_facts) {
            extract_copy(extractor, operand, NODE_WORLD);
        }
    }
}

void extract_call(struct extractor *extractor, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    node_id result = extract_node(extractor, call);
    extract_call_operands(extractor, call);

    if (LLVMIsAInlineAsm(callee)) {
        extract_inline_assembly(extractor, callee);
        extract_outside_call(extractor, call, result);
        return;
    }

    node_id target = extract_node(extractor, callee);
    if (target != NODE_WORLD) {
        extract_call_site(extractor, call, target, result);
    } else if (!extract_intrinsic(extractor, call, result) &&
               !extract_allocator(extractor, call, result)) {
        extract_outside_call(extractor, call, result);
    }
}
