/* fusesim run: one program on one core. The guest's streams and exit code pass through. */
#include <math.h>
#include <unistd.h>

#include "common/message.h"
#include "sim/json.h"
#include "sim/subcommands.h"

static const char help[] =
    "usage: fusesim run [OPTION...] PROGRAM [ARG...]\n"
    "\n"
    "Runs an RV64 Linux program on a simulated core. Without --json, a summary goes to stderr.\n"
    "The exit code is the program's, 128 plus the signal for a fault, or 125 for an error.\n"
    "\n" HELP_CORE_OPTIONS HELP_SIMULATION_OPTIONS "\n"
    "Example: fusesim run --fusion cons-sbr --set rob_entries=128 --json result.json ./program\n";

static void print_summary(const struct simulation *simulation)
{
    fusesim_core *core = simulation->cores[0];
    fprintf(stderr, "fusesim: %.0f instructions", statistic(core, "instructions"));
    if (!isnan(statistic(core, "cycles"))) {
        fprintf(stderr, " in %.0f cycles (IPC %.2f)", statistic(core, "cycles"),
                statistic(core, "ipc"));
    }
    fprintf(stderr, "; %.1f%% of %.0f memory accesses paired under %s\n",
            statistic(core, "paired_share"), statistic(core, "mem_ops"), simulation->modes[0]);
}

static bool simulate(struct request *request, struct simulation *simulation, struct output *json)
{
    const char **words = request->operands.words;
    if (!words[0]) {
        return message_error("no program; see 'fusesim run --help'");
    }

    /* The output opens first, so that a bad path does not cost a long run. */
    if (!simulation_add_core(simulation, request) ||
        !simulation_load(simulation, request, words[0], words, STDIN_FILENO, STDOUT_FILENO) ||
        (request->json_path && !output_open(json, request->json_path)) ||
        !simulation_run(simulation)) {
        return false;
    }

    if (request->json_path) {
        return json_write(json_of_run(simulation, 0, request->config), json);
    }
    if (simulation->result.state == FUSESIM_GUEST_EXITED) {
        print_summary(simulation);
    }
    return true;
}

static int run(struct request *request)
{
    struct simulation simulation = {0};
    struct output json = {0};
    int code = simulate(request, &simulation, &json) ? simulation.result.exit_code : EXIT_OWN_ERROR;

    output_abandon(&json);
    simulation_release(&simulation);
    return code;
}

const struct subcommand run_subcommand = {
    "run", "run a program on a simulated core", help, OPTIONS_CORE | OPTIONS_SIMULATION, run,
};
