/* libfusesim from start to end: a configuration, a guest, its cores, a run and the statistics. */
#include "simulation.h"

#include "fail.h"

fusesim_config *create_config(const char *core)
{
    fusesim_config *config;
    fusesim_status status = fusesim_config_create(&config);
    if (status != FUSESIM_OK) {
        fail(fusesim_status_text(status)); /* There is no handle to ask. */
    }
    if (fusesim_config_load(config, core) != FUSESIM_OK) {
        fail(fusesim_config_error(config));
    }
    return config;
}

fusesim_guest *load_guest(const fusesim_config *config, const char *path, int input)
{
    fusesim_guest *guest;
    fusesim_status status = fusesim_guest_create(config, &guest);
    if (status != FUSESIM_OK) {
        fail(fusesim_status_text(status));
    }
    if (fusesim_guest_set_stream(guest, 0, input) != FUSESIM_OK ||
        fusesim_guest_clear_folders(guest) != FUSESIM_OK ||
        fusesim_guest_load(guest, path, NULL, NULL) != FUSESIM_OK) {
        fail(fusesim_guest_error(guest));
    }
    return guest;
}

static uint64_t function_address(fusesim_guest *guest, const char *name)
{
    fusesim_symbol symbol = {.size = sizeof symbol};
    if (fusesim_guest_symbol_named(guest, name, &symbol) != FUSESIM_OK) {
        fail(fusesim_guest_error(guest));
    }
    if (!symbol.name) {
        fail("the program has no function of that name");
    }
    return symbol.address;
}

fusesim_core *create_core(fusesim_config *config, fusesim_guest *guest, const char *function)
{
    fusesim_core *core;
    if (fusesim_core_create(config, &core) != FUSESIM_OK) {
        fail(fusesim_config_error(config));
    }

    fusesim_region region = {
        .size = sizeof region,
        .scope = FUSESIM_SCOPE_FUNCTION,
        .function_address = function_address(guest, function),
        .warmup_instructions = FUSESIM_WARMUP_ALL, /* All that runs earlier warms the caches. */
    };
    if (fusesim_core_set_region(core, &region) != FUSESIM_OK) {
        fail(fusesim_core_error(core));
    }
    return core;
}

void run_to_end(fusesim_guest *guest, fusesim_core *const *cores, size_t core_count)
{
    fusesim_guest_result result = {.size = sizeof result};
    if (fusesim_guest_run(guest, cores, core_count, UINT64_MAX) != FUSESIM_OK ||
        fusesim_guest_get_result(guest, &result) != FUSESIM_OK) {
        fail(fusesim_guest_error(guest));
    }

    /* To the simulator, a crash is a result like any other. To an experiment it is not. */
    if (result.state != FUSESIM_GUEST_EXITED) {
        fail(result.cause);
    }
    if (result.exit_code != 0) {
        fail("the program's exit code is not 0");
    }
}

double statistic(fusesim_core *core, const char *name)
{
    double value;
    if (fusesim_core_statistic(core, name, &value) != FUSESIM_OK) {
        fail(fusesim_core_error(core));
    }
    return value;
}
