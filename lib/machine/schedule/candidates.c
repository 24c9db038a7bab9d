/*
 * "May these two fuse?", apart from "can they be made neighbours?". The answers here are hopeful:
 * they assume that renaming finds whatever register it needs.
 */
#include "machine/schedule/region.h"

#include <stdlib.h>

enum {
    HEADS_PER_TAIL = 8, /* The nearest. More gain next to nothing. */
};

void rebase(const struct region *region, unsigned node, struct operation *operation, unsigned other,
            const struct operation *other_operation)
{
    int32_t distance = region->nodes[node].address.offset - region->nodes[other].address.offset;
    operation->decoded.immediate = other_operation->decoded.immediate + distance;
    operation->decoded.source1 = other_operation->decoded.source1;
    operation->producers[BASE_SOURCE] = other_operation->producers[BASE_SOURCE];
}

/* Any register of the same file that is neither of two. */
static uint8_t register_other_than(unsigned number, unsigned one, unsigned other)
{
    register_mask taken = register_bit(one) | register_bit(other) | (register_bit(RISCV_T0) - 1);
    return (uint8_t)__builtin_ctzll(file_of_register(number) & ~taken);
}

static bool fits_offset(const struct operation *operation)
{
    return riscv_fits_immediate(operation->decoded.immediate);
}

static bool might_fuse(const struct region *region, const struct layout *layout, struct form form)
{
    unsigned first = form.is_swapped ? form.tail : form.head;
    unsigned second = form.is_swapped ? form.head : form.tail;
    struct operation leader = layout->operations[first];
    struct operation follower = layout->operations[second];

    if (form.rebased == first) {
        rebase(region, first, &leader, second, &follower);
    } else if (form.rebased == second) {
        rebase(region, second, &follower, first, &leader);
    }
    if (form.rebased != NO_NODE && !(fits_offset(&leader) && fits_offset(&follower))) {
        return false;
    }

    uint8_t *result = &leader.decoded.destination;
    if (form.is_tied) {
        follower.decoded.destination = *result;
    } else if (is_load(&leader.decoded) && is_load(&follower.decoded) &&
               (*result == follower.decoded.source1 || *result == follower.decoded.destination)) {
        *result =
            register_other_than(*result, follower.decoded.source1, follower.decoded.destination);
    }
    return match_nodes(region, first, &leader.decoded, second, &follower.decoded) != RULE_NONE;
}

static bool share_base(const struct operation *one, const struct operation *other)
{
    return one->producers[BASE_SOURCE] == other->producers[BASE_SOURCE] &&
           one->decoded.source1 == other->decoded.source1;
}

static unsigned propose_memory_forms(const struct region *region, const struct layout *layout,
                                     struct form form, struct form *forms)
{
    const struct node *head = &region->nodes[form.head];
    const struct node *tail = &region->nodes[form.tail];
    uint8_t choices[2];
    unsigned choice_count = 0;

    if (share_base(&layout->operations[form.head], &layout->operations[form.tail])) {
        choices[choice_count++] = NO_NODE;
    } else if (head->address.root == tail->address.root) {
        /* The head's base is usually ready sooner. */
        if (!tail->is_verbatim) {
            choices[choice_count++] = form.tail;
        }
        if (!head->is_verbatim) {
            choices[choice_count++] = form.head;
        }
    }

    for (unsigned index = 0; index < 2 * choice_count; index++) {
        forms[index] = form;
        forms[index].rebased = choices[index / 2];
        forms[index].is_swapped = index % 2;
    }
    return 2 * choice_count;
}

static bool can_tie(const struct region *region, const struct layout *layout, struct form form)
{
    unsigned head_result = layout->operations[form.head].decoded.destination;
    unsigned tail_result = layout->operations[form.tail].decoded.destination;
    return head_result != tail_result &&
           file_of_register(head_result) & register_bit(tail_result) &&
           (region->is_renamable[form.head] || region->is_renamable[form.tail]);
}

static unsigned propose_idiom_forms(const struct region *region, const struct layout *layout,
                                    struct form form, struct form *forms)
{
    forms[0] = forms[1] = form;
    if (!is_fed_by(&layout->operations[form.tail], form.head)) {
        forms[1].is_swapped = true;
        return 2;
    }

    forms[1].is_tied = true;
    return can_tie(region, layout, form) ? 2 : 1;
}

static unsigned propose_forms(const struct region *region, const struct layout *layout,
                              unsigned head, unsigned tail, struct form forms[FORM_LIMIT])
{
    struct form plain = {.head = (uint8_t)head, .tail = (uint8_t)tail, .rebased = NO_NODE};
    bool is_memory_pair = is_access(&layout->operations[head].decoded) &&
                          is_access(&layout->operations[tail].decoded);
    return is_memory_pair ? propose_memory_forms(region, layout, plain, forms)
                          : propose_idiom_forms(region, layout, plain, forms);
}

unsigned list_forms(const struct region *region, const struct layout *layout, unsigned head,
                    unsigned tail, struct form forms[FORM_LIMIT])
{
    unsigned proposed = propose_forms(region, layout, head, tail, forms);
    unsigned count = 0;
    for (unsigned index = 0; index < proposed; index++) {
        if (might_fuse(region, layout, forms[index])) {
            forms[count++] = forms[index];
        }
    }
    return count;
}

static bool has_form(const struct region *region, const struct layout *layout, unsigned head,
                     unsigned tail)
{
    struct form forms[FORM_LIMIT];
    unsigned proposed = propose_forms(region, layout, head, tail, forms);
    for (unsigned index = 0; index < proposed; index++) {
        if (might_fuse(region, layout, forms[index])) {
            return true;
        }
    }
    return false;
}

/*
 * Extends the closure of the graph by one node. Returns the ancestors that reach it through a third
 * node, and so can never be its neighbours.
 */
static node_set find_ancestors(node_set ancestors[], unsigned node, node_set needs)
{
    node_set distant = 0;
    for (node_set left = needs; left;) {
        distant |= ancestors[take_last_node(&left)];
        left &= ~distant;
    }
    ancestors[node] = needs | distant;
    return distant;
}

static node_set earlier_within_reach(const struct region *region, unsigned node, node_set among)
{
    struct address address = region->nodes[node].address;
    node_set found = 0;

    for (among &= nodes_before(node); among;) {
        unsigned other = take_node(&among);
        struct address other_address = region->nodes[other].address;
        if (other_address.root == address.root &&
            abs(other_address.offset - address.offset) < region->reach_bytes) {
            found |= node_bit(other);
        }
    }
    return found;
}

/* A quick first cut of the earlier nodes that some rule might pair with `tail`. */
static node_set plausible_heads(const struct region *region, const struct layout *layout,
                                unsigned tail)
{
    const struct rule_set *rules = region->rules;
    const struct operation *operation = &layout->operations[tail];
    unsigned opcode = operation->decoded.opcode;
    node_set heads = 0;

    if ((rules->as_first[opcode] | rules->as_second[opcode]) & region->independent_idioms) {
        return nodes_before(tail);
    }
    if (rules->memory_pairs && is_access(&operation->decoded)) {
        node_set alike = is_load(&operation->decoded) ? region->loads : region->stores;
        heads |= earlier_within_reach(region, tail, alike);
    }
    if (rules->as_second[opcode] & rules->idioms) {
        heads |= producers_of(operation);
    }
    return heads;
}

static node_set choose_heads(const struct region *region, const struct layout *layout,
                             unsigned tail, node_set allowed)
{
    node_set left = plausible_heads(region, layout, tail) & allowed;
    node_set chosen = 0;

    for (unsigned count = 0; left && count < HEADS_PER_TAIL;) {
        unsigned head = take_last_node(&left);
        if (has_form(region, layout, head, tail)) {
            chosen |= node_bit(head);
            count++;
        }
    }
    return chosen;
}

static bool is_single(const struct region *region, unsigned node)
{
    return !has_flag(region, node, MACHINE_OPAQUE | MACHINE_GLUED) &&
           (node == 0 || !has_flag(region, node - 1, MACHINE_GLUED));
}

bool find_candidates(const struct region *region, const struct layout *layout,
                     node_set candidates[REGION_LIMIT])
{
    node_set ancestors[REGION_LIMIT];
    node_set singles = 0;
    node_set unpaired = 0;
    node_set hopeful = 0;

    for (unsigned tail = 0; tail < region->count; tail++) {
        const struct operation *operation = &layout->operations[tail];
        node_set distant =
            find_ancestors(ancestors, tail, operation_needs(region, tail, operation));
        candidates[tail] = 0;
        if (!is_single(region, tail)) {
            continue;
        }
        singles |= node_bit(tail);
        unpaired |= operation->partner == NO_NODE ? node_bit(tail) : 0;

        candidates[tail] = choose_heads(region, layout, tail, singles & ~distant);
        for (node_set heads = candidates[tail]; heads;) {
            unsigned head = take_node(&heads);
            candidates[head] |= node_bit(tail);
            hopeful |= node_bit(head) | node_bit(tail);
        }
    }

    /* One more pair takes two more nodes. */
    hopeful &= unpaired;
    return hopeful & (hopeful - 1);
}
