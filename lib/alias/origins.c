#include "alias/origins.h"

#include "alias/capture.h"
#include "ir/effects.h"
#include "ir/linkage.h"
#include "ir/walk.h"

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
    if (values_contain(trace->pointers, trace->count, base)) {
        return true;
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

static enum origin_kind classify(const struct ir_module *ir, LLVMValueRef value)
{
    if (LLVMIsAAllocaInst(value)) {
        return ORIGIN_STACK;
    }
    if (LLVMIsAGlobalVariable(value) || LLVMIsAFunction(value)) {
        return ORIGIN_GLOBAL;
    }
    if (LLVMIsAArgument(value)) {
        if (parameter_has(ir, value, ATTRIBUTE_BYVAL)) {
            return ORIGIN_FRESH;
        }
        return parameter_has(ir, value, ATTRIBUTE_NOALIAS) ? ORIGIN_NOALIAS : ORIGIN_ARGUMENT;
    }
    bool is_fresh = effects_is_call(value) && call_result_has(ir, value, ATTRIBUTE_NOALIAS);
    return is_fresh ? ORIGIN_FRESH : ORIGIN_FOREIGN;
}

/*
 * Follows a pointer one step back, or records it as an origin. It must follow everything through
 * which the capture analysis lets a pointer flow. False when there is no room.
 */
static bool step_back(struct trace *trace, LLVMValueRef pointer, struct origins *origins)
{
    const struct ir_module *ir = &trace->alias->ir;
    LLVMOpcode opcode = ir_opcode(pointer);
    bool is_fixed_alias = LLVMIsAGlobalAlias(pointer) && linkage_is_final(ir, pointer);
    if (opcode == LLVMGetElementPtr || is_fixed_alias) {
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

/* Whether an object came into being during this activation. */
static bool is_new(struct origin origin)
{
    return origin.kind == ORIGIN_STACK || origin.kind == ORIGIN_FRESH;
}

static caif_analysis privacy(struct alias_analysis *alias, struct origin origin)
{
    bool is_local = is_new(origin) || origin.kind == ORIGIN_NOALIAS;
    if (!is_local || capture_may_occur(alias, origin.value)) {
        return CAIF_ANALYSIS_NONE;
    }
    return is_new(origin) ? CAIF_ANALYSIS_CAPTURES : CAIF_ANALYSIS_NOALIAS;
}

static caif_analysis separate(struct alias_analysis *alias, struct origin first,
                              struct origin second)
{
    if (first.value == second.value) {
        return CAIF_ANALYSIS_NONE;
    }
    if (first.kind == ORIGIN_FOREIGN || second.kind == ORIGIN_FOREIGN) {
        return privacy(alias, first.kind == ORIGIN_FOREIGN ? second : first);
    }

    /* A plain parameter may point to a global, but never to an object of this activation. */
    if (is_new(first) || is_new(second) ||
        (first.kind == ORIGIN_GLOBAL && second.kind == ORIGIN_GLOBAL)) {
        return CAIF_ANALYSIS_OBJECTS;
    }
    bool is_promised = first.kind == ORIGIN_NOALIAS || second.kind == ORIGIN_NOALIAS;
    return is_promised ? CAIF_ANALYSIS_NOALIAS : CAIF_ANALYSIS_NONE;
}

caif_analysis origins_separate(struct alias_analysis *alias, const struct origins *first,
                               const struct origins *second)
{
    caif_analysis last = CAIF_ANALYSIS_NONE;
    for (size_t left = 0; left < first->count; left++) {
        for (size_t right = 0; right < second->count; right++) {
            caif_analysis proof = separate(alias, first->items[left], second->items[right]);
            if (proof == CAIF_ANALYSIS_NONE) {
                return proof;
            }
            last = proof > last ? proof : last;
        }
    }
    return last;
}

caif_analysis origins_privacy(struct alias_analysis *alias, const struct origins *origins)
{
    caif_analysis last = CAIF_ANALYSIS_NONE;
    for (size_t index = 0; index < origins->count; index++) {
        caif_analysis proof = privacy(alias, origins->items[index]);
        if (proof == CAIF_ANALYSIS_NONE) {
            return proof;
        }
        last = proof > last ? proof : last;
    }
    return last;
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
