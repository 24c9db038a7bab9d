#include "sim/program.h"

#include <unistd.h>

#include "common/message.h"
#include "sim/interrupt.h"

/* A few milliseconds of timing, between looks at the clock and for Ctrl-C. */
enum {
    SLICE_INSTRUCTIONS = 1 << 16
};

static void on_warning(void *context, const char *message)
{
    progress_hide(context);
    message_warning("%s", message);
}

static bool on_transfer(void *context, int descriptor, bool is_write)
{
    progress_make_way(context, descriptor, is_write);
    return interrupt_signal() == 0;
}

static bool connect_streams(fusesim_guest *guest, struct progress *progress, int input, int output)
{
    return fusesim_guest_set_stream(guest, STDIN_FILENO, input) == FUSESIM_OK &&
           fusesim_guest_set_stream(guest, STDOUT_FILENO, output) == FUSESIM_OK &&
           fusesim_guest_set_warning_handler(guest, on_warning, progress) == FUSESIM_OK &&
           fusesim_guest_set_transfer_handler(guest, on_transfer, progress) == FUSESIM_OK;
}

static bool add_folders(fusesim_guest *guest, const struct word_list *paths, fusesim_access access)
{
    for (size_t index = 0; index < paths->count; index++) {
        if (fusesim_guest_add_folder(guest, paths->words[index], access) != FUSESIM_OK) {
            return false;
        }
    }
    return true;
}

static bool open_files(fusesim_guest *guest, const struct request *request)
{
    return (!request->sysroot ||
            fusesim_guest_set_sysroot(guest, request->sysroot) == FUSESIM_OK) &&
           (!request->has_no_folders || fusesim_guest_clear_folders(guest) == FUSESIM_OK) &&
           add_folders(guest, &request->folders, FUSESIM_ACCESS_READ_WRITE) &&
           add_folders(guest, &request->read_folders, FUSESIM_ACCESS_READ);
}

bool program_load(struct simulation *simulation, const char *const *arguments, int input,
                  int output)
{
    fusesim_status status = fusesim_guest_create(simulation->models[0].config, &simulation->guest);
    if (status != FUSESIM_OK) {
        return message_error("%s", fusesim_status_text(status));
    }

    const struct request *request = simulation->request;
    fusesim_guest *guest = simulation->guest;
    if (!connect_streams(guest, &simulation->progress, input, output) ||
        !open_files(guest, request) ||
        fusesim_guest_load(guest, simulation->source, arguments, request->environment.words) !=
            FUSESIM_OK) {
        return message_error("%s", fusesim_guest_error(guest));
    }
    return simulation_set_region(simulation);
}

static bool run_slice(struct simulation *simulation, fusesim_guest_result *result)
{
    fusesim_guest *guest = simulation->guest;
    if (fusesim_guest_run(guest, simulation->cores, simulation->model_count, SLICE_INSTRUCTIONS) ==
            FUSESIM_OK &&
        fusesim_guest_get_result(guest, result) == FUSESIM_OK) {
        return true;
    }
    progress_hide(&simulation->progress);
    return message_error("%s: %s", simulation->source, fusesim_guest_error(guest));
}

static void note_result(struct simulation *simulation, const fusesim_guest_result *result)
{
    simulation->exit_code = result->exit_code;
    simulation->signal_number = result->signal_number;
    if (result->state != FUSESIM_GUEST_EXITED) {
        simulation->ending = result->state == FUSESIM_GUEST_LIMITED ? ENDING_LIMIT : ENDING_FAULT;
        progress_hide(&simulation->progress);
        message_error("%s: %s", simulation->source, result->cause);
    }
}

bool program_run(struct simulation *simulation)
{
    simulation_begin(simulation);
    while (simulation_goes_on(simulation)) {
        fusesim_guest_result result = {.size = sizeof result};
        if (!run_slice(simulation, &result)) {
            return false;
        }

        /* A guest that on_transfer has stopped is no fault: the next trip finds the signal. */
        bool was_interrupted = result.state == FUSESIM_GUEST_KILLED && interrupt_signal() != 0;
        if (result.state != FUSESIM_GUEST_RUNNING && !was_interrupted) {
            note_result(simulation, &result);
            break;
        }
    }
    return simulation_end(simulation);
}
