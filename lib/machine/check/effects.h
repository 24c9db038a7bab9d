/*
 * The order of what the registers do not show: memory accesses, changes of the stack's size, and
 * the steps that unwinding tables describe.
 *
 * Two orders of the same effects are equivalent if every two effects that changed places commute.
 */
#ifndef MACHINE_CHECK_EFFECTS_H
#define MACHINE_CHECK_EFFECTS_H

#include "machine/block.h"
#include "machine/check/fault.h"
#include "machine/check/values.h"

struct effect {
    uint32_t origin;
    struct value address; /* If it accesses memory. */
};

/* Two instructions, by origin, of which the schedule has `later` first. */
struct inversion {
    uint32_t earlier;
    uint32_t later;
};

bool has_effect(const struct machine_instruction *instruction);

/* Takes the effects in the schedule's order, and permutes them. A fault sets `culprits`. */
enum check_fault check_effects(const struct machine_block *block, struct effect *effects,
                               size_t count, struct inversion *culprits);

#endif
