/*
 * The graph along which targets flow, with its work list. It knows nothing of memory or calls: a
 * node only carries a list of the constraints that the solver must apply to its targets.
 *
 * Nodes on a cycle of plain copies have equal sets, and are merged. Cycles are sought again
 * whenever the work since the last search would pay for one, so searching never dominates.
 */
#ifndef ALIAS_POINTS_NETWORK_H
#define ALIAS_POINTS_NETWORK_H

#include "alias/points/constraints.h"

struct edge {
    struct edge *next;
    const struct span *shift; /* NULL for a plain copy. */
    node_id to;
};

struct watcher {
    struct watcher *next;
    const struct constraint *constraint;
};

struct node {
    struct edge *edges;
    struct watcher *watchers;
    node_id leader; /* Itself, unless it was merged. */
    node_id next_waiting;
    set_id targets;
    set_id seen; /* The targets that the watchers have had. */
    uint8_t growth_count;
    bool is_waiting;
    bool leaks; /* It flows into the world. */
};

struct network {
    struct arena *arena;
    struct sets *sets;
    bool *has_escaped;
    VECTOR(struct node) nodes;
    VECTOR(uint32_t) escapes; /* Objects whose escape the solver has yet to act on. */
    node_id first_waiting;    /* NODE_WORLD never waits, so it ends the list. */
    node_id last_waiting;
    uint64_t edge_count;
    uint64_t next_search_step;
};

/* Set the first three fields and zero the rest. False when memory runs out. */
bool network_initialize(struct network *network, uint32_t node_count);

/* NODE_WORLD when memory runs out. Pointers to nodes do not survive this. */
node_id network_add_node(struct network *network);

/* The node that stands for a node, which may have been merged. */
struct node *network_node(struct network *network, node_id id);

void network_include(struct network *network, node_id to, set_id targets);

/* Makes `to` include `from` from now on. A shift must outlive the network. */
void network_connect(struct network *network, node_id from, node_id to, const struct span *shift);

/* Only for setting up, since it does not replay what other watchers have seen. */
void network_watch(struct network *network, const struct constraint *constraint);

void network_escape(struct network *network, uint32_t object);

/* Takes a waiting node, passes its targets on, and gives it. NODE_WORLD if none waits. */
node_id network_advance(struct network *network);

#endif
