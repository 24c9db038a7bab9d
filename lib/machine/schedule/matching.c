/*
 * Chooses the pairs, as a matching in the graph of candidates. It starts from the pairs that the
 * code has, and grows along augmenting paths: from one unpaired node to another, by edges that are
 * in turn new and old pairs. Exchanging those gains one.
 *
 * Candidates that are possible alone may not be so together, so each path is tried on the layout.
 * An edge that fails is dropped.
 */
#include "machine/schedule/region.h"

#include <stdlib.h>

/* A join that fails is dear, and where registers run out nearly all do. These bound the work. */
enum {
    TRIES_PER_NODE = 3,
    LEAST_FAILURES = 8,
    NODES_PER_FAILURE = 8,
    FAILURES_PER_GAIN = 1,
};

unsigned decode_pairs(const struct region *region, struct layout *layout)
{
    struct operation *operations = layout->operations;
    unsigned pairs = 0;

    for (unsigned node = 0; node < region->count; node++) {
        operations[node].partner = NO_NODE;
    }
    for (unsigned position = 0; position + 1 < region->count; position++) {
        unsigned first = layout->order[position];
        unsigned second = layout->order[position + 1];
        int rule = match_nodes(region, first, &operations[first].decoded, second,
                               &operations[second].decoded);
        if (rule != RULE_NONE) {
            record_pair(layout, first, second, rule);
            pairs++;
            position++;
        }
    }
    return pairs;
}

struct matching {
    const struct region *region;
    struct layout *layout;
    node_set *candidates;
    node_set unpaired;
    unsigned failures_left;
};

static int distance(const struct layout *layout, unsigned one, unsigned other)
{
    return abs(layout->operations[one].position - layout->operations[other].position);
}

/* The member of a set, which is not empty, that lies nearest to a node. */
static unsigned nearest(const struct layout *layout, unsigned node, node_set set)
{
    unsigned best = take_node(&set);

    while (set) {
        unsigned other = take_node(&set);
        if (distance(layout, node, other) < distance(layout, node, best)) {
            best = other;
        }
    }
    return best;
}

/* Nodes 0 and 1 are to be a pair, then 2 and 3, and so on. Now 1 and 2 are, and so on. */
struct path {
    uint8_t nodes[REGION_LIMIT];
    unsigned count;
};

static void trace_back(const struct layout *layout, const uint8_t reached_from[], unsigned node,
                       struct path *path)
{
    path->count = 0;
    do {
        path->nodes[path->count++] = (uint8_t)node;
        path->nodes[path->count++] = reached_from[node];
        node = layout->operations[reached_from[node]].partner;
    } while (node != NO_NODE);
}

/* A shortest path from an unpaired node, breadth first. Odd cycles may hide one, at little loss. */
static bool find_path(const struct matching *matching, unsigned start, bool may_exchange,
                      struct path *path)
{
    const struct layout *layout = matching->layout;
    uint8_t reached_from[REGION_LIMIT];
    uint8_t queue[REGION_LIMIT];
    unsigned queued = 0;
    node_set seen = node_bit(start);

    queue[queued++] = (uint8_t)start;
    for (unsigned next = 0; next < queued; next++) {
        unsigned node = queue[next];
        node_set options = matching->candidates[node] & ~seen;
        if (options & matching->unpaired) {
            unsigned end = nearest(layout, node, options & matching->unpaired);
            reached_from[end] = (uint8_t)node;
            trace_back(layout, reached_from, end, path);
            return true;
        }

        for (; may_exchange && options; options &= ~seen) {
            unsigned taken = nearest(layout, node, options);
            unsigned freed = layout->operations[taken].partner;
            reached_from[taken] = (uint8_t)node;
            seen |= node_bit(taken) | node_bit(freed);
            queue[queued++] = (uint8_t)freed;
        }
    }
    return false;
}

static bool join_or_drop(struct matching *matching, struct layout *layout, unsigned one,
                         unsigned other)
{
    if (join(matching->region, layout, one, other)) {
        return true;
    }

    matching->failures_left--;
    matching->candidates[one] &= ~node_bit(other);
    matching->candidates[other] &= ~node_bit(one);
    return false;
}

static bool augment(struct matching *matching, const struct path *path)
{
    struct layout trial;
    copy_layout(matching->region, &trial, matching->layout);

    node_set members = 0;
    for (unsigned index = 0; index < path->count; index++) {
        trial.operations[path->nodes[index]].partner = NO_NODE;
        members |= node_bit(path->nodes[index]);
    }
    for (unsigned index = 0; index < path->count; index += 2) {
        if (!join_or_drop(matching, &trial, path->nodes[index], path->nodes[index + 1])) {
            return false;
        }
    }

    copy_layout(matching->region, matching->layout, &trial);
    matching->failures_left += FAILURES_PER_GAIN;
    matching->unpaired &= ~members;
    return true;
}

static void match_node(struct matching *matching, unsigned node, bool may_exchange)
{
    for (unsigned tries = 0; tries < TRIES_PER_NODE && matching->failures_left > 0; tries++) {
        struct path path;
        if (!find_path(matching, node, may_exchange, &path) || augment(matching, &path)) {
            return;
        }
    }
}

static void match_each(struct matching *matching, bool may_exchange)
{
    for (unsigned node = 0; node < matching->region->count; node++) {
        if (matching->unpaired & node_bit(node)) {
            match_node(matching, node, may_exchange);
        }
    }
}

void improve_matching(const struct region *region, struct layout *layout,
                      node_set candidates[REGION_LIMIT])
{
    struct matching matching = {
        .region = region,
        .layout = layout,
        .candidates = candidates,
        .failures_left = LEAST_FAILURES + region->count / NODES_PER_FAILURE,
    };
    for (unsigned node = 0; node < region->count; node++) {
        matching.unpaired |= layout->operations[node].partner == NO_NODE ? node_bit(node) : 0;
    }

    /* Leaving old pairs alone moves less, so that comes first. */
    match_each(&matching, false);
    match_each(&matching, true);
}
