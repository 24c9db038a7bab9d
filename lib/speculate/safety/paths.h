/* The paths that lead to an instruction, and what on them may take memory away. */
#ifndef SPECULATE_SAFETY_PATHS_H
#define SPECULATE_SAFETY_PATHS_H

#include "speculate/safety/safety.h"

/* The bounds of one walk. */
enum {
    PATHS_MOST_BLOCKS = 128,
    PATHS_MOST_INSTRUCTIONS = 1024
};

/* The blocks that a walk has met, each once. It is the work list too. */
struct node_list {
    size_t count;
    const struct cfg_node *nodes[PATHS_MOST_BLOCKS];
};

/* False if the block is new and there is no room. */
bool node_list_add(struct node_list *list, const struct cfg_node *node);

/* What a visitor says of one instruction. Without a reason or an end, the walk goes on. */
struct finding {
    caif_reason reason;
    bool ends_path;
};

/* A walk backwards along every path, loops included. */
struct retreat {
    const struct cfg *cfg;
    struct finding (*visit)(void *context, LLVMValueRef instruction);
    void *context;
    caif_reason at_entry; /* What it means if a path reaches the top of the function. */
    bool has_looped;      /* Set by the walk: some of what it met belongs to another iteration. */
};

/* Starts just before an instruction, and stops at the first objection. */
struct objection paths_retreat(struct retreat *retreat, LLVMValueRef start);

/* The pointer of a lifetime marker; NULL for any other instruction. */
LLVMValueRef paths_marked_object(const struct ir_module *ir, LLVMValueRef instruction);

/* How an instruction may synchronize, or may free, unmap or protect what a pointer leads to. */
caif_reason paths_hazard(struct alias_analysis *alias, LLVMValueRef instruction,
                         LLVMValueRef pointer);

/* Whether an instruction is no hazard to the load, and is sure to hand control on. */
bool paths_pass_quietly(const struct speculation *speculation, LLVMValueRef instruction);

/* Whether memory that was there after `evidence`, or on entry for NULL, is so at the place. */
struct objection paths_keep_memory(const struct speculation *speculation, LLVMValueRef pointer,
                                   LLVMValueRef evidence);

#endif
