/* caif hints: trains, scores and shows the models that guess branches from names. */
#include "caif/scores.h"
#include "caif/subcommands.h"
#include "common/input.h"
#include "common/message.h"
#include "common/output.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char overview[] =
    "usage: caif hints COMMAND [ARG...]\n"
    "\n"
    "A model guesses which way a branch goes from the words of the names in its condition.\n"
    "\n"
    "  collect   instrument and run a program, and record its branches in a training file\n"
    "  train     learn a model from training files\n"
    "  eval      measure a model beside the majority class and LLVM's heuristics\n"
    "  show      print a model's decision tree\n"
    "\n"
    "Each has its own --help. 'caif opt --hints' and 'caif-cc -fcaif-hints=' take the model.\n"
    "\n"
    "Example: caif hints train zip.branches lua.branches -o mine.model\n";

#define TRAINING_HELP                                                                              \
    "  --max-tests N     keep at most N tests of a word (default: 255)\n"                          \
    "  --min-cases N     leave N cases on either side of a test (default: 1%, at least 2)\n"       \
    "  --confidence N    prune with this confidence, in percent; less prunes more (default: 10)\n" \
    "  --program-cases N let no program count for more than N cases (default: 300)\n"

static const char train_help[] =
    "usage: caif hints train [OPTION...] FILE... [-o MODEL]\n"
    "\n"
    "Learns a C4.5 decision tree from the files of 'caif hints collect'. '-' is a standard "
    "stream.\n"
    "\n"
    "  -o MODEL          where to write (default: stdout)\n" TRAINING_HELP "\n"
    "Example: caif hints train --max-tests 3 zip.branches lua.branches -o small.model\n";

static const char eval_help[] =
    "usage: caif hints eval [OPTION...] FILE...\n"
    "\n"
    "Measures a model on the files of 'caif hints collect', per branch site and per execution,\n"
    "beside the majority class, LLVM's static heuristics and CAIF's. '-' is a standard stream.\n"
    "\n"
    "  --model MODEL     the model's file (default: the shipped model)\n"
    "  --cross-validate  instead, measure each program on a model learnt from the others\n"
    "  --json            write JSON\n"
    "  -o OUT            where to write (default: stdout)\n"
    "\n"
    "With --cross-validate:\n" TRAINING_HELP "\n"
    "Example: caif hints eval --model mine.model unseen.branches\n";

static const char show_help[] =
    "usage: caif hints show [MODEL] [-o OUT]\n"
    "\n"
    "Prints a model's decision tree, by default the shipped one's. The output is a model too.\n"
    "\n"
    "Example: caif hints show mine.model\n";

static const char legend[] =
    "# 'if WORD' asks whether a name in the condition has that word. A leaf gives the chance that\n"
    "# what is tested is true, non-zero, unequal or greater. If no name was found on the way to\n"
    "# the leaf, the model has no opinion.\n";

enum {
    OPTION_TRAINING = FIRST_LONG_OPTION,
    OPTION_MODEL,
    OPTION_CROSS_VALIDATE,
    OPTION_JSON,
    OPTION_VERSION,
};

/* Each command takes those from some position on. */
static const struct option long_options[] = {
    {"model", required_argument, NULL, OPTION_MODEL},
    {"cross-validate", no_argument, NULL, OPTION_CROSS_VALIDATE},
    {"json", no_argument, NULL, OPTION_JSON},
#define TRAIN_OPTIONS (long_options + 3)
    {"max-tests", required_argument, NULL, OPTION_TRAINING},
    {"min-cases", required_argument, NULL, OPTION_TRAINING},
    {"confidence", required_argument, NULL, OPTION_TRAINING},
    {"program-cases", required_argument, NULL, OPTION_TRAINING},
#define SHOW_OPTIONS (long_options + 7)
    {"version", no_argument, NULL, OPTION_VERSION},
    {"help", no_argument, NULL, 'h'},
    {0},
};

struct request {
    caif_hints *hints;
    char **paths;
    int path_count;
    const char *output_path;
    const char *model_path;
    const char *training_option; /* One that was given, or NULL. */
    bool cross_validates;
    bool writes_json;
};

struct action {
    const char *name;
    const char *command;
    const char *help;
    const struct option *options;
    bool (*run)(const struct request *request);
};

static bool succeeded(const caif_hints *hints, caif_status status)
{
    return status == CAIF_OK || message_error("%s", caif_hints_error(hints));
}

static bool read_file(const struct request *request, const char *path,
                      caif_status (*take)(caif_hints *, const char *, const char *, size_t))
{
    char *text = NULL;
    size_t size_bytes;
    bool is_read =
        output_spares(request->output_path, path) && input_read(path, &text, &size_bytes) &&
        succeeded(request->hints, take(request->hints, input_name(path), text, size_bytes));
    free(text);
    return is_read;
}

static bool read_model(const struct request *request, const char *path)
{
    return !path || strcasecmp(path, "default") == 0 || read_file(request, path, caif_hints_parse);
}

static bool read_branches(const struct request *request)
{
    bool is_read = request->path_count > 0 ||
                   message_error("expected a training file; 'caif hints collect' makes one");
    for (int index = 0; is_read && index < request->path_count; index++) {
        is_read = read_file(request, request->paths[index], caif_hints_add);
    }
    return is_read;
}

static bool write_model(const struct request *request, const char *preface)
{
    const char *text;
    struct output output = {0};
    if (!succeeded(request->hints, caif_hints_show(request->hints, &text)) ||
        !output_open(&output, request->output_path)) {
        return false;
    }
    if (!strstr(text, "\nif ")) {
        message_warning("the model tests no word, so it has no opinion on any branch");
    }
    fprintf(output.stream, "%s%s", preface, text);
    return output_commit(&output);
}

static bool run_train(const struct request *request)
{
    return read_branches(request) && succeeded(request->hints, caif_hints_train(request->hints)) &&
           write_model(request, "");
}

static bool run_eval(const struct request *request)
{
    if (request->cross_validates && request->model_path) {
        return message_error("--cross-validate learns its own models, so it takes no --model");
    }
    if (!request->cross_validates && request->training_option) {
        return message_error("--%s needs --cross-validate", request->training_option);
    }

    struct output output = {0};
    return read_model(request, request->model_path) && read_branches(request) &&
           succeeded(request->hints,
                     caif_hints_evaluate(request->hints, request->cross_validates)) &&
           output_open(&output, request->output_path) &&
           (request->writes_json ? scores_write_json : scores_write_tables)(
               request->hints, request->cross_validates, &output);
}

static bool run_show(const struct request *request)
{
    if (request->path_count > 1) {
        return message_error("'show' takes one model, not %d", request->path_count);
    }
    return read_model(request, request->paths[0]) && write_model(request, legend);
}

static const struct action actions[] = {
    {"train", "hints train", train_help, TRAIN_OPTIONS, run_train},
    {"eval", "hints eval", eval_help, long_options, run_eval},
    {"show", "hints show", show_help, SHOW_OPTIONS, run_show},
    {0},
};

static bool parse_and_run(struct request *request, const struct action *action, int count,
                          char **arguments)
{
    int position = 0;
    for (int option;
         (option = getopt_long(count, arguments, ":o:h", action->options, &position)) >= 0;) {
        switch (option) {
        case 'h':
            return fputs(action->help, stdout) != EOF;
        case OPTION_VERSION:
            return print_version();
        case 'o':
            request->output_path = optarg;
            break;
        case OPTION_MODEL:
            request->model_path = optarg;
            break;
        case OPTION_CROSS_VALIDATE:
            request->cross_validates = true;
            break;
        case OPTION_JSON:
            request->writes_json = true;
            break;
        case OPTION_TRAINING:
            request->training_option = action->options[position].name;
            if (!succeeded(request->hints,
                           caif_hints_set(request->hints, request->training_option, optarg))) {
                return false;
            }
            break;
        default:
            return report_bad_option(action->command, option, arguments[optind - 1]);
        }
    }
    request->paths = arguments + optind;
    request->path_count = count - optind;
    return action->run(request);
}

static bool perform(const struct action *action, int count, char **arguments)
{
    struct request request = {.output_path = "-"};
    caif_status status = caif_hints_create(&request.hints);
    bool done = status == CAIF_OK ? parse_and_run(&request, action, count, arguments)
                                  : message_error("%s", caif_status_text(status));
    caif_hints_destroy(request.hints);
    return done;
}

bool run_hints(int count, char **arguments)
{
    const char *name = count > 1 ? arguments[1] : "";
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        return fputs(overview, stdout) != EOF;
    }
    if (strcmp(name, "--version") == 0) {
        return print_version();
    }
    if (strcmp(name, "collect") == 0) {
        return run_hints_collect(arguments + 2);
    }
    for (const struct action *action = actions; action->name; action++) {
        if (strcmp(name, action->name) == 0) {
            return perform(action, count - 1, arguments + 1);
        }
    }
    return message_error("expected collect, train, eval or show; see 'caif hints --help'");
}
