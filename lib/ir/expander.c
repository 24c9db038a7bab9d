#include "ir/expander.h"

LLVMValueRef expander_constant(const struct expander *expander, uint64_t constant)
{
    return LLVMConstInt(LLVMInt64TypeInContext(expander->nest->addresses.ir->context), constant,
                        false);
}

static bool is_neutral(LLVMOpcode opcode, LLVMValueRef value)
{
    if (opcode == LLVMAnd) {
        return value == LLVMConstAllOnes(LLVMTypeOf(value));
    }
    return value == LLVMConstInt(LLVMTypeOf(value), opcode == LLVMMul, false);
}

LLVMValueRef expander_combine(const struct expander *expander, LLVMOpcode opcode, LLVMValueRef left,
                              LLVMValueRef right)
{
    if (is_neutral(opcode, right)) {
        return left;
    }
    if (opcode != LLVMSub && is_neutral(opcode, left)) {
        return right;
    }
    return LLVMBuildBinOp(expander->builder, opcode, left, right, "");
}

static struct arena *arena_of(const struct expander *expander)
{
    return &expander->nest->addresses.symbols.arena;
}

/* A load is made anew, since its metadata need not hold of what the memory holds this early. */
static LLVMValueRef build_copy(struct expander *expander, LLVMValueRef instruction)
{
    if (LLVMIsAPHINode(instruction)) {
        LLVMValueRef start = loop_first_value(expander->nest->root, instruction);
        return LLVMBuildFreeze(expander->builder, start, "");
    }
    if (LLVMIsALoadInst(instruction)) {
        LLVMValueRef pointer = expander_build_value(expander, LLVMGetOperand(instruction, 0));
        LLVMValueRef load = LLVMBuildLoad2(expander->builder, LLVMTypeOf(instruction), pointer, "");
        LLVMSetAlignment(load, LLVMGetAlignment(instruction));
        return load;
    }

    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (int index = 0; index < LLVMGetNumOperands(copy); index++) {
        LLVMSetOperand(copy, index, expander_build_value(expander, LLVMGetOperand(copy, index)));
    }
    LLVMInsertIntoBuilder(expander->builder, copy);
    return copy;
}

LLVMValueRef expander_build_value(struct expander *expander, LLVMValueRef value)
{
    if (!loop_defines(expander->nest->root, value)) {
        return value;
    }
    LLVMValueRef copy = map_find(&expander->values, pointer_key(value));
    if (!copy) {
        copy = build_copy(expander, value);
        map_put(arena_of(expander), &expander->values, pointer_key(value), copy);
    }
    return copy;
}

static LLVMValueRef build_leaf(struct expander *expander, LLVMValueRef value, LLVMTypeRef word)
{
    LLVMBuilderRef builder = expander->builder;
    value = expander_build_value(expander, value);
    value = ir_is_pointer(value) ? LLVMBuildPtrToInt(builder, value, word, "")
                                 : LLVMBuildIntCast2(builder, value, word, true, "");
    return LLVMBuildFreeze(builder, value, "");
}

static LLVMValueRef build_symbol(struct expander *expander, const struct symbol *symbol)
{
    LLVMContextRef context = expander->nest->addresses.ir->context;
    LLVMTypeRef word = LLVMInt64TypeInContext(context);
    if (symbol->kind == SYMBOL_VALUE) {
        return build_leaf(expander, (LLVMValueRef)symbol->anchor, word);
    }

    LLVMValueRef operand = expander_build(expander, &symbol->operand);
    if (symbol->kind == SYMBOL_ABBREVIATION) {
        return operand;
    }
    LLVMTypeRef narrow = LLVMIntTypeInContext(context, symbol->bits);
    return LLVMBuildIntCast2(expander->builder,
                             LLVMBuildTrunc(expander->builder, operand, narrow, ""), word,
                             symbol->kind == SYMBOL_SIGN_EXTENDED, "");
}

static LLVMValueRef build_variable(struct expander *expander, uint32_t variable)
{
    if (nest_exhausted(expander->nest)) {
        return expander_constant(expander, 0);
    }
    LLVMValueRef value = map_find(&expander->variables, variable);
    if (!value) {
        value = build_symbol(expander,
                             symbols_definition(&expander->nest->addresses.symbols, variable));
        map_put(arena_of(expander), &expander->variables, variable, value);
    }
    return value;
}

LLVMValueRef expander_build(struct expander *expander, const struct polynomial *polynomial)
{
    LLVMValueRef sum = expander_constant(expander, 0);
    for (size_t index = 0; index < polynomial->term_count; index++) {
        const struct term *term = &polynomial->terms[index];
        LLVMValueRef product = expander_constant(expander, 1);
        for (size_t position = 0; position < term_degree(term); position++) {
            LLVMValueRef factor = build_variable(expander, term->variables[position]);
            product = expander_combine(expander, LLVMMul, product, factor);
        }
        product =
            expander_combine(expander, LLVMMul, product, expander_constant(expander, term->scale));
        sum = expander_combine(expander, LLVMAdd, sum, product);
    }
    return expander_combine(expander, LLVMAdd, sum,
                            expander_constant(expander, polynomial->constant));
}

LLVMValueRef expander_build_start(struct expander *expander, const struct evolution *evolution)
{
    struct polynomial start = evolution->start;
    if (evolution->base) {
        struct symbols *symbols = &expander->nest->addresses.symbols;
        symbols_add(symbols, &start, symbols_value(symbols, evolution->base, 0), 1);
    }
    return expander_build(expander, &start);
}
