/* Decides which loops to unroll; doubling.c does the rewriting. */
#include "fuse/unroll.h"

#include <string.h>

#include "fuse/doubling.h"
#include "fuse/fusible.h"
#include "ir/walk.h"

/* Debug intrinsics are not counted, so -g changes no decision. */
struct census {
    uint64_t instructions;
    uint64_t loads;
    uint64_t stores;
    bool is_copyable;
};

static bool call_has(LLVMValueRef call, const char *attribute)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(attribute, strlen(attribute));
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, kind) ||
           (callee && LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, kind));
}

/* Assembly may define labels, and a `noalias` scope opened in the loop spans only one iteration. */
static bool is_copyable_call(const struct ir_module *ir, LLVMValueRef call)
{
    return !LLVMIsAInlineAsm(LLVMGetCalledValue(call)) &&
           ir_intrinsic(ir, call) != INTRINSIC_SCOPE_DECLARATION && !call_has(call, "convergent") &&
           !call_has(call, "noduplicate") && !call_has(call, "returns_twice");
}

static bool is_copyable(const struct ir_module *ir, LLVMValueRef instruction)
{
    if (LLVMIsATerminatorInst(instruction)) {
        return LLVMIsABranchInst(instruction) || LLVMIsASwitchInst(instruction);
    }
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMTokenTypeKind ||
        LLVMIsALandingPadInst(instruction)) {
        return false;
    }
    return !LLVMIsACallInst(instruction) || is_copyable_call(ir, instruction);
}

static bool has_address_taken(LLVMBasicBlockRef block)
{
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(block)) {
        if (!LLVMIsAInstruction(LLVMGetUser(use))) {
            return true;
        }
    }
    return false;
}

static struct census take_census(const struct ir_module *ir, const struct loop *loop)
{
    struct census census = {.is_copyable = true};
    for (size_t index = 0; index < loop->blocks.count; index++) {
        census.is_copyable &= !has_address_taken(loop->blocks.items[index]);
        FOR_EACH_INSTRUCTION (instruction, loop->blocks.items[index]) {
            census.instructions += !LLVMIsADbgInfoIntrinsic(instruction);
            census.loads += LLVMIsALoadInst(instruction) != NULL;
            census.stores += LLVMIsAStoreInst(instruction) != NULL;
            census.is_copyable &= is_copyable(ir, instruction);
        }
    }
    return census;
}

static bool leaves_before_latch(const struct loop *loop)
{
    for (size_t index = 0; index < loop->blocks.count; index++) {
        LLVMBasicBlockRef block = loop->blocks.items[index];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned edge = 0; edge < LLVMGetNumSuccessors(terminator); edge++) {
            if (block != loop->latch && !loop_contains(loop, LLVMGetSuccessor(terminator, edge))) {
                return true;
            }
        }
    }
    return false;
}

/* Profitability: the paper's limits. */
static caif_reason reason_against(const struct job *job, const struct census *census)
{
    if (job->target.prefers_small_code) {
        return CAIF_REASON_OPTSIZE;
    }
    if (census->instructions >= job->settings->unroll_limit) {
        return CAIF_REASON_LOOP_TOO_LARGE;
    }
    if (census->loads + census->stores == 0) {
        return CAIF_REASON_LOOP_NO_ACCESS;
    }

    const struct rule_set *rules = &job->settings->rule_set;
    bool may_pair = (census->loads > 0 && rules_pair_kind(rules, RISCV_UNIT_LOAD)) ||
                    (census->stores > 0 && rules_pair_kind(rules, RISCV_UNIT_STORE));
    return may_pair ? CAIF_REASON_NONE : CAIF_REASON_NO_MEMORY_RULE;
}

/* Legality. Any unrolling hint is either the user's own decision or the mark of an earlier pass. */
static caif_reason refusal(const struct job *job, const struct loop *loop,
                           const struct census *census, struct counter *counter)
{
    if (!loop->latch) {
        return CAIF_REASON_LOOP_NOT_COUNTED;
    }
    if (loop_has_hint(loop, "llvm.loop.unroll.") ||
        loop_has_hint(loop, "llvm.loop.disable_nonforced")) {
        return CAIF_REASON_LOOP_HINT;
    }
    if (!census->is_copyable) {
        return CAIF_REASON_LOOP_NOT_COPYABLE;
    }
    bool is_counted = !leaves_before_latch(loop) && counter_find(job->ir, loop, counter);
    return is_counted ? CAIF_REASON_NONE : CAIF_REASON_LOOP_NOT_COUNTED;
}

static void report_loop(const struct job *job, const struct loop *loop, caif_reason reason)
{
    bool is_missed = reason != CAIF_REASON_NONE;
    struct remark remark = {
        .is_missed = is_missed,
        .name = is_missed ? "NotUnrolled" : "Unrolled",
        .summary = is_missed ? "loop not unrolled" : "loop unrolled by two",
        .subject = LLVMGetBasicBlockTerminator(loop->latch ? loop->latch : loop->header),
        .reason = reason,
    };
    remarks_add(&job->report->remarks, &remark);
    job->report->counts.loops_unrolled += !is_missed;
}

static bool double_and_record(const struct job *job, struct unrolling *unrolling,
                              const struct loop *loop, const struct counter *counter)
{
    size_t count = unrolling->blocks.count;
    bool succeeded = true;
    for (size_t index = 0; succeeded && index < loop->blocks.count; index++) {
        succeeded = VECTOR_PUSH(&unrolling->arena, &unrolling->blocks, loop->blocks.items[index]);
    }
    if (!succeeded || !double_loop(job->ir, &unrolling->arena, loop, counter)) {
        unrolling->blocks.count = count;
        return false;
    }
    return true;
}

static bool unroll_loop(const struct job *job, struct unrolling *unrolling, const struct loop *loop)
{
    struct census census = take_census(job->ir, loop);
    struct counter counter;
    caif_reason reason = reason_against(job, &census);
    if (reason == CAIF_REASON_NONE) {
        reason = refusal(job, loop, &census, &counter);
    }
    if (reason == CAIF_REASON_NONE && !double_and_record(job, unrolling, loop, &counter)) {
        return false;
    }
    report_loop(job, loop, reason);
    return true;
}

bool unroll_loops(const struct job *job, struct unrolling *unrolling)
{
    if (!job->settings->unroll) {
        return true;
    }

    struct loops loops;
    bool succeeded = loops_find(&loops, &unrolling->arena, job->function);
    for (size_t index = 0; succeeded && index < loops.innermost.count; index++) {
        succeeded = unroll_loop(job, unrolling, loops.innermost.items[index]);
    }
    return succeeded;
}

/*
 * LLVM's scheduler lets a store pass an earlier access of another type, which is wrong where the
 * store reuses that memory. The back edge used to keep the two iterations in order.
 */
static void untype_writes(const struct ir_module *ir, LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (!LLVMIsALoadInst(instruction)) {
            LLVMSetMetadata(instruction, ir->metadata_kinds[METADATA_TBAA], NULL);
        }
    }
}

void unroll_finish(const struct job *job, struct unrolling *unrolling)
{
    for (size_t index = 0; index < unrolling->blocks.count; index++) {
        untype_writes(job->ir, unrolling->blocks.items[index]);
    }
    arena_release(&unrolling->arena);
}
