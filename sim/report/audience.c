#include "report/audience.h"

void audience_release(struct audience *audience)
{
    if (audience->log) {
        (void)pipeline_log_close(audience->log, NULL);
    }
    arena_release(&audience->arena);
}

void audience_tell(struct audience *audience, const struct observation *observation)
{
    if (audience->profiler && observation->event.fate == FATE_COMMITTED) {
        profiler_add(audience->profiler, &audience->arena, observation);
    }
    if (audience->log) {
        pipeline_log_add(audience->log, observation);
    }
    for (size_t index = 0; index < audience->listeners.count; index++) {
        const struct listener *listener = &audience->listeners.items[index];
        fusesim_event event = public_event(&observation->event);
        listener->function(listener->context, &event);
    }
}

static void commit_untimed(struct audience *audience, const struct record *record, uint64_t number,
                           struct pairing pairing, uint64_t partner_number)
{
    struct event event = {
        .record = record,
        .sequence = number,
        .fate = FATE_COMMITTED,
        .pair_kind = pairing.kind,
        .rule = pairing.rule,
        .partner_sequence = partner_number,
        .fetch_cycle = NEVER,
        .decode_cycle = NEVER,
        .rename_cycle = NEVER,
        .issue_cycle = NEVER,
        .done_cycle = NEVER,
        .end_cycle = NEVER,
    };
    audience_tell(audience, &(struct observation){.event = event});
}

void audience_end_untimed(struct audience *audience)
{
    if (audience->held_number != 0) {
        commit_untimed(audience, &audience->held, audience->held_number, NO_PAIRING, 0);
        audience->held_number = 0;
    }
}

void audience_tell_untimed(struct audience *audience, const struct rule_set *rules,
                           const struct settings *settings, const struct record *record,
                           uint64_t number)
{
    struct pairing pairing = audience->held_number == 0
                                 ? NO_PAIRING
                                 : classify_neighbours(&audience->held.instruction,
                                                       &record->instruction, rules, settings);
    if (pairing.kind == PAIR_NONE) {
        audience_end_untimed(audience);
        audience->held = *record;
        audience->held_number = number;
        return;
    }

    commit_untimed(audience, &audience->held, audience->held_number, pairing, number);
    commit_untimed(audience, record, number, pairing, audience->held_number);
    audience->held_number = 0;
}
