/* A module that a test has lifted with the shipped components. */
#ifndef TESTS_ISE_LIFTED_H
#define TESTS_ISE_LIFTED_H

#include "harness/ir.h"
#include "harness/suite.h"
#include "ise/lift.h"

struct lifted {
    LLVMModuleRef module;
    struct arena arena;
    struct flow_program program;
};

static inline bool lifted_try(struct lifted *lifted, unsigned unroll_factor)
{
    struct settings settings = settings_default();
    struct component_table components = components_default();
    return lift_program(&lifted->program, &lifted->arena, lifted->module, &settings, &components,
                        unroll_factor);
}

/* Takes over the module. */
static inline struct lifted lifted_make(LLVMModuleRef module, unsigned unroll_factor)
{
    struct lifted lifted = {.module = module};
    ck_assert(lifted_try(&lifted, unroll_factor));
    ir_verify(module);
    return lifted;
}

static inline void lifted_release(struct lifted *lifted)
{
    arena_release(&lifted->arena);
    ir_dispose(lifted->module);
}

/* The block of an instruction that ir_find knows; NULL if it was left out. */
static inline const struct flow_block *lifted_block(const struct lifted *lifted, const char *name)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(ir_find(lifted->module, name));
    for (size_t index = 0; index < lifted->program.blocks.count; index++) {
        if (lifted->program.blocks.items[index].block == block) {
            return &lifted->program.blocks.items[index];
        }
    }
    return NULL;
}

static inline const struct flow_node *lifted_node(const struct lifted *lifted, const char *name)
{
    const struct flow_node *node = lifted_block(lifted, name)->nodes;
    for (LLVMValueRef value = ir_find(lifted->module, name); node->value != value;) {
        node++;
    }
    return node;
}

/* Whether edges of either kind lead from one node to another. */
static inline bool lifted_reaches(const struct flow_block *block, const struct flow_node *from,
                                  const struct flow_node *to)
{
    struct arena arena = {0};
    bool *is_reached = ARENA_NEW(&arena, bool, block->node_count);
    is_reached[from - block->nodes] = true;
    for (const struct flow_node *node = from; node < to; node++) {
        const struct node_set sets[] = {node->users, node->precedes};
        for (size_t set = 0; is_reached[node - block->nodes] && set < COUNT_OF(sets); set++) {
            for (uint32_t index = 0; index < sets[set].count; index++) {
                is_reached[sets[set].items[index]] = true;
            }
        }
    }
    bool reaches = is_reached[to - block->nodes];
    arena_release(&arena);
    return reaches;
}

#endif
