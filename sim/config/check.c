/* Refuses a core that cannot be built, and names the parameters at fault. */
#include <inttypes.h>

#include "config/settings.h"

static bool at_most(const char *name, uint64_t value, const char *limit_name, uint64_t limit,
                    struct diagnostic *error)
{
    return value <= limit || FAIL(error, false, "%s (%" PRIu64 ") must not exceed %s (%" PRIu64 ")",
                                  name, value, limit_name, limit);
}

static bool power_of_two(const char *name, uint64_t value, struct diagnostic *error)
{
    return is_power_of_two(value) ||
           FAIL(error, false, "%s (%" PRIu64 ") must be a power of two", name, value);
}

static bool multiple(const char *name, uint64_t value, const char *unit_name, uint64_t unit,
                     struct diagnostic *error)
{
    return value % unit == 0 ||
           FAIL(error, false, "%s (%" PRIu64 ") must be a multiple of %s (%" PRIu64 ")", name,
                value, unit_name, unit);
}

#define AT_MOST(field, limit) at_most(#field, settings->field, #limit, settings->limit, error)
#define POWER_OF_TWO(field) power_of_two(#field, settings->field, error)
#define WHOLE_SETS(size_name, level)                                        \
    multiple(size_name, settings->level.bytes, #level "_ways x line_bytes", \
             settings->level.ways * settings->line_bytes, error)

static bool check_ports(const struct settings *settings, struct diagnostic *error)
{
    return AT_MOST(multiply_ports, alu_ports) && AT_MOST(float_arithmetic_ports, float_ports) &&
           AT_MOST(float_divide_ports, float_ports) &&
           (!settings->branch_shares_alu || AT_MOST(branch_ports, alu_ports)) &&
           (!settings->float_shares_alu || AT_MOST(float_ports, alu_ports));
}

static bool check_caches(const struct settings *settings, struct diagnostic *error)
{
    return POWER_OF_TWO(line_bytes) && AT_MOST(pair_span_bytes, line_bytes) &&
           WHOLE_SETS("l1i_bytes", l1i) && WHOLE_SETS("l1d_bytes", l1d) &&
           WHOLE_SETS("l2_bytes", l2) && WHOLE_SETS("llc_bank_bytes", llc) &&
           POWER_OF_TWO(prefetch_entries);
}

static bool check_predictors(const struct settings *settings, struct diagnostic *error)
{
    return multiple("btb_entries", settings->btb_entries, "btb_ways", settings->btb_ways, error) &&
           POWER_OF_TWO(indirect_entries) && POWER_OF_TWO(dependence_entries) &&
           POWER_OF_TWO(helios_sets) && POWER_OF_TWO(helios_selector_entries) &&
           at_most("l1i_latency_cycles + 2", front_end_depth_cycles(settings) - 1,
                   "misprediction_cycles", settings->misprediction_cycles, error);
}

bool settings_check(const struct settings *settings, struct diagnostic *error)
{
    return check_ports(settings, error) && check_caches(settings, error) &&
           check_predictors(settings, error);
}
