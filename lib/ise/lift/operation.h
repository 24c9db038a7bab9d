/* The label of an instruction that may become part of a new one, and the logic that it needs. */
#ifndef ISE_LIFT_OPERATION_H
#define ISE_LIFT_OPERATION_H

#include "ise/lift/form.h"

enum {
    LABEL_BYTES = 128
};

/* Two instructions with the same text and types compute the same, once their flags are dropped. */
struct operation {
    char text[LABEL_BYTES];
    bool is_commutative;
    uint8_t parts[COMPONENT_COUNT]; /* How many of each component it takes, one after another. */
    int64_t offset_bytes;           /* The constant part of a getelementptr. */
};

/* False if the instruction must stay as it is. */
bool operation_describe(const struct ir_module *ir, LLVMValueRef instruction,
                        struct operation *operation);

/* Whether an operation's text stands for one of its operands, which is then no edge. */
bool operation_absorbs(LLVMValueRef instruction, unsigned index);

/* The sum of its parts. */
struct component operation_cost(const struct operation *operation,
                                const struct component_table *components);

#endif
