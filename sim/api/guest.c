/* The public guest: executes a program in batches, and hands each batch to the cores. */
#include "fusesim/guest.h"

#include <stdlib.h>
#include <unistd.h>

#include "api/handles.h"
#include "guest/guest.h"

/* Small enough to stay in the host's cache between the guest and the cores. */
enum {
    BATCH_RECORDS = 512
};

enum {
    EXIT_CODE_OF_SIGNAL_ZERO = 128
};

struct fusesim_guest {
    struct guest_setup setup;
    struct guest *process; /* NULL until a program is loaded. */
    uint64_t instructions;
    struct diagnostic error;
    struct record batch[BATCH_RECORDS];
};

fusesim_status fusesim_guest_create(const fusesim_config *config, fusesim_guest **guest)
{
    if (guest) {
        *guest = NULL;
    }
    if (!config || !guest) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    *guest = calloc(1, sizeof **guest);
    if (!*guest) {
        return FUSESIM_ERROR_MEMORY;
    }
    (*guest)->setup = (struct guest_setup){
        .streams = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
        .memory_limit_bytes = config->settings.guest_memory_bytes,
    };
    return FUSESIM_OK;
}

void fusesim_guest_destroy(fusesim_guest *guest)
{
    if (guest) {
        guest_destroy(guest->process);
        free(guest);
    }
}

const char *fusesim_guest_error(const fusesim_guest *guest)
{
    return guest ? guest->error.message : "";
}

static fusesim_status require_no_program(fusesim_guest *guest)
{
    if (!guest) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    return guest->process ? FAIL(&guest->error, FUSESIM_ERROR_STATE, "a program is already loaded")
                          : FUSESIM_OK;
}

static fusesim_status require_program(fusesim_guest *guest)
{
    if (!guest) {
        return FUSESIM_ERROR_ARGUMENT;
    }
    return guest->process ? FUSESIM_OK
                          : FAIL(&guest->error, FUSESIM_ERROR_STATE, "no program is loaded");
}

fusesim_status fusesim_guest_set_stream(fusesim_guest *guest, int stream, int descriptor)
{
    fusesim_status status = require_no_program(guest);
    if (status != FUSESIM_OK) {
        return status;
    }
    if (stream < STDIN_FILENO || stream > STDERR_FILENO || descriptor < 0) {
        return FAIL(&guest->error, FUSESIM_ERROR_ARGUMENT,
                    "cannot connect stream %d to descriptor %d", stream, descriptor);
    }
    guest->setup.streams[stream] = descriptor;
    return FUSESIM_OK;
}

fusesim_status fusesim_guest_set_warning_handler(fusesim_guest *guest,
                                                 fusesim_warning_handler *handler, void *context)
{
    fusesim_status status = require_no_program(guest);
    if (status == FUSESIM_OK) {
        guest->setup.warn = handler;
        guest->setup.warn_context = context;
    }
    return status;
}

fusesim_status fusesim_guest_load(fusesim_guest *guest, const char *path,
                                  const char *const *arguments, const char *const *environment)
{
    fusesim_status status = require_no_program(guest);
    if (status != FUSESIM_OK) {
        return status;
    }
    if (!path) {
        return FAIL(&guest->error, FUSESIM_ERROR_ARGUMENT, "no program was named");
    }

    const char *only_path[] = {path, NULL};
    const char *nothing[] = {NULL};
    struct guest_setup setup = guest->setup;
    setup.path = path;
    setup.arguments = arguments ? arguments : only_path;
    setup.environment = environment ? environment : nothing;
    return guest_create(&setup, &guest->process, &guest->error);
}

static bool is_running(const fusesim_guest *guest)
{
    return guest_outcome(guest->process)->state == GUEST_RUNNING;
}

static fusesim_status feed(fusesim_guest *guest, fusesim_core *core, size_t count)
{
    if (!core) {
        return FAIL(&guest->error, FUSESIM_ERROR_ARGUMENT, "a core is NULL");
    }

    fusesim_status status = core_consume(core, guest->batch, count);
    if (status == FUSESIM_OK && !is_running(guest)) {
        status = fusesim_core_finish(core);
    }
    return status == FUSESIM_OK ? status
                                : FAIL(&guest->error, status, "%s", fusesim_core_error(core));
}

fusesim_status fusesim_guest_run(fusesim_guest *guest, fusesim_core *const *cores,
                                 size_t core_count, uint64_t most_instructions)
{
    fusesim_status status = require_program(guest);
    if (status == FUSESIM_OK && !cores && core_count > 0) {
        return FAIL(&guest->error, FUSESIM_ERROR_ARGUMENT, "the list of cores is NULL");
    }

    while (status == FUSESIM_OK && most_instructions > 0 && is_running(guest)) {
        size_t count =
            guest_execute(guest->process, guest->batch, min_u64(most_instructions, BATCH_RECORDS));
        guest->instructions += count;
        most_instructions -= count;
        for (size_t index = 0; index < core_count && status == FUSESIM_OK; index++) {
            status = feed(guest, cores[index], count);
        }
    }

    if (status == FUSESIM_OK && guest_outcome(guest->process)->state == GUEST_REFUSED) {
        return FAIL(&guest->error, FUSESIM_ERROR_UNSUPPORTED, "%s",
                    guest_outcome(guest->process)->cause.message);
    }
    return status;
}

fusesim_status fusesim_guest_get_result(fusesim_guest *guest, fusesim_guest_result *result)
{
    static const fusesim_guest_state public_states[] = {
        [GUEST_RUNNING] = FUSESIM_GUEST_RUNNING,
        [GUEST_EXITED] = FUSESIM_GUEST_EXITED,
        [GUEST_KILLED] = FUSESIM_GUEST_KILLED,
        [GUEST_REFUSED] = FUSESIM_GUEST_REFUSED,
    };

    fusesim_status status = require_program(guest);
    if (status != FUSESIM_OK) {
        return status;
    }
    if (!result || result->size < sizeof *result) {
        return FAIL(&guest->error, FUSESIM_ERROR_ARGUMENT, "the result's size is not set");
    }

    const struct guest_outcome *outcome = guest_outcome(guest->process);
    bool killed = outcome->state == GUEST_KILLED;
    *result = (fusesim_guest_result){
        .size = result->size,
        .state = public_states[outcome->state],
        .exit_code =
            killed ? EXIT_CODE_OF_SIGNAL_ZERO + outcome->signal_number : outcome->exit_code,
        .signal_number = killed ? outcome->signal_number : 0,
        .instructions = guest->instructions,
        .cause = outcome->cause.message,
    };
    return FUSESIM_OK;
}
