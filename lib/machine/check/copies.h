/* What a move, a spill or a reload does, judged from its opcode and operands and not its flags. */
#ifndef MACHINE_CHECK_COPIES_H
#define MACHINE_CHECK_COPIES_H

#include "machine/check/fault.h"
#include "machine/check/state.h"
#include "machine/routine.h"

struct decoded_copy {
    unsigned from; /* Locations. */
    unsigned to;
    bool is_narrow; /* It is a copy only of a single-precision value. */
};

static inline bool covers_slot(const struct routine_block *block, const struct routine_slot *slot)
{
    return block->reaches_slots && slot->frame_offset >= block->stack_offset;
}

/* `block` is the original's, and `state` has the registers as the instruction finds them. */
enum check_fault decode_copy(const struct routine *routine, const struct routine_block *block,
                             const struct symbolic_state *state,
                             const struct machine_instruction *instruction,
                             struct decoded_copy *copy);

#endif
