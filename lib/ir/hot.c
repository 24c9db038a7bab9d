#include "ir/hot.h"

#include <inttypes.h>
#include <llvm-c/Core.h>
#include <stdio.h>

#include "ir/target.h"
#include "support/counted_block.h"

static bool starts_cycle(const struct cfg_node *node)
{
    for (size_t index = 0; index < node->predecessors.count; index++) {
        if (node->predecessors.items[index]->order >= node->order) {
            return true;
        }
    }
    return false;
}

bool is_hot_function(const struct frequencies *frequencies, LLVMValueRef function)
{
    for (size_t index = 0; index < frequencies->cfg.count; index++) {
        const struct cfg_node *node = frequencies->cfg.nodes[index];
        enum heat heat = frequency_heat(frequencies, node->block);
        if (frequencies->is_measured ? heat == HEAT_HOT : heat != HEAT_COLD && starts_cycle(node)) {
            return true;
        }
    }

    static const char *const hot[] = {"hot", NULL};
    return !frequencies->is_measured && function_has_any(function, hot);
}

void name_blocks_by_count(const struct frequencies *frequencies)
{
    for (size_t index = 0; frequencies->is_measured && index < frequencies->cfg.count; index++) {
        LLVMBasicBlockRef block = frequencies->cfg.nodes[index]->block;
        double runs = frequencies->entry_count * frequency_of(frequencies, block);
        uint64_t count = runs < (double)MOST_WEIGHT ? (uint64_t)(runs + 0.5) : MOST_WEIGHT;

        char name[sizeof COUNTED_BLOCK_PREFIX "18446744073709551615."];
        int length = snprintf(name, sizeof name, COUNTED_BLOCK_PREFIX "%" PRIu64 ".", count);
        LLVMSetValueName2(LLVMBasicBlockAsValue(block), name, (size_t)length);
    }
}
