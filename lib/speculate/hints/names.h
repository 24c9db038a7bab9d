/*
 * The words of the identifiers that feed a branch's condition: functions, variables and fields.
 *
 * An optimiser inverts predicates and swaps successors at will, so a bag does not speak of the
 * first successor. It speaks of "yes": what is tested is true, non-zero, unequal or greater.
 */
#ifndef SPECULATE_HINTS_NAMES_H
#define SPECULATE_HINTS_NAMES_H

#include <llvm-c/Types.h>

#include "speculate/hints/bag.h"
#include "speculate/hints/words.h"
#include "support/arena.h"

struct branch_words {
    struct bag bag; /* Empty if nothing has a name. Else one word, "is:...", is the test's shape. */
    unsigned yes_edge; /* The successor, 0 or 1, that "yes" leads to. */
};

/* Describes a conditional `br` in bounded time. If memory runs out, `arena` shows it. */
struct branch_words names_of_branch(struct arena *arena, LLVMValueRef branch);

/* Adds the words of an instruction's operands, and of the few values that they are made from. */
void names_add_sources(struct words *words, LLVMValueRef instruction);

#endif
