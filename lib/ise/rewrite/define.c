/*
 * A scalar definition repeats its steps; a SIMD definition calls the scalar one for each lane.
 * Poison stays within its own lane or field, and no parameter or result is marked `noundef`.
 */
#include "ise/rewrite/define.h"

#include <stdio.h>
#include <string.h>

#include "ise/rewrite/step.h"
#include "ise/simd.h"

/* These decide how arguments are passed and what arithmetic means, so callee and caller agree. */
static const char *const inherited_attributes[] = {
    "target-cpu",
    "target-features",
    "use-soft-float",
    "min-legal-vector-width",
    "prefer-vector-width",
    "denormal-fp-math",
    "denormal-fp-math-f32",
    "vscale_range",
    "strictfp",
};

/* The definitions for all callers that have these attributes. */
struct dialect {
    LLVMAttributeRef attributes[COUNT_OF(inherited_attributes)];
    struct map functions;
};

static LLVMAttributeRef find_attribute(LLVMValueRef function, const char *name)
{
    unsigned length = (unsigned)strlen(name);
    unsigned kind = LLVMGetEnumAttributeKindForName(name, length);
    return kind ? LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind)
                : LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, length);
}

bool definitions_enter(struct definitions *definitions, LLVMValueRef caller)
{
    struct dialect wanted = {0};
    for (size_t index = 0; index < COUNT_OF(inherited_attributes); index++) {
        wanted.attributes[index] = find_attribute(caller, inherited_attributes[index]);
    }

    /* A context has one copy of each attribute. */
    for (size_t index = 0; index < definitions->dialects.count; index++) {
        definitions->dialect = definitions->dialects.items[index];
        if (!memcmp(definitions->dialect->attributes, wanted.attributes,
                    sizeof wanted.attributes)) {
            return true;
        }
    }

    definitions->dialect = ARENA_NEW(definitions->arena, struct dialect, 1);
    if (!definitions->dialect) {
        return false;
    }
    *definitions->dialect = wanted;
    return VECTOR_PUSH(definitions->arena, &definitions->dialects, definitions->dialect);
}

static LLVMContextRef context_of(LLVMValueRef value)
{
    return LLVMGetTypeContext(LLVMTypeOf(value));
}

static LLVMTypeRef port_type(LLVMTypeRef type, uint32_t lane_count)
{
    return lane_count == 1 ? type : LLVMVectorType(type, lane_count);
}

static LLVMValueRef lane_number(LLVMValueRef vector, uint32_t lane)
{
    return LLVMConstInt(LLVMInt32TypeInContext(context_of(vector)), lane, false);
}

LLVMValueRef lane_read(LLVMBuilderRef builder, LLVMValueRef vector, uint32_t lane)
{
    return LLVMBuildExtractElement(builder, vector, lane_number(vector, lane), "");
}

LLVMValueRef lane_write(LLVMBuilderRef builder, LLVMValueRef vector, uint32_t lane,
                        LLVMValueRef value)
{
    return LLVMBuildInsertElement(builder, vector, value, lane_number(vector, lane), "");
}

void definition_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments,
                     LLVMValueRef *results, uint32_t output_count)
{
    LLVMValueRef call = LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function,
                                       arguments, LLVMCountParams(function), "");
    for (uint32_t output = 0; output < output_count; output++) {
        results[output] =
            output_count == 1 ? call : LLVMBuildExtractValue(builder, call, output, "");
    }
}

static LLVMTypeRef output_type(const struct custom_instruction *instruction, uint32_t output,
                               uint32_t lane_count)
{
    const struct datapath_step *step = &instruction->steps[instruction->outputs[output]];
    return port_type(LLVMTypeOf(step->model->value), lane_count);
}

static LLVMTypeRef function_type(LLVMContextRef context, const struct instance *instance,
                                 uint32_t lane_count)
{
    const struct custom_instruction *instruction = instance->instruction;
    LLVMTypeRef inputs[MOST_PORTS];
    for (uint32_t input = 0; input < instruction->input_count; input++) {
        LLVMValueRef value = instance->block->nodes[instance->inputs[input]].value;
        inputs[input] = port_type(LLVMTypeOf(value), lane_count);
    }

    LLVMTypeRef outputs[MOST_PORTS];
    for (uint32_t output = 0; output < instruction->output_count; output++) {
        outputs[output] = output_type(instruction, output, lane_count);
    }
    LLVMTypeRef result =
        instruction->output_count == 1
            ? outputs[0]
            : LLVMStructTypeInContext(context, outputs, instruction->output_count, false);
    return LLVMFunctionType(result, inputs, instruction->input_count, false);
}

/* With the value zero, which for `memory` means none. */
static void add_attribute(LLVMValueRef function, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context_of(function), kind, 0));
}

/* LLVM adds a number to a name that is taken, by another dialect or by an earlier rewriting. */
static LLVMValueRef begin_function(const struct definitions *definitions,
                                   const struct instance *instance, uint32_t lane_count)
{
    char name[sizeof "caif.ise.4294967295.x4294967295"];
    int length = snprintf(name, sizeof name, "caif.ise.%u", instance->instruction->number);
    if (lane_count > 1) {
        snprintf(name + length, sizeof name - (size_t)length, ".x%u", lane_count);
    }

    LLVMContextRef context = LLVMGetModuleContext(definitions->module);
    LLVMValueRef function =
        LLVMAddFunction(definitions->module, name, function_type(context, instance, lane_count));
    LLVMSetLinkage(function, LLVMInternalLinkage);

    /* Never `speculatable`: a step may divide by zero. */
    add_attribute(function, "nounwind");
    add_attribute(function, "willreturn");
    add_attribute(function, "memory");
    for (size_t index = 0; index < COUNT_OF(inherited_attributes); index++) {
        LLVMAttributeRef attribute = definitions->dialect->attributes[index];
        if (attribute) {
            LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute);
        }
    }

    LLVMPositionBuilderAtEnd(definitions->builder,
                             LLVMAppendBasicBlockInContext(context, function, ""));
    return function;
}

static void build_return(LLVMBuilderRef builder, LLVMValueRef *results, uint32_t output_count)
{
    if (output_count == 1) {
        LLVMBuildRet(builder, results[0]);
    } else {
        LLVMBuildAggregateRet(builder, results, output_count);
    }
}

static LLVMValueRef define_scalar(const struct definitions *definitions,
                                  const struct instance *instance)
{
    const struct custom_instruction *instruction = instance->instruction;
    LLVMValueRef function = begin_function(definitions, instance, 1);
    LLVMValueRef values[MOST_STEPS];
    for (uint32_t index = 0; index < instruction->step_count; index++) {
        const struct datapath_step *step = &instruction->steps[index];
        LLVMValueRef operands[MOST_OPERANDS];
        for (uint32_t operand = 0; operand < step->model->operands.count; operand++) {
            const struct wire *wire = &step->operands[operand];
            operands[operand] = wire->kind == WIRE_INPUT  ? LLVMGetParam(function, wire->index)
                                : wire->kind == WIRE_STEP ? values[wire->index]
                                                          : wire->constant->value;
        }
        values[index] = step_build(definitions->builder, definitions->arena, step->model, operands);
        if (!values[index]) {
            return NULL;
        }
    }

    LLVMValueRef results[MOST_PORTS];
    for (uint32_t output = 0; output < instruction->output_count; output++) {
        results[output] = values[instruction->outputs[output]];
    }
    build_return(definitions->builder, results, instruction->output_count);
    return function;
}

static LLVMValueRef define_vector(const struct definitions *definitions,
                                  const struct instance *instance, uint32_t lane_count,
                                  LLVMValueRef scalar)
{
    const struct custom_instruction *instruction = instance->instruction;
    LLVMBuilderRef builder = definitions->builder;
    LLVMValueRef function = begin_function(definitions, instance, lane_count);

    /* Its caller may be inlined into a function whose features pass vectors otherwise. */
    add_attribute(function, "alwaysinline");

    LLVMValueRef vectors[MOST_PORTS];
    for (uint32_t output = 0; output < instruction->output_count; output++) {
        vectors[output] = LLVMGetPoison(output_type(instruction, output, lane_count));
    }
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        LLVMValueRef arguments[MOST_PORTS];
        for (uint32_t input = 0; input < instruction->input_count; input++) {
            arguments[input] = lane_read(builder, LLVMGetParam(function, input), lane);
        }
        LLVMValueRef results[MOST_PORTS];
        definition_call(builder, scalar, arguments, results, instruction->output_count);
        for (uint32_t output = 0; output < instruction->output_count; output++) {
            vectors[output] = lane_write(builder, vectors[output], lane, results[output]);
        }
    }
    build_return(builder, vectors, instruction->output_count);
    return function;
}

LLVMValueRef definitions_find(struct definitions *definitions, const struct instance *instance,
                              uint32_t lane_count)
{
    struct map *functions = &definitions->dialect->functions;
    uint64_t key = (uint64_t)instance->instruction->number * MOST_LANES + lane_count;
    LLVMValueRef function = map_find(functions, key);
    if (function) {
        return function;
    }

    if (lane_count == 1) {
        function = define_scalar(definitions, instance);
    } else {
        LLVMValueRef scalar = definitions_find(definitions, instance, 1);
        function = scalar ? define_vector(definitions, instance, lane_count, scalar) : NULL;
    }
    return function && map_put(definitions->arena, functions, key, function) ? function : NULL;
}
