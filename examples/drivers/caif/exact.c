/* caif exact: runs the exact solver on one file of assembly. */
#include "caif/assembly_options.h"
#include "caif/exact_profile.h"
#include "caif/exact_summary.h"
#include "common/input.h"
#include "common/message.h"
#include "common/solutions.h"
#include "common/solving.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: caif exact [OPTION...] IN.s [-o OUT.s]\n"
    "\n"
    "Allocates registers and schedules RISC-V assembly with a SAT solver, with fusion in the\n"
    "objective, and proves a lower bound. Every changed function is checked, and none gets a\n"
    "higher cost. '-' is a standard stream.\n"
    "\n" ASSEMBLY_OPTIONS_HELP "  --goal speed|size  what to minimize (default: speed)\n"
    "  --function NAME    solve only this one, and schedule the rest; may be repeated\n"
    "  --profile FILE     weigh blocks by the JSON of 'fusesim run --profile', not by loop depth\n"
    "  --budget WORK      for each function, such as 5M; 1M takes about a second\n"
    "  --time-limit SECONDS\n"
    "                     for the whole file; the result then depends on the host\n"
    "  --json FILE        write each function's status, costs and bound\n"
    "  --stats            print those on stderr, and add the times to the JSON\n"
    "  -q, --quiet        print neither progress nor a summary\n"
    "\n"
    "Example: caif exact --no-volatile --json kernel.json kernel.s -o fused.s\n";

#define MOST_SECONDS 1e6

enum {
    OPTION_GOAL = FIRST_OWN_OPTION,
    OPTION_FUNCTION,
    OPTION_PROFILE,
    OPTION_BUDGET,
    OPTION_TIME_LIMIT,
    OPTION_JSON,
};

static const struct option long_options[] = {
    ASSEMBLY_LONG_OPTIONS,
    {"goal", required_argument, NULL, OPTION_GOAL},
    {"function", required_argument, NULL, OPTION_FUNCTION},
    {"profile", required_argument, NULL, OPTION_PROFILE},
    {"budget", required_argument, NULL, OPTION_BUDGET},
    {"time-limit", required_argument, NULL, OPTION_TIME_LIMIT},
    {"json", required_argument, NULL, OPTION_JSON},
    {"quiet", no_argument, NULL, 'q'},
    {0},
};

struct request {
    struct assembly_options common;
    struct command functions;
    const char *input_path;
    const char *profile_path;
    const char *json_path;
    bool is_quiet;
};

/* An output that is not wanted has no stream. */
struct outputs {
    struct output text;
    struct output json;
};

static bool set_time_limit(struct pipeline *pipeline, const char *text)
{
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds >= 0.001 && seconds <= MOST_SECONDS)) {
        return message_error("--time-limit must be a number of seconds from 0.001 to %.0f, "
                             "not '%s'",
                             MOST_SECONDS, text);
    }

    char milliseconds[32];
    snprintf(milliseconds, sizeof milliseconds, "%.0f", 1000 * seconds);
    return pipeline_set(pipeline, "time_limit_ms", milliseconds);
}

static bool apply_option(struct request *request, int option, const char *word)
{
    struct pipeline *pipeline = &request->common.pipeline;
    switch (option) {
    case OPTION_GOAL:
        return pipeline_set(pipeline, "goal", optarg);
    case OPTION_FUNCTION:
        command_append(&request->functions, optarg);
        return true;
    case OPTION_PROFILE:
        request->profile_path = optarg;
        return true;
    case OPTION_BUDGET:
        return pipeline_set(pipeline, "budget", optarg);
    case OPTION_TIME_LIMIT:
        return set_time_limit(pipeline, optarg);
    case OPTION_JSON:
        request->json_path = optarg;
        return true;
    case 'q':
        request->is_quiet = true;
        return true;
    default:
        return assembly_options_apply(&request->common, "exact", option, word);
    }
}

/* Before the search, which may be long. The assembly may replace its own input. */
static bool open_outputs(const struct request *request, struct outputs *outputs)
{
    const char *json_path = request->json_path;
    const char *text_path = request->common.output_path;
    if (!text_path && !(json_path && strcmp(json_path, "-") == 0)) {
        text_path = "-";
    }

    const struct pipeline *pipeline = &request->common.pipeline;
    if (!pipeline_spares_inputs(pipeline, text_path) ||
        !pipeline_spares_inputs(pipeline, json_path) ||
        !output_spares(json_path, request->input_path) ||
        !output_spares(json_path, request->profile_path) ||
        !output_spares(text_path, request->profile_path) ||
        (text_path && !output_open(&outputs->text, text_path)) ||
        (json_path && !output_open(&outputs->json, json_path))) {
        return false;
    }
    return !output_collides(&outputs->text, &outputs->json) ||
           message_error("the assembly and the JSON cannot both go to '%s'", json_path);
}

static bool print_json(const struct request *request, const caif_exact *exact, struct output *json)
{
    json_t *functions = solutions_append(json_array(), exact, NULL, request->common.wants_stats);
    return json_print(solutions_document(functions), json);
}

/* What has gone to a stream cannot be taken back, so a stream is written after any draft. */
static bool write_outputs(const struct request *request, const caif_exact *exact,
                          struct outputs *outputs)
{
    struct output *text = &outputs->text;
    struct output *json = &outputs->json;
    return (!text->draft || solving_print(exact, text)) &&
           (!json->stream || print_json(request, exact, json)) &&
           (!text->stream || text->draft || solving_print(exact, text)) &&
           (!text->stream || output_commit(text)) && (!json->stream || output_commit(json));
}

static bool choose_functions(const struct request *request, caif_exact *exact)
{
    caif_status status = CAIF_OK;
    for (size_t index = 0; status == CAIF_OK && index < request->functions.count; index++) {
        status = caif_exact_choose(exact, request->functions.words[index]);
    }
    return solving_check(exact, status);
}

static bool read_profile(const struct request *request, caif_exact *exact)
{
    const char *path = request->profile_path;
    if (path && strcmp(path, "-") == 0 && strcmp(request->input_path, "-") == 0) {
        return message_error("the assembly and the profile cannot both come from '-'");
    }
    return !path || exact_read_profile(exact, path);
}

static bool has_result(const caif_exact *exact, const char *name)
{
    caif_exact_function function = {.size = sizeof function};
    for (size_t index = 0; caif_exact_get_function(exact, index, &function) == CAIF_OK; index++) {
        if (strcmp(function.name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool found_functions(const struct request *request, const caif_exact *exact,
                            const char *name)
{
    for (size_t index = 0; index < request->functions.count; index++) {
        const char *function = request->functions.words[index];
        if (!has_result(exact, function)) {
            return message_error("%s has no function '%s'", name, function);
        }
    }
    return true;
}

static bool solve(const struct request *request, caif_exact *exact)
{
    const char *path = request->input_path;
    const char *name = input_name(path);
    struct outputs outputs = {0};
    bool done = choose_functions(request, exact) && read_profile(request, exact) &&
                open_outputs(request, &outputs) &&
                solving_run(exact, name, path, !request->is_quiet) &&
                found_functions(request, exact, name) && write_outputs(request, exact, &outputs);
    output_abandon(&outputs.text);
    output_abandon(&outputs.json);

    if (done && request->common.wants_stats) {
        exact_print_table(exact);
    }
    if (done && !request->is_quiet) {
        exact_print_summary(exact);
    }
    return done;
}

static bool parse_and_run(struct request *request, int count, char **arguments)
{
    for (int option; (option = getopt_long(count, arguments, ":o:qh", long_options, NULL)) >= 0;) {
        if (option == 'h' || option == OPTION_VERSION) {
            return option == 'h' ? fputs(help, stdout) != EOF : print_version();
        }
        if (!apply_option(request, option, arguments[optind - 1])) {
            return false;
        }
    }
    if (!has_one_input("exact", count)) {
        return false;
    }

    request->input_path = arguments[optind];
    caif_assembly *assembly = assembly_options_create(&request->common);
    caif_exact *exact = assembly ? solving_create(assembly) : NULL;
    bool done = exact && solve(request, exact);
    caif_exact_destroy(exact);
    caif_assembly_destroy(assembly);
    return done;
}

bool run_exact(int count, char **arguments)
{
    struct request request = {0};
    bool done = parse_and_run(&request, count, arguments);
    assembly_options_destroy(&request.common);
    command_destroy(&request.functions);
    return done;
}
