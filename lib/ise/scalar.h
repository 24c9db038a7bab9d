/*
 * Finds custom scalar instructions: enumerates convex subgraphs, merges the isomorphic ones, and
 * selects among them.
 */
#ifndef ISE_SCALAR_H
#define ISE_SCALAR_H

#include "ise/graph.h"
#include "options/limits.h"

enum {
    MOST_STEPS = 32,
};

struct scalar_limits {
    uint32_t read_ports;
    uint32_t write_ports;
    uint32_t instruction_count;
    uint64_t area_milliadders; /* Of all the instructions together. */
    uint64_t budget;           /* For the module's enumeration, in units of work. */
};

/* Where a step of an instruction takes an operand from. */
struct wire {
    enum wire_kind {
        WIRE_INPUT,
        WIRE_STEP,
        WIRE_CONSTANT
    } kind;
    uint32_t index;                   /* Of the input, or of an earlier step. */
    const struct flow_node *constant; /* In some instance. */
};

struct datapath_step {
    const struct flow_node *model;       /* In some instance. It has the label. */
    struct wire operands[MOST_OPERANDS]; /* As many as the model has; commuted, perhaps. */
};

/* One place where an instruction stands for a block's operations. */
struct instance {
    const struct custom_instruction *instruction;
    const struct flow_block *block;
    const uint32_t *nodes;  /* For each step. */
    const uint32_t *inputs; /* For each input. One may be a constant that is not wired in. */
    uint32_t saved_cycles;  /* In one run: its nodes' cycles less the latency. At least one. */
};

struct custom_instruction {
    uint32_t number;                   /* Its position in the selection. */
    const struct datapath_step *steps; /* In topological order. */
    uint32_t step_count;
    const struct label *const *inputs; /* Only their types matter. */
    uint32_t input_count;
    const uint32_t *outputs; /* Steps. Nothing outside an instance uses any other. */
    uint32_t output_count;

    uint32_t delay_millicycles; /* Of the longest path. */
    uint32_t latency_cycles;    /* That, rounded up; at least one. */
    uint64_t area_milliadders;

    uint64_t instance_count;
    double saved_cycles; /* By all instances, with their weights. */
};

struct block_instances {
    const struct instance *items;
    uint32_t count;
};

/* No instances overlap, and a block has no cycle when each of its instances is made one node. */
struct scalar_selection {
    const struct custom_instruction *instructions; /* The one that saves most comes first. */
    uint32_t instruction_count;
    const struct block_instances *of_block; /* For each block of the program. */
    double saved_cycles;

    uint64_t subgraphs;        /* Legal ones that were enumerated. */
    uint64_t patterns;         /* Those, when isomorphic ones are merged. */
    uint64_t work;             /* The part of the budget that was spent. */
    uint64_t blocks_cut_short; /* Where the budget ended the enumeration. */
    uint64_t blocks_in_pieces; /* Too long to be searched whole, whatever the budget. */
};

/* The selection lives in `arena`. False when memory runs out. */
bool scalar_discover(struct scalar_selection *selection, struct arena *arena,
                     const struct flow_program *program, const struct scalar_limits *limits);

#endif
