/*
 * Writes a rewriting of a routine (machine/routine.h) in the place of its function's text.
 *
 * An operation keeps its spelling and its comment. So does a copy that the block had before; a new
 * one is spelled as clang would, with the comment that marks a spill or a reload.
 */
#ifndef MACHINE_TEXT_REWRITE_H
#define MACHINE_TEXT_REWRITE_H

#include "machine/routine.h"
#include "machine/text/write.h"
#include "support/diagnostic.h"

/* A routine, and where it stands in the text. */
struct text_routine {
    const struct routine *routine;

    /*
     * One for each of its blocks, in the order of the text. `members[N]` is instruction N, and only
     * the last may be something other than a STATEMENT_INSTRUCTION. Of `machine`, only `count` is
     * read. A block with no members needs nothing else.
     */
    const struct text_block *blocks;
};

/*
 * Writes the blocks that differ, and fills `written` with what the new text says, which is what the
 * checker should be given. It has the rewriting's shape and origins, and lives in `arena`.
 *
 * The input must be copied no further than the routine's start. False if the rewriting cannot be
 * written, or would falsify unwinding information, or if memory ran out.
 * The writer is then as it was. To take back a success, restore `length` and `copied`.
 */
bool write_routine(struct listing_writer *writer, const struct text_routine *original,
                   const struct routine *rewriting, struct arena *arena, struct routine *written,
                   struct diagnostic *reason);

#endif
