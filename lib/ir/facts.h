/* What a function's IR proves about the machine code that the back end will make of it. */
#ifndef IR_FACTS_H
#define IR_FACTS_H

#include "caif/assembly.h"
#include "ir/module.h"

/* A mask of caif_fact values. It is empty for a function whose code this module does not emit. */
unsigned facts_of(const struct ir_module *ir, LLVMValueRef function);

#endif
