/*
 * The one table of libfusesim's parameters. The defaults describe the gracemont core; help text
 * that ends in a star marks a modelling choice rather than a published figure.
 */
#include "config/settings.h"

#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

enum {
    MOST_WIDTH = 64,
    MOST_ENTRIES = 16384,
    MOST_PORTS = 10, /* Six groups of ports share one 64-bit mask. */
    MOST_CYCLES = 10000,
    MOST_WAYS = 64,
    MOST_MISSES = 1024,
    MOST_FEMTOJOULES = 1000000000,
};

static const char *const fusion_modes[] = {"none", "cons-sbr", "cons-sbr64",
                                           "cons", "helios",   NULL};

/* clang-format off */
#define NAMED(name, field, default_value, minimum, maximum, help) \
    {name, offsetof(struct settings, field), default_value, minimum, maximum, NULL, help}
#define NUMBER(field, ...) NAMED(#field, field, __VA_ARGS__)
#define CHOICE(field, default_value, choices, help) \
    {#field, offsetof(struct settings, field), default_value, 0, COUNT_OF(choices) - 2, choices, help}
#define SWITCH(field, default_value, help) CHOICE(field, default_value, parameter_switch, help)

static const struct parameter parameters[] = {
    SWITCH(functional, false, "Skip timing, and count the pairs that an ideal decoder finds"),
    CHOICE(fusion, FUSION_CONS_SBR64, fusion_modes, "Which pairs the core fuses"),
    NUMBER(pair_span_bytes, 64, 16, 4096, "Most bytes that two fused accesses may span"),
    NUMBER(register_read_ports, 3, 1, 6, "Most registers that a fused operation reads*"),
    NUMBER(register_write_ports, 2, 1, 2, "Most registers that a fused operation writes*"),
    NUMBER(helios_distance, 64, 1, 64, "Most instructions from a predicted head to its tail"),
    NUMBER(helios_overlap, 2, 1, MOST_OVERLAPPING_PAIRS, "Most predicted pairs that overlap"),
    NUMBER(helios_load_history, 6, 1, MOST_HISTORY_ENTRIES, "Unfused loads kept for training"),
    NUMBER(helios_store_history, 1, 1, MOST_HISTORY_ENTRIES, "Unfused stores kept for training"),
    NUMBER(helios_sets, 512, 1, 65536, "Sets of 4 ways in each fusion table; a power of two"),
    NUMBER(helios_selector_entries, 2048, 1, MIB, "Chooser between the two; a power of two"),

    SWITCH(perfect_branches, false, "Predict every direction and target, for limit studies"),
    SWITCH(perfect_caches, false, "Hit in both first-level caches always, for limit studies"),
    SWITCH(check_invariants, false, "Audit the pipeline after every cycle; many times slower"),

    NUMBER(fetch_width, 6, 1, MOST_WIDTH, "Instructions fetched per cycle"),
    NUMBER(decode_width, 6, 1, MOST_WIDTH, "Instructions decoded per cycle"),
    NUMBER(rename_width, 5, 1, MOST_WIDTH, "Operations renamed and dispatched per cycle"),
    NUMBER(commit_width, 8, 1, MOST_WIDTH, "Reorder-buffer entries committed per cycle"),
    NUMBER(decode_queue_entries, 64, 1, MOST_ENTRIES, "Queue between decode and rename"),
    NUMBER(rob_entries, 256, 1, MOST_ENTRIES, "Reorder buffer"),
    NUMBER(iq_entries, 221, 1, MOST_ENTRIES, "Issue queue"),
    NUMBER(lq_entries, 80, 1, MOST_ENTRIES, "Load queue"),
    NUMBER(sq_entries, 50, 1, MOST_ENTRIES, "Store queue, committed stores included"),

    NUMBER(alu_ports, 4, 1, MOST_PORTS, "Integer ports"),
    NUMBER(multiply_ports, 2, 1, MOST_PORTS, "Integer ports that also multiply and divide"),
    NUMBER(branch_ports, 2, 1, MOST_PORTS, "Ports for branches and jumps"),
    SWITCH(branch_shares_alu, false, "Branch ports are among the integer ports"),
    NUMBER(load_ports, 2, 1, MOST_PORTS, "Load ports"),
    NUMBER(store_address_ports, 2, 1, MOST_PORTS, "Ports for the addresses of stores"),
    NUMBER(store_data_ports, 4, 1, MOST_PORTS, "Ports for the data of stores"),
    NUMBER(float_ports, 3, 1, MOST_PORTS, "Floating-point ports"),
    NUMBER(float_arithmetic_ports, 2, 1, MOST_PORTS,
           "Floating-point ports that add, multiply and convert"),
    NUMBER(float_divide_ports, 1, 1, MOST_PORTS,
           "Floating-point ports that divide and take square roots*"),
    SWITCH(float_shares_alu, false, "Floating-point ports are among the integer ports"),

    NUMBER(alu_cycles, 1, 1, MOST_CYCLES, "Latency of a simple integer operation"),
    NUMBER(multiply_cycles, 3, 1, MOST_CYCLES, "Latency of an integer multiply*"),
    NUMBER(divide_cycles, 18, 1, MOST_CYCLES, "Latency of an integer divide, not pipelined*"),
    NUMBER(float_add_cycles, 3, 1, MOST_CYCLES, "Latency of a floating-point add*"),
    NUMBER(float_multiply_cycles, 4, 1, MOST_CYCLES, "Latency of a floating-point multiply*"),
    NUMBER(float_fma_cycles, 6, 1, MOST_CYCLES, "Latency of a fused multiply-add*"),
    NUMBER(float_simple_cycles, 2, 1, MOST_CYCLES,
           "Latency of a floating-point compare, min, max, sign change or move*"),
    NUMBER(float_convert_cycles, 4, 1, MOST_CYCLES, "Latency of a floating-point conversion*"),
    NUMBER(float_divide_cycles, 12, 1, MOST_CYCLES,
           "Latency of a floating-point divide, not pipelined*"),
    NUMBER(float_sqrt_cycles, 16, 1, MOST_CYCLES, "Latency of a square root, not pipelined*"),
    NUMBER(system_cycles, 1, 1, MOST_CYCLES,
           "Latency of a fence, CSR access or system call, once the pipeline is empty*"),
    NUMBER(forward_cycles, 3, 1, MOST_CYCLES, "Load to use when a store forwards the data*"),

    NUMBER(misprediction_cycles, 8, 3, MOST_CYCLES, "Least cost of a mispredicted branch"),
    NUMBER(btb_entries, 4096, 1, MIB, "Branch target buffer*"),
    NUMBER(btb_ways, 4, 1, MOST_WAYS, "Associativity of the branch target buffer*"),
    NUMBER(return_stack_entries, 32, 1, MOST_ENTRIES, "Return-address stack*"),
    NUMBER(indirect_entries, 256, 1, 1024,
           "Each of the indirect predictor's 8 tables; a power of two*"),
    NUMBER(dependence_entries, 1024, 1, MIB, "Memory-dependence predictor; a power of two*"),

    NUMBER(line_bytes, 64, 16, 4096, "Cache line at every level; a power of two"),
    NAMED("l1i_bytes", l1i.bytes, 64 * KIB, 16, GIB, "Size of the instruction cache"),
    NAMED("l1i_ways", l1i.ways, 8, 1, MOST_WAYS, "Associativity of the instruction cache"),
    NAMED("l1i_latency_cycles", l1i.latency_cycles, 3, 1, 64, "Fetch to decode on a hit"),
    NAMED("l1d_bytes", l1d.bytes, 32 * KIB, 16, GIB, "Size of the data cache"),
    NAMED("l1d_ways", l1d.ways, 8, 1, MOST_WAYS, "Associativity of the data cache"),
    NAMED("l1d_latency_cycles", l1d.latency_cycles, 3, 1, MOST_CYCLES, "Load to use on a hit"),
    NAMED("l1d_outstanding_misses", l1d.outstanding_misses, 16, 1, MOST_MISSES,
          "Misses that the data cache has in flight*"),
    NUMBER(l1d_write_ports, 2, 1, MOST_PORTS, "Committed stores written per cycle"),
    NAMED("l2_bytes", l2.bytes, 2 * MIB, 16, GIB, "Size of the L2"),
    NAMED("l2_ways", l2.ways, 16, 1, MOST_WAYS, "Associativity of the L2"),
    NAMED("l2_latency_cycles", l2.latency_cycles, 20, 1, MOST_CYCLES, "What an L1 miss adds"),
    NAMED("l2_outstanding_misses", l2.outstanding_misses, 32, 1, MOST_MISSES,
          "Misses that the L2 has in flight*"),
    NUMBER(llc_banks, 8, 1, 64, "Banks of the last-level cache"),
    NAMED("llc_bank_bytes", llc.bytes, 750 * KIB, 16, 64 * MIB, "Size of one bank"),
    NAMED("llc_ways", llc.ways, 16, 1, MOST_WAYS, "Associativity of the last-level cache*"),
    NAMED("llc_latency_cycles", llc.latency_cycles, 65, 1, MOST_CYCLES, "What an L2 miss adds"),
    NAMED("llc_outstanding_misses", llc.outstanding_misses, 64, 1, MOST_MISSES,
          "Misses that the last-level cache has in flight*"),
    NUMBER(memory_latency_cycles, 100, 1, MOST_CYCLES, "What a last-level miss adds"),
    NUMBER(prefetch_degree, 3, 0, 64, "Lines that the stride prefetcher runs ahead; 0 is off"),
    NUMBER(prefetch_entries, 256, 1, MIB, "Instructions that it tracks; a power of two*"),

    NUMBER(l1d_read_fj, 15010, 0, MOST_FEMTOJOULES, "Energy of a data-cache read"),
    NUMBER(l1d_write_fj, 15780, 0, MOST_FEMTOJOULES, "Energy of a data-cache write"),
    NAMED("lq_search_fj", lq_energy.search_fj, 3668, 0, MOST_FEMTOJOULES,
          "Energy of a load-queue search"),
    NAMED("lq_read_fj", lq_energy.read_fj, 426, 0, MOST_FEMTOJOULES, "Energy of a load-queue read"),
    NAMED("lq_write_fj", lq_energy.write_fj, 839, 0, MOST_FEMTOJOULES,
          "Energy of a load-queue write"),
    NAMED("sq_search_fj", sq_energy.search_fj, 2510, 0, MOST_FEMTOJOULES,
          "Energy of a store-queue search"),
    NAMED("sq_read_fj", sq_energy.read_fj, 403, 0, MOST_FEMTOJOULES,
          "Energy of a store-queue read"),
    NAMED("sq_write_fj", sq_energy.write_fj, 660, 0, MOST_FEMTOJOULES,
          "Energy of a store-queue write"),

    NUMBER(guest_memory_bytes, 8 * GIB, 16 * MIB, 128 * GIB, "Most memory that a guest may use"),
    NUMBER(guest_instructions, 0, 0, INT64_MAX,
           "Most instructions that a guest may execute; 0 for no limit"),
};
/* clang-format on */

const struct parameter_table settings_table = {"parameter", parameters, COUNT_OF(parameters)};
