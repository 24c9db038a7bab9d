/* Which kinds of instruction may become part of a new one. */
#ifndef ISE_LIFT_FORM_H
#define ISE_LIFT_FORM_H

#include "ir/module.h"
#include "ise/graph.h"

struct form {
    const char *name;
    enum component_kind kind;
    bool is_commutative;
};

/* NULL for any other kind. */
const struct form *form_of(LLVMValueRef instruction);

/* Its operands, without a callee. */
unsigned form_argument_count(LLVMValueRef instruction);

/* Whether its result and all its arguments fit one. */
bool form_works_on_registers(LLVMValueRef instruction);

/* An integer of at most 64 bits, a pointer, a float or a double. */
bool type_fits_register(LLVMTypeRef type);

bool is_integer_division(LLVMValueRef instruction);

#endif
