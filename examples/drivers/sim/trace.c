/* fusesim trace: times the commit log of a run in Spike. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/message.h"
#include "sim/interrupt.h"
#include "sim/results.h"
#include "sim/subcommands.h"

struct replay {
    struct simulation simulation;
    struct results results;
    fusesim_trace *trace;
    int log;
};

static bool report_failure(struct replay *replay, const char *reason)
{
    progress_hide(&replay->simulation.progress);
    const char *path = replay->simulation.source;
    return message_error("%s: %s", strcmp(path, "-") == 0 ? "standard input" : path, reason);
}

static bool check(struct replay *replay, fusesim_status status)
{
    return status == FUSESIM_OK || report_failure(replay, fusesim_trace_error(replay->trace));
}

/* Ctrl-C may also stop the log's writer in mid-line, so the signal counts before the end does. */
static bool read_log(struct replay *replay)
{
    char text[1 << 16];
    while (simulation_goes_on(&replay->simulation)) {
        ssize_t bytes = read(replay->log, text, sizeof text);
        if (interrupt_signal() != 0 && bytes <= 0) {
            continue;
        }
        if (bytes < 0) {
            return report_failure(replay, strerror(errno));
        }
        if (!check(replay, fusesim_trace_push_spike(replay->trace, text, bytes))) {
            return false;
        }
        if (bytes == 0) {
            return check(replay, fusesim_trace_finish(replay->trace));
        }
    }
    return true;
}

static bool prepare(struct replay *replay)
{
    struct simulation *simulation = &replay->simulation;
    const struct request *request = simulation->request;
    if (!simulation_add_model(simulation, last_variant(request)) ||
        !simulation_set_region(simulation)) {
        return false;
    }
    if (fusesim_trace_create(simulation->cores, simulation->model_count, &replay->trace) !=
        FUSESIM_OK) {
        return message_error("out of memory");
    }

    const char *path = simulation->source;
    replay->log = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    return replay->log >= 0 ? results_open(&replay->results, simulation)
                            : report_failure(replay, strerror(errno));
}

static bool simulate(struct replay *replay)
{
    struct results *results = &replay->results;
    bool stdout_is_taken = results->json.stream == stdout || results->konata.stream == stdout;

    interrupt_catch();
    simulation_begin(&replay->simulation);
    return read_log(replay) && simulation_end(&replay->simulation) &&
           results_write(results, &replay->simulation, stdout_is_taken ? stderr : stdout);
}

static int trace(const struct request *request)
{
    if (request->operands.count != 1) {
        message_error("needs one log, or '-' for stdin; see 'fusesim trace --help'");
        return EXIT_OWN_ERROR;
    }

    struct replay replay = {
        .simulation = {.request = request, .source = request->operands.words[0]},
        .log = -1,
    };
    int code = prepare(&replay) && simulate(&replay) ? replay.simulation.exit_code : EXIT_OWN_ERROR;

    if (replay.log >= 0) {
        close(replay.log);
    }
    fusesim_trace_destroy(replay.trace);
    results_release(&replay.results);
    simulation_release(&replay.simulation);
    return code;
}

const struct subcommand trace_subcommand = {
    .name = "trace",
    .summary = "time a commit log from Spike",
    .usage = "[OPTION...] LOG",
    .description =
        "Times the output of 'spike --log-commits', from a file, or from stdin if LOG is '-'.\n"
        "The log must be of one RV64 hart. Other text in it is skipped.\n",
    .example = "--fusion helios --stats commits.log",
    .options = OPTIONS_CORE | OPTIONS_SIMULATION | OPTIONS_REPORT | OPTIONS_REGION,
    .run = trace,
};
