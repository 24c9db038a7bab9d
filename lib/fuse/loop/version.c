/*
 * Each loop's proposal is made, and then each check is built, before any loop is copied: the
 * analyses name values and blocks that copying replaces.
 *
 * A check that stands before an outer loop only leaves an i1 behind, on which the inner loop's
 * preheader branches. So however far out it moves, only the innermost loop exists twice.
 */
#include "fuse/loop/version.h"

#include "fuse/loop/growth.h"
#include "fuse/loop/proposal.h"
#include "fuse/loop/unwrap.h"
#include "fuse/loop/version_cost.h"
#include "ir/copy.h"
#include "ir/counter.h"
#include "ir/isolate.h"
#include "ir/walk.h"
#include "ir/weights.h"

enum {
    FAST_PATH_WEIGHT = 127,
};

/* LLVM's own mark for a loop that has been versioned. */
static const char versioned_hint[] = "llvm.loop.licm_versioning.disable";

struct candidate {
    struct proposal proposal;
    LLVMValueRef passes;
    struct map steady_values; /* Steady phi -> its one value. */
    struct unwrapping unwrapping;
};

struct versioner {
    const struct job *job;
    struct arena arena;
    struct alias_analysis alias;
    struct loops loops;
    struct frequencies frequencies;
    LLVMBuilderRef builder;
    VECTOR(struct candidate *) candidates;
};

/* Legality. */
static caif_reason refusal(const struct job *job, const struct loop *loop)
{
    struct counter counter;
    if (!isolate_is_possible(loop) || !loop_is_entered_by_branch(loop) ||
        !counter_match(job->ir, loop, &counter)) {
        return CAIF_REASON_LOOP_NOT_COUNTED;
    }
    if (loop_has_hint(loop, versioned_hint) || loop_has_hint(loop, "llvm.loop.disable_nonforced")) {
        return CAIF_REASON_LOOP_HINT;
    }
    bool is_copyable = copy_is_possible(loop->blocks.items, loop->blocks.count) &&
                       !copy_declares_scope(job->ir, loop->blocks.items, loop->blocks.count);
    return is_copyable ? CAIF_REASON_NONE : CAIF_REASON_LOOP_NOT_COPYABLE;
}

static void report(const struct job *job, const struct loop *loop, caif_reason reason)
{
    bool is_missed = reason != CAIF_REASON_NONE;
    struct remark remark = {
        .is_missed = is_missed,
        .name = is_missed ? "NotVersioned" : "Versioned",
        .summary = is_missed ? "loop not versioned" : "loop versioned on a run-time check",
        .subject = LLVMGetBasicBlockTerminator(loop->latch),
        .reason = reason,
    };
    remarks_add(&job->report->remarks, &remark);
}

static bool has_store(const struct loop *loop)
{
    for (size_t index = 0; index < loop->blocks.count; index++) {
        FOR_EACH_INSTRUCTION (instruction, loop->blocks.items[index]) {
            if (LLVMIsAStoreInst(instruction)) {
                return true;
            }
        }
    }
    return false;
}

static bool consider(struct versioner *versioner, const struct loop *loop)
{
    const struct job *job = versioner->job;
    caif_reason reason = refusal(job, loop);
    if (reason != CAIF_REASON_NONE) {
        if (job->report->remarks.enabled && loop->latch && has_store(loop)) {
            report(job, loop, reason);
        }
        return true;
    }

    struct candidate *candidate = ARENA_NEW(&versioner->arena, struct candidate, 1);
    bool is_added = candidate && VECTOR_PUSH(&versioner->arena, &versioner->candidates, candidate);
    if (!is_added) {
        return false;
    }
    struct proposal *proposal = &candidate->proposal;
    struct proposer proposer = {job, &versioner->alias, &versioner->loops};
    if (!proposal_make(proposal, &proposer, loop)) {
        return false;
    }

    if (proposal->is_in_doubt) {
        reason = version_cost_refusal(job, &versioner->frequencies, proposal);
        if (reason == CAIF_REASON_NONE) {
            growth_spend(job, version_added_size(proposal));
            return true;
        }
        report(job, loop, reason);
    }
    proposal_release(proposal);
    versioner->candidates.count--;
    return true;
}

static bool build_check(struct versioner *versioner, struct candidate *candidate)
{
    struct proposal *proposal = &candidate->proposal;
    struct nest *nest = &proposal->dependences.nest;
    LLVMBuilderRef builder = versioner->builder;
    LLVMBasicBlockRef preheader = isolate_preheader(builder, nest->root, "check");
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(preheader));

    struct expander expander = {.nest = nest, .builder = builder};
    candidate->passes = overlap_build_with(&proposal->check, &expander);
    bool succeeded = candidate->passes &&
                     unwrap_prepare(&candidate->unwrapping, &proposal->dependences, &expander);
    candidate->steady_values = expander.values;
    return succeeded;
}

/* Makes `guard`, which jumped to the preheader, choose between that and a copy of the loop. */
static bool add_fallback(struct versioner *versioner, const struct candidate *candidate,
                         LLVMBasicBlockRef guard, LLVMBasicBlockRef preheader)
{
    const struct ir_module *ir = versioner->job->ir;
    const struct loop *loop = candidate->proposal.loop;
    LLVMBuilderRef builder = versioner->builder;
    LLVMBasicBlockRef exit = isolate_exit(builder, loop, "versions.end");
    struct copy copy;
    if (!copy_prepare(&copy, &versioner->arena, loop->blocks.items, loop->blocks.count) ||
        !copy_substitute_block(&copy, preheader, guard)) {
        return false;
    }
    copy_build(&copy, builder, exit, "fallback");
    copy_join_exits(&copy);
    struct loop fallback = {.header = copy_of_block(&copy, loop->header),
                            .latch = copy_of_block(&copy, loop->latch)};

    LLVMValueRef jump = LLVMGetBasicBlockTerminator(guard);
    LLVMPositionBuilderBefore(builder, jump);
    LLVMValueRef choice = LLVMBuildCondBr(builder, candidate->passes, preheader, fallback.header);
    LLVMInstructionEraseFromParent(jump);

    return weights_write(ir, &versioner->arena, choice, (uint64_t[]){FAST_PATH_WEIGHT, 1}) &&
           loop_add_hint(&fallback, &versioner->arena, "llvm.loop.unroll.disable") &&
           loop_add_hint(&fallback, &versioner->arena, versioned_hint);
}

/* Rewriting. */
static bool split(struct versioner *versioner, struct candidate *candidate)
{
    struct proposal *proposal = &candidate->proposal;
    const struct loop *loop = proposal->loop;
    LLVMBuilderRef builder = versioner->builder;
    LLVMBasicBlockRef guard = isolate_entry(builder, loop, "versions");
    LLVMBasicBlockRef preheader = isolate_entry(builder, loop, "fast");
    if (!add_fallback(versioner, candidate, guard, preheader)) {
        return false;
    }

    unwrap_apply(&candidate->unwrapping, builder, loop, preheader);
    const struct nest *nest = &proposal->dependences.nest;
    for (size_t index = 0; index < nest->steady_phis.count; index++) {
        LLVMValueRef phi = nest->steady_phis.items[index];
        LLVMReplaceAllUsesWith(phi, map_find(&candidate->steady_values, pointer_key(phi)));
    }

    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(guard));
    bool succeeded = overlap_declare(&proposal->check, builder) &&
                     loop_add_hint(loop, &versioner->arena, versioned_hint);
    for (size_t index = 0; succeeded && index < proposal->dependences.references.count; index++) {
        LLVMValueRef access = proposal->dependences.references.items[index]->access.instruction;
        succeeded = overlap_mark(&proposal->check, access, access);
    }
    report(versioner->job, loop, CAIF_REASON_NONE);
    return succeeded;
}

static bool run(struct versioner *versioner)
{
    const struct job *job = versioner->job;
    if (!loops_find(&versioner->loops, &versioner->arena, job->function)) {
        return false;
    }
    bool succeeded =
        versioner->loops.all.count == 0 ||
        frequencies_find(&versioner->frequencies, &versioner->arena, job->ir, job->function);
    for (size_t index = 0; succeeded && index < versioner->loops.innermost.count; index++) {
        succeeded = consider(versioner, versioner->loops.innermost.items[index]);
    }
    for (size_t index = 0; succeeded && index < versioner->candidates.count; index++) {
        succeeded = build_check(versioner, versioner->candidates.items[index]);
    }
    for (size_t index = 0; succeeded && index < versioner->candidates.count; index++) {
        succeeded = split(versioner, versioner->candidates.items[index]);
    }
    return succeeded && !alias_exhausted(&versioner->alias);
}

bool version_loops(const struct job *job)
{
    if (job->settings->level != LEVEL_FULL || !job->settings->version) {
        return true;
    }

    struct versioner versioner = {.job = job,
                                  .builder = LLVMCreateBuilderInContext(job->ir->context)};
    alias_initialize(&versioner.alias, job->module);
    bool succeeded = run(&versioner);

    for (size_t index = 0; index < versioner.candidates.count; index++) {
        proposal_release(&versioner.candidates.items[index]->proposal);
    }
    LLVMDisposeBuilder(versioner.builder);
    alias_forget(&versioner.alias);
    arena_release(&versioner.arena);
    return succeeded;
}
