/*
 * ir/address.h already writes a counter as its start plus a variable for the steps so far. What is
 * left is to give each variable an evolution, and to evaluate the polynomial over those.
 *
 * While one is being put together, its `loop` is the deepest loop that it moves with.
 */
#include "ir/evolution.h"

#include "ir/effects.h"

enum {
    DEEPEST_FIXED = 4,    /* How many operations inside the nest may lead to a fixed value. */
    NARROWEST_INDEX = 32, /* A narrower one is more likely masked so that it does wrap. */
};

struct nest nest_open(const struct ir_module *ir, const struct loops *loops,
                      const struct loop *root)
{
    return (struct nest){.loops = loops, .root = root, .addresses = {.ir = ir, .scope = root}};
}

void nest_close(struct nest *nest)
{
    addresses_forget(&nest->addresses);
    *nest = nest_open(nest->addresses.ir, nest->loops, nest->root);
}

/* Whether an instruction gives the same result again, and is harmless wherever it runs. */
static bool is_repeatable(const struct ir_module *ir, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall:
    case LLVMFreeze:
    case LLVMSDiv:
    case LLVMSRem:
    case LLVMUDiv:
    case LLVMURem:
        return false;
    default:
        return effects_is_computation(ir, instruction) &&
               !LLVMCanValueUseFastMathFlags(instruction);
    }
}

static bool is_fixed(const struct nest *nest, LLVMValueRef value, unsigned depth)
{
    if (!loop_defines(nest->root, value) || map_find(&nest->steady_loads, pointer_key(value))) {
        return true;
    }
    bool is_so = depth < DEEPEST_FIXED && is_repeatable(nest->addresses.ir, value);
    for (int index = 0; is_so && index < LLVMGetNumOperands(value); index++) {
        is_so = is_fixed(nest, LLVMGetOperand(value, index), depth + 1);
    }
    return is_so;
}

bool nest_is_fixed(const struct nest *nest, LLVMValueRef value)
{
    return is_fixed(nest, value, 0);
}

static struct evolution fixed_at(const struct nest *nest, struct polynomial start)
{
    return (struct evolution){.start = start, .loop = nest->root, .depth = 1};
}

/* Extends an evolution to a loop inside its own. False for a loop beside it, or one too deep. */
static bool deepen(const struct nest *nest, struct evolution *evolution, const struct loop *loop)
{
    if (loop_contains(loop, evolution->loop->header)) {
        return true;
    }
    bool is_inside = loop_contains(evolution->loop, loop->header);
    evolution->loop = loop;
    evolution->depth = loop->depth - nest->root->depth + 1;
    return is_inside && evolution->depth <= NEST_DEEPEST;
}

static bool add(struct nest *nest, struct evolution *sum, const struct evolution *addend)
{
    if (!deepen(nest, sum, addend->loop)) {
        return false;
    }
    struct symbols *symbols = &nest->addresses.symbols;
    symbols_add(symbols, &sum->start, addend->start, 1);
    for (unsigned level = 0; level < addend->depth; level++) {
        symbols_add(symbols, &sum->strides[level], addend->strides[level], 1);
    }
    sum->needs_no_wrap |= addend->needs_no_wrap;
    return true;
}

/* The product is affine only if one factor is fixed. */
static bool multiply(struct nest *nest, struct evolution *product, const struct evolution *factor)
{
    bool needs_no_wrap = product->needs_no_wrap || factor->needs_no_wrap;
    struct polynomial scale = factor->start;
    if (!evolution_is_fixed(factor)) {
        if (!evolution_is_fixed(product)) {
            return false;
        }
        scale = product->start;
        *product = *factor;
    }

    struct symbols *symbols = &nest->addresses.symbols;
    symbols_multiply(symbols, &product->start, scale);
    for (unsigned level = 0; level < product->depth; level++) {
        symbols_multiply(symbols, &product->strides[level], scale);
    }
    product->needs_no_wrap = needs_no_wrap;
    return true;
}

static const struct evolution *motion_of(struct nest *nest, uint32_t variable);

static bool evaluate(struct nest *nest, const struct polynomial *polynomial, struct evolution *sum)
{
    *sum = fixed_at(nest, (struct polynomial){.constant = polynomial->constant});
    for (size_t index = 0; index < polynomial->term_count; index++) {
        const struct term *term = &polynomial->terms[index];
        struct evolution product = fixed_at(nest, (struct polynomial){.constant = term->scale});
        for (size_t position = 0; position < term_degree(term); position++) {
            const struct evolution *factor = motion_of(nest, term->variables[position]);
            if (!factor || !multiply(nest, &product, factor)) {
                return false;
            }
        }
        if (!add(nest, sum, &product)) {
            return false;
        }
    }
    return true;
}

/* `motion` holds the step. */
static bool accumulate(const struct nest *nest, LLVMBasicBlockRef header, struct evolution *motion)
{
    const struct loop *loop = loops_around(nest->loops, header);
    if (!loop || loop->header != header || !evolution_is_fixed(motion) || motion->needs_no_wrap) {
        return false;
    }

    struct polynomial step = motion->start;
    *motion = fixed_at(nest, (struct polynomial){0});
    if (!deepen(nest, motion, loop)) {
        return false;
    }
    motion->strides[motion->depth - 1] = step;
    return true;
}

/*
 * `motion` holds the narrow value. Any wide one that agrees with it in the low bits, and stays in
 * the narrow type's range, is its extension. Keeping the constant outside keeps a[u + 1] by a[u].
 */
static bool widen(struct nest *nest, const struct symbol *symbol, struct evolution *motion)
{
    struct symbols *symbols = &nest->addresses.symbols;
    bool is_signed = symbol->kind == SYMBOL_SIGN_EXTENDED;
    uint64_t constant = signed_low_bits(motion->start.constant, symbol->bits);
    motion->start.constant = 0;
    motion->start = symbols_extend(symbols, motion->start, symbol->bits, is_signed);
    motion->start.constant += constant;
    for (unsigned level = 0; level < motion->depth; level++) {
        motion->strides[level] =
            symbols_extend(symbols, motion->strides[level], symbol->bits, true);
    }
    motion->needs_no_wrap = true;

    struct narrow_index *index = ARENA_NEW(&symbols->arena, struct narrow_index, 1);
    if (!index) {
        return false;
    }
    *index = (struct narrow_index){*motion, symbol->bits, is_signed};
    return VECTOR_PUSH(&symbols->arena, &nest->narrow_indices, index);
}

static bool describe_motion(struct nest *nest, const struct symbol *symbol,
                            struct evolution *motion)
{
    struct polynomial itself = polynomial_variable(symbol->number);
    if (symbol->kind == SYMBOL_VALUE) {
        *motion = fixed_at(nest, itself);
        return nest_is_fixed(nest, (LLVMValueRef)symbol->anchor);
    }

    if (!evaluate(nest, &symbol->operand, motion)) {
        return false;
    }
    if (symbol->kind == SYMBOL_ACCUMULATED) {
        return accumulate(nest, (LLVMBasicBlockRef)symbol->anchor, motion);
    }
    if (symbol->kind == SYMBOL_ABBREVIATION) {
        return true;
    }
    if (evolution_is_fixed(motion)) {
        motion->start = symbols_extend(&nest->addresses.symbols, motion->start, symbol->bits,
                                       symbol->kind == SYMBOL_SIGN_EXTENDED);
        return true;
    }
    return nest->hopes_for_no_wrap && symbol->bits >= NARROWEST_INDEX &&
           widen(nest, symbol, motion);
}

/* NULL unless the variable is affine. */
static const struct evolution *motion_of(struct nest *nest, uint32_t variable)
{
    struct symbols *symbols = &nest->addresses.symbols;
    struct evolution *motion = map_find(&nest->motions, variable);
    if (!motion) {
        const struct symbol *symbol = symbols_definition(symbols, variable);
        motion = ARENA_NEW(&symbols->arena, struct evolution, 1);
        if (!symbol || !motion || !map_put(&symbols->arena, &nest->motions, variable, motion)) {
            return NULL;
        }
        if (!describe_motion(nest, symbol, motion)) {
            motion->loop = NULL;
        }
    }
    return motion->loop ? motion : NULL;
}

/* A value that is used after the loop it moves with depends on where that loop stopped. */
bool evolution_of_polynomial(struct nest *nest, const struct polynomial *polynomial,
                             LLVMBasicBlockRef block, struct evolution *evolution)
{
    return evaluate(nest, polynomial, evolution) && loop_contains(evolution->loop, block) &&
           deepen(nest, evolution, loops_around(nest->loops, block)) && !nest_exhausted(nest);
}

bool evolution_of_address(struct nest *nest, const struct address *address, LLVMBasicBlockRef block,
                          struct evolution *evolution)
{
    const struct ir_module *ir = nest->addresses.ir;
    bool is_affine = LLVMGetPointerAddressSpace(LLVMTypeOf(address->base)) == 0 &&
                     LLVMPointerSize(ir->layout) == 8 && !ir->has_narrow_indices &&
                     nest_is_fixed(nest, address->base) &&
                     evolution_of_polynomial(nest, &address->offset, block, evolution);
    evolution->base = address->base;
    return is_affine;
}

bool evolution_of_pointer(struct nest *nest, LLVMValueRef pointer, LLVMBasicBlockRef block,
                          struct evolution *evolution)
{
    struct address address = address_of(&nest->addresses, pointer);
    return evolution_of_address(nest, &address, block, evolution);
}

bool evolution_of_integer(struct nest *nest, LLVMValueRef value, enum reading reading,
                          LLVMBasicBlockRef block, struct evolution *evolution)
{
    struct polynomial polynomial = integer_read(&nest->addresses, value, reading);
    return evolution_of_polynomial(nest, &polynomial, block, evolution);
}

const struct loop *evolution_loop(const struct evolution *evolution, unsigned level)
{
    const struct loop *loop = evolution->loop;
    for (unsigned deeper = level + 1; deeper < evolution->depth; deeper++) {
        loop = loop->parent;
    }
    return loop;
}

bool evolution_constant_stride(const struct evolution *evolution, unsigned level, int64_t *stride)
{
    *stride = (int64_t)evolution->strides[level].constant;
    return evolution->strides[level].term_count == 0;
}

bool evolution_same_strides(const struct evolution *first, const struct evolution *second)
{
    bool are_same = first->loop == second->loop;
    for (unsigned level = 0; are_same && level < first->depth; level++) {
        are_same = polynomial_equal(&first->strides[level], &second->strides[level]);
    }
    return are_same;
}

bool evolution_is_fixed(const struct evolution *evolution)
{
    bool is_so = true;
    for (unsigned level = 0; is_so && level < evolution->depth; level++) {
        is_so = polynomial_is_zero(&evolution->strides[level]);
    }
    return is_so;
}
