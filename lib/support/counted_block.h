/* How a block's count travels from the IR to the assembly: as part of the block's name. */
#ifndef SUPPORT_COUNTED_BLOCK_H
#define SUPPORT_COUNTED_BLOCK_H

#include <stdint.h>

/* A counted block is named with this, its count and a dot. LLVM may append a number. */
#define COUNTED_BLOCK_PREFIX "caif.runs."

/* Higher counts are taken for this, so that no sum of costs overflows. */
#define MOST_WEIGHT (UINT64_C(1) << 40)

#endif
