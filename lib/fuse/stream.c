/*
 * The address reaches its end when the counter does. It could get there sooner only if the
 * iterations still to run took it right round the address space, and since each of them is sure to
 * run and to access it, that would overrun its object.
 */
#include "fuse/stream.h"

#include <stdlib.h>

#include "ir/access.h"
#include "ir/edit.h"
#include "ir/effects.h"
#include "ir/walk.h"

enum {
    LARGEST_SCALE = 1 << 20
};

static bool is_word(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 64;
}

static bool find_varying_operand(const struct loop *loop, struct link *link)
{
    unsigned count = 0;
    for (int index = 0; index < LLVMGetNumOperands(link->instruction); index++) {
        if (loop_defines(loop, LLVMGetOperand(link->instruction, index))) {
            link->varying_operand = index;
            count++;
        }
    }
    return count == 1;
}

static uint64_t index_scale(const struct ir_module *ir, LLVMValueRef element_pointer,
                            unsigned operand)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(element_pointer);
    for (unsigned index = 2; index <= operand; index++) {
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            uint64_t field = LLVMConstIntGetZExtValue(LLVMGetOperand(element_pointer, index));
            type = LLVMStructGetTypeAtIndex(type, (unsigned)field);
        } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
            type = LLVMGetElementType(type);
        } else {
            return 0;
        }
    }
    bool is_linear = is_word(LLVMGetOperand(element_pointer, operand)) && ir_has_fixed_size(type);
    return is_linear ? LLVMABISizeOfType(ir->layout, type) : 0;
}

/* How far a link's result moves when its varying operand moves by one; zero if that varies. */
static uint64_t scale_of(const struct ir_module *ir, const struct link *link)
{
    LLVMOpcode opcode = ir_opcode(link->instruction);
    if (opcode == LLVMGetElementPtr) {
        unsigned operand = link->varying_operand;
        return operand == 0 ? 1 : index_scale(ir, link->instruction, operand);
    }
    if (opcode == LLVMAdd || opcode == LLVMSub) {
        return 1;
    }
    if ((opcode != LLVMMul && opcode != LLVMShl) ||
        !LLVMIsAConstantInt(LLVMGetOperand(link->instruction, 1))) {
        return 0;
    }

    uint64_t constant = LLVMConstIntGetZExtValue(LLVMGetOperand(link->instruction, 1));
    return opcode == LLVMMul ? constant : UINT64_C(1) << min_u64(constant, 63);
}

static bool trace(const struct ir_module *ir, const struct loop *loop, LLVMValueRef value,
                  struct stream *stream)
{
    stream->address = value;
    int64_t scale = 1;
    for (stream->link_count = 0; !LLVMIsAPHINode(value); stream->link_count++) {
        struct link link = {.instruction = value};
        if (stream->link_count == STREAM_LONGEST_CHAIN || !loop_defines(loop, value) ||
            !find_varying_operand(loop, &link)) {
            return false;
        }
        scale *= (int64_t)min_u64(scale_of(ir, &link), LARGEST_SCALE);
        if (scale == 0 || llabs(scale) >= LARGEST_SCALE) {
            return false;
        }
        scale = ir_opcode(value) == LLVMSub && link.varying_operand == 1 ? -scale : scale;
        stream->links[stream->link_count] = link;
        value = LLVMGetOperand(value, link.varying_operand);
    }

    stream->phi = value;
    stream->step =
        LLVMGetInstructionParent(value) == loop->header ? counter_step(ir, loop, value) : 0;
    stream->stride_bytes = scale * stream->step;
    return stream->step != 0;
}

/* Whether the end can be had without a division. */
static bool has_cheap_end(struct stream *stream, const struct counter *counter)
{
    stream->ends_at_bound = stream->phi == counter->phi && counter->tests_next &&
                            LLVMTypeOf(counter->bound) == LLVMTypeOf(stream->phi);
    return stream->ends_at_bound || counter->step == 1 || counter->step == -1;
}

static bool find_in_block(const struct ir_module *ir, const struct loop *loop,
                          LLVMBasicBlockRef block, const struct counter *counter,
                          struct stream *stream)
{
    FOR_EACH_INSTRUCTION (instruction, block) {
        struct access access;
        if (access_describe(ir, instruction, &access) && access_is_plain(&access) &&
            access.size_bytes > 0 && LLVMGetPointerAddressSpace(LLVMTypeOf(access.pointer)) == 0 &&
            trace(ir, loop, ir_without_offsets(access.pointer), stream) &&
            has_cheap_end(stream, counter)) {
            return true;
        }
    }
    return false;
}

static bool always_reaches_latch(const struct ir_module *ir, const struct loop *loop)
{
    for (size_t index = 0; index < loop->blocks.count; index++) {
        FOR_EACH_INSTRUCTION (instruction, loop->blocks.items[index]) {
            struct access access;
            if ((effects_is_call(instruction) && call_may_not_return(ir, instruction)) ||
                (access_describe(ir, instruction, &access) && !access_is_plain(&access))) {
                return false;
            }
        }
    }
    return !loop->has_inner_cycle;
}

bool stream_find(const struct ir_module *ir, const struct loop *loop, const struct counter *counter,
                 struct stream *stream)
{
    return counter->continues == LLVMIntNE && LLVMPointerSize(ir->layout) == 8 &&
           !ir->has_narrow_indices && always_reaches_latch(ir, loop) &&
           (find_in_block(ir, loop, loop->header, counter, stream) ||
            find_in_block(ir, loop, loop->latch, counter, stream));
}

/* Nothing is accessed at the address, so it is computed without the promises not to wrap. */
static LLVMValueRef build_address(LLVMBuilderRef builder, const struct stream *stream,
                                  LLVMValueRef value)
{
    for (size_t index = stream->link_count; index-- > 0;) {
        const struct link *link = &stream->links[index];
        LLVMValueRef copy = LLVMInstructionClone(link->instruction);
        LLVMSetOperand(copy, link->varying_operand, value);
        edit_allow_wrapping(copy);
        LLVMInsertIntoBuilder(builder, copy);
        value = copy;
    }
    return value;
}

static LLVMValueRef build_advanced(const struct ir_module *ir, LLVMBuilderRef builder,
                                   LLVMValueRef start, int64_t step, LLVMValueRef trips)
{
    LLVMValueRef travel =
        LLVMBuildMul(builder, trips, LLVMConstInt(LLVMTypeOf(trips), (uint64_t)step, true), "");
    return ir_is_pointer(start)
               ? LLVMBuildGEP2(builder, LLVMInt8TypeInContext(ir->context), start, &travel, 1, "")
               : LLVMBuildAdd(builder, start, travel, "");
}

LLVMValueRef stream_build_end(const struct ir_module *ir, LLVMBuilderRef builder,
                              const struct stream *stream, LLVMValueRef stream_start,
                              const struct counter *counter, LLVMValueRef counter_start)
{
    LLVMValueRef last = counter->bound;
    if (!stream->ends_at_bound) {
        LLVMValueRef trips = counter_build_trips(ir, builder, counter, counter_start);
        last = build_advanced(ir, builder, stream_start, stream->step, trips);
    }

    /* If strength reduction could see that both pointers share a base, it would count again. */
    return LLVMBuildFreeze(builder, build_address(builder, stream, last), "end");
}
