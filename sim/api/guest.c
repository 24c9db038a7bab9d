/* The public guest: executes a program in batches, and hands each batch to the cores. */
#include "fusesim/guest.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/handles.h"
#include "guest/guest.h"
#include "support/sized.h"
#include "support/vector.h"

/* Small enough to stay in the host's cache between the guest and the cores. */
enum {
    BATCH_RECORDS = 512
};

enum {
    EXIT_CODE_OF_SIGNAL_ZERO = 128
};

struct fusesim_guest {
    struct guest_setup setup;
    VECTOR(struct guest_folder) folders;
    bool has_chosen_folders;
    bool has_chosen_sysroot;
    struct arena arena;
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
        .instruction_limit = config->settings.guest_instructions,
    };
    return FUSESIM_OK;
}

void fusesim_guest_destroy(fusesim_guest *guest)
{
    if (guest) {
        guest_destroy(guest->process);
        arena_release(&guest->arena);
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

fusesim_status fusesim_guest_set_transfer_handler(fusesim_guest *guest,
                                                  fusesim_transfer_handler *handler, void *context)
{
    fusesim_status status = require_no_program(guest);
    if (status == FUSESIM_OK) {
        guest->setup.gate = (struct transfer_gate){handler, context};
    }
    return status;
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

/* Gives the path of a folder that is absolute and free of symbolic links. */
static fusesim_status locate_folder(fusesim_guest *guest, const char *path, const char **located)
{
    char *text = ARENA_NEW(&guest->arena, char, PATH_MAX);
    if (!text) {
        return FAIL(&guest->error, FUSESIM_ERROR_MEMORY, "out of memory");
    }

    struct stat status;
    if (!realpath(path, text) || stat(text, &status) != 0) {
        return FAIL(&guest->error, FUSESIM_ERROR_IO, "%s: %s", path,
                    strerror_r(errno, text, PATH_MAX));
    }
    if (!S_ISDIR(status.st_mode)) {
        return FAIL(&guest->error, FUSESIM_ERROR_IO, "%s: is not a folder", path);
    }
    *located = text;
    return FUSESIM_OK;
}

fusesim_status fusesim_guest_set_sysroot(fusesim_guest *guest, const char *path)
{
    const char *sysroot = NULL;
    fusesim_status status = require_no_program(guest);
    if (status == FUSESIM_OK && path) {
        status = locate_folder(guest, path, &sysroot);
    }
    if (status == FUSESIM_OK) {
        guest->setup.sysroot = sysroot;
        guest->has_chosen_sysroot = true;
    }
    return status;
}

fusesim_status fusesim_guest_add_folder(fusesim_guest *guest, const char *path,
                                        fusesim_access access)
{
    fusesim_status status = require_no_program(guest);
    if (status != FUSESIM_OK) {
        return status;
    }
    if (!path || (access != FUSESIM_ACCESS_READ && access != FUSESIM_ACCESS_READ_WRITE)) {
        return FAIL(&guest->error, FUSESIM_ERROR_ARGUMENT, "a folder needs a path and an access");
    }

    struct guest_folder folder = {.is_writable = access == FUSESIM_ACCESS_READ_WRITE};
    status = locate_folder(guest, path, &folder.path);
    if (status != FUSESIM_OK) {
        return status;
    }
    bool is_added = VECTOR_PUSH(&guest->arena, &guest->folders, folder);
    if (!is_added) {
        return FAIL(&guest->error, FUSESIM_ERROR_MEMORY, "out of memory");
    }
    guest->has_chosen_folders = true;
    return FUSESIM_OK;
}

fusesim_status fusesim_guest_clear_folders(fusesim_guest *guest)
{
    fusesim_status status = require_no_program(guest);
    if (status == FUSESIM_OK) {
        guest->folders.count = 0;
        guest->has_chosen_folders = true;
    }
    return status;
}

/* A default that does not exist is left out: the program may well not need it. */
static fusesim_status apply_defaults(fusesim_guest *guest)
{
    const struct diagnostic earlier = guest->error;
    if ((!guest->has_chosen_sysroot &&
         fusesim_guest_set_sysroot(guest, DEFAULT_SYSROOT) == FUSESIM_ERROR_MEMORY) ||
        (!guest->has_chosen_folders &&
         fusesim_guest_add_folder(guest, ".", FUSESIM_ACCESS_READ_WRITE) == FUSESIM_ERROR_MEMORY)) {
        return FUSESIM_ERROR_MEMORY;
    }
    guest->error = earlier;
    return FUSESIM_OK;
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
    status = apply_defaults(guest);
    if (status != FUSESIM_OK) {
        return status;
    }

    const char *only_path[] = {path, NULL};
    const char *nothing[] = {NULL};
    struct guest_setup setup = guest->setup;
    setup.path = path;
    setup.folders = guest->folders.items;
    setup.folder_count = guest->folders.count;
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
    fusesim_status status = core_consume(core, guest->batch, count);
    if (status == FUSESIM_OK && !is_running(guest)) {
        status = fusesim_core_finish(core);
    }
    return status == FUSESIM_OK ? status
                                : FAIL(&guest->error, status, "%s", fusesim_core_error(core));
}

static fusesim_status report_refusal(fusesim_guest *guest)
{
    const struct guest_outcome *outcome = guest_outcome(guest->process);
    if (outcome->state == GUEST_STARVED) {
        return FAIL(&guest->error, FUSESIM_ERROR_MEMORY, "%s", outcome->cause.message);
    }
    if (outcome->state == GUEST_REFUSED) {
        return FAIL(&guest->error, FUSESIM_ERROR_UNSUPPORTED, "%s", outcome->cause.message);
    }
    return FUSESIM_OK;
}

fusesim_status fusesim_guest_run(fusesim_guest *guest, fusesim_core *const *cores,
                                 size_t core_count, uint64_t most_instructions)
{
    fusesim_status status = require_program(guest);
    if (status == FUSESIM_OK && !cores && core_count > 0) {
        return FAIL(&guest->error, FUSESIM_ERROR_ARGUMENT, "the list of cores is NULL");
    }
    if (status == FUSESIM_OK && !cores_are_distinct(cores, core_count)) {
        return FAIL(&guest->error, FUSESIM_ERROR_ARGUMENT, "a core is NULL or is listed twice");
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

    return status == FUSESIM_OK ? report_refusal(guest) : status;
}

fusesim_status fusesim_guest_get_result(fusesim_guest *guest, fusesim_guest_result *result)
{
    static const fusesim_guest_state public_states[] = {
        [GUEST_RUNNING] = FUSESIM_GUEST_RUNNING, [GUEST_EXITED] = FUSESIM_GUEST_EXITED,
        [GUEST_KILLED] = FUSESIM_GUEST_KILLED,   [GUEST_REFUSED] = FUSESIM_GUEST_REFUSED,
        [GUEST_LIMITED] = FUSESIM_GUEST_LIMITED, [GUEST_STARVED] = FUSESIM_GUEST_REFUSED,
    };

    fusesim_status status = require_program(guest);
    if (status != FUSESIM_OK) {
        return status;
    }
    if (!sized_is_usable(result)) {
        return FAIL(&guest->error, FUSESIM_ERROR_ARGUMENT, "the result's size is not set");
    }

    const struct guest_outcome *outcome = guest_outcome(guest->process);
    bool killed = outcome->state == GUEST_KILLED || outcome->state == GUEST_LIMITED;
    fusesim_guest_result filled = {
        .state = public_states[outcome->state],
        .exit_code =
            killed ? EXIT_CODE_OF_SIGNAL_ZERO + outcome->signal_number : outcome->exit_code,
        .signal_number = killed ? outcome->signal_number : 0,
        .instructions = guest->instructions,
        .cause = outcome->cause.message,
    };
    sized_write(result, &filled, sizeof filled);
    return FUSESIM_OK;
}

static fusesim_status require_symbol(fusesim_guest *guest, const fusesim_symbol *symbol)
{
    fusesim_status status = require_program(guest);
    if (status == FUSESIM_OK && !sized_is_usable(symbol)) {
        return FAIL(&guest->error, FUSESIM_ERROR_ARGUMENT, "the symbol's size is not set");
    }
    return status;
}

static void publish_symbol(const struct guest_symbol *found, fusesim_symbol *symbol)
{
    fusesim_symbol filled = {sizeof filled, found->name, found->address, found->size_bytes};
    sized_write(symbol, &filled, sizeof filled);
}

struct guest *guest_process(fusesim_guest *guest)
{
    return guest ? guest->process : NULL;
}

fusesim_status fusesim_guest_symbol_at(fusesim_guest *guest, uint64_t address,
                                       fusesim_symbol *symbol)
{
    fusesim_status status = require_symbol(guest, symbol);
    if (status == FUSESIM_OK) {
        struct guest_symbol found = {0};
        guest_symbol_at(guest->process, address, &found);
        publish_symbol(&found, symbol);
    }
    return status;
}

fusesim_status fusesim_guest_symbol_named(fusesim_guest *guest, const char *name,
                                          fusesim_symbol *symbol)
{
    fusesim_status status = require_symbol(guest, symbol);
    if (status != FUSESIM_OK) {
        return status;
    }
    if (!name) {
        return FAIL(&guest->error, FUSESIM_ERROR_ARGUMENT, "no symbol was named");
    }

    struct guest_symbol found = {0};
    guest_symbol_named(guest->process, name, &found);
    publish_symbol(&found, symbol);
    return FUSESIM_OK;
}
