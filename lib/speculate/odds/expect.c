#include "speculate/odds/expect.h"

#include "ir/version.h"

static const double plain_certainty = 2000.0 / 2001; /* As LLVM has it. */

enum {
    MOST_STEPS = 4, /* From a branch back to the call. */
};

struct expectation {
    LLVMValueRef value; /* A constant integer; NULL if nothing is expected. */
    double certainty;
};

static struct expectation read_call(const struct ir_module *ir, LLVMValueRef call)
{
    enum intrinsic kind = ir_intrinsic(ir, call);
    if (kind != INTRINSIC_EXPECT && kind != INTRINSIC_EXPECT_WITH_PROBABILITY) {
        return (struct expectation){0};
    }

    struct expectation expected = {LLVMIsAConstantInt(LLVMGetOperand(call, 1)), plain_certainty};
    if (kind == INTRINSIC_EXPECT_WITH_PROBABILITY) {
        LLVMBool is_rounded;
        LLVMValueRef given = LLVMIsAConstantFP(LLVMGetOperand(call, 2));
        expected.certainty = given ? LLVMConstRealGetDouble(given, &is_rounded) : -1;
    }
    return expected.certainty >= 0 && expected.certainty <= 1 ? expected : (struct expectation){0};
}

/* What an instruction yields if its first operand is `operand`; NULL if that is not simple. */
static LLVMValueRef fold(LLVMValueRef instruction, LLVMValueRef operand)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (LLVMIsATruncInst(instruction)) {
        return LLVMConstTrunc(operand, type);
    }
    LLVMValueRef other = LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
    if (!other) {
        return NULL;
    }
    if (!LLVMIsAICmpInst(instruction)) {
        return LLVMConstXor(operand, other);
    }

    /* Equal constants are one object. */
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
    bool is_equality = predicate == LLVMIntEQ || predicate == LLVMIntNE;
    bool holds = (operand == other) == (predicate == LLVMIntEQ);
    return is_equality ? LLVMConstInt(type, holds, false) : NULL;
}

static struct expectation expectation_of(const struct ir_module *ir, LLVMValueRef value,
                                         unsigned steps)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (steps == MOST_STEPS || (opcode != LLVMICmp && opcode != LLVMXor && opcode != LLVMTrunc)) {
        return read_call(ir, value);
    }
    struct expectation expected = expectation_of(ir, LLVMGetOperand(value, 0), steps + 1);
    expected.value = expected.value ? fold(value, expected.value) : NULL;
    return expected;
}

static unsigned edge_for(LLVMValueRef terminator, LLVMValueRef value)
{
    if (LLVMIsABranchInst(terminator)) {
        return LLVMIsNull(value) ? 1 : 0;
    }
    unsigned edge = LLVMGetNumSuccessors(terminator) - 1;
    while (edge > 0 && version_case_value(terminator, edge) != value) {
        edge--;
    }
    return edge;
}

bool expect_read(const struct ir_module *ir, LLVMValueRef terminator, double *weights)
{
    unsigned count = LLVMGetNumSuccessors(terminator);
    bool is_branch = LLVMIsABranchInst(terminator);
    if (count < 2 || (!is_branch && !LLVMIsASwitchInst(terminator))) {
        return false;
    }
    LLVMValueRef tested = is_branch ? LLVMGetCondition(terminator) : LLVMGetOperand(terminator, 0);
    struct expectation expected = expectation_of(ir, tested, 0);
    if (!expected.value) {
        return false;
    }

    for (unsigned edge = 0; edge < count; edge++) {
        weights[edge] = (1 - expected.certainty) / (count - 1);
    }
    weights[edge_for(terminator, expected.value)] = expected.certainty;
    return true;
}
