/* Schedules a buffer run by run, encodes each schedule, and checks what the bytes then say. */
#ifndef MACHINE_ENCODED_REARRANGE_H
#define MACHINE_ENCODED_REARRANGE_H

#include "machine/check/check.h"
#include "machine/encoded/listing.h"
#include "machine/schedule/schedule.h"

/* Zeroed, and given `rules` and `scheduler`, it is ready. Its arrays grow to the largest buffer. */
struct rearranger {
    const struct rule_set *rules;
    struct scheduler *scheduler;
    struct checker checker;

    struct arena arena;
    size_t capacity_halfwords;
    struct listing listing;
    struct machine_instruction *schedule;

    /* What a result points to. */
    uint8_t *code;
    uint32_t *order;
    uint32_t *offsets;
    struct diagnostic warning;
};

/* Takes an input whose pointers and size are valid. */
caif_status rearrange(struct rearranger *rearranger, const caif_block_input *input,
                      caif_block_result *result, struct diagnostic *error);

/* Frees what it has grown, but not the scheduler. */
void rearranger_release(struct rearranger *rearranger);

#endif
