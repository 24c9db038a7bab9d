/*
 * The rewriting half of unrolling: makes a loop run two iterations in each round.
 *
 *       guard --odd--> peeled body --done--.
 *         |even             |              |
 *         '--> copied body <'              |
 *              original body --done--> done --> the old exit
 *
 * Peeling one iteration when their number is odd lets the loop keep its own exit test, so it needs
 * no second counter. The copy ends in the block where the original starts, so the two can pair.
 */
#ifndef FUSE_DOUBLING_H
#define FUSE_DOUBLING_H

#include "ir/counter.h"

/*
 * Doubles a loop that leaves only by its counter and whose instructions may all be copied, and
 * marks it as unrolled. False, with nothing changed, when memory runs out.
 */
bool double_loop(const struct ir_module *ir, struct arena *arena, const struct loop *loop,
                 const struct counter *counter);

#endif
