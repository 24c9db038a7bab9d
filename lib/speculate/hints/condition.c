#include "speculate/hints/condition.h"

#include "ir/module.h"

enum {
    MOST_STEPS = 16,
};

struct splitter {
    struct condition condition;
    unsigned steps;
    bool has_join;
};

static bool is_truth_value(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 1;
}

static bool is_false(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && LLVMIsNull(value);
}

static void split(struct splitter *self, LLVMValueRef value, bool is_negated);

/* `and`, `or`, or the select or phi that stands for one, which has a constant among its choices. */
static void split_join(struct splitter *self, LLVMValueRef join, bool is_negated)
{
    LLVMOpcode opcode = ir_opcode(join);
    unsigned count = (unsigned)min_u64((unsigned)LLVMGetNumOperands(join), MOST_STEPS);
    bool is_and = opcode == LLVMAnd;
    for (unsigned index = 0; index < count; index++) {
        is_and |= is_false(LLVMGetOperand(join, index));
    }
    if (!self->has_join) {
        self->has_join = true;
        self->condition.needs_all = is_and != is_negated;
    }

    for (unsigned index = 0; index < count; index++) {
        /* These selects are "not a, and b" and "not a, or b". */
        bool is_flipped = opcode == LLVMSelect && index == 0 &&
                          LLVMIsAConstantInt(LLVMGetOperand(join, is_and ? 1 : 2));
        split(self, LLVMGetOperand(join, index), is_negated != is_flipped);
    }
}

static bool is_join(LLVMValueRef value)
{
    switch (ir_opcode(value)) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMPHI:
        return true;
    case LLVMSelect:
        return LLVMIsAConstantInt(LLVMGetOperand(value, 1)) ||
               LLVMIsAConstantInt(LLVMGetOperand(value, 2));
    default:
        return false;
    }
}

static void split(struct splitter *self, LLVMValueRef value, bool is_negated)
{
    struct condition *condition = &self->condition;
    if (self->steps++ >= MOST_STEPS || condition->test_count == MOST_TESTS ||
        LLVMIsAConstant(value)) {
        return;
    }

    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMZExt || opcode == LLVMFreeze) {
        split(self, LLVMGetOperand(value, 0), is_negated);
    } else if (!is_truth_value(value)) {
        return;
    } else if (opcode == LLVMXor && LLVMIsAConstantInt(LLVMGetOperand(value, 1))) {
        split(self, LLVMGetOperand(value, 0), is_negated == is_false(LLVMGetOperand(value, 1)));
    } else {
        size_t count_before = condition->test_count;
        if (is_join(value)) {
            split_join(self, value, is_negated);
        }
        if (condition->test_count == count_before) { /* A phi of constants is a flag, too. */
            condition->tests[condition->test_count++] = (struct test){value, is_negated};
        }
    }
}

struct condition condition_split(LLVMValueRef value)
{
    struct splitter self = {0};
    split(&self, value, false);
    return self.condition;
}

static bool integer_yes_value(LLVMIntPredicate predicate)
{
    return predicate == LLVMIntNE || predicate == LLVMIntUGT || predicate == LLVMIntUGE ||
           predicate == LLVMIntSGT || predicate == LLVMIntSGE;
}

/* The bits of a real predicate say for which of the four outcomes it holds. */
static bool real_yes_value(LLVMRealPredicate predicate)
{
    bool is_about_nan = predicate == LLVMRealORD || predicate == LLVMRealUNO;
    return (predicate & (is_about_nan ? LLVMRealUNO : LLVMRealOGT)) != 0;
}

bool condition_yes_value(LLVMValueRef test)
{
    if (LLVMIsAICmpInst(test)) {
        return integer_yes_value(LLVMGetICmpPredicate(test));
    }
    return !LLVMIsAFCmpInst(test) || real_yes_value(LLVMGetFCmpPredicate(test));
}

static const char *equality_shape(LLVMValueRef right)
{
    if (!LLVMIsAConstant(right)) {
        return "is:distinct";
    }
    if (!LLVMIsNull(right)) {
        return "is:unequal";
    }
    return ir_is_pointer(right) ? "is:nonnull" : SHAPE_NONZERO;
}

/* The optimiser writes x >= 0 as x > -1, and x <= 0 as x < 1. */
static const char *order_shape(LLVMValueRef right)
{
    if (!LLVMIsAConstantInt(right) || LLVMGetIntTypeWidth(LLVMTypeOf(right)) > 64) {
        return "is:greater";
    }
    return magnitude(LLVMConstIntGetSExtValue(right)) <= 1 ? "is:positive" : "is:above";
}

const char *condition_shape(LLVMValueRef test)
{
    if (!LLVMIsAICmpInst(test)) {
        return LLVMIsAFCmpInst(test) ? "is:real" : SHAPE_NONZERO;
    }
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    LLVMValueRef right = LLVMGetOperand(test, 1);
    return predicate == LLVMIntEQ || predicate == LLVMIntNE ? equality_shape(right)
                                                            : order_shape(right);
}
