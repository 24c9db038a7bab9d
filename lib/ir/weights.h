/* LLVM's metadata for profiles: branch weights, entry counts and the module's summary. */
#ifndef IR_WEIGHTS_H
#define IR_WEIGHTS_H

#include "ir/module.h"
#include "support/arena.h"

/* A summary's shares of the whole run, in millionths. These two are LLVM's own thresholds. */
enum {
    SHARE_HOT = 990000,
    SHARE_NOT_COLD = 999999,
    SHARE_WHOLE = 1000000,
};

/* Reads a weight for each successor. False if the terminator has none, or they are all zero. */
bool weights_read(const struct ir_module *ir, LLVMValueRef terminator, double *weights);

/* The chance of a branch's first successor that a driver has got from LLVM. False if it has not. */
bool weights_read_baseline(const struct ir_module *ir, LLVMValueRef branch, double *chance);

/* Sets the weights from a count for each successor. False when memory runs out. */
bool weights_write(const struct ir_module *ir, struct arena *arena, LLVMValueRef terminator,
                   const uint64_t *counts);

/* False if the function has no profile. */
bool weights_read_entry_count(const struct ir_module *ir, LLVMValueRef function, uint64_t *count);

void weights_write_entry_count(const struct ir_module *ir, LLVMValueRef function, uint64_t count);

/* The least count among the busiest blocks that make up `share` of the run. False if unknown. */
bool weights_read_threshold(const struct ir_module *ir, unsigned share, uint64_t *count);

struct summary {
    uint64_t total;
    uint64_t highest;
    uint64_t highest_entry_count;
    uint64_t block_count;
    uint64_t function_count;
    struct cutoff {
        unsigned share;
        uint64_t least_count; /* Among the busiest blocks that make up the share. */
        uint64_t block_count; /* How many they are. */
    } cutoffs[3];             /* By rising share. */
};

/* Does nothing to a module that has a summary. */
void weights_write_summary(const struct ir_module *ir, const struct summary *summary);

#endif
