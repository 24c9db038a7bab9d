/*
 * Describes a function of a listing as machine/routine.h wants it.
 *
 * The checker trusts the description. So whatever is in doubt is pinned, and a function whose
 * entries or addresses are in doubt is not lifted at all.
 */
#ifndef MACHINE_TEXT_LIFT_H
#define MACHINE_TEXT_LIFT_H

#include "machine/text/passes.h"
#include "machine/text/rewrite.h"

struct lift_request {
    const struct listing *listing; /* Analysed. */
    register_mask reserved;
    const uint64_t *node_weights; /* As machine/text/weights.h gives them, or NULL. */
};

/* Its first label. Empty if that comes after its first instruction. */
struct span function_name(const struct function *function);

/* Barriers do not count. With none, it is data or directives. */
size_t count_instructions(const struct function *function);

/*
 * Fills `lifted`, which lives in `arena`, and returns NULL. Or returns the reason why it cannot, as
 * a static string; the arena may be exhausted then. Functions must be lifted in the order of the
 * text, for each instruction to find its .loc.
 */
const char *lift_function(const struct lift_request *request, const struct function *function,
                          struct arena *arena, struct text_routine *lifted);

/* Stands in for lift_function() where a function is passed over. */
void pass_function(const struct function *function);

#endif
