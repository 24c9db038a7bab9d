#include "fuse/loop/growth.h"

#include "ir/walk.h"

enum {
    LARGEST_ADDITION = 4000, /* To one loop or nest, whatever the profit. */

    /* A module may grow by an allowance or by a share of its size, whichever is more. */
    ORDINARY_ALLOWANCE = 24,
    ORDINARY_PERCENT = 3,
    KERNEL_ALLOWANCE = 8000,
    KERNEL_PERCENT = 25,

    /* A kernel's nest is this deep, or else this share of its function. */
    FLOAT_KERNEL_DEPTH = 2,
    FLOAT_KERNEL_PERCENT = 10,
    INTEGER_KERNEL_DEPTH = 3,
    INTEGER_KERNEL_PERCENT = 33,
    INTEGER_KERNEL_MODULE = 1000, /* In a larger module, integer loops are never kernels. */
};

static uint64_t block_size(LLVMBasicBlockRef block)
{
    uint64_t size = 0;
    FOR_EACH_INSTRUCTION (instruction, block) {
        size += !LLVMIsADbgInfoIntrinsic(instruction);
    }
    return size;
}

uint64_t growth_size(const struct loop *loop)
{
    uint64_t size = 0;
    for (size_t index = 0; index < loop->blocks.count; index++) {
        size += block_size(loop->blocks.items[index]);
    }
    return size;
}

static uint64_t function_size(LLVMValueRef function)
{
    uint64_t size = 0;
    FOR_EACH_BLOCK (block, function) {
        size += block_size(block);
    }
    return size;
}

/* Sizes are taken when a pass first asks, and so before it has added anything. */
static const struct growth *measure(const struct job *job)
{
    struct growth *growth = &job->report->growth;
    if (growth->module_size == 0) {
        FOR_EACH_FUNCTION (function, job->ir->module) {
            growth->module_size += function_size(function);
        }
    }
    if (growth->function != job->function) {
        growth->function = job->function;
        growth->function_size = function_size(job->function);
    }
    return growth;
}

static bool handles_floats(LLVMValueRef instruction)
{
    LLVMValueRef value =
        LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction;
    return ir_is_float_or_double(LLVMTypeOf(value));
}

static bool follows_pointers(const struct loop *loop, LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) && ir_is_pointer(instruction) &&
           loop_defines(loop, ir_without_offsets(LLVMGetOperand(instruction, 0)));
}

/* How deep the nest is at `loop`, as far as its first children tell. */
static unsigned depth_through(const struct loop *loop)
{
    while (loop->children.count > 0) {
        loop = loop->children.items[0];
    }
    return loop->depth;
}

/* An only child counts with its parent. */
static bool stands_out(const struct job *job, const struct loop *loop, unsigned depth,
                       unsigned percent)
{
    bool is_only_child = loop->parent && loop->parent->children.count == 1;
    const struct loop *nest = is_only_child ? loop->parent : loop;
    return depth_through(loop) >= depth ||
           100 * growth_size(nest) >= percent * measure(job)->function_size;
}

bool growth_is_kernel(const struct job *job, const struct frequencies *frequencies,
                      const struct loop *loop)
{
    if (frequencies->is_measured) {
        return frequency_heat(frequencies, loop->header) == HEAT_HOT;
    }

    bool has_float = false;
    bool is_irregular = false;
    for (size_t index = 0; index < loop->blocks.count; index++) {
        FOR_EACH_INSTRUCTION (instruction, loop->blocks.items[index]) {
            if (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction)) {
                return false;
            }
            has_float |= handles_floats(instruction);
            is_irregular |= follows_pointers(loop, instruction);
        }
    }
    if (has_float) {
        return stands_out(job, loop, FLOAT_KERNEL_DEPTH, FLOAT_KERNEL_PERCENT);
    }
    return !is_irregular && measure(job)->module_size <= INTEGER_KERNEL_MODULE &&
           stands_out(job, loop, INTEGER_KERNEL_DEPTH, INTEGER_KERNEL_PERCENT);
}

static bool fits(const struct growth *growth, uint64_t added, uint64_t allowance, uint64_t percent)
{
    return growth->spent + added <= max_u64(allowance, growth->module_size * percent / 100);
}

caif_reason growth_refusal(const struct job *job, const struct frequencies *frequencies,
                           const struct loop *loop, uint64_t added)
{
    if (job->target.prefers_small_code) {
        return CAIF_REASON_OPTSIZE;
    }
    if (added > LARGEST_ADDITION) {
        return CAIF_REASON_GROWTH;
    }
    if (!job->settings->cost_model) {
        return CAIF_REASON_NONE;
    }

    enum heat heat = frequency_heat(frequencies, loop->header);
    if (heat == HEAT_COLD || (frequencies->is_measured && heat != HEAT_HOT)) {
        return CAIF_REASON_LOOP_COLD;
    }
    const struct growth *growth = measure(job);
    bool is_affordable = added == 0 || fits(growth, added, ORDINARY_ALLOWANCE, ORDINARY_PERCENT) ||
                         (fits(growth, added, KERNEL_ALLOWANCE, KERNEL_PERCENT) &&
                          growth_is_kernel(job, frequencies, loop));
    return is_affordable ? CAIF_REASON_NONE : CAIF_REASON_GROWTH;
}

void growth_spend(const struct job *job, uint64_t added)
{
    job->report->growth.spent += added;
}
