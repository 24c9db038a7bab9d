/*
 * Groups independent instances of a custom scalar instruction into SIMD instructions, after Kim and
 * Hoskote, "Automatic generation of custom SIMD instructions for superword level parallelism".
 */
#ifndef ISE_SIMD_H
#define ISE_SIMD_H

#include "ise/scalar.h"

struct simd_machine {
    uint32_t width;       /* One allows no SIMD instruction. */
    bool allows_partial;  /* A vector may have idle lanes. A wider machine is then never worse. */
    uint32_t read_ports;  /* N_RFI of equation 2. At least one. */
    uint32_t write_ports; /* N_RFO of equation 3. At least one. */
    uint32_t shuffle_cycles;
    uint32_t extract_cycles;
    bool has_free_transfers;  /* Packing and unpacking cost nothing, as in the paper's figure 1. */
    uint32_t circuit_penalty; /* Alpha of equation 4. */
    uint64_t circuit_budget;  /* Edges followed in counting the circuits of one grouping. */
};

/* Instances of one instruction, in one block, that run as one. */
struct simd_group {
    const struct instance *const *lanes;
    uint32_t lane_count; /* At least two. */
    uint32_t packing_cycles;
    uint32_t unpacking_cycles;
    int64_t gain_cycles; /* Equation 1, among the groups that were kept. */
};

struct block_groups {
    const struct simd_group *items;
    uint32_t count;
};

/* A block has no cycle when each group, and each instance outside them, is made one node. */
struct simd_selection {
    const struct block_groups *of_block; /* For each block of the program. */
    double saved_cycles; /* Beyond the scalar instructions', with the weights. Never negative. */

    uint64_t candidates; /* Of each block's best grouping: those kept, and those removed. */
    uint64_t removed_for_cycles;
    uint64_t removed_for_loss;
    uint64_t blocks_cut_short; /* Where the budget ended the enumeration of circuits. */
};

/* The selection lives in `arena`. False when memory runs out. */
bool simd_discover(struct simd_selection *selection, struct arena *arena,
                   const struct flow_program *program, const struct scalar_selection *scalars,
                   const struct simd_machine *machine);

#endif
