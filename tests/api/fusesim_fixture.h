/* One handle of each kind in libfusesim, for generate_calls.py. */
#ifndef API_FUSESIM_FIXTURE_H
#define API_FUSESIM_FIXTURE_H

#include "fusesim/fusesim.h"
#include "harness/suite.h"

#define ASSERT_OK(call) ck_assert_int_eq(call, FUSESIM_OK)

struct fixture {
    fusesim_config *config;
    fusesim_core *core;
    fusesim_guest *guest;
    fusesim_profile *profile;
    fusesim_trace *trace;
};

static void some_fusesim_listener(void *context, const fusesim_event *event)
{
    (void)context;
    (void)event;
}

/* Some functions look at their arguments only once the handle has results. */
static void use_handles(const struct fixture *with)
{
    ASSERT_OK(fusesim_guest_load(with->guest, GUEST_PROGRAM, NULL, NULL));
    ASSERT_OK(fusesim_guest_run(with->guest, &with->core, 1, UINT64_MAX));
}

static struct fixture fixture_open(bool is_used)
{
    struct fixture with;
    ASSERT_OK(fusesim_config_create(&with.config));
    ASSERT_OK(fusesim_config_set(with.config, "functional", "on"));
    ASSERT_OK(fusesim_core_create(with.config, &with.core));
    ASSERT_OK(fusesim_core_enable_profile(with.core));
    ASSERT_OK(fusesim_guest_create(with.config, &with.guest));
    ASSERT_OK(fusesim_trace_create(&with.core, 1, &with.trace));
    if (is_used) {
        use_handles(&with);
    }
    ASSERT_OK(fusesim_profile_create(with.core, NULL, &with.profile));
    return with;
}

static void fixture_close(const struct fixture *with)
{
    fusesim_profile_destroy(with->profile);
    fusesim_trace_destroy(with->trace);
    fusesim_guest_destroy(with->guest);
    fusesim_core_destroy(with->core);
    fusesim_config_destroy(with->config);
}

#endif
