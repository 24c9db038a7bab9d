#include "sim/simulation.h"

#include <math.h>
#include <unistd.h>

#include "common/message.h"

bool simulation_add_core(struct simulation *simulation, const struct request *request)
{
    size_t index = simulation->core_count;
    if (index == MOST_CORES) {
        return message_error("at most %d fusion modes can be compared", MOST_CORES);
    }
    if (fusesim_core_create(request->config, &simulation->cores[index]) != FUSESIM_OK) {
        return message_error("%s", fusesim_config_error(request->config));
    }
    simulation->modes[index] = request_mode(request);
    simulation->core_count++;
    return true;
}

static void print_warning(void *context, const char *message)
{
    (void)context;
    message_warning("%s", message);
}

bool simulation_load(struct simulation *simulation, const struct request *request,
                     const char *program, const char *const *arguments, int input, int output)
{
    simulation->program = program;
    fusesim_status status = fusesim_guest_create(request->config, &simulation->guest);
    if (status != FUSESIM_OK) {
        return message_error("%s", fusesim_status_text(status));
    }

    fusesim_guest *guest = simulation->guest;
    bool loaded =
        fusesim_guest_set_stream(guest, STDIN_FILENO, input) == FUSESIM_OK &&
        fusesim_guest_set_stream(guest, STDOUT_FILENO, output) == FUSESIM_OK &&
        fusesim_guest_set_warning_handler(guest, print_warning, NULL) == FUSESIM_OK &&
        fusesim_guest_load(guest, program, arguments, request->environment.words) == FUSESIM_OK;
    return loaded || message_error("%s", fusesim_guest_error(guest));
}

bool simulation_run(struct simulation *simulation)
{
    fusesim_guest *guest = simulation->guest;
    fusesim_guest_result *result = &simulation->result;
    result->size = sizeof *result;

    if (fusesim_guest_run(guest, simulation->cores, simulation->core_count, UINT64_MAX) !=
            FUSESIM_OK ||
        fusesim_guest_get_result(guest, result) != FUSESIM_OK) {
        return message_error("%s: %s", simulation->program, fusesim_guest_error(guest));
    }
    if (result->state == FUSESIM_GUEST_KILLED || result->state == FUSESIM_GUEST_LIMITED) {
        message_error("%s: %s", simulation->program, result->cause);
    }
    return true;
}

void simulation_release(struct simulation *simulation)
{
    fusesim_guest_destroy(simulation->guest);
    for (size_t index = 0; index < simulation->core_count; index++) {
        fusesim_core_destroy(simulation->cores[index]);
    }
}

double statistic(fusesim_core *core, const char *name)
{
    double value;
    return fusesim_core_statistic(core, name, &value) == FUSESIM_OK ? value : NAN;
}
