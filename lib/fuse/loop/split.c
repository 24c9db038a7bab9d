#include "fuse/loop/split.h"

#include <string.h>

#include "ir/edit.h"
#include "ir/module.h"
#include "ir/walk.h"

enum {
    LONGEST_SUM = 128,
    FEWEST_TERMS = 2 /* Of a lane, in one round. */
};

/* The additions from a phi to its next value. Nothing else in the loop sees any of them. */
struct sum {
    LLVMValueRef phi;
    unsigned count;
    LLVMUseRef links[LONGEST_SUM]; /* Where each addition takes the sum so far. */
};

static bool is_multiply_add(LLVMValueRef instruction)
{
    if (!LLVMIsAIntrinsicInst(instruction)) {
        return false;
    }
    size_t length;
    const char *name = LLVMGetValueName2(LLVMGetCalledValue(instruction), &length);
    return strncmp(name, "llvm.fmuladd.", strlen("llvm.fmuladd.")) == 0;
}

/* Whether the user adds something to the used value, in an order that may be changed. */
static bool is_link(LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    bool adds = ir_opcode(user) == LLVMFAdd ||
                (ir_opcode(user) == LLVMFSub && use == LLVMGetOperandUse(user, 0)) ||
                (is_multiply_add(user) && use == LLVMGetOperandUse(user, 2));
    return adds && (LLVMGetFastMathFlags(user) & LLVMFastMathAllowReassoc);
}

static bool is_inside(LLVMBasicBlockRef body, LLVMUseRef use)
{
    return LLVMGetInstructionParent(LLVMGetUser(use)) == body;
}

static bool find_sum(LLVMBasicBlockRef body, LLVMValueRef phi, struct sum *sum)
{
    LLVMValueRef last = edit_incoming_from(phi, body);
    sum->phi = phi;
    sum->count = 0;
    for (LLVMValueRef value = phi; value != last;) {
        LLVMUseRef use = LLVMGetFirstUse(value);
        if (sum->count == LONGEST_SUM || !use || LLVMGetNextUse(use) || !is_inside(body, use) ||
            !is_link(use)) {
            return false;
        }
        sum->links[sum->count++] = use;
        value = LLVMGetUser(use);
    }

    FOR_EACH_USE (use, last) {
        if (is_inside(body, use) && LLVMGetUser(use) != phi) {
            return false;
        }
    }
    return sum->count > 0;
}

/* Adds the lanes up as a tree. */
static LLVMValueRef build_total(LLVMBuilderRef builder, const LLVMValueRef *ends, unsigned count)
{
    if (count == 1) {
        return ends[0];
    }
    LLVMValueRef left = build_total(builder, ends, count / 2);
    LLVMValueRef right = build_total(builder, ends + count / 2, count - count / 2);
    LLVMValueRef total = LLVMBuildFAdd(builder, left, right, "");
    LLVMSetFastMathFlags(total, LLVMGetFastMathFlags(ends[0]));
    return total;
}

/* Gives the code after the loop the total of the lanes in the place of `last`. */
static void join_lanes(LLVMBuilderRef builder, LLVMBasicBlockRef body, LLVMValueRef last,
                       const LLVMValueRef *ends, unsigned lanes)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(body);
    LLVMBasicBlockRef exit = LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == body);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(exit));
    edit_locate_at(builder, last);

    /* The total uses `last` too, so the old uses wait on a placeholder while it is built. */
    LLVMValueRef placeholder = LLVMBuildFreeze(builder, LLVMGetPoison(LLVMTypeOf(last)), "");
    LLVMUseRef next;
    for (LLVMUseRef use = LLVMGetFirstUse(last); use; use = next) {
        next = LLVMGetNextUse(use);
        if (!is_inside(body, use)) {
            edit_set_use(use, placeholder);
        }
    }
    edit_replace(placeholder, build_total(builder, ends, lanes));
}

static void split_sum(LLVMBuilderRef builder, LLVMBasicBlockRef body, const struct sum *sum,
                      unsigned lanes)
{
    LLVMValueRef phis[SPLIT_MOST_LANES] = {sum->phi};
    LLVMValueRef ends[SPLIT_MOST_LANES] = {sum->phi};
    LLVMPositionBuilderBefore(builder, sum->phi);
    for (unsigned lane = 1; lane < lanes; lane++) {
        phis[lane] = ends[lane] = edit_build_copy(builder, sum->phi);
    }
    for (unsigned index = 0; index < sum->count; index++) {
        edit_set_use(sum->links[index], ends[index % lanes]);
        ends[index % lanes] = LLVMGetUser(sum->links[index]);
    }

    unsigned back_edge = LLVMGetIncomingBlock(sum->phi, 0) != body;
    LLVMBasicBlockRef preheader = LLVMGetIncomingBlock(sum->phi, 1 - back_edge);
    LLVMSetOperand(sum->phi, back_edge, ends[0]);
    for (unsigned lane = 1; lane < lanes; lane++) {
        edit_add_incoming(phis[lane], LLVMConstReal(LLVMTypeOf(sum->phi), -0.0), preheader);
        edit_add_incoming(phis[lane], ends[lane], body);
    }
    join_lanes(builder, body, LLVMGetUser(sum->links[sum->count - 1]), ends, lanes);
}

bool split_sums(LLVMBuilderRef builder, LLVMBasicBlockRef body, unsigned lanes)
{
    unsigned float_phis = 0;
    FOR_EACH_PHI (phi, body) {
        float_phis += ir_is_float_or_double(LLVMTypeOf(phi));
    }
    lanes /= max_u64(float_phis, 1);

    bool has_split = false;
    FOR_EACH_PHI (phi, body) {
        struct sum sum;
        if (ir_is_float_or_double(LLVMTypeOf(phi)) && find_sum(body, phi, &sum)) {
            unsigned share = min_u64(lanes, sum.count / FEWEST_TERMS);
            if (share > 1) {
                split_sum(builder, body, &sum, share);
                has_split = true;
            }
        }
    }
    return has_split;
}
