/* fusesim compare: several builds of one program on the same cores, with the same input. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/message.h"
#include "sim/comparison.h"
#include "sim/input.h"
#include "sim/interrupt.h"
#include "sim/program.h"
#include "sim/subcommands.h"

struct comparison {
    const struct request *request;
    struct contestant *contestants;
    size_t count;     /* How many are set up, at least in part. */
    size_t run_count; /* How many have run; fewer after Ctrl-C. */
    const char **arguments;
    int input;
    struct output json;
};

/* An empty list offers one choice, the default. */
static size_t choice_count(const struct word_list *list)
{
    return list->count > 0 ? list->count : 1;
}

static const char *choice(const struct word_list *list, size_t index)
{
    return list->count > 0 ? list->words[index] : NULL;
}

/* `source` may be FILE:SET. */
static bool is_pipe(const char *source)
{
    const char *colon = strrchr(source, ':');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", colon ? (int)(colon - source) : 0, source);

    struct stat file;
    return (stat(source, &file) == 0 || stat(path, &file) == 0) && S_ISFIFO(file.st_mode);
}

/* Each row reads its own files, and would find a pipe empty, or wait on it for ever. */
static bool serves_all_rows(const struct word_list *sources, size_t row_count)
{
    for (size_t index = 0; row_count > sources->count && index < sources->count; index++) {
        if (is_pipe(sources->words[index])) {
            return message_error("'%s' is a pipe, but several rows must read it; save it as a file",
                                 sources->words[index]);
        }
    }
    return true;
}

static bool add_models(struct simulation *simulation)
{
    const struct word_list *cores = &simulation->request->cores;
    const struct word_list *modes = &simulation->request->modes;
    const struct word_list *sets = &simulation->request->rule_sets;
    for (size_t core = 0; core < choice_count(cores); core++) {
        for (size_t mode = 0; mode < choice_count(modes); mode++) {
            for (size_t set = 0; set < choice_count(sets); set++) {
                struct variant variant = {choice(cores, core), choice(modes, mode),
                                          choice(sets, set)};
                if (!simulation_add_model(simulation, variant)) {
                    return false;
                }
            }
        }
    }
    return true;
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
    contestant->simulation.request = comparison->request;
    contestant->simulation.source = program;
    return request_spares_inputs(comparison->request, program) &&
           add_models(&contestant->simulation) &&
           program_load(&contestant->simulation, comparison->arguments, comparison->input, output);
}

/* Loads every program before any runs, so that a bad one is found at once. */
static bool prepare(struct comparison *comparison)
{
    const struct request *request = comparison->request;
    const struct word_list *programs = &request->operands;
    size_t count = programs->count;
    size_t row_count = count * choice_count(&request->cores) * choice_count(&request->modes) *
                       choice_count(&request->rule_sets);
    if (row_count < 2) {
        message_error(
            "needs two programs, modes, rule sets or cores; see 'fusesim compare --help'");
        return false;
    }
    if (!serves_all_rows(&request->cores, row_count) ||
        !serves_all_rows(&request->rule_sets, row_count)) {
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
    for (size_t index = 0; index < request->after_dashes.count; index++) {
        comparison->arguments[index + 1] = request->after_dashes.words[index];
    }

    comparison->input = input_capture(request->input_path);
    bool ready = comparison->input >= 0;
    for (size_t index = 0; ready && index < count; index++) {
        ready = add_contestant(comparison, &comparison->contestants[index], programs->words[index]);
    }
    return ready && (!request->json_path || output_open(&comparison->json, request->json_path));
}

static bool run_all(struct comparison *comparison)
{
    interrupt_catch();
    do {
        lseek(comparison->input, 0, SEEK_SET);
        if (!program_run(&comparison->contestants[comparison->run_count++].simulation)) {
            return false;
        }
    } while (comparison->run_count < comparison->count && interrupt_signal() == 0);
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

static bool same_result(const struct contestant *contestant, const struct contestant *first)
{
    const struct simulation *ours = &contestant->simulation;
    const struct simulation *theirs = &first->simulation;
    if (ours->exit_code != theirs->exit_code) {
        return message_error("%s exits with %d, but %s with %d", ours->source, ours->exit_code,
                             theirs->source, theirs->exit_code);
    }
    return same_contents(contestant->output, first->output) ||
           message_error("the output of %s differs from that of %s", ours->source, theirs->source);
}

/* Marks each program that disagrees with the first. True if all ran to their end and none does. */
static bool check_results(struct comparison *comparison)
{
    const struct contestant *first = &comparison->contestants[0];
    bool agreed = comparison->run_count == comparison->count;
    for (size_t index = 0; index < comparison->run_count; index++) {
        struct contestant *contestant = &comparison->contestants[index];
        bool has_ended = contestants_both_ended(contestant, first);
        contestant->disagrees = has_ended && !same_result(contestant, first);
        agreed &= has_ended && !contestant->disagrees;
    }
    return agreed;
}

static json_t *json_of_comparison(const struct comparison *comparison, bool agreed)
{
    bool is_partial = comparison->run_count < comparison->count;
    for (size_t index = 0; index < comparison->run_count; index++) {
        is_partial |= simulation_is_partial(&comparison->contestants[index].simulation);
    }

    json_t *document = json_pack("{s:i, s:b, s:b}", "schema", JSON_SCHEMA, "partial", is_partial,
                                 "outputs_match", agreed);
    return json_with(document, "runs",
                     json_of_rows(comparison->contestants, comparison->run_count));
}

static int report(struct comparison *comparison)
{
    const char *json_path = comparison->request->json_path;
    bool agreed = check_results(comparison);
    comparison_warn_of_unequal_work(comparison->contestants, comparison->run_count);
    simulation_warn_of_uncounted_pairs(&comparison->contestants[0].simulation);

    if (comparison->json.stream != stdout) {
        comparison_print(comparison->contestants, comparison->run_count);
    }
    if (json_path && !json_write(json_of_comparison(comparison, agreed), &comparison->json)) {
        return EXIT_OWN_ERROR;
    }
    return agreed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int compare(const struct request *request)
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
    .name = "compare",
    .summary = "run several builds of a program, and print the time saved",
    .usage = "[OPTION...] PROGRAM PROGRAM... [-- ARG...]",
    .description =
        "Runs each program with the same arguments and input, and prints its time and energy "
        "against\n"
        "the first row. Repeat --core, --fusion or --rules to get a row for each. The exit code is "
        "1\n"
        "if the programs' output or exit codes differ or one does not finish, and 125 for an "
        "error.\n",
    .example = "--fusion none --fusion cons-sbr64 ./stock ./caif -- 100",
    .options =
        OPTIONS_CORE | OPTIONS_SIMULATION | OPTIONS_REGION | OPTIONS_GUEST | OPTIONS_COMPARISON,
    .run = compare,
};
