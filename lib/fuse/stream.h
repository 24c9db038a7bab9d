/*
 * An address on which a loop can end instead of its counter, which may then disappear.
 *
 * LLVM's back end makes that change for a loop that steps by one, but loses the trip count of a
 * doubled loop and would keep a register and an instruction just for counting.
 */
#ifndef FUSE_STREAM_H
#define FUSE_STREAM_H

#include "ir/counter.h"

enum {
    STREAM_LONGEST_CHAIN = 6
};

/* An address that is accessed in every iteration and moves by a small constant stride. */
struct stream {
    LLVMValueRef address;
    int64_t stride_bytes;
    LLVMValueRef phi;   /* In the header. The address depends on nothing else that varies. */
    int64_t step;       /* Of the phi. */
    bool ends_at_bound; /* The phi is the counter, and steps on to the bound as the loop ends. */
    size_t link_count;
    struct link {
        LLVMValueRef instruction;
        unsigned varying_operand;
    } links[STREAM_LONGEST_CHAIN]; /* From the address back to the phi. */
};

/* False unless the loop has a stream that can tell exactly when its counter runs out. */
bool stream_find(const struct ir_module *ir, const struct loop *loop, const struct counter *counter,
                 struct stream *stream);

/* Builds, before the loop, the address that the iteration after the last would access. */
LLVMValueRef stream_build_end(const struct ir_module *ir, LLVMBuilderRef builder,
                              const struct stream *stream, LLVMValueRef stream_start,
                              const struct counter *counter, LLVMValueRef counter_start);

#endif
