/* Counts a subgraph's ports as operations are included in it, or excluded for good. */
#ifndef ISE_SCALAR_SUBGRAPH_H
#define ISE_SCALAR_SUBGRAPH_H

#include "ise/scalar.h"
#include "ise/scalar/window.h"

/* The operations of a subgraph, ascending. */
struct members {
    uint32_t items[MOST_STEPS];
    uint32_t count;
};

struct mark {
    uint32_t last_use;     /* UINT32_MAX if the value is an output of every subgraph. */
    uint32_t member_users; /* Each counts once. */
    uint32_t excluded_uses;
    bool is_member;
    bool is_excluded;
};

/* Undoing a step leaves this alone: go back to a copy. */
struct tally {
    uint32_t size;
    uint32_t inputs;
    uint32_t outputs;
    uint32_t firm_inputs; /* No further member can make these internal. */
    uint32_t firm_outputs;
};

struct subgraph {
    const struct flow_node *nodes;
    uint32_t first; /* Members lie from here to the root. */
    uint32_t root;
    struct mark *marks;
    uint32_t members[MOST_STEPS]; /* In the order of inclusion. */
    uint32_t *exclusions;         /* Likewise. */
    uint32_t exclusion_count;
};

/* False when memory runs out. */
bool subgraph_start(struct subgraph *subgraph, struct arena *arena, const struct window *window);

/* Whether the node is, or may yet become, a member. */
static inline bool subgraph_allows(const struct subgraph *subgraph, uint32_t node)
{
    return node <= subgraph->root && node >= subgraph->first &&
           subgraph->nodes[node].role == ROLE_OPERATION && !subgraph->marks[node].is_excluded;
}

void subgraph_add(struct subgraph *subgraph, struct tally *tally, uint32_t node);
void subgraph_remove(struct subgraph *subgraph, uint32_t first, uint32_t end);

void subgraph_exclude(struct subgraph *subgraph, struct tally *tally, uint32_t node);
void subgraph_undo_exclusions(struct subgraph *subgraph, uint32_t kept_count);

void subgraph_list(const struct subgraph *subgraph, uint32_t size, struct members *members);
bool subgraph_is_connected(const struct subgraph *subgraph, const struct members *members);

#endif
