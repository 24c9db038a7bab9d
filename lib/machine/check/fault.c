#include "machine/check/fault.h"

static const char *const complaints[] = {
    [CHECK_NOT_A_PERMUTATION] = "is repeated or invented, and another is missing",
    [CHECK_OTHER_OPERATION] = "has become another operation",
    [CHECK_VERBATIM_CHANGED] = "was rewritten, but must stay as it is",
    [CHECK_DOES_NOT_ENCODE] = "no longer fits its encoding",
    [CHECK_FORBIDDEN_REGISTER] = "moves its result into or out of a register that is not free",
    [CHECK_PIN_CROSSED] = "has crossed a pinned instruction, or is one and has moved",
    [CHECK_GLUE_BROKEN] = "is parted from the one that it is glued to",
    [CHECK_OTHER_ADDRESS] = "accesses another address",
    [CHECK_OTHER_OPERANDS] = "works on other values",
    [CHECK_MEMORY_ORDER] = "may access the same bytes",
    [CHECK_VOLATILE_ORDER] = "may both be volatile",
    [CHECK_STACK_ORDER] = "one releases or allocates stack that the other may need",
    [CHECK_UNWIND_ORDER] = "the unwinding tables need their order",
    [CHECK_TOO_DISORDERED] = "too many others have as well to check them all",
    [CHECK_NOT_A_COPY] = "is neither one of the operations nor a copy",
    [CHECK_NO_SUCH_SLOT] = "accesses what is not exactly one slot",
    [CHECK_SLOT_UNCOVERED] = "accesses a slot that sp does not cover",
    [CHECK_NARROW_COPY] = "copies only four bytes of a value that may have eight",
};

const char *fault_phrase(enum check_fault fault)
{
    return complaints[fault];
}
