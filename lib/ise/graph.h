/*
 * A block's data flow, as the search for new instructions sees it. It needs no LLVM.
 *
 * Every value that the block uses is a node, and each edge leads to a later node. Any order of the
 * nodes that keeps the edges of both kinds means what the block did.
 */
#ifndef ISE_GRAPH_H
#define ISE_GRAPH_H

#include "ise/components.h"
#include "support/vector.h"

enum {
    MOST_OPERANDS = 4 /* Of an operation. A fixed node may have more. */
};

enum role {
    ROLE_INPUT,     /* A register that is set before the block: a phi, a parameter, an address. */
    ROLE_CONSTANT,  /* A number, which a new instruction may have wired in. */
    ROLE_OPERATION, /* A computation that may become part of a new instruction. */
    ROLE_FIXED,     /* Anything else: an access, a call, the terminator. */
};

/* What a node does. Nodes with one label are interchangeable, in whatever block they are. */
struct label {
    uint32_t number;      /* Counts from zero, in the order of first appearance. */
    const char *text;     /* Such as "add", "icmp slt" or "42". */
    const char *type;     /* Of the result. Equal types are the same pointer. */
    uint32_t type_number; /* Likewise counts from zero. */
    bool is_commutative;  /* In its first two operands. */
    uint32_t delay_millicycles;
    uint32_t area_milliadders;
};

/* Nodes of one graph, by their positions. */
struct node_set {
    uint32_t *items;
    uint32_t count;
};

struct flow_node {
    enum role role;
    const struct label *label; /* Inputs and fixed nodes have one for each type. */
    uint32_t software_cycles;  /* Zero if the base core folds it into a neighbour. */
    bool is_live_out;          /* Another block, or a phi, uses its value. */

    struct node_set operands; /* In their order, with repeats. */
    struct node_set users;    /* Ascending, without repeats. */
    struct node_set follows;  /* Nodes that must stay before it, though it reads none of them. */
    struct node_set precedes; /* The reverse of that. */

    void *value; /* Its LLVMValueRef. */
};

struct flow_block {
    struct flow_node *nodes;
    uint32_t node_count;
    double weight; /* How often it runs. */

    const char *function_name;
    const char *name;
    void *block; /* Its LLVMBasicBlockRef. */
};

struct flow_program {
    VECTOR(struct flow_block) blocks; /* In the order of the module. */
    bool is_measured;                 /* The weights are a profile's, not those of loop depth. */
    uint64_t loops_unrolled;
    uint64_t nests_jammed;
};

/* Fills each node's `users` and `precedes` from the other two sets. False when memory runs out. */
bool graph_link(struct flow_block *block, struct arena *arena);

/* Of one run on the base core. */
uint64_t graph_software_cycles(const struct flow_block *block);

#endif
