#include "ir/integer.h"

#include "ir/recurrence.h"

/* One value being expanded. A rule that returns false may leave anything in `result`. */
struct expansion {
    struct addresses *addresses;
    struct symbols *symbols;
    LLVMValueRef value;
    enum reading reading;
    unsigned width;
    struct polynomial result;
};

static struct polynomial read_operand(const struct expansion *expansion, unsigned index,
                                      enum reading reading)
{
    return integer_read(expansion->addresses, LLVMGetOperand(expansion->value, index), reading);
}

/* The second operand, zero-extended, if it is a constant. */
static bool constant_operand(LLVMValueRef instruction, uint64_t *constant)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, 1);
    if (!is_word_constant(operand)) {
        return false;
    }
    *constant = LLVMConstIntGetZExtValue(operand);
    return true;
}

/* Whether an add, sub, mul, shl, trunc or disjoint or gives the mathematical result, read so. */
static bool is_exact(LLVMValueRef instruction, enum reading reading)
{
    if (reading == READ_MODULAR || LLVMGetInstructionOpcode(instruction) == LLVMOr) {
        return true;
    }
    return reading == READ_SIGNED ? LLVMGetNSW(instruction) : LLVMGetNUW(instruction);
}

static uint64_t sign_of_second_operand(LLVMValueRef instruction)
{
    return LLVMGetInstructionOpcode(instruction) == LLVMSub ? UINT64_MAX : 1;
}

static bool expand_sum(struct expansion *expansion)
{
    expansion->result = read_operand(expansion, 0, expansion->reading);
    symbols_add(expansion->symbols, &expansion->result,
                read_operand(expansion, 1, expansion->reading),
                sign_of_second_operand(expansion->value));
    return true;
}

static bool expand_product(struct expansion *expansion)
{
    expansion->result = read_operand(expansion, 0, expansion->reading);
    symbols_multiply(expansion->symbols, &expansion->result,
                     read_operand(expansion, 1, expansion->reading));
    return true;
}

static bool expand_left_shift(struct expansion *expansion)
{
    uint64_t bits;
    if (!constant_operand(expansion->value, &bits) || bits >= expansion->width) {
        return false;
    }
    expansion->result = (struct polynomial){0};
    symbols_add(expansion->symbols, &expansion->result,
                read_operand(expansion, 0, expansion->reading), UINT64_C(1) << bits);
    return true;
}

/* A shift left and back is how LLVM spells the extension of a value's low part. */
static bool expand_right_shift(struct expansion *expansion, bool is_signed)
{
    uint64_t bits;
    if (expansion->reading != READ_MODULAR || !constant_operand(expansion->value, &bits) ||
        bits >= expansion->width) {
        return false;
    }

    struct polynomial shifted = read_operand(expansion, 0, READ_MODULAR);
    if (!polynomial_shift_right(&shifted, bits)) {
        return false;
    }
    expansion->result =
        symbols_extend(expansion->symbols, shifted, expansion->width - bits, is_signed);
    return true;
}

/* Reads the first operand. Gives a mask of the bits below its sign that its constant decides. */
static uint64_t read_known_bits(struct expansion *expansion)
{
    expansion->result = read_operand(expansion, 0, expansion->reading);
    return low_bits(
        min_u64(symbols_known_bits(expansion->symbols, &expansion->result), expansion->width - 1));
}

/* An `or` or `xor` that touches only known bits changes only the constant. */
static bool expand_bit_change(struct expansion *expansion, bool toggles)
{
    uint64_t mask;
    if (!constant_operand(expansion->value, &mask) || (mask & ~read_known_bits(expansion)) != 0) {
        return false;
    }
    uint64_t constant = expansion->result.constant;
    expansion->result.constant = toggles ? constant ^ mask : constant | mask;
    return true;
}

/* The complement of x is -1 - x, which is how LLVM spells a[n - 1 - i]. It never wraps. */
static bool expand_complement(struct expansion *expansion)
{
    uint64_t ones;
    if (!constant_operand(expansion->value, &ones) || ones != low_bits(expansion->width)) {
        return false;
    }
    expansion->result =
        (struct polynomial){.constant = expansion->reading == READ_UNSIGNED ? ones : UINT64_MAX};
    symbols_add(expansion->symbols, &expansion->result,
                read_operand(expansion, 0, expansion->reading), UINT64_MAX);
    return true;
}

/* An `and` may clear known bits at the bottom, and zero-extend by clearing a run at the top. */
static bool expand_mask(struct expansion *expansion)
{
    uint64_t mask;
    if (!constant_operand(expansion->value, &mask)) {
        return false;
    }

    uint64_t known = read_known_bits(expansion);
    unsigned kept_bits = __builtin_popcountll(mask | known);
    if (kept_bits == 0 || (mask | known) != low_bits(kept_bits)) {
        return false;
    }

    expansion->result.constant &= mask | ~known;
    if (kept_bits < expansion->width) {
        expansion->result = symbols_extend(expansion->symbols, expansion->result, kept_bits, false);
    }
    return true;
}

static bool expand_cast(struct expansion *expansion, enum reading operand_reading)
{
    expansion->result = read_operand(expansion, 0, operand_reading);
    return true;
}

static bool expand_recurrence(struct expansion *expansion)
{
    struct recurrence recurrence;
    if (!addresses_may_unfold(expansion->addresses, expansion->value) ||
        !recurrence_match(expansion->value, &recurrence)) {
        return false;
    }

    struct polynomial step = {0};
    for (size_t index = 0; index < recurrence.increment_count; index++) {
        const struct increment *increment = &recurrence.increments[index];
        if (!is_exact(increment->instruction, expansion->reading)) {
            return false;
        }
        LLVMValueRef amount =
            LLVMGetOperand(increment->instruction, 1 - increment->carried_operand);
        symbols_add(expansion->symbols, &step,
                    integer_read(expansion->addresses, amount, expansion->reading),
                    sign_of_second_operand(increment->instruction));
    }

    expansion->result = integer_read(expansion->addresses, recurrence.start, expansion->reading);
    symbols_add(expansion->symbols, &expansion->result,
                symbols_accumulate(expansion->symbols, recurrence.header, &step), 1);
    return true;
}

static bool expand(struct expansion *expansion)
{
    LLVMValueRef value = expansion->value;
    enum reading reading = expansion->reading;

    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAdd:
    case LLVMSub:
        return is_exact(value, reading) && expand_sum(expansion);
    case LLVMMul:
        return is_exact(value, reading) && expand_product(expansion);
    case LLVMShl:
        return is_exact(value, reading) && expand_left_shift(expansion);
    case LLVMAShr:
        return expand_right_shift(expansion, true);
    case LLVMLShr:
        return expand_right_shift(expansion, false);
    case LLVMOr:
        return LLVMGetIsDisjoint(value) ? expand_sum(expansion)
                                        : expand_bit_change(expansion, false);
    case LLVMXor:
        return expand_complement(expansion) || expand_bit_change(expansion, true);
    case LLVMAnd:
        return expand_mask(expansion);
    case LLVMTrunc:
        return is_exact(value, reading) && expand_cast(expansion, reading);
    case LLVMSExt:
        return reading != READ_UNSIGNED && expand_cast(expansion, READ_SIGNED);
    case LLVMZExt:
        /* `zext nneg` is usually what is left of a `sext`, over arithmetic that is only `nsw`. */
        return expand_cast(expansion, LLVMGetNNeg(value) ? READ_SIGNED : READ_UNSIGNED);
    case LLVMPHI:
        return expand_recurrence(expansion);
    default:
        return false;
    }
}

static unsigned masked_zero_bits(LLVMValueRef value)
{
    uint64_t mask;
    bool is_masked =
        LLVMGetInstructionOpcode(value) == LLVMAnd && constant_operand(value, &mask) && mask != 0;
    return is_masked ? __builtin_ctzll(mask) : 0;
}

/* What holds of a value that no rule explains. */
static struct polynomial read_opaque(struct addresses *addresses, LLVMValueRef value,
                                     enum reading reading)
{
    if (reading == READ_MODULAR) {
        return symbols_value(&addresses->symbols, value, masked_zero_bits(value));
    }
    return symbols_extend(&addresses->symbols, integer_read(addresses, value, READ_MODULAR),
                          integer_width(value), reading == READ_SIGNED);
}

static struct polynomial read_afresh(struct addresses *addresses, LLVMValueRef value,
                                     enum reading reading)
{
    struct expansion expansion = {
        .addresses = addresses,
        .symbols = &addresses->symbols,
        .value = value,
        .reading = reading,
        .width = integer_width(value),
    };

    addresses->depth++;
    bool expanded = expansion.width <= 64 && addresses_may_descend(addresses) && expand(&expansion);
    addresses->depth--;
    return expanded ? expansion.result : read_opaque(addresses, value, reading);
}

static struct polynomial read_constant(LLVMValueRef constant, enum reading reading)
{
    if (reading == READ_UNSIGNED) {
        return (struct polynomial){.constant = LLVMConstIntGetZExtValue(constant)};
    }
    return (struct polynomial){.constant = LLVMConstIntGetSExtValue(constant)};
}

struct polynomial integer_read(struct addresses *addresses, LLVMValueRef value,
                               enum reading reading)
{
    unsigned width = integer_width(value);
    if (width <= 64 && LLVMIsAConstantInt(value)) {
        return read_constant(value, reading);
    }
    if (width >= 64) {
        reading = READ_MODULAR;
    }

    /* Values are aligned, which leaves room for the reading in the key. */
    uint64_t key = pointer_key(value) | reading;
    struct polynomial *cached = map_find(&addresses->integers, key);
    if (cached) {
        return *cached;
    }

    struct polynomial result = read_afresh(addresses, value, reading);
    cached = ARENA_NEW(&addresses->symbols.arena, struct polynomial, 1);
    if (cached) {
        *cached = result;
        map_put(&addresses->symbols.arena, &addresses->integers, key, cached);
    }
    return result;
}
