/* What the checker of routines knows of operations, beyond what state.h does. */
#ifndef MACHINE_CHECK_OPERATE_H
#define MACHINE_CHECK_OPERATE_H

#include "machine/check/state.h"

/* symbolic_execute, but the step is the same if commutative sources have changed places. */
struct symbolic_step operate(struct symbolic_state *state, struct machine_instruction instruction,
                             uint32_t origin);

/* Also notes which of its sources and its result are of single precision. */
struct symbolic_step operate_and_note(struct symbolic_state *state,
                                      const struct machine_instruction *instruction,
                                      uint32_t origin);

/* Whether a value is known to be of single precision, so that a copy of four bytes keeps it. */
void note_single(struct value_table *values, struct value value);
bool is_single(const struct value_table *values, struct value value);

#endif
