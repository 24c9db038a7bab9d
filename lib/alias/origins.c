#include "alias/origins.h"

#include <string.h>

#include "alias/capture.h"
#include "ir/effects.h"

enum {
    TRACE_LONGEST = 32
};

/* The pointers met so far, each once. It is the work list too. */
struct trace {
    struct alias_analysis *alias;
    size_t count;
    LLVMValueRef pointers[TRACE_LONGEST];
};

static bool follow(struct trace *trace, LLVMValueRef pointer)
{
    LLVMValueRef base = address_of(&trace->alias->addresses, pointer).base;
    for (size_t index = 0; index < trace->count; index++) {
        if (trace->pointers[index] == base) {
            return true;
        }
    }

    if (trace->count == TRACE_LONGEST) {
        return false;
    }
    trace->pointers[trace->count++] = base;
    return true;
}

static bool follow_operands(struct trace *trace, LLVMValueRef user, int first)
{
    for (int index = first; index < LLVMGetNumOperands(user); index++) {
        if (!follow(trace, LLVMGetOperand(user, index))) {
            return false;
        }
    }
    return true;
}

/* Whether a value is a global alias that neither the linker nor the loader can point elsewhere. */
static bool is_fixed_alias(const struct ir_module *ir, LLVMValueRef value)
{
    static const char flag[] = "SemanticInterposition";

    if (!LLVMIsAGlobalAlias(value)) {
        return false;
    }
    LLVMLinkage linkage = LLVMGetLinkage(value);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage ||
           (linkage == LLVMExternalLinkage && !LLVMGetModuleFlag(ir->module, flag, strlen(flag)));
}

static enum origin_kind classify(const struct ir_module *ir, LLVMValueRef value)
{
    if (LLVMIsAAllocaInst(value)) {
        return ORIGIN_STACK;
    }
    if (LLVMIsAGlobalVariable(value) || LLVMIsAFunction(value)) {
        return ORIGIN_GLOBAL;
    }
    if (LLVMIsAArgument(value)) {
        bool is_distinct = parameter_has(ir, value, ATTRIBUTE_NOALIAS) ||
                           parameter_has(ir, value, ATTRIBUTE_BYVAL);
        return is_distinct ? ORIGIN_NOALIAS : ORIGIN_ARGUMENT;
    }
    bool is_fresh = effects_is_call(value) && call_result_has(ir, value, ATTRIBUTE_NOALIAS);
    return is_fresh ? ORIGIN_NOALIAS : ORIGIN_FOREIGN;
}

/*
 * Follows a pointer one step back, or records it as an origin. It must follow everything through
 * which the capture analysis lets a pointer flow. False when there is no room.
 */
static bool step_back(struct trace *trace, LLVMValueRef pointer, struct origins *origins)
{
    const struct ir_module *ir = &trace->alias->ir;
    LLVMOpcode opcode = ir_opcode(pointer);
    if (opcode == LLVMGetElementPtr || is_fixed_alias(ir, pointer)) {
        return follow(trace, LLVMGetOperand(pointer, 0));
    }
    if (opcode == LLVMPHI || opcode == LLVMSelect) {
        return follow_operands(trace, pointer, opcode == LLVMSelect ? 1 : 0);
    }

    if (origins->count == ORIGINS_MOST) {
        return false;
    }
    origins->items[origins->count++] = (struct origin){pointer, classify(ir, pointer)};
    return true;
}

static struct origins trace_origins(struct alias_analysis *alias, LLVMValueRef base)
{
    struct trace trace = {.alias = alias, .count = 1, .pointers = {base}};
    struct origins origins = {0};
    for (size_t index = 0; index < trace.count; index++) {
        if (!step_back(&trace, trace.pointers[index], &origins)) {
            return (struct origins){0};
        }
    }
    return origins;
}

struct origins origins_of(struct alias_analysis *alias, LLVMValueRef pointer)
{
    LLVMValueRef base = address_of(&alias->addresses, pointer).base;
    struct origins *cached = map_find(&alias->origins, pointer_key(base));
    if (cached) {
        return *cached;
    }

    struct origins origins = trace_origins(alias, base);
    cached = ARENA_NEW(&alias->arena, struct origins, 1);
    if (cached) {
        *cached = origins;
        map_put(&alias->arena, &alias->origins, pointer_key(base), cached);
    }
    return origins;
}

bool origins_include(const struct origins *origins, LLVMValueRef object)
{
    for (size_t index = 0; index < origins->count; index++) {
        if (origins->items[index].value == object) {
            return true;
        }
    }
    return false;
}

static bool is_local(struct origin origin)
{
    return origin.kind == ORIGIN_STACK || origin.kind == ORIGIN_NOALIAS;
}

static bool is_private(struct alias_analysis *alias, struct origin origin)
{
    return is_local(origin) && !capture_may_occur(alias, origin.value);
}

static bool are_distinct(struct alias_analysis *alias, struct origin first, struct origin second)
{
    if (first.value == second.value) {
        return false;
    }
    if (first.kind == ORIGIN_FOREIGN || second.kind == ORIGIN_FOREIGN) {
        return is_private(alias, first) || is_private(alias, second);
    }
    /* A plain parameter may point to a global, but never to an object of this activation. */
    return is_local(first) || is_local(second) ||
           (first.kind == ORIGIN_GLOBAL && second.kind == ORIGIN_GLOBAL);
}

bool origins_are_disjoint(struct alias_analysis *alias, const struct origins *first,
                          const struct origins *second)
{
    for (size_t left = 0; left < first->count; left++) {
        for (size_t right = 0; right < second->count; right++) {
            if (!are_distinct(alias, first->items[left], second->items[right])) {
                return false;
            }
        }
    }
    return first->count > 0 && second->count > 0;
}

bool origins_are_private(struct alias_analysis *alias, const struct origins *origins)
{
    for (size_t index = 0; index < origins->count; index++) {
        if (!is_private(alias, origins->items[index])) {
            return false;
        }
    }
    return origins->count > 0;
}

bool origins_are_constant(const struct origins *origins)
{
    for (size_t index = 0; index < origins->count; index++) {
        LLVMValueRef variable = LLVMIsAGlobalVariable(origins->items[index].value);
        if (!variable || !LLVMIsGlobalConstant(variable)) {
            return false;
        }
    }
    return origins->count > 0;
}
