/* Short ways to make a configuration and to read it. */
#ifndef CONFIG_PARAMETER_H
#define CONFIG_PARAMETER_H

#include <fusesim/fusesim.h>

#include "harness/suite.h"

static inline fusesim_config *new_config(const char *core)
{
    fusesim_config *config;
    ck_assert_int_eq(fusesim_config_create(&config), FUSESIM_OK);
    ck_assert_msg(fusesim_config_load(config, core) == FUSESIM_OK, "%s",
                  fusesim_config_error(config));
    return config;
}

static inline uint64_t parameter(fusesim_config *config, const char *name)
{
    uint64_t value;
    ck_assert_int_eq(fusesim_config_get(config, name, &value), FUSESIM_OK);
    return value;
}

#endif
