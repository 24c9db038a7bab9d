/*
 * Watches the catalyst pass through rename, and unfuses a pair that could never issue.
 *
 * A pair waits for its tail's sources, so the tail must not depend on the head. Each open pair has
 * the set of registers that do. When a pair closes, its head takes on the tail's dependences, and
 * so does all that depends on that head: this is what keeps two overlapping pairs from waiting for
 * each other.
 */
#include "core/dispatch.h"
#include "core/helios.h"

#define FOR_EACH_OPEN_PAIR(slot, mask)                                                       \
    for (unsigned rest_ = (mask), slot; rest_ != 0 && ((slot) = __builtin_ctz(rest_), true); \
         rest_ &= rest_ - 1)

static void free_slot(struct helios *helios, unsigned freed)
{
    helios->open_mask &= ~(1U << freed);
    FOR_EACH_OPEN_PAIR (slot, helios->open_mask) {
        helios->open_pairs[slot].needed_pairs &= ~(1U << freed);
    }
}

static void unfuse(struct pipeline *pipeline, struct entry *head, enum refusal refusal)
{
    split_pair(head, window_tail(&pipeline->window, head), refusal);
    pipeline->counters[COUNTER_FUSION_UNFUSED]++;
}

static void unfuse_open_pair(struct pipeline *pipeline, unsigned slot, enum refusal refusal)
{
    struct entry *head = pipeline->helios.open_pairs[slot].head;
    unfuse(pipeline, head, refusal);
    dispatch_release(pipeline, head);
    free_slot(&pipeline->helios, slot);
}

bool helios_unfuse_open_pairs(struct pipeline *pipeline, enum refusal refusal)
{
    unsigned open_mask = pipeline->helios.open_mask;
    FOR_EACH_OPEN_PAIR (slot, open_mask) {
        unfuse_open_pair(pipeline, slot, refusal);
    }
    return open_mask != 0;
}

static bool closes(const struct open_pair *pair, const struct entry *entry)
{
    return pair->head->sequence + pair->head->pair_distance == entry->sequence;
}

static enum refusal find_objection(const struct pipeline *pipeline, const struct open_pair *pair,
                                   const struct entry *entry)
{
    bool is_store_pair = entry_unit(pair->head) == RISCV_UNIT_STORE;
    if (entry_unit(entry) == RISCV_UNIT_LOAD && pair->holds_store &&
        dependence_is_predicted(&pipeline->dependences, first_access(entry)->record.pc)) {
        return REFUSAL_MEMORY_DEPENDENCE;
    }
    if (!closes(pair, entry)) {
        return is_store_pair && entry_unit(entry) == RISCV_UNIT_STORE ? REFUSAL_STORE_BETWEEN
                                                                      : REFUSAL_NONE;
    }
    if (is_store_pair && pair->base_changed) {
        return REFUSAL_STORE_BASES_DIFFER;
    }
    return sources_of(entry) & pair->dependent_registers ? REFUSAL_DEPENDS_ON_HEAD : REFUSAL_NONE;
}

void helios_screen(struct pipeline *pipeline, struct entry *entry)
{
    struct helios *helios = &pipeline->helios;
    if (is_serializing(entry)) {
        helios_unfuse_open_pairs(pipeline, REFUSAL_SERIALIZING_BETWEEN);
    }
    if (!accesses_memory(entry)) {
        return;
    }

    FOR_EACH_OPEN_PAIR (slot, helios->open_mask) {
        enum refusal refusal = find_objection(pipeline, &helios->open_pairs[slot], entry);
        if (refusal != REFUSAL_NONE) {
            unfuse_open_pair(pipeline, slot, refusal);
        }
    }
    if (entry->role == ROLE_DISTANT_HEAD &&
        (uint64_t)__builtin_popcount(helios->open_mask) == pipeline->settings.helios_overlap) {
        unfuse(pipeline, entry, REFUSAL_TOO_MANY_OVERLAP);
    }
}

/* Returns a bit for each open pair on which an operation with these registers depends. */
static unsigned follow_registers(struct helios *helios, uint64_t sources, uint64_t destinations,
                                 bool is_store, unsigned needed_anyway)
{
    unsigned needed = needed_anyway;
    FOR_EACH_OPEN_PAIR (slot, helios->open_mask) {
        struct open_pair *pair = &helios->open_pairs[slot];
        needed |= (unsigned)((sources & pair->dependent_registers) != 0) << slot;

        pair->dependent_registers &= ~destinations;
        pair->dependent_registers |= needed >> slot & 1 ? destinations : 0;
        pair->base_changed |= destinations >> pair->head->record.instruction.source1 & 1;
        pair->holds_store |= is_store;
    }
    return needed;
}

static void open_pair(struct helios *helios, struct entry *head, unsigned needed_pairs)
{
    unsigned slot = __builtin_ctz(~helios->open_mask);
    helios->open_mask |= 1U << slot;
    helios->open_pairs[slot] = (struct open_pair){
        .head = head,
        .dependent_registers = destination_of(head),
        .needed_pairs = needed_pairs,
        .holds_store = entry_unit(head) == RISCV_UNIT_STORE,
    };
}

/* From now on, whatever depends on the head in `closed` also depends on the pairs in `needed`. */
static void inherit(struct helios *helios, unsigned closed, unsigned needed)
{
    FOR_EACH_OPEN_PAIR (slot, helios->open_mask) {
        struct open_pair *pair = &helios->open_pairs[slot];
        if (needed >> slot & 1) {
            pair->dependent_registers |= helios->open_pairs[closed].dependent_registers;
        }
        if (pair->needed_pairs >> closed & 1) {
            pair->needed_pairs |= needed;
        }
    }
}

static void close_pair(struct helios *helios, const struct entry *tail)
{
    FOR_EACH_OPEN_PAIR (slot, helios->open_mask) {
        const struct open_pair *pair = &helios->open_pairs[slot];
        if (closes(pair, tail)) {
            unsigned needed =
                follow_registers(helios, sources_of(tail), destination_of(tail),
                                 entry_unit(tail) == RISCV_UNIT_STORE, pair->needed_pairs);
            inherit(helios, slot, needed);
            free_slot(helios, slot);
            return;
        }
    }
}

void helios_track(struct pipeline *pipeline, struct entry *entry)
{
    struct helios *helios = &pipeline->helios;
    if (entry->role == ROLE_DISTANT_TAIL) {
        close_pair(helios, entry);
        return;
    }

    uint64_t sources = sources_of(entry);
    uint64_t destinations = destination_of(entry);
    if (entry->role == ROLE_HEAD) {
        sources = sources_of_pair(entry);
        destinations |= destination_of(entry->following);
    }

    unsigned needed =
        follow_registers(helios, sources, destinations, entry_unit(entry) == RISCV_UNIT_STORE, 0);
    if (entry->role == ROLE_DISTANT_HEAD) {
        open_pair(helios, entry, needed);
    }
}
