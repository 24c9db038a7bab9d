/*
 * Makes two nodes neighbours. Of the instructions between them, those that the tail needs go before
 * the pair and those that need the head go after it; one that is both makes the pair impossible.
 * The rest stay on one side, and nothing outside that stretch moves.
 *
 * The first try keeps every register. The second heeds only the bound ones, and then renames.
 */
#include "machine/schedule/region.h"

#include "riscv/encode.h"

#include <string.h>

void copy_layout(const struct region *region, struct layout *to, const struct layout *from)
{
    memcpy(to->order, from->order, region->count);
    memcpy(to->operations, from->operations, region->count * sizeof *from->operations);
}

/* Legality. */

/* What a group of operations uses, and so what it cannot cross. */
struct footprint {
    node_set nodes;
    node_set needs;
    register_mask reads;
    register_mask writes;
};

static void merge(struct footprint *group, const struct footprint *other)
{
    group->nodes |= other->nodes;
    group->needs |= other->needs;
    group->reads |= other->reads;
    group->writes |= other->writes;
}

static bool depends_on(const struct footprint *later, const struct footprint *earlier)
{
    return later->needs & earlier->nodes || later->reads & earlier->writes ||
           later->writes & (earlier->reads | earlier->writes);
}

struct attempt {
    const struct region *region;
    const struct layout *layout;
    struct form form;
    bool renames;
    node_set before; /* Between the two: those that must precede the pair... */
    node_set after;  /* ...and those that must follow it. */
};

static struct footprint footprint_of(const struct attempt *attempt, unsigned node)
{
    struct operation operation = attempt->layout->operations[node];
    if (node == attempt->form.rebased) {
        /* Its partner answers for the base that they will share. */
        operation.decoded.source1 = RISCV_ZERO;
        operation.producers[BASE_SOURCE] = NO_NODE;
    }

    const struct region *region = attempt->region;
    struct footprint footprint = {
        .nodes = node_bit(node),
        .needs = operation_needs(region, node, &operation),
        .reads = region->nodes[node].verbatim_reads,
        .writes = region->nodes[node].bound_writes,
    };

    /* Renaming will clear away any clash over the register of a renamable value. */
    if (!attempt->renames) {
        footprint.writes |= register_bit(operation.decoded.destination);
    }
    for (unsigned source = 0; source < SOURCE_COUNT; source++) {
        if (!attempt->renames || !region->is_renamable[operation.producers[source]]) {
            footprint.reads |= register_bit(source_register(&operation.decoded, source));
        }
    }
    return footprint;
}

/* Lists what lies between the head and the tail. A pair, or a glued run, is one unit. */
static unsigned list_units(const struct attempt *attempt, struct footprint *units)
{
    const struct layout *layout = attempt->layout;
    unsigned end = layout->operations[attempt->form.tail].position;
    unsigned count = 0;
    bool continues = false;

    for (unsigned at = layout->operations[attempt->form.head].position + 1U; at < end; at++) {
        unsigned node = layout->order[at];
        struct footprint footprint = footprint_of(attempt, node);
        if (continues) {
            merge(&units[count - 1], &footprint);
        } else {
            units[count++] = footprint;
        }
        continues = leads_pair(layout, node) || has_flag(attempt->region, node, MACHINE_GLUED);
    }
    return count;
}

/* Finds `before` and `after`. False if something must stay between the two. */
static bool part_the_way(struct attempt *attempt)
{
    struct footprint head = footprint_of(attempt, attempt->form.head);
    struct footprint tail = footprint_of(attempt, attempt->form.tail);
    if (attempt->form.is_swapped && depends_on(&tail, &head)) {
        return false;
    }

    struct footprint units[REGION_LIMIT];
    unsigned count = list_units(attempt, units);
    for (unsigned index = 0; index < count; index++) {
        if (depends_on(&units[index], &head)) {
            merge(&head, &units[index]);
        }
        if (depends_on(&tail, &units[count - 1 - index])) {
            merge(&tail, &units[count - 1 - index]);
        }
    }

    attempt->after = head.nodes & ~node_bit(attempt->form.head);
    attempt->before = tail.nodes & ~node_bit(attempt->form.tail);
    return !(attempt->after & attempt->before);
}

/* Rewriting. */

static void place(struct layout *layout, unsigned *position, unsigned node)
{
    layout->operations[node].position = (uint8_t)*position;
    layout->order[(*position)++] = (uint8_t)node;
}

static void make_pair(const struct attempt *attempt, struct layout *trial, unsigned *position)
{
    struct form form = attempt->form;
    unsigned first = form.is_swapped ? form.tail : form.head;
    unsigned second = form.is_swapped ? form.head : form.tail;
    struct operation *operations = trial->operations;

    if (form.rebased != NO_NODE) {
        unsigned other = form.rebased == first ? second : first;
        rebase(attempt->region, form.rebased, &operations[form.rebased], other, &operations[other]);
    }
    place(trial, position, first);
    place(trial, position, second);
    record_pair(trial, first, second, RULE_NONE);
    operations[first].is_tied |= form.is_tied;
}

/* Those of the stretch that are in `early` go before the pair, and the others after it. */
static void move(const struct attempt *attempt, node_set early, struct layout *trial)
{
    const struct layout *layout = attempt->layout;
    unsigned start = layout->operations[attempt->form.head].position;
    unsigned end = layout->operations[attempt->form.tail].position;
    unsigned position = start;

    for (unsigned at = start + 1; at < end; at++) {
        if (early & node_bit(layout->order[at])) {
            place(trial, &position, layout->order[at]);
        }
    }
    make_pair(attempt, trial, &position);
    for (unsigned at = start + 1; at < end; at++) {
        if (!(early & node_bit(layout->order[at]))) {
            place(trial, &position, layout->order[at]);
        }
    }
}

/* Profitability. */

static bool is_same(const struct operation *one, const struct operation *other)
{
    return memcmp(&one->decoded, &other->decoded, sizeof one->decoded) == 0;
}

/* Whether the new pair fuses, and new registers have spoilt no old one. Updates their rules. */
static bool pairs_fuse(const struct attempt *attempt, struct layout *trial)
{
    const struct operation *old = attempt->layout->operations;
    for (unsigned first = 0; first < attempt->region->count; first++) {
        if (!leads_pair(trial, first)) {
            continue;
        }

        struct operation *leader = &trial->operations[first];
        unsigned second = leader->partner;
        const struct operation *follower = &trial->operations[second];
        if (leader->rule == RULE_NONE || !is_same(leader, &old[first]) ||
            !is_same(follower, &old[second])) {
            leader->rule = (int8_t)match_nodes(attempt->region, first, &leader->decoded, second,
                                               &follower->decoded);
        }
        if (leader->rule == RULE_NONE) {
            return false;
        }
    }
    return true;
}

static bool lengths_hold(const struct attempt *attempt, const struct layout *trial)
{
    for (unsigned node = 0; node < attempt->region->count; node++) {
        const struct operation *operation = &trial->operations[node];
        uint32_t encoding;
        if (!is_same(operation, &attempt->layout->operations[node]) &&
            !riscv_encode(&operation->decoded, &encoding)) {
            return false;
        }
    }
    return true;
}

static bool try_move(const struct attempt *attempt, node_set early, struct layout *trial)
{
    const struct region *region = attempt->region;
    copy_layout(region, trial, attempt->layout);
    move(attempt, early, trial);

    return (!attempt->renames || assign_registers(region, trial)) && pairs_fuse(attempt, trial) &&
           (!region->block->keep_lengths || lengths_hold(attempt, trial)) &&
           critical_path_cycles(region, trial) <= region->path_limit_cycles;
}

static bool try_moves(const struct attempt *attempt, struct layout *trial)
{
    /* A load is best early. Anything else is best where its last operand was due. */
    bool hoists = is_load(&attempt->layout->operations[attempt->form.head].decoded);
    node_set hoisted = attempt->before;
    node_set sunk = ~attempt->after;
    if (try_move(attempt, hoists ? hoisted : sunk, trial)) {
        return true;
    }

    /* The other way makes other values live longer, which matters only to renaming. */
    return attempt->renames && try_move(attempt, hoists ? sunk : hoisted, trial);
}

static bool try_forms(struct attempt *attempt, const struct form *forms, unsigned count,
                      struct layout *trial)
{
    for (unsigned index = 0; index < count; index++) {
        attempt->form = forms[index];
        if (!attempt->form.is_tied && part_the_way(attempt) && try_moves(attempt, trial)) {
            return true;
        }
    }
    return false;
}

/* Renaming is dear, and registers too few for one form seldom do for another. */
static bool try_renaming(struct attempt *attempt, const struct form *forms, unsigned count,
                         struct layout *trial)
{
    attempt->renames = true;
    for (unsigned index = 0; index < count; index++) {
        attempt->form = forms[index];
        if (part_the_way(attempt)) {
            return try_moves(attempt, trial);
        }
    }
    return false;
}

bool join(const struct region *region, struct layout *layout, unsigned one, unsigned other)
{
    bool in_order = layout->operations[one].position < layout->operations[other].position;
    struct form forms[FORM_LIMIT];
    unsigned count =
        list_forms(region, layout, in_order ? one : other, in_order ? other : one, forms);

    struct attempt attempt = {.region = region, .layout = layout};
    struct layout trial;
    if (try_forms(&attempt, forms, count, &trial) ||
        (region->writable && try_renaming(&attempt, forms, count, &trial))) {
        copy_layout(region, layout, &trial);
        return true;
    }
    return false;
}
