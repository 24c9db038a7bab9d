/* The value of every option, and the one table that names, bounds and explains them. */
#ifndef OPTIONS_SETTINGS_H
#define OPTIONS_SETTINGS_H

#include <caif/options.h>

#include "rules/rules.h"
#include "speculate/hints/model.h"
#include "support/parameters.h"

enum {
    DEFAULT_BUDGET = 30000000,
    DEFAULT_FILE_BUDGET = 5 * DEFAULT_BUDGET,
};

enum level {
    LEVEL_OFF,
    LEVEL_PAPER,
    LEVEL_FULL,
};

enum packing {
    PACKING_OFF,
    PACKING_AUTO,
    PACKING_ALWAYS,
};

enum speculate_mode {
    SPECULATION_OFF,
    SPECULATION_AUTO,
    SPECULATION_ALWAYS,
};

enum hinting {
    HINTS_OFF,
    HINTS_DEFAULT,
    HINTS_CUSTOM,
};

struct settings {
    uint64_t level; /* An enum level. */
    uint64_t rules; /* The shipped set that `rule_set` is, or SHIPPED_SET_COUNT. */
    uint64_t points_to;
    uint64_t flow_sensitive;
    uint64_t mod_ref;
    uint64_t analysis_budget;
    uint64_t unroll;
    uint64_t unroll_limit;
    uint64_t unroll_factor;
    uint64_t separate_loops;
    uint64_t jam;
    uint64_t jam_factor;
    uint64_t remove_counters;
    uint64_t widen_counters;
    uint64_t split_sums;
    uint64_t version;
    uint64_t lift;
    uint64_t expand_copies;
    uint64_t speculate; /* An enum speculate_mode. */
    uint64_t speculate_distance;
    uint64_t speculate_threshold;
    uint64_t prefetch;
    uint64_t hints; /* An enum hinting. */
    uint64_t matching;
    uint64_t sink;
    uint64_t cost_model;
    uint64_t keep_order;
    uint64_t pack; /* An enum packing. */
    uint64_t remarks;
    uint64_t explain_branches;
    uint64_t no_volatile;
    uint64_t rename;
    uint64_t goal; /* An enum objective. */
    uint64_t budget;
    uint64_t file_budget;
    uint64_t time_limit_ms;
    uint64_t ise_read_ports;
    uint64_t ise_write_ports;
    uint64_t ise_instructions;
    uint64_t ise_area_milliadders;
    uint64_t ise_unroll_factor;
    uint64_t ise_budget;
    uint64_t vector_width;
    uint64_t partial_vectors;
    uint64_t shuffle_cycles;
    uint64_t extract_cycles;
    uint64_t free_transfers;
    uint64_t circuit_penalty;
    uint64_t circuit_budget;

    struct rule_set rule_set;
    struct hint_model hint_model;
    const struct caif_oracle *oracle; /* The caller's, or NULL. */
};

extern const struct parameter_table settings_table;

struct settings settings_default(void);

/* The default grows with a larger budget for each function, which it would otherwise defeat. */
static inline uint64_t settings_file_budget(const struct settings *settings)
{
    bool grows = settings->file_budget == DEFAULT_FILE_BUDGET && settings->budget > DEFAULT_BUDGET;
    return grows ? DEFAULT_FILE_BUDGET / DEFAULT_BUDGET * settings->budget : settings->file_budget;
}

/* The model in use, or NULL if hints are off. */
static inline const struct hint_model *settings_hint_model(const struct settings *settings)
{
    return settings->hints == HINTS_OFF ? NULL : &settings->hint_model;
}

#endif
