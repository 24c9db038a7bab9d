/*
 * What the scheduler's parts share. A block is scheduled in regions of a bounded size, which keeps
 * time linear and lets a set of instructions be one integer.
 *
 * A region's nodes say what is true of every schedule. A layout is one schedule: an order, the
 * registers, and the pairs. It is legal at all times, and improves one pair at a time.
 */
#ifndef MACHINE_SCHEDULE_REGION_H
#define MACHINE_SCHEDULE_REGION_H

#include "machine/block.h"
#include "rules/rules.h"

enum {
    REGION_LIMIT = 128,
    NO_NODE = UINT8_MAX,
    SOURCE_COUNT = 3,
    BASE_SOURCE = 0, /* The source that is a memory access's base. */
};

/* Nodes are numbered in the order that the region came in. */
__extension__ typedef unsigned __int128 node_set;

static inline node_set node_bit(unsigned node)
{
    return (node_set)1 << node % REGION_LIMIT;
}

static inline node_set nodes_before(unsigned node)
{
    return node_bit(node) - 1;
}

/* These two remove a node from a set that is not empty, and return it. */
static inline unsigned take_node(node_set *set)
{
    uint64_t low = (uint64_t)*set;
    int node = low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(*set >> 64));
    *set &= *set - 1;
    return (unsigned)node % REGION_LIMIT;
}

static inline unsigned take_last_node(node_set *set)
{
    uint64_t high = (uint64_t)(*set >> 64);
    int node = high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((uint64_t)*set);
    *set &= ~node_bit((unsigned)node);
    return (unsigned)node % REGION_LIMIT;
}

/* An unknown value, plus a constant. */
struct address {
    uint32_t root;
    int32_t offset;
};

struct node {
    struct machine_instruction original;
    node_set predecessors; /* Those that it follows for any reason other than a register. */

    register_mask verbatim_reads; /* If it is verbatim: all that it reads, operands or not. */
    register_mask bound_writes;   /* All that it writes, unless its result is renamable. */

    struct address address; /* Of a load or a store. */
    uint8_t forwarder;      /* The store that a load certainly reads from, or NO_NODE. */
    bool is_verbatim;
};

/* A node as one layout has it. */
struct operation {
    struct riscv_instruction decoded;
    uint8_t producers[SOURCE_COUNT]; /* NO_NODE for a value from before the region. */
    uint8_t position;
    uint8_t partner; /* The other half of its pair, or NO_NODE. */
    int8_t rule;     /* Of a pair's first half. */
    bool is_tied;    /* Of a pair's first half: the second writes the same register. */
};

struct layout {
    uint8_t order[REGION_LIMIT];
    struct operation operations[REGION_LIMIT];
};

struct region {
    const struct rule_set *rules;
    const struct machine_block *block;
    int32_t reach_bytes;         /* The widest span of a memory pair. */
    uint64_t independent_idioms; /* The rules whose second need not read the first. */
    register_mask writable;      /* Those that a renamed value may take. */
    register_mask live_out;
    unsigned path_limit_cycles;
    unsigned count;
    node_set loads;
    node_set stores;
    struct node nodes[REGION_LIMIT];

    /* By node, or NO_NODE: its result may move to another register. Other values are bound. */
    bool is_renamable[NO_NODE + 1];
};

static inline bool is_load(const struct riscv_instruction *instruction)
{
    return instruction->unit == RISCV_UNIT_LOAD;
}

static inline bool is_store(const struct riscv_instruction *instruction)
{
    return instruction->unit == RISCV_UNIT_STORE;
}

static inline bool is_access(const struct riscv_instruction *instruction)
{
    return is_load(instruction) || is_store(instruction);
}

static inline unsigned source_register(const struct riscv_instruction *instruction, unsigned source)
{
    return source == 0 ? instruction->source1
                       : (source == 1 ? instruction->source2 : instruction->source3);
}

static inline bool has_flag(const struct region *region, unsigned node, unsigned flags)
{
    return region->nodes[node].original.flags & flags;
}

static inline node_set producers_of(const struct operation *operation)
{
    node_set producers = 0;
    for (unsigned source = 0; source < SOURCE_COUNT; source++) {
        unsigned producer = operation->producers[source];
        producers |= (node_set)(producer != NO_NODE) << producer % REGION_LIMIT;
    }
    return producers;
}

/* The nodes that one must follow even if every register could be renamed. */
static inline node_set operation_needs(const struct region *region, unsigned node,
                                       const struct operation *operation)
{
    return region->nodes[node].predecessors | producers_of(operation);
}

static inline bool is_fed_by(const struct operation *operation, unsigned node)
{
    return operation->producers[0] == node || operation->producers[1] == node ||
           operation->producers[2] == node;
}

static inline bool leads_pair(const struct layout *layout, unsigned node)
{
    const struct operation *operation = &layout->operations[node];
    return operation->partner != NO_NODE &&
           operation->position < layout->operations[operation->partner].position;
}

static inline void record_pair(struct layout *layout, unsigned first, unsigned second, int rule)
{
    struct operation *leader = &layout->operations[first];
    struct operation *follower = &layout->operations[second];

    leader->partner = (uint8_t)second;
    follower->partner = (uint8_t)first;
    leader->rule = (int8_t)rule;
    leader->is_tied =
        is_fed_by(follower, first) && leader->decoded.destination == follower->decoded.destination;
}

/* Which immediates of two neighbours only the linker knows, as the matcher of rules is told. */
static inline unsigned unknown_immediates(const struct machine_instruction *first,
                                          const struct machine_instruction *second)
{
    return (first->relocation ? UNKNOWN_FIRST_IMMEDIATE : 0) |
           (second->relocation ? UNKNOWN_SECOND_IMMEDIATE : 0);
}

/* The rule that fuses two instructions if they have these operands, or RULE_NONE. */
static inline int match_instructions(const struct rule_set *rules,
                                     const struct machine_instruction *first,
                                     const struct riscv_instruction *first_operands,
                                     const struct machine_instruction *second,
                                     const struct riscv_instruction *second_operands)
{
    if ((first->flags | second->flags) & MACHINE_OPAQUE) {
        return RULE_NONE;
    }

    return rules_match_symbolic(rules, first_operands, second_operands,
                                unknown_immediates(first, second));
}

static inline int match_nodes(const struct region *region, unsigned first,
                              const struct riscv_instruction *first_operands, unsigned second,
                              const struct riscv_instruction *second_operands)
{
    return match_instructions(region->rules, &region->nodes[first].original, first_operands,
                              &region->nodes[second].original, second_operands);
}

/* dependences.c */

/* The registers that are live before an instruction, given those that are live after it. */
register_mask live_before(const struct machine_block *block,
                          const struct machine_instruction *instruction, register_mask live);

register_mask registers_written(const struct machine_instruction *instruction);

enum overlap {
    OVERLAP_NEVER,
    OVERLAP_PERHAPS,
    OVERLAP_ALWAYS,
};

/* Of two accesses. Reads only `original` and `address`. */
enum overlap find_overlap(const struct node *one, const struct node *other);

/* Makes the nodes of `region->count` instructions, and the layout that they have, with no pairs. */
void trace_values(struct region *region, const struct machine_instruction *instructions,
                  bool follows_glue, struct layout *layout);

/* Finds each node's `predecessors` and `forwarder`. */
void trace_order(struct region *region);

/* candidates.c */

/* One way for two nodes, of which `head` comes earlier in the layout, to be a pair. */
struct form {
    uint8_t head;
    uint8_t tail;
    uint8_t rebased; /* The one that takes the other's base, or NO_NODE. */
    bool is_swapped; /* The tail goes first. */
    bool is_tied;    /* The two must be given one destination. */
};

enum {
    FORM_LIMIT = 4
};

/* Lists the forms that a rule might accept, the least intrusive first, and returns how many. */
unsigned list_forms(const struct region *region, const struct layout *layout, unsigned head,
                    unsigned tail, struct form forms[FORM_LIMIT]);

/* Gives an access the base of another, whose address has the same root. */
void rebase(const struct region *region, unsigned node, struct operation *operation, unsigned other,
            const struct operation *other_operation);

/* For each node, those that it might pair with. False if that cannot add a pair to the layout. */
bool find_candidates(const struct region *region, const struct layout *layout,
                     node_set candidates[REGION_LIMIT]);

/* join.c */

void copy_layout(const struct region *region, struct layout *to, const struct layout *from);

/* Makes a pair of two unpaired nodes. False, with the layout unchanged, if it finds no way. */
bool join(const struct region *region, struct layout *layout, unsigned one, unsigned other);

/* rename.c */

/* Mends the registers after a move that heeded only bound ones. False, and spoilt, if too few. */
bool assign_registers(const struct region *region, struct layout *layout);

/* critical_path.c */

unsigned critical_path_cycles(const struct region *region, const struct layout *layout);

/* matching.c */

/* Replaces a layout's pairs with those that a decoder would take, and counts them. */
unsigned decode_pairs(const struct region *region, struct layout *layout);

/* Adds as many pairs as it can. Uses up `candidates`. */
void improve_matching(const struct region *region, struct layout *layout,
                      node_set candidates[REGION_LIMIT]);

#endif
