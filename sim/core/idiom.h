/*
 * The timing of idioms: fused neighbours other than two loads or two stores.
 *
 * An idiom is one operation of one unit. The latency of an idiom with an access counts that as a
 * hit. The rest of it passes after a load that comes first, and before any other access.
 */
#ifndef CORE_IDIOM_H
#define CORE_IDIOM_H

#include "core/state.h"

/* At decode: fuses `head` with the instruction after it. */
void idiom_join(struct pipeline *pipeline, struct entry *head, struct pairing pairing);

/* How much longer a rule's pair takes than its access alone. This serves memory pairs too. */
uint16_t cycles_beside_access(const struct pipeline *pipeline, const struct entry *head);

/* The cycles between the arrival of its sources and its issue. */
uint16_t idiom_lead_cycles(const struct pipeline *pipeline, const struct entry *head);

/* What the address or the data of an idiom with a store waits for. */
struct store_part {
    uint64_t registers;
    uint16_t lead_cycles;
};

struct store_part idiom_store_part(const struct pipeline *pipeline, const struct entry *head,
                                   bool is_data);

/* As it issues for good: when its results arrive, given when its unit alone would be done. */
uint64_t idiom_done_cycle(struct pipeline *pipeline, const struct entry *head,
                          uint64_t unit_done_cycle);

#endif
