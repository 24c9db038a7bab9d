/*
 * Without a profile, only the shape of the code says where time goes. Numeric code is mostly
 * *tight* loops, which are one block that counts and calls nothing, and other programs hardly have
 * any.
 */
#include "fuse/loop/growth.h"

#include "ir/walk.h"

enum {
    LARGEST_ADDITION = 4000, /* To one loop or nest, whatever the profit. */
    LARGEST_TIGHT_LOOP = 48, /* A larger one is unrolled already, and counts as this much. */

    /* What a module may grow by. Each kind of loop may also use the budgets above its own. */
    ORDINARY_PERCENT = 2,
    NESTED_PERCENT_OF_TIGHT = 40,
    KERNEL_ALLOWANCE = 8000,
    KERNEL_TIMES_TIGHT = 16,
    RESERVE_PERCENT = 50, /* More for innermost kernels, so that jamming cannot starve unrolling. */

    /* A kernel's nest is this deep, or else this share of its function. */
    FLOAT_KERNEL_DEPTH = 2,
    FLOAT_KERNEL_PERCENT = 10,
    INTEGER_KERNEL_DEPTH = 3,
    INTEGER_KERNEL_PERCENT = 33,

    /* Its module is this small, or for floating point this tight. */
    KERNEL_MODULE = 2000,
    FLOAT_KERNEL_TIGHT_PERCENT = 10,
};

/* Which kinds of instruction some blocks hold. */
struct contents {
    bool has_call;
    bool has_float;
    bool follows_pointers;
};

static bool handles_floats(LLVMValueRef instruction)
{
    LLVMValueRef value =
        LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction;
    return ir_is_float_or_double(LLVMTypeOf(value));
}

static bool is_call(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction);
}

static bool follows_pointer(const struct loop *loop, LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) && ir_is_pointer(instruction) &&
           loop_defines(loop, ir_without_offsets(LLVMGetOperand(instruction, 0)));
}

/* Only the innermost loops count, since the rest of a nest runs far less often. */
static void add_contents(struct contents *contents, const struct loop *loop)
{
    for (size_t index = 0; index < loop->children.count; index++) {
        add_contents(contents, loop->children.items[index]);
    }
    for (size_t index = 0; loop->children.count == 0 && index < loop->blocks.count; index++) {
        FOR_EACH_INSTRUCTION (instruction, loop->blocks.items[index]) {
            contents->has_call |= is_call(instruction);
            contents->has_float |= handles_floats(instruction);
            contents->follows_pointers |= follows_pointer(loop, instruction);
        }
    }
}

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

/* A glance, since it runs over the whole module: a phi or its next value is compared. */
static bool looks_counted(LLVMValueRef test)
{
    for (unsigned side = 0; LLVMIsAICmpInst(test) && side < 2; side++) {
        LLVMValueRef value = LLVMGetOperand(test, side);
        value = LLVMIsACastInst(value) ? LLVMGetOperand(value, 0) : value;
        bool is_step = ir_opcode(value) == LLVMAdd || LLVMIsAGetElementPtrInst(value);
        if (LLVMIsAPHINode(is_step ? LLVMGetOperand(value, 0) : value)) {
            return true;
        }
    }
    return false;
}

static bool is_tight_loop(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
    if (!branch || !LLVMIsConditional(branch) || !looks_counted(LLVMGetCondition(branch)) ||
        (LLVMGetSuccessor(branch, 0) != block && LLVMGetSuccessor(branch, 1) != block)) {
        return false;
    }
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (is_call(instruction)) {
            return false;
        }
    }
    return true;
}

static void add_function(struct extent *extent, LLVMValueRef function)
{
    FOR_EACH_BLOCK (block, function) {
        uint64_t size = block_size(block);
        extent->size += size;
        extent->tight_size += is_tight_loop(block) ? min_u64(size, LARGEST_TIGHT_LOOP) : 0;
    }
}

/* Sizes are taken when a pass first asks, and so before it has added anything. */
static const struct growth *measure(const struct job *job)
{
    struct growth *growth = &job->report->growth;
    if (growth->module.size == 0) {
        FOR_EACH_FUNCTION (function, job->ir->module) {
            add_function(&growth->module, function);
        }
    }
    if (growth->measured != job->function) {
        growth->measured = job->function;
        growth->function = (struct extent){0};
        add_function(&growth->function, job->function);
    }
    return growth;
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
static bool stands_out(const struct growth *growth, const struct loop *loop, unsigned depth,
                       unsigned percent)
{
    bool is_only_child = loop->parent && loop->parent->children.count == 1;
    const struct loop *nest = is_only_child ? loop->parent : loop;
    return depth_through(loop) >= depth ||
           100 * growth_size(nest) >= percent * growth->function.size;
}

bool growth_is_kernel(const struct job *job, const struct frequencies *frequencies,
                      const struct loop *loop)
{
    if (frequencies->is_measured) {
        return frequency_heat(frequencies, loop->header) == HEAT_HOT;
    }

    const struct growth *growth = measure(job);
    const struct extent *module = &growth->module;
    struct contents contents = {0};
    add_contents(&contents, loop);
    if (contents.has_call) {
        return false;
    }
    if (contents.has_float) {
        bool is_numeric = module->size <= KERNEL_MODULE ||
                          100 * module->tight_size >= FLOAT_KERNEL_TIGHT_PERCENT * module->size;
        return is_numeric && stands_out(growth, loop, FLOAT_KERNEL_DEPTH, FLOAT_KERNEL_PERCENT);
    }
    return !contents.follows_pointers && module->size <= KERNEL_MODULE &&
           stands_out(growth, loop, INTEGER_KERNEL_DEPTH, INTEGER_KERNEL_PERCENT);
}

static uint64_t budget_for(const struct job *job, const struct frequencies *frequencies,
                           const struct loop *loop)
{
    const struct extent *module = &measure(job)->module;
    uint64_t budget = module->size * ORDINARY_PERCENT / 100;
    bool is_kernel = growth_is_kernel(job, frequencies, loop);
    if (is_kernel || depth_through(loop) > 1) {
        budget += module->tight_size * NESTED_PERCENT_OF_TIGHT / 100;
    }
    if (is_kernel) {
        budget += KERNEL_ALLOWANCE + KERNEL_TIMES_TIGHT * module->tight_size;
        budget += loop->children.count == 0 ? budget * RESERVE_PERCENT / 100 : 0;
    }
    return budget;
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
    bool is_affordable =
        added == 0 || job->report->growth.spent + added <= budget_for(job, frequencies, loop);
    return is_affordable ? CAIF_REASON_NONE : CAIF_REASON_GROWTH;
}

void growth_spend(const struct job *job, uint64_t added)
{
    job->report->growth.spent += added;
}
