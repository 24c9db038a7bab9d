/*
 * What one value's name says.
 *
 * A name is the programmer's, the compiler's or a mark. Marks are the names that marks.c gives to
 * values before the optimiser runs, which keeps them and only adds suffixes:
 *
 *     [count,file]          the identifiers that the value was made from
 *     [count,file+is,open]  and a function or variable that is true when the value says "yes"
 *     [count,file-empty]    or when it says "no"
 */
#ifndef SPECULATE_HINTS_LABEL_H
#define SPECULATE_HINTS_LABEL_H

#include <llvm-c/Types.h>

#include "speculate/hints/words.h"

struct label {
    struct words sources;
    struct words result; /* Empty, unless the value decides a function's or a variable's truth. */
    bool is_opposite;    /* The result is true on "no". */
};

/* The module has marks. Its debug information must then play no part, or -g would change code. */
bool label_is_marked(LLVMModuleRef module);

void label_set_marked(LLVMModuleRef module);

/* Adds the words of any value's name, unless a compiler made it up. */
void label_add_words(struct words *words, LLVMValueRef value);

/* False if the value's name is no mark. */
bool label_read(LLVMValueRef value, struct label *label);

void label_write(LLVMValueRef instruction, const struct label *label);

#endif
