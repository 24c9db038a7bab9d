/*
 * Pairs by prediction, for the modes `cons` and `helios`: what each stage does about them.
 *
 * Decode guesses a pair from the tail's PC. Rename takes it apart if the instructions between make
 * it illegal. Only issue sees addresses, and flushes from the tail if the guess was wrong.
 */
#ifndef CORE_HELIOS_H
#define CORE_HELIOS_H

#include "core/state.h"

static inline bool predicts_pairs(const struct pipeline *pipeline)
{
    return pipeline->settings.fusion >= FUSION_CONS;
}

static inline struct pair_site site_of(const struct entry *entry)
{
    return (struct pair_site){entry->record.pc, entry->branch_history};
}

/* Makes `tail` the tail of a pair, or notes why not. */
void helios_predict(struct pipeline *pipeline, struct entry *tail);

static inline void helios_decode(struct pipeline *pipeline, struct entry *entry)
{
    struct helios *helios = &pipeline->helios;
    const struct record *record = &entry->record;

    entry->branch_history = helios->branch_history;
    if (is_plain_access(&record->instruction)) {
        helios_predict(pipeline, entry);
    } else if (record->instruction.unit == RISCV_UNIT_BRANCH) {
        helios->branch_history = helios->branch_history << 1 | entry->taken;
    }
}

/* Before an instruction is renamed: unfuses the open pairs that it makes illegal, or its own. */
void helios_screen(struct pipeline *pipeline, struct entry *entry);

/* As it is renamed: opens or closes its pair, and follows what depends on each open head. */
void helios_track(struct pipeline *pipeline, struct entry *entry);

/* Unfuses every open pair, and tells whether there was one. */
bool helios_unfuse_open_pairs(struct pipeline *pipeline, enum refusal refusal);

/* As a predicted load pair issues: if its halves lie too far apart, the head goes on alone. */
void helios_verify_span(struct pipeline *pipeline, struct entry *head);

/* When nothing can move again: gives up a pair that may be the cause. False if there is none. */
bool helios_break_deadlock(struct pipeline *pipeline);

#endif
