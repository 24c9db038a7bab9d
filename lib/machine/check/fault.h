/* What can be wrong with a schedule, or with the rewriting of a routine. */
#ifndef MACHINE_CHECK_FAULT_H
#define MACHINE_CHECK_FAULT_H

#include "support/diagnostic.h"

enum check_fault {
    CHECK_PASSED,
    CHECK_OUT_OF_MEMORY, /* No verdict. */

    /* Of form. */
    CHECK_NOT_A_PERMUTATION,
    CHECK_OTHER_OPERATION,
    CHECK_VERBATIM_CHANGED,
    CHECK_DOES_NOT_ENCODE,
    CHECK_FORBIDDEN_REGISTER,
    CHECK_PIN_CROSSED,
    CHECK_GLUE_BROKEN,

    /* Of values. */
    CHECK_OTHER_ADDRESS,
    CHECK_OTHER_OPERANDS,
    CHECK_LIVE_REGISTER,

    /* Of order. */
    CHECK_MEMORY_ORDER,
    CHECK_VOLATILE_ORDER,
    CHECK_STACK_ORDER,
    CHECK_UNWIND_ORDER,
    CHECK_TOO_DISORDERED,

    /* Of a routine alone. */
    CHECK_OTHER_EDGES,
    CHECK_NOT_A_COPY,
    CHECK_NO_SUCH_SLOT,
    CHECK_SLOT_UNCOVERED,
    CHECK_NARROW_COPY,
};

/* What is said of the instruction at fault, or of the two that are in the wrong order. */
const char *fault_phrase(enum check_fault fault);

#endif
