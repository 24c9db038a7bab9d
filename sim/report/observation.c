/* Translates the model's own terms into the permanent ones of the API. */
#include "report/observation.h"

_Static_assert(NEVER == FUSESIM_NEVER, "times pass through unchanged");

fusesim_reason reason_of_refusal(enum refusal refusal)
{
    static const fusesim_reason reasons[] = {
        [REFUSAL_NONE] = FUSESIM_REASON_NONE,
        [REFUSAL_NOT_PREDICTED] = FUSESIM_REASON_NOT_PREDICTED,
        [REFUSAL_HEAD_LEFT_QUEUE] = FUSESIM_REASON_HEAD_LEFT_QUEUE,
        [REFUSAL_HEAD_UNSUITABLE] = FUSESIM_REASON_HEAD_UNSUITABLE,
        [REFUSAL_STORE_BASES_DIFFER] = FUSESIM_REASON_BASES_DIFFER,
        [REFUSAL_TOO_MANY_OVERLAP] = FUSESIM_REASON_TOO_MANY_OVERLAP,
        [REFUSAL_DEPENDS_ON_HEAD] = FUSESIM_REASON_DEPENDS_ON_HEAD,
        [REFUSAL_SERIALIZING_BETWEEN] = FUSESIM_REASON_SERIALIZING_BETWEEN,
        [REFUSAL_STORE_BETWEEN] = FUSESIM_REASON_STORE_BETWEEN,
        [REFUSAL_MEMORY_DEPENDENCE] = FUSESIM_REASON_MEMORY_DEPENDENCE,
        [REFUSAL_DEADLOCK] = FUSESIM_REASON_DEADLOCK,
        [REFUSAL_SPAN_TOO_WIDE] = FUSESIM_REASON_SPAN_TOO_WIDE,
        [REFUSAL_FLUSHED] = FUSESIM_REASON_FLUSHED,
    };
    return reasons[refusal];
}

const char *fusesim_reason_text(fusesim_reason reason)
{
    static const char *const texts[] = {
        [FUSESIM_REASON_NONE] = "",
        [FUSESIM_REASON_FUSION_OFF] = "fusion is off",
        [FUSESIM_REASON_NOT_NEIGHBOURS] = "not neighbours",
        [FUSESIM_REASON_BASES_DIFFER] = "different base registers",
        [FUSESIM_REASON_HEAD_OVERWRITES_BASE] = "head overwrites the base",
        [FUSESIM_REASON_NOT_CONTIGUOUS] = "not contiguous",
        [FUSESIM_REASON_HEAD_LEFT_QUEUE] = "head had left the decode queue",
        [FUSESIM_REASON_NOT_PREDICTED] = "not predicted",
        [FUSESIM_REASON_HEAD_UNSUITABLE] = "predicted head is unsuitable",
        [FUSESIM_REASON_TOO_MANY_OVERLAP] = "too many pairs overlap",
        [FUSESIM_REASON_DEPENDS_ON_HEAD] = "tail depends on the head",
        [FUSESIM_REASON_SERIALIZING_BETWEEN] = "serializing instruction between",
        [FUSESIM_REASON_STORE_BETWEEN] = "store between",
        [FUSESIM_REASON_MEMORY_DEPENDENCE] = "dependence through memory",
        [FUSESIM_REASON_DEADLOCK] = "pair waited for itself",
        [FUSESIM_REASON_SPAN_TOO_WIDE] = "predicted pair was too wide",
        [FUSESIM_REASON_FLUSHED] = "flush between",
        [FUSESIM_REASON_NO_RULE] = "no rule fuses them",
    };
    return (size_t)reason < COUNT_OF(texts) ? texts[reason] : "unknown reason";
}

static fusesim_pair_kind public_pair_kind(enum pair_kind kind)
{
    switch (kind) {
    case PAIR_SBR_CONTIGUOUS:
        return FUSESIM_PAIR_SBR_CONTIGUOUS;
    case PAIR_SBR_64B:
        return FUSESIM_PAIR_SBR_64B;
    case PAIR_DBR:
        return FUSESIM_PAIR_DBR;
    case PAIR_NON_CONSECUTIVE:
        return FUSESIM_PAIR_NON_CONSECUTIVE;
    case PAIR_IDIOM:
        return FUSESIM_PAIR_IDIOM;
    case PAIR_NONE:
        break;
    }
    return FUSESIM_PAIR_NONE;
}

fusesim_event public_event(const struct event *event)
{
    const struct record *record = event->record;
    return (fusesim_event){
        .size = sizeof(fusesim_event),
        .number = event->sequence,
        .pc = record->pc,
        .address = has_address(&record->instruction) ? record->address : NO_ADDRESS,
        .encoding = record->instruction.encoding,
        .is_flushed = event->fate == FATE_FLUSHED,
        .is_mispredicted = event->mispredicted,
        .pair_kind = public_pair_kind(event->pair_kind),
        .reason =
            event->pair_kind == PAIR_NONE ? reason_of_refusal(event->refusal) : FUSESIM_REASON_NONE,
        .partner_number = event->partner_sequence,
        .fetch_cycle = event->fetch_cycle,
        .decode_cycle = event->decode_cycle,
        .rename_cycle = event->rename_cycle,
        .issue_cycle = event->issue_cycle,
        .done_cycle = event->done_cycle,
        .end_cycle = event->end_cycle,
        .rule = event->rule,
    };
}
