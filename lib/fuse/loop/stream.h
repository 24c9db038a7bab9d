/*
 * The streams of an innermost loop: its accesses that move by one constant stride and lie close
 * enough together to share a base register.
 *
 * Giving each stream a pointer of its own leaves only constant offsets in the unrolled body. One of
 * those pointers can then end the loop. LLVM's back end does as much for a loop that steps by one,
 * but loses the trip count of an unrolled one, and would keep a register just for counting.
 */
#ifndef FUSE_LOOP_STREAM_H
#define FUSE_LOOP_STREAM_H

#include "fuse/loop/dependence.h"

enum {
    STREAMS_MOST = 24
};

struct stream {
    int64_t stride_bytes;
    VECTOR(struct member {
        const struct reference *reference;
        int64_t offset_bytes; /* From the first member, which runs in every iteration. */
    })
    members;
};

struct streams {
    size_t count;
    struct stream items[STREAMS_MOST];
};

/*
 * Fills `streams`, which lives as long as `dependences`. A loop that may be cut short has none.
 * False when memory runs out.
 */
bool streams_find(struct streams *streams, struct dependences *dependences);

/*
 * Makes each stream's accesses use a new phi, and leaves their old addresses unused. Sets `pacer`
 * to one of those phis, if there is any. False, with nothing changed, when memory runs out.
 */
bool streams_walk(const struct streams *streams, struct dependences *dependences,
                  LLVMBuilderRef builder, LLVMBasicBlockRef preheader, LLVMValueRef *pacer);

#endif
