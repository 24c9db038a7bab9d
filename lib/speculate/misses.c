#include "speculate/misses.h"

#include "ir/effects.h"
#include "ir/target.h"

enum {
    RESIDENT_BYTES = 4 * CACHE_LINE_BYTES, /* Such an object is cached if it is used at all. */
    CACHE_BYTES = 1024 * 1024, /* About a second cache. The window hides a miss of the first. */
    RECENT_INSTRUCTIONS = 128,
    RECENT_BLOCKS = 8
};

/* The size of a variable, or zero for any other pointer. */
static uint64_t variable_bytes(const struct ir_module *ir, LLVMValueRef base)
{
    if (LLVMIsAGlobalVariable(base)) {
        return ir_size_bytes(ir, LLVMGlobalGetValueType(base));
    }
    return LLVMIsAAllocaInst(base) ? ir_size_bytes(ir, LLVMGetAllocatedType(base)) : 0;
}

static uint64_t promised_bytes(const struct ir_module *ir, LLVMValueRef base)
{
    LLVMAttributeRef attribute = value_attribute(ir, base, ATTRIBUTE_DEREFERENCEABLE);
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 0;
}

static LLVMValueRef touched_pointer(const struct ir_module *ir, LLVMValueRef instruction)
{
    struct access access;
    if (access_describe(ir, instruction, &access)) {
        return access.pointer;
    }
    return ir_intrinsic(ir, instruction) == INTRINSIC_PREFETCH ? LLVMGetOperand(instruction, 0)
                                                               : NULL;
}

static bool touches_line(struct mover *mover, LLVMValueRef instruction, const struct access *load)
{
    LLVMValueRef pointer = touched_pointer(mover->job->ir, instruction);
    int64_t distance_bytes;
    return pointer && mover_distance(mover, pointer, load->pointer, &distance_bytes) &&
           magnitude(distance_bytes) < CACHE_LINE_BYTES;
}

/* Looks back through the load's block, and on through those that dominate it. */
static bool is_line_recent(struct mover *mover, const struct access *load,
                           const struct cfg_node *node)
{
    LLVMValueRef earlier = LLVMGetPreviousInstruction(load->instruction);
    unsigned steps = 0;
    for (unsigned blocks = 0; blocks < RECENT_BLOCKS; blocks++) {
        for (; earlier && steps < RECENT_INSTRUCTIONS;
             earlier = LLVMGetPreviousInstruction(earlier)) {
            if (touches_line(mover, earlier, load)) {
                return true;
            }
            steps += !LLVMIsADbgInfoIntrinsic(earlier);
        }
        if (node == node->dominator) {
            break;
        }
        node = node->dominator;
        earlier = LLVMGetLastInstruction(node->block);
    }
    return false;
}

/* Whether each run of the load reads the line that the one before did. */
static bool is_fixed(const struct mover *mover, const struct access *load,
                     const struct cfg_node *home)
{
    LLVMValueRef base = ir_without_offsets(load->pointer);
    const struct loop *loop = loops_around(&mover->loops, home->block);
    return LLVMIsAConstant(base) || LLVMIsAAllocaInst(base) || (loop && !loop_defines(loop, base));
}

enum miss_risk misses_guess(struct mover *mover, const struct access *load,
                            const struct cfg_node *home)
{
    if (is_fixed(mover, load, home)) {
        return MISS_UNLIKELY;
    }
    LLVMValueRef base = address_of(&mover->alias.addresses, load->pointer).base;
    uint64_t bytes = variable_bytes(mover->job->ir, base);
    if ((bytes > 0 && bytes <= RESIDENT_BYTES) || is_line_recent(mover, load, home)) {
        return MISS_UNLIKELY;
    }
    bool is_indexed = ir_without_offsets(load->pointer) != base;
    return is_indexed && max_u64(bytes, promised_bytes(mover->job->ir, base)) > CACHE_BYTES
               ? MISS_LIKELY
               : MISS_POSSIBLE;
}
