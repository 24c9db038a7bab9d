/* fusesim run: one program on one core. The guest's streams and exit code pass through. */
#include <unistd.h>

#include "common/message.h"
#include "sim/interrupt.h"
#include "sim/program.h"
#include "sim/results.h"
#include "sim/subcommands.h"

static bool simulate(struct simulation *simulation, struct results *results)
{
    const struct request *request = simulation->request;
    if (!simulation_add_model(simulation, last_variant(request)) ||
        !program_load(simulation, request->operands.words, STDIN_FILENO, STDOUT_FILENO) ||
        !results_open(results, simulation)) {
        return false;
    }

    interrupt_catch();
    return program_run(simulation) && results_write(results, simulation, stderr);
}

static int run(const struct request *request)
{
    if (request->operands.count == 0) {
        message_error("no program; see 'fusesim run --help'");
        return EXIT_OWN_ERROR;
    }

    struct simulation simulation = {.request = request, .source = request->operands.words[0]};
    struct results results = {0};
    int code = simulate(&simulation, &results) ? simulation.exit_code : EXIT_OWN_ERROR;

    results_release(&results);
    simulation_release(&simulation);
    return code;
}

const struct subcommand run_subcommand = {
    .name = "run",
    .summary = "run a program on a simulated core",
    .usage = "[OPTION...] PROGRAM [ARG...]",
    .description =
        "Runs an RV64 Linux program on a simulated core. Without --json, a summary goes to "
        "stderr.\n"
        "The exit code is the program's, 128 plus the signal for a fault, or 125 for an error.\n"
        "Ctrl-C still writes the statistics so far, marked as partial.\n",
    .example = "--fusion cons-sbr --set rob_entries=128 --json result.json ./program",
    .options = OPTIONS_CORE | OPTIONS_SIMULATION | OPTIONS_REPORT | OPTIONS_REGION | OPTIONS_GUEST,
    .run = run,
};
