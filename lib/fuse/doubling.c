/* All memory is allocated before the first change, and nothing is deleted before the last. */
#include "fuse/doubling.h"

#include "fuse/stream.h"
#include "ir/edit.h"
#include "ir/walk.h"

enum copy {
    PEELED,
    LEADING, /* The first half of the doubled loop. */
    COPY_COUNT
};

/* A block or an instruction of the loop, and what stands for it elsewhere. */
struct image {
    LLVMValueRef original;
    LLVMValueRef copies[COPY_COUNT];
    LLVMValueRef outside; /* The phi through which the code after the loop sees it. */
    LLVMValueRef next;    /* For a phi of the header, its value along the back edge. */
};

struct doubling {
    const struct ir_module *ir;
    const struct loop *loop;
    LLVMBuilderRef builder;
    VECTOR(struct image *) phis; /* Of the header. Their peeled copy is their first value. */
    VECTOR(struct image *) instructions; /* The others, except the latch's branch. */
    struct map images;                   /* Value -> struct image. */
    LLVMValueRef back_branch;
    unsigned back_edge; /* Which successor of that branch is the header. */
    LLVMBasicBlockRef guard;
    LLVMBasicBlockRef done;
};

static struct image *add_image(struct doubling *doubling, struct arena *arena, LLVMValueRef value)
{
    struct image *image = ARENA_NEW(arena, struct image, 1);
    if (!image || !map_put(arena, &doubling->images, pointer_key(value), image)) {
        return NULL;
    }
    image->original = value;
    return image;
}

static bool list_instruction(struct doubling *doubling, struct arena *arena, LLVMValueRef value)
{
    struct image *image = add_image(doubling, arena, value);
    if (image && LLVMIsAPHINode(value) &&
        LLVMGetInstructionParent(value) == doubling->loop->header) {
        image->next = loop_next_value(doubling->loop, value);
        return VECTOR_PUSH(arena, &doubling->phis, image);
    }
    return image && VECTOR_PUSH(arena, &doubling->instructions, image);
}

static bool list_block(struct doubling *doubling, struct arena *arena, LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (instruction != doubling->back_branch && !LLVMIsADbgInfoIntrinsic(instruction) &&
            !list_instruction(doubling, arena, instruction)) {
            return false;
        }
    }
    return add_image(doubling, arena, LLVMBasicBlockAsValue(block)) != NULL;
}

static struct image *image_of(const struct doubling *doubling, const void *value)
{
    return map_find(&doubling->images, pointer_key(value));
}

/* A value from outside the loop is its own copy. */
static LLVMValueRef copy_of(const struct doubling *doubling, enum copy copy, LLVMValueRef value)
{
    const struct image *image = image_of(doubling, value);
    return image ? image->copies[copy] : value;
}

static LLVMBasicBlockRef block_copy(const struct doubling *doubling, enum copy copy,
                                    LLVMBasicBlockRef block)
{
    return LLVMValueAsBasicBlock(copy_of(doubling, copy, LLVMBasicBlockAsValue(block)));
}

static LLVMBasicBlockRef new_block(const struct doubling *doubling, const char *name)
{
    return LLVMInsertBasicBlockInContext(doubling->ir->context, doubling->loop->header, name);
}

/* Builds at the end of a block, at the source location of the loop's own branch. */
static void append_to(const struct doubling *doubling, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(doubling->builder, block);
    edit_locate_at(doubling->builder, doubling->back_branch);
}

/* The value that a header phi has on entry. Where the entries disagree, the guard merges them. */
static LLVMValueRef merge_entries(const struct doubling *doubling, LLVMValueRef phi)
{
    unsigned count = LLVMCountIncoming(phi);
    if (count == 2) {
        return LLVMGetIncomingValue(phi, LLVMGetIncomingBlock(phi, 0) == doubling->loop->latch);
    }

    LLVMValueRef merged = LLVMBuildPhi(doubling->builder, LLVMTypeOf(phi), "");
    for (unsigned index = 0; index < count; index++) {
        if (LLVMGetIncomingBlock(phi, index) != doubling->loop->latch) {
            edit_add_incoming(merged, LLVMGetIncomingValue(phi, index),
                              LLVMGetIncomingBlock(phi, index));
        }
    }
    return merged;
}

/* Sends every entry to the loop through the guard, which is left without a terminator. */
static void open_guard(struct doubling *doubling, LLVMValueRef any_phi)
{
    const struct loop *loop = doubling->loop;
    doubling->guard = new_block(doubling, "unroll.guard");
    append_to(doubling, doubling->guard);
    for (size_t index = 0; index < doubling->phis.count; index++) {
        struct image *phi = doubling->phis.items[index];
        phi->copies[PEELED] = merge_entries(doubling, phi->original);
    }

    for (unsigned index = 0; index < LLVMCountIncoming(any_phi); index++) {
        if (LLVMGetIncomingBlock(any_phi, index) != loop->latch) {
            edit_redirect(LLVMGetIncomingBlock(any_phi, index), loop->header, doubling->guard);
        }
    }
}

static void export_value(const struct doubling *doubling, struct image *image)
{
    LLVMUseRef next;
    for (LLVMUseRef use = LLVMGetFirstUse(image->original); use; use = next) {
        next = LLVMGetNextUse(use);
        if (loop_defines(doubling->loop, LLVMGetUser(use))) {
            continue;
        }
        if (!image->outside) {
            image->outside = LLVMBuildPhi(doubling->builder, LLVMTypeOf(image->original), "");
        }
        edit_set_use(use, image->outside);
    }
    if (image->outside) {
        edit_add_incoming(image->outside, image->original, doubling->loop->latch);
    }
}

/* Puts a block on the exit edge, and makes later code see the loop's values through its phis. */
static void open_exit(struct doubling *doubling)
{
    LLVMBasicBlockRef latch = doubling->loop->latch;
    LLVMBasicBlockRef exit = LLVMGetSuccessor(doubling->back_branch, 1 - doubling->back_edge);
    doubling->done = new_block(doubling, "unroll.done");
    LLVMMoveBasicBlockAfter(doubling->done, latch);
    edit_redirect(latch, exit, doubling->done);

    append_to(doubling, doubling->done);
    for (size_t index = 0; index < doubling->phis.count; index++) {
        export_value(doubling, doubling->phis.items[index]);
    }
    for (size_t index = 0; index < doubling->instructions.count; index++) {
        export_value(doubling, doubling->instructions.items[index]);
    }
    LLVMBuildBr(doubling->builder, exit);
}

static void copy_blocks(const struct doubling *doubling, enum copy copy)
{
    const struct loop *loop = doubling->loop;
    for (size_t index = 0; index < loop->blocks.count; index++) {
        LLVMBasicBlockRef block = loop->blocks.items[index];
        bool joins_original = copy == LEADING && block == loop->latch;
        const char *name = copy == PEELED ? "unroll.odd" : "unroll.first";
        image_of(doubling, LLVMBasicBlockAsValue(block))->copies[copy] =
            LLVMBasicBlockAsValue(joins_original ? loop->header : new_block(doubling, name));
    }
}

/* Makes a copy that still has the original's operands, or none if it is a phi. */
static void copy_instruction(const struct doubling *doubling, enum copy copy, struct image *image)
{
    LLVMBasicBlockRef block = block_copy(doubling, copy, LLVMGetInstructionParent(image->original));
    if (block == doubling->loop->header) {
        LLVMPositionBuilderBefore(doubling->builder, doubling->phis.items[0]->original);
    } else {
        LLVMPositionBuilderAtEnd(doubling->builder, block);
    }
    image->copies[copy] = edit_build_copy(doubling->builder, image->original);
}

static void connect_copy(const struct doubling *doubling, enum copy copy, const struct image *image)
{
    LLVMValueRef original = image->original;
    for (int index = 0; index < LLVMGetNumOperands(original); index++) {
        LLVMValueRef operand = copy_of(doubling, copy, LLVMGetOperand(original, index));
        if (!LLVMIsAPHINode(original)) {
            LLVMSetOperand(image->copies[copy], index, operand);
            continue;
        }

        /* Only an unreachable block can enter the loop below its header. */
        LLVMBasicBlockRef source = LLVMGetIncomingBlock(original, index);
        if (loop_contains(doubling->loop, source)) {
            edit_add_incoming(image->copies[copy], operand, block_copy(doubling, copy, source));
        }
    }
}

static void copy_instructions(const struct doubling *doubling, enum copy copy)
{
    for (size_t index = 0; index < doubling->instructions.count; index++) {
        copy_instruction(doubling, copy, doubling->instructions.items[index]);
    }
    for (size_t index = 0; index < doubling->instructions.count; index++) {
        connect_copy(doubling, copy, doubling->instructions.items[index]);
    }
}

/* Copies the body in front of the original. The new header's phis know only the back edge. */
static void build_leading_half(const struct doubling *doubling)
{
    const struct loop *loop = doubling->loop;
    copy_blocks(doubling, LEADING);
    for (size_t index = 0; index < doubling->phis.count; index++) {
        struct image *phi = doubling->phis.items[index];
        copy_instruction(doubling, LEADING, phi);
        edit_add_incoming(phi->copies[LEADING], phi->next, loop->latch);
    }
    copy_instructions(doubling, LEADING);
    LLVMSetSuccessor(doubling->back_branch, doubling->back_edge,
                     block_copy(doubling, LEADING, loop->header));
}

static void export_peeled(const struct image *image, LLVMBasicBlockRef peeled_latch)
{
    if (image->outside) {
        edit_add_incoming(image->outside, image->copies[PEELED], peeled_latch);
    }
}

/* Ends the peeled iteration as the original ends: on to the loop, or out. */
static void finish_peeled(const struct doubling *doubling)
{
    LLVMBasicBlockRef latch = block_copy(doubling, PEELED, doubling->loop->latch);
    append_to(doubling, latch);
    LLVMBuildCondBr(
        doubling->builder, copy_of(doubling, PEELED, LLVMGetCondition(doubling->back_branch)),
        LLVMGetSuccessor(doubling->back_branch, 0), LLVMGetSuccessor(doubling->back_branch, 1));

    for (size_t index = 0; index < doubling->phis.count; index++) {
        const struct image *phi = doubling->phis.items[index];
        edit_add_incoming(phi->copies[LEADING], copy_of(doubling, PEELED, phi->next), latch);
        export_peeled(phi, latch);
    }
    for (size_t index = 0; index < doubling->instructions.count; index++) {
        export_peeled(doubling->instructions.items[index], latch);
    }
}

/* Ends the guard. With a constant `is_odd` it has only one way to go. */
static void close_guard(const struct doubling *doubling, LLVMValueRef is_odd)
{
    LLVMBasicBlockRef header = doubling->loop->header;
    append_to(doubling, doubling->guard);
    if (LLVMIsAConstantInt(is_odd) && !LLVMIsNull(is_odd)) {
        LLVMBuildBr(doubling->builder, block_copy(doubling, PEELED, header));
        return;
    }

    if (LLVMIsNull(is_odd)) {
        LLVMBuildBr(doubling->builder, block_copy(doubling, LEADING, header));
    } else {
        LLVMBuildCondBr(doubling->builder, is_odd, block_copy(doubling, PEELED, header),
                        block_copy(doubling, LEADING, header));
    }
    for (size_t index = 0; index < doubling->phis.count; index++) {
        const struct image *phi = doubling->phis.items[index];
        edit_add_incoming(phi->copies[LEADING], phi->copies[PEELED], doubling->guard);
    }
}

/* Turns (i + step) + step into i + 2 * step, the only form whose no-wrap flags LLVM will use. */
static void double_step(const struct doubling *doubling, const struct image *phi)
{
    if (counter_step(doubling->ir, doubling->loop, phi->original) == 0) {
        return;
    }
    LLVMValueRef step = LLVMGetOperand(phi->next, 1);
    uint64_t doubled = 2 * (uint64_t)LLVMConstIntGetSExtValue(step);
    LLVMSetOperand(phi->next, 0, phi->copies[LEADING]);
    LLVMSetOperand(phi->next, 1, LLVMConstInt(LLVMTypeOf(step), doubled, true));
}

/* Makes the original body the second half: its phis become what the first half hands on. */
static void follow_leading_half(const struct doubling *doubling)
{
    for (size_t index = 0; index < doubling->phis.count; index++) {
        const struct image *phi = doubling->phis.items[index];
        double_step(doubling, phi);
        LLVMReplaceAllUsesWith(phi->original, copy_of(doubling, LEADING, phi->next));
    }
    for (size_t index = 0; index < doubling->phis.count; index++) {
        LLVMInstructionEraseFromParent(doubling->phis.items[index]->original);
    }
}

/* The peeled iteration, which is copied by now, keeps the cheaper test of the counter. */
static void retire_counter(const struct doubling *doubling, const struct counter *counter,
                           const struct stream *stream)
{
    LLVMPositionBuilderBefore(doubling->builder, LLVMGetBasicBlockTerminator(doubling->guard));
    LLVMValueRef end = stream_build_end(doubling->ir, doubling->builder, stream,
                                        copy_of(doubling, PEELED, stream->phi), counter,
                                        copy_of(doubling, PEELED, counter->phi));

    /* Written as an offset from the first half's address, it shares that address's register. */
    LLVMPositionBuilderBefore(doubling->builder, doubling->back_branch);
    edit_locate_at(doubling->builder, doubling->back_branch);
    LLVMValueRef next = edit_build_offset(
        doubling->builder, copy_of(doubling, LEADING, stream->address), 2 * stream->stride_bytes);
    LLVMIntPredicate predicate = doubling->back_edge == 0 ? LLVMIntNE : LLVMIntEQ;
    LLVMSetCondition(doubling->back_branch,
                     LLVMBuildICmp(doubling->builder, predicate, next, end, ""));
}

static void rewrite(struct doubling *doubling, const struct counter *counter)
{
    struct stream stream;
    bool has_stream = stream_find(doubling->ir, doubling->loop, counter, &stream);

    open_exit(doubling);
    open_guard(doubling, counter->phi);
    LLVMValueRef start = copy_of(doubling, PEELED, counter->phi);
    LLVMValueRef is_odd = counter_build_is_odd(doubling->ir, doubling->builder, counter, start);

    if (LLVMIsNull(is_odd)) {
        build_leading_half(doubling);
    } else {
        copy_blocks(doubling, PEELED);
        copy_instructions(doubling, PEELED);
        build_leading_half(doubling);
        finish_peeled(doubling);
    }
    close_guard(doubling, is_odd);
    if (has_stream) {
        retire_counter(doubling, counter, &stream);
    }
    follow_leading_half(doubling);

    LLVMBasicBlockRef exit = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(doubling->done), 0);
    edit_rename_predecessor(doubling->builder, exit, doubling->loop->latch, doubling->done);
}

bool double_loop(const struct ir_module *ir, struct arena *arena, const struct loop *loop,
                 const struct counter *counter)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->latch);
    struct doubling doubling = {
        .ir = ir,
        .loop = loop,
        .back_branch = branch,
        .back_edge = LLVMGetSuccessor(branch, 0) == loop->header ? 0 : 1,
    };
    for (size_t index = 0; index < loop->blocks.count; index++) {
        if (!list_block(&doubling, arena, loop->blocks.items[index])) {
            return false;
        }
    }
    if (!loop_add_hint(loop, arena, "llvm.loop.unroll.disable")) {
        return false;
    }

    doubling.builder = LLVMCreateBuilderInContext(ir->context);
    rewrite(&doubling, counter);
    LLVMDisposeBuilder(doubling.builder);
    return true;
}
