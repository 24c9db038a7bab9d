/* What can be judged of a schedule's instruction without executing anything. */
#ifndef MACHINE_CHECK_FORM_H
#define MACHINE_CHECK_FORM_H

#include "machine/block.h"
#include "machine/check/fault.h"

/* Whether nothing may cross it, even if its front end forgot to say so. */
bool must_stay(const struct machine_instruction *instruction);

/*
 * Whether `now`, whose origin is within the block, is that instruction or a permitted rewriting of
 * it. `writable` has the registers that the schedule may write.
 */
enum check_fault check_form(const struct machine_block *block,
                            const struct machine_instruction *now, register_mask writable);

/* Whether its flags, or those of the one before it, forbid rewriting the instruction at `index`. */
bool is_marked_verbatim(const struct machine_instruction *instructions, size_t index);

/* check_form for a block of a routine, where a branch may test other registers. */
enum check_fault check_form_in_routine(const struct machine_block *block,
                                       const struct machine_instruction *now,
                                       register_mask allocatable);

#endif
