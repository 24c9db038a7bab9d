#include "fuse/loop/jam_rewrite.h"

#include "fuse/loop/jam_lanes.h"
#include "ir/edit.h"
#include "ir/isolate.h"
#include "ir/walk.h"
#include "ir/weights.h"

/* A phi of the root's header or of its exit, and what the stages so far would hand it. */
struct handover {
    LLVMValueRef phi;
    LLVMValueRef value;
    LLVMValueRef after_stage; /* The value, if the stage being built does run. */
};

struct rewriter {
    struct jam_body *body;
    const struct jam_plan *plan;
    struct arena *arena;
    LLVMBuilderRef builder;
    struct expander expander;
    struct jam_lanes stages[JAM_MOST_STAGES];

    struct jam_layout *layout;
    VECTOR(struct handover) handovers;
    LLVMValueRef may_jam;   /* The check, an i1. */
    LLVMValueRef trips;     /* An i64. */
    LLVMValueRef remaining; /* What the stages so far leave of them. */
};

static LLVMValueRef constant(const struct rewriter *rewriter, uint64_t value)
{
    return expander_constant(&rewriter->expander, value);
}

static bool is_constant(LLVMValueRef value, uint64_t number)
{
    return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) == number;
}

static bool is_of_header(const struct rewriter *rewriter, const struct handover *handover)
{
    return LLVMGetInstructionParent(handover->phi) != rewriter->layout->exit;
}

static void locate_at_latch(const struct rewriter *rewriter)
{
    edit_locate_at(rewriter->builder, LLVMGetBasicBlockTerminator(rewriter->body->root->latch));
}

static void position_at_end(const struct rewriter *rewriter, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderBefore(rewriter->builder, LLVMGetBasicBlockTerminator(block));
    locate_at_latch(rewriter);
}

/* Preparation: whatever fails here leaves only empty blocks and dead code. */

static bool list_handovers(struct rewriter *rewriter)
{
    const struct loop *root = rewriter->body->root;
    bool succeeded = true;
    FOR_EACH_PHI (phi, root->header) {
        struct handover handover = {phi, loop_first_value(root, phi), NULL};
        succeeded = succeeded && VECTOR_PUSH(rewriter->arena, &rewriter->handovers, handover);
    }
    FOR_EACH_PHI (phi, rewriter->layout->exit) {
        struct handover handover = {phi, LLVMGetPoison(LLVMTypeOf(phi)), NULL};
        succeeded = succeeded && VECTOR_PUSH(rewriter->arena, &rewriter->handovers, handover);
    }
    return succeeded;
}

static LLVMValueRef build_trips(const struct rewriter *rewriter)
{
    const struct jam_body *body = rewriter->body;
    uint64_t trips = counter_constant_trips(body->ir, &body->counter);
    if (trips > 0) {
        return constant(rewriter, trips);
    }
    LLVMValueRef one = constant(rewriter, 1);
    LLVMValueRef back_edges =
        counter_build_back_edges(body->ir, rewriter->builder, &body->counter, body->counter.start);
    back_edges = LLVMBuildZExtOrBitCast(rewriter->builder, back_edges, LLVMTypeOf(one), "");
    LLVMValueRef count = LLVMBuildAdd(rewriter->builder, back_edges, one, "jam.trips");

    /* 2^64 iterations count as none. Hiding that constant lets the gate keep the original. */
    return LLVMIsNull(count) ? LLVMBuildFreeze(rewriter->builder, count, "") : count;
}

static bool prepare(struct rewriter *rewriter, struct overlap_check *check)
{
    const struct loop *root = rewriter->body->root;
    rewriter->layout->gate = isolate_entry(rewriter->builder, root, "jam.gate");
    rewriter->layout->setup = isolate_entry(rewriter->builder, root, "jam.setup");
    rewriter->layout->rest = isolate_entry(rewriter->builder, root, "jam.rest");
    rewriter->layout->exit = isolate_exit(rewriter->builder, root, "jam.exit");

    position_at_end(rewriter, rewriter->layout->gate);
    rewriter->trips = rewriter->remaining = build_trips(rewriter);
    position_at_end(rewriter, rewriter->layout->setup);
    rewriter->may_jam = check->tests.count + jam_narrow_index_count(rewriter->body) > 0
                            ? overlap_build_with(check, &rewriter->expander)
                            : LLVMConstAllOnes(LLVMInt1TypeInContext(rewriter->body->ir->context));

    bool succeeded =
        rewriter->may_jam && overlap_declare(check, rewriter->builder) && list_handovers(rewriter);
    for (size_t index = 0; succeeded && index < rewriter->plan->stage_count; index++) {
        succeeded = jam_lanes_prepare(&rewriter->stages[index], rewriter->plan->stages[index],
                                      check, &rewriter->expander);
    }
    return succeeded;
}

/* A stage. Hints and weights are only advice, so a lack of memory for them is reported later. */

/* The lanes have done for an innermost loop what unrolling would. */
static void forbid_unrolling(const struct rewriter *rewriter, LLVMBasicBlockRef header,
                             LLVMBasicBlockRef latch)
{
    if (rewriter->body->root->children.count == 0) {
        struct loop loop = {.header = header, .latch = latch};
        (void)loop_add_hint(&loop, rewriter->arena, "llvm.loop.unroll.disable");
    }
}

static void weigh_latch(const struct rewriter *rewriter, LLVMValueRef branch,
                        LLVMBasicBlockRef header, uint64_t trips)
{
    if (rewriter->plan->measured_trips > 0) {
        uint64_t counts[2] = {1, 1};
        counts[LLVMGetSuccessor(branch, 0) != header] = max_u64(trips, 1) - 1;
        (void)weights_write(rewriter->body->ir, rewriter->arena, branch, counts);
    }
}

static void feed_phis(struct rewriter *rewriter, const struct jam_lanes *lanes,
                      LLVMBasicBlockRef entering, bool repeats)
{
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(rewriter->builder);
    for (size_t index = 0; index < rewriter->handovers.count; index++) {
        struct handover *handover = &rewriter->handovers.items[index];
        if (!is_of_header(rewriter, handover)) {
            LLVMValueRef result = LLVMGetIncomingValue(handover->phi, 0);
            handover->after_stage = jam_lanes_value(lanes, result, lanes->order->lanes - 1);
            continue;
        }
        LLVMValueRef phi = jam_lanes_value(lanes, handover->phi, 0);
        handover->after_stage = jam_lanes_next_value(lanes, handover->phi);
        edit_add_incoming(phi, handover->value, entering);
        if (repeats) {
            edit_add_incoming(phi, handover->after_stage, latch);
        }
    }
}

/* Ends the current block with the test of a counter that starts at `groups`. */
static LLVMValueRef build_back_edge(const struct rewriter *rewriter, LLVMValueRef groups,
                                    LLVMBasicBlockRef entering, LLVMBasicBlockRef header,
                                    LLVMBasicBlockRef after)
{
    LLVMBuilderRef builder = rewriter->builder;
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder);
    LLVMValueRef left = edit_build_phi(builder, header, LLVMTypeOf(groups), "jam.left");

    LLVMPositionBuilderAtEnd(builder, latch);
    locate_at_latch(rewriter);
    LLVMValueRef next = LLVMBuildAdd(builder, left, constant(rewriter, UINT64_MAX), "");
    edit_add_incoming(left, groups, entering);
    edit_add_incoming(left, next, latch);
    LLVMValueRef goes_on = LLVMBuildICmp(builder, LLVMIntNE, next, constant(rewriter, 0), "");
    return LLVMBuildCondBr(builder, goes_on, header, after);
}

/* `bypass` is the block that may skip the stage; or NULL. */
static void hand_over(struct rewriter *rewriter, LLVMBasicBlockRef bypass, LLVMBasicBlockRef latch)
{
    for (size_t index = 0; index < rewriter->handovers.count; index++) {
        struct handover *handover = &rewriter->handovers.items[index];
        LLVMValueRef phi = LLVMBuildPhi(rewriter->builder, LLVMTypeOf(handover->phi), "");
        edit_add_incoming(phi, handover->after_stage, latch);
        if (bypass) {
            edit_add_incoming(phi, handover->value, bypass);
        }
        handover->value = phi;
    }
}

/* Takes from the remaining iterations as many full groups as there are, and counts those. */
static LLVMValueRef take_groups(struct rewriter *rewriter, unsigned lanes)
{
    LLVMBuilderRef builder = rewriter->builder;
    LLVMValueRef width = constant(rewriter, lanes);
    LLVMValueRef groups = LLVMBuildUDiv(builder, rewriter->remaining, width, "jam.groups");
    if (!is_constant(rewriter->may_jam, true)) {
        LLVMValueRef mask = LLVMBuildSExt(builder, rewriter->may_jam, LLVMTypeOf(groups), "");
        groups = LLVMBuildAnd(builder, groups, mask, "");
    }
    LLVMValueRef taken = LLVMBuildMul(builder, groups, width, "");
    rewriter->remaining = LLVMBuildSub(builder, rewriter->remaining, taken, "jam.remaining");
    return groups;
}

/* Goes to `target` unless `count` is zero. True if that takes a test. */
static bool build_guard(const struct rewriter *rewriter, LLVMValueRef count,
                        LLVMBasicBlockRef target, LLVMBasicBlockRef otherwise)
{
    LLVMBuilderRef builder = rewriter->builder;
    if (LLVMIsAConstantInt(count) && !is_constant(count, 0)) {
        LLVMBuildBr(builder, target);
        return false;
    }
    LLVMValueRef has_work = LLVMBuildICmp(builder, LLVMIntNE, count, constant(rewriter, 0), "");
    LLVMBuildCondBr(builder, has_work, target, otherwise);
    return true;
}

/* Starts and ends with the builder in a block that has no terminator. */
static void build_stage(struct rewriter *rewriter, const struct jam_lanes *lanes,
                        uint64_t measured_groups)
{
    LLVMBuilderRef builder = rewriter->builder;
    LLVMContextRef context = rewriter->body->ir->context;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
    LLVMBasicBlockRef entering =
        LLVMInsertBasicBlockInContext(context, rewriter->layout->rest, "jam.in");
    LLVMBasicBlockRef after =
        LLVMInsertBasicBlockInContext(context, rewriter->layout->rest, "jam.out");
    LLVMValueRef groups = take_groups(rewriter, lanes->order->lanes);
    bool may_skip = build_guard(rewriter, groups, entering, after);

    bool repeats = !is_constant(groups, 1) && lanes == &rewriter->stages[0];
    LLVMBasicBlockRef header = jam_lanes_build(lanes, after);
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder);
    locate_at_latch(rewriter);
    feed_phis(rewriter, lanes, entering, repeats);
    if (repeats) {
        LLVMValueRef branch = build_back_edge(rewriter, groups, entering, header, after);
        weigh_latch(rewriter, branch, header, measured_groups);
        forbid_unrolling(rewriter, header, latch);
    } else {
        LLVMBuildBr(builder, after);
    }

    LLVMPositionBuilderAtEnd(builder, entering);
    LLVMBuildBr(builder, header);
    LLVMPositionBuilderAtEnd(builder, after);
    hand_over(rewriter, may_skip ? before : NULL, latch);
    rewriter->layout->stages[lanes - rewriter->stages] =
        (struct jam_stage_layout){entering, lanes->blocks, after};
}

/* The original */

/* Sends a run that would fill no stage straight to the original. True if that can happen. */
static bool build_gate(const struct rewriter *rewriter)
{
    if (LLVMIsAConstant(rewriter->trips)) {
        return false;
    }
    const struct jam_plan *plan = rewriter->plan;
    LLVMValueRef least = constant(rewriter, plan->stages[plan->stage_count - 1]->lanes);
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(rewriter->layout->gate);
    position_at_end(rewriter, rewriter->layout->gate);
    LLVMValueRef fills = LLVMBuildICmp(rewriter->builder, LLVMIntUGE, rewriter->trips, least, "");
    LLVMBuildCondBr(rewriter->builder, fills, rewriter->layout->setup, rewriter->layout->rest);
    LLVMInstructionEraseFromParent(jump);
    return true;
}

static void resume_phi(const struct rewriter *rewriter, const struct handover *handover,
                       LLVMBasicBlockRef last, bool has_gate)
{
    unsigned entry = LLVMGetIncomingBlock(handover->phi, 0) == rewriter->body->root->latch;
    position_at_end(rewriter, rewriter->layout->rest);
    LLVMValueRef start = LLVMBuildPhi(rewriter->builder, LLVMTypeOf(handover->phi), "");
    edit_add_incoming(start, handover->value, last);
    if (has_gate) {
        edit_add_incoming(start, LLVMGetIncomingValue(handover->phi, entry),
                          rewriter->layout->gate);
    }
    LLVMSetOperand(handover->phi, entry, start);
}

static void keep_original(const struct rewriter *rewriter)
{
    const struct loop *root = rewriter->body->root;
    LLVMBasicBlockRef last = LLVMGetInsertBlock(rewriter->builder);
    bool may_skip =
        build_guard(rewriter, rewriter->remaining, rewriter->layout->rest, rewriter->layout->exit);
    bool has_gate = build_gate(rewriter);
    for (size_t index = 0; index < rewriter->handovers.count; index++) {
        const struct handover *handover = &rewriter->handovers.items[index];
        if (is_of_header(rewriter, handover)) {
            resume_phi(rewriter, handover, last, has_gate);
        } else if (may_skip) {
            edit_add_incoming(handover->phi, handover->value, last);
        }
    }
    weigh_latch(rewriter, LLVMGetBasicBlockTerminator(root->latch), root->header, 1);
    forbid_unrolling(rewriter, root->header, root->latch);
}

static void empty_block(LLVMBasicBlockRef block)
{
    for (LLVMValueRef last; (last = LLVMGetLastInstruction(block));) {
        if (LLVMGetTypeKind(LLVMTypeOf(last)) != LLVMVoidTypeKind) {
            LLVMReplaceAllUsesWith(last, LLVMGetPoison(LLVMTypeOf(last)));
        }
        LLVMInstructionEraseFromParent(last);
    }
}

static void delete_original(const struct rewriter *rewriter)
{
    const struct loop *root = rewriter->body->root;
    LLVMBuildBr(rewriter->builder, rewriter->layout->exit);
    for (size_t index = 0; index < rewriter->handovers.count; index++) {
        const struct handover *handover = &rewriter->handovers.items[index];
        if (!is_of_header(rewriter, handover)) {
            edit_replace(handover->phi, handover->value);
        }
    }

    empty_block(rewriter->layout->rest);
    for (size_t index = 0; index < root->blocks.count; index++) {
        empty_block(root->blocks.items[index]);
    }
    for (size_t index = 0; index < root->blocks.count; index++) {
        LLVMDeleteBasicBlock(root->blocks.items[index]);
    }
    LLVMDeleteBasicBlock(rewriter->layout->rest);
    rewriter->layout->rest = NULL;
}

static void rewrite(struct rewriter *rewriter)
{
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(rewriter->layout->setup));
    LLVMPositionBuilderAtEnd(rewriter->builder, rewriter->layout->setup);
    for (size_t index = 0; index < rewriter->plan->stage_count; index++) {
        const struct jam_lanes *lanes = &rewriter->stages[index];
        build_stage(rewriter, lanes, rewriter->plan->measured_trips / lanes->order->lanes);
    }

    if (is_constant(rewriter->remaining, 0)) {
        delete_original(rewriter);
    } else {
        keep_original(rewriter);
    }
}

bool jam_rewrite(struct jam_body *body, const struct jam_plan *plan, struct overlap_check *check,
                 struct jam_layout *layout)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(body->ir->context);
    struct rewriter rewriter = {
        .body = body,
        .plan = plan,
        .layout = layout,
        .arena = &body->dependences.arena,
        .builder = builder,
        .expander = {.nest = &body->dependences.nest, .builder = builder},
    };
    if (prepare(&rewriter, check)) {
        rewrite(&rewriter);
    }
    LLVMDisposeBuilder(builder);
    return !jam_body_exhausted(body);
}
