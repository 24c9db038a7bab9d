#include "fuse/loop/growth.h"

#include "ir/walk.h"

enum {
    LARGEST_ADDITION = 4000, /* To one loop or nest, whatever the profit. */
    MODULE_ALLOWANCE = 4000,
    MODULE_PERCENT = 3,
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

static uint64_t module_size(const struct job *job)
{
    struct growth *growth = &job->report->growth;
    if (growth->module_size == 0) {
        FOR_EACH_FUNCTION (function, job->ir->module) {
            FOR_EACH_BLOCK (block, function) {
                growth->module_size += block_size(block);
            }
        }
    }
    return growth->module_size;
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
    if (frequency_heat(frequencies, loop->header) == HEAT_COLD) {
        return CAIF_REASON_LOOP_COLD;
    }
    uint64_t total = job->report->growth.spent + added;
    bool fits = total <= MODULE_ALLOWANCE || total <= module_size(job) * MODULE_PERCENT / 100;
    return fits ? CAIF_REASON_NONE : CAIF_REASON_GROWTH;
}

void growth_spend(const struct job *job, uint64_t added)
{
    job->report->growth.spent += added;
}
