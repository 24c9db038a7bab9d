/* fusesim compare: several builds of one program on the same core, with the same input. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/message.h"
#include "sim/input.h"
#include "sim/json.h"
#include "sim/subcommands.h"

static const char help[] =
    "usage: fusesim compare [OPTION...] PROGRAM PROGRAM... [-- ARG...]\n"
    "\n"
    "Runs each program with the same arguments and input, and prints the time saved against the\n"
    "first row. Repeat --fusion to get a row for each mode. The exit code is 1 if the programs'\n"
    "output or exit codes differ or one faults, and 125 for an error.\n"
    "\n" HELP_CORE_OPTIONS HELP_SIMULATION_OPTIONS
    "  --input FILE       what each program reads (default: stdin, unless it is a terminal)\n"
    "\n"
    "Example: fusesim compare --fusion none --fusion cons-sbr64 ./stock ./caif -- 100\n";

struct contestant {
    struct simulation simulation;
    int output; /* What it wrote to stdout. */
};

struct comparison {
    struct request *request;
    struct contestant *contestants;
    size_t count; /* How many are set up, at least in part. */
    const char **arguments;
    int input;
    struct output json;
};

static bool add_cores(struct request *request, struct simulation *simulation)
{
    for (size_t index = 0; index < request->modes.count; index++) {
        if (!request_set(request, "fusion", request->modes.words[index]) ||
            !simulation_add_core(simulation, request)) {
            return false;
        }
    }
    return simulation->core_count > 0 || simulation_add_core(simulation, request);
}

static bool add_contestant(struct comparison *comparison, struct contestant *contestant,
                           const char *program)
{
    int output = memfd_create("output", MFD_CLOEXEC);
    if (output < 0) {
        message_error("cannot keep the output of %s: %s", program, strerror(errno));
        return false;
    }

    comparison->count++;
    contestant->output = output;
    return add_cores(comparison->request, &contestant->simulation) &&
           simulation_load(&contestant->simulation, comparison->request, program,
                           comparison->arguments, comparison->input, output);
}

/* Loads every program before any runs, so that a bad one is found at once. */
static bool prepare(struct comparison *comparison)
{
    const struct request *request = comparison->request;
    const struct word_list *programs = &request->operands;
    size_t count = programs->count;
    if (count == 0 || (count == 1 && request->modes.count < 2)) {
        message_error("needs two programs or two modes; see 'fusesim compare --help'");
        return false;
    }

    comparison->contestants = calloc(count, sizeof *comparison->contestants);
    comparison->arguments = calloc(request->after_dashes.count + 2, sizeof *comparison->arguments);
    if (!comparison->contestants || !comparison->arguments) {
        message_error("out of memory");
        return false;
    }

    /* All get the first one's name, which could otherwise show in their output. */
    comparison->arguments[0] = programs->words[0];
    memcpy(comparison->arguments + 1, request->after_dashes.words,
           request->after_dashes.count * sizeof *comparison->arguments);

    comparison->input = input_capture(request->input_path);
    bool ready = comparison->input >= 0;
    for (size_t index = 0; ready && index < count; index++) {
        ready = add_contestant(comparison, &comparison->contestants[index], programs->words[index]);
    }
    return ready && (!request->json_path || output_open(&comparison->json, request->json_path));
}

static bool run_all(struct comparison *comparison)
{
    for (size_t index = 0; index < comparison->count; index++) {
        lseek(comparison->input, 0, SEEK_SET);
        if (!simulation_run(&comparison->contestants[index].simulation)) {
            return false;
        }
    }
    return input_was_complete(comparison->request->input_path);
}

static bool same_contents(int left, int right)
{
    char left_bytes[4096];
    char right_bytes[sizeof left_bytes];
    for (off_t offset = 0;; offset += sizeof left_bytes) {
        ssize_t length = pread(left, left_bytes, sizeof left_bytes, offset);
        if (length < 0 || pread(right, right_bytes, sizeof right_bytes, offset) != length ||
            memcmp(left_bytes, right_bytes, length) != 0) {
            return false;
        }
        if (length == 0) {
            return true;
        }
    }
}

static bool agrees(const struct contestant *contestant, const struct contestant *first)
{
    const struct simulation *ours = &contestant->simulation;
    const struct simulation *theirs = &first->simulation;
    if (ours->result.state != FUSESIM_GUEST_EXITED ||
        theirs->result.state != FUSESIM_GUEST_EXITED) {
        return false;
    }
    if (ours->result.exit_code != theirs->result.exit_code) {
        return message_error("%s exits with %d, but %s with %d", ours->program,
                             ours->result.exit_code, theirs->program, theirs->result.exit_code);
    }
    return same_contents(contestant->output, first->output) ||
           message_error("the output of %s differs from that of %s", ours->program,
                         theirs->program);
}

static bool all_agree(const struct comparison *comparison)
{
    bool agreed = true;
    for (size_t index = 0; index < comparison->count; index++) {
        agreed &= agrees(&comparison->contestants[index], &comparison->contestants[0]);
    }
    return agreed;
}

/* In percent of the first row's cycles; NAN without timing. */
static double time_saved(const struct comparison *comparison, fusesim_core *core)
{
    double baseline = statistic(comparison->contestants[0].simulation.cores[0], "cycles");
    return baseline > 0 ? 100 * (1 - statistic(core, "cycles") / baseline) : NAN;
}

static void print_table(const struct comparison *comparison)
{
    bool timed = !isnan(statistic(comparison->contestants[0].simulation.cores[0], "cycles"));
    printf("%-10s %14s %7s", "fusion", "instructions", "paired");
    if (timed) {
        printf(" %14s %5s %7s", "cycles", "IPC", "saved");
    }
    puts("  program");

    for (size_t index = 0; index < comparison->count; index++) {
        const struct simulation *simulation = &comparison->contestants[index].simulation;
        for (size_t row = 0; row < simulation->core_count; row++) {
            fusesim_core *core = simulation->cores[row];
            printf("%-10s %14.0f %6.1f%%", simulation->modes[row], statistic(core, "instructions"),
                   statistic(core, "paired_share"));
            if (timed) {
                printf(" %14.0f %5.2f %+6.1f%%", statistic(core, "cycles"), statistic(core, "ipc"),
                       time_saved(comparison, core));
            }
            printf("  %s\n", simulation->program);
        }
    }
}

static bool add_json_rows(const struct comparison *comparison, const struct simulation *simulation,
                          json_t *runs)
{
    for (size_t row = 0; row < simulation->core_count; row++) {
        json_t *run = json_of_run(simulation, row, comparison->request->config);
        double saved = time_saved(comparison, simulation->cores[row]);
        if (json_array_append_new(runs, run) != 0 ||
            (!isnan(saved) && json_object_set_new(run, "time_saved", json_real(saved)) != 0)) {
            return false;
        }
    }
    return true;
}

static json_t *json_of_comparison(const struct comparison *comparison, bool agreed)
{
    json_t *runs = json_array();
    for (size_t index = 0; index < comparison->count; index++) {
        if (!add_json_rows(comparison, &comparison->contestants[index].simulation, runs)) {
            json_decref(runs);
            return NULL;
        }
    }
    return json_pack("{s:i, s:b, s:o}", "schema", JSON_SCHEMA, "outputs_match", agreed, "runs",
                     runs);
}

static int report(struct comparison *comparison)
{
    const char *json_path = comparison->request->json_path;
    if (!json_path || strcmp(json_path, "-") != 0) {
        print_table(comparison);
    }

    bool agreed = all_agree(comparison);
    if (json_path && !json_write(json_of_comparison(comparison, agreed), &comparison->json)) {
        return EXIT_OWN_ERROR;
    }
    return agreed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int compare(struct request *request)
{
    struct comparison comparison = {.request = request, .input = -1};
    int code = prepare(&comparison) && run_all(&comparison) ? report(&comparison) : EXIT_OWN_ERROR;

    output_abandon(&comparison.json);
    for (size_t index = 0; index < comparison.count; index++) {
        simulation_release(&comparison.contestants[index].simulation);
        close(comparison.contestants[index].output);
    }
    if (comparison.input >= 0) {
        close(comparison.input);
    }
    free(comparison.contestants);
    free(comparison.arguments);
    return code;
}

const struct subcommand compare_subcommand = {
    "compare", "run several builds of a program, and print the time saved",
    help,      OPTIONS_CORE | OPTIONS_SIMULATION | OPTIONS_COMPARISON,
    compare,
};
