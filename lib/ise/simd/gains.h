/* Equations 1 to 3: what each candidate gains, given which of the others are kept. */
#ifndef ISE_SIMD_GAINS_H
#define ISE_SIMD_GAINS_H

#include "ise/simd.h"
#include "ise/simd/candidates.h"

struct account {
    struct node_set lanes;
    bool is_kept;
    uint32_t scalar_operands; /* NI of equation 2. */
    uint32_t scalar_results;  /* NO of equation 3. */
};

struct ledger {
    const struct dependences *dependences;
    const struct simd_machine *machine;

    struct account *accounts; /* For each candidate. */
    uint32_t candidate_count;
    uint32_t *candidate_of; /* For each instance, or NO_VERTEX. */
    uint32_t *scalar_needs; /* For each result of a lane, the reasons to unpack it. */

    uint32_t kept_count;
    int64_t total_gain_cycles; /* Of the kept candidates. */
};

/* At first every candidate is kept. False when memory runs out. */
bool ledger_open(struct ledger *ledger, struct arena *arena, const struct dependences *dependences,
                 const struct candidate_list *candidates, const struct simd_machine *machine);

/* Gives up a kept candidate, or takes another back. Its neighbours' gains follow. */
void ledger_toggle(struct ledger *ledger, uint32_t candidate);

/* The candidate that computes a node, or NO_VERTEX. */
uint32_t ledger_producer(const struct ledger *ledger, uint32_t node);

int64_t ledger_packing_cycles(const struct ledger *ledger, uint32_t candidate);
int64_t ledger_unpacking_cycles(const struct ledger *ledger, uint32_t candidate);
int64_t ledger_gain_cycles(const struct ledger *ledger, uint32_t candidate);

/*
 * Gives up candidates until the total would fall without any one of the rest, and each set of them
 * that passes vectors among itself gains. False when memory runs out.
 */
bool ledger_drop_losses(struct ledger *ledger, struct arena *arena);

#endif
