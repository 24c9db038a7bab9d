/* Which locations of a routine hold a value that is still needed. */
#ifndef EXACT_VALUES_LIVENESS_H
#define EXACT_VALUES_LIVENESS_H

#include "exact/locations.h"

struct liveness {
    struct locations live;
    struct locations copied; /* Those whose value a later copy reads. */
};

void step_liveness_back(const struct routine *routine,
                        const struct machine_instruction *instruction, struct liveness *liveness);

/* Fills in a zeroed one of each for every block. */
void find_location_liveness(const struct routine *routine, struct liveness *at_entries,
                            struct liveness *at_exits);

/*
 * The saved registers, and ra, that may hold the caller's value where the unwinder expects it:
 * before their save or after their restore. No copy may move such a value.
 */
register_mask step_kept_registers(const struct machine_instruction *instruction,
                                  register_mask kept);

/* Fills in a zeroed mask for every block. */
void find_kept_registers(const struct routine *routine, register_mask *at_entries);

#endif
