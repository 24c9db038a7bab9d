/* A trace that feeds one core for each fusion mode. */
#ifndef TRACE_RIG_H
#define TRACE_RIG_H

#include <fusesim/fusesim.h>

#include "harness/suite.h"

enum {
    MODE_COUNT = 5
};

struct rig {
    fusesim_core *cores[MODE_COUNT];
    fusesim_trace *trace;
};

static inline struct rig rig_create(const char *core, bool is_functional)
{
    static const char *const modes[MODE_COUNT] = {"none", "cons-sbr", "cons-sbr64", "cons",
                                                  "helios"};
    fusesim_config *config;
    ck_assert_int_eq(fusesim_config_create(&config), FUSESIM_OK);
    ck_assert_int_eq(fusesim_config_load(config, core), FUSESIM_OK);
    ck_assert_int_eq(fusesim_config_set(config, "functional", is_functional ? "1" : "0"),
                     FUSESIM_OK);

    struct rig rig;
    for (size_t mode = 0; mode < MODE_COUNT; mode++) {
        ck_assert_int_eq(fusesim_config_set(config, "fusion", modes[mode]), FUSESIM_OK);
        ck_assert_int_eq(fusesim_core_create(config, &rig.cores[mode]), FUSESIM_OK);
    }
    fusesim_config_destroy(config);
    ck_assert_int_eq(fusesim_trace_create(rig.cores, MODE_COUNT, &rig.trace), FUSESIM_OK);
    return rig;
}

static inline void rig_destroy(struct rig *rig)
{
    fusesim_trace_destroy(rig->trace);
    for (size_t mode = 0; mode < MODE_COUNT; mode++) {
        fusesim_core_destroy(rig->cores[mode]);
    }
}

static inline void assert_accepted(const struct rig *rig, fusesim_status status)
{
    ck_assert_msg(status == FUSESIM_OK, "%s", fusesim_trace_error(rig->trace));
}

/* -1 for one that is not measured. */
static inline double rig_statistic(const struct rig *rig, size_t mode, const char *name)
{
    double value;
    return fusesim_core_statistic(rig->cores[mode], name, &value) == FUSESIM_OK ? value : -1;
}

static inline void assert_same_statistics(const struct rig *left, const struct rig *right)
{
    fusesim_statistic_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_statistic_describe(index, &info) == FUSESIM_OK; index++) {
        for (size_t mode = 0; mode < MODE_COUNT; mode++) {
            double ours = rig_statistic(left, mode, info.name);
            double theirs = rig_statistic(right, mode, info.name);
            ck_assert_msg(ours == theirs, "%s in mode %zu: %f, %f", info.name, mode, ours, theirs);
        }
    }
}

#endif
