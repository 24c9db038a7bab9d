/*
 * Finds the slots of a frame that hold only spills, or only one saved register. No pointer of the
 * program reaches those, even if other parts of the frame escape.
 */
#ifndef MACHINE_TEXT_SLOTS_H
#define MACHINE_TEXT_SLOTS_H

#include "machine/text/listing.h"

/* Working memory for any number of functions in turn. NULL when the arena is exhausted. */
struct slot_table *slot_table_create(struct arena *arena, register_mask reserved);

/* Sets IN_SPILL_SLOT and IN_SAVE_SLOT. Without `trusts_saves`, only marked accesses count. */
void find_slots(struct slot_table *table, const struct function *function, bool trusts_saves);

#endif
