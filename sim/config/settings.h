/* Everything that a user can set by name. The table in settings.c explains each field. */
#ifndef CONFIG_SETTINGS_H
#define CONFIG_SETTINGS_H

#include "support/parameters.h"

/* Each mode fuses what the one before it does, and more. */
enum fusion_mode {
    FUSION_NONE,
    FUSION_CONS_SBR,
    FUSION_CONS_SBR64,
    FUSION_CONS,
    FUSION_HELIOS,
};

struct cache_settings {
    uint64_t bytes;
    uint64_t ways;
    uint64_t latency_cycles;
    uint64_t outstanding_misses;
};

/* Per access, in femtojoules. */
struct queue_energy {
    uint64_t search_fj;
    uint64_t read_fj;
    uint64_t write_fj;
};

enum {
    MOST_OVERLAPPING_PAIRS = 8,
    MOST_HISTORY_ENTRIES = 64
};

struct settings {
    uint64_t functional;
    uint64_t check_invariants;

    /* The fields from here to `sq_energy` describe the core; the others belong to a run. */
    uint64_t fusion; /* enum fusion_mode */
    uint64_t pair_span_bytes;
    uint64_t register_read_ports;
    uint64_t register_write_ports;
    uint64_t helios_distance;
    uint64_t helios_overlap;
    uint64_t helios_load_history;
    uint64_t helios_store_history;
    uint64_t helios_sets;
    uint64_t helios_selector_entries;

    uint64_t perfect_branches;
    uint64_t perfect_caches;

    uint64_t fetch_width;
    uint64_t decode_width;
    uint64_t rename_width;
    uint64_t commit_width;
    uint64_t decode_queue_entries;
    uint64_t rob_entries;
    uint64_t iq_entries;
    uint64_t lq_entries;
    uint64_t sq_entries;

    uint64_t alu_ports;
    uint64_t multiply_ports;
    uint64_t branch_ports;
    uint64_t branch_shares_alu;
    uint64_t load_ports;
    uint64_t store_address_ports;
    uint64_t store_data_ports;
    uint64_t float_ports;
    uint64_t float_arithmetic_ports;
    uint64_t float_divide_ports;
    uint64_t float_shares_alu;

    uint64_t alu_cycles;
    uint64_t multiply_cycles;
    uint64_t divide_cycles;
    uint64_t float_add_cycles;
    uint64_t float_multiply_cycles;
    uint64_t float_fma_cycles;
    uint64_t float_simple_cycles;
    uint64_t float_convert_cycles;
    uint64_t float_divide_cycles;
    uint64_t float_sqrt_cycles;
    uint64_t system_cycles;
    uint64_t forward_cycles;

    uint64_t misprediction_cycles;
    uint64_t btb_entries;
    uint64_t btb_ways;
    uint64_t return_stack_entries;
    uint64_t indirect_entries;
    uint64_t dependence_entries;

    uint64_t line_bytes;
    struct cache_settings l1i;
    struct cache_settings l1d;
    struct cache_settings l2;
    struct cache_settings llc; /* Its size is that of one bank. */
    uint64_t llc_banks;
    uint64_t l1d_write_ports;
    uint64_t memory_latency_cycles;
    uint64_t prefetch_degree;
    uint64_t prefetch_entries;

    uint64_t l1d_read_fj;
    uint64_t l1d_write_fj;
    struct queue_energy lq_energy;
    struct queue_energy sq_energy;

    uint64_t guest_memory_bytes;
    uint64_t guest_instructions;
};

extern const struct parameter_table settings_table;

/* Whether presets and core files set it. */
static inline bool describes_core(const struct parameter *parameter)
{
    return parameter->offset >= offsetof(struct settings, fusion) &&
           parameter->offset < offsetof(struct settings, sq_energy) + sizeof(struct queue_energy);
}

/* Whether the values, each within its own bounds, also fit together. */
bool settings_check(const struct settings *settings, struct diagnostic *error);

/* Cycles from fetching a branch to resolving it, when nothing holds it up. */
static inline uint64_t front_end_depth_cycles(const struct settings *settings)
{
    enum {
        DECODE_RENAME_EXECUTE_CYCLES = 3
    };
    return settings->l1i.latency_cycles + DECODE_RENAME_EXECUTE_CYCLES;
}

#endif
