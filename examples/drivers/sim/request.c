#include "sim/request.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/message.h"

enum {
    OPERAND = 1, /* How getopt_long returns one when it keeps the order. */
    OPTION_VERSION = 256,
    OPTION_CORE,
    OPTION_FUSION,
    OPTION_SET,
    OPTION_FUNCTIONAL,
    OPTION_JSON,
    OPTION_ENV,
    OPTION_INPUT,
};

static const struct {
    unsigned group;
    struct option option;
} known_options[] = {
    {0, {"help", no_argument, NULL, 'h'}},
    {0, {"version", no_argument, NULL, OPTION_VERSION}},
    {OPTIONS_CORE, {"core", required_argument, NULL, OPTION_CORE}},
    {OPTIONS_CORE, {"fusion", required_argument, NULL, OPTION_FUSION}},
    {OPTIONS_CORE, {"set", required_argument, NULL, OPTION_SET}},
    {OPTIONS_CORE, {"functional", no_argument, NULL, OPTION_FUNCTIONAL}},
    {OPTIONS_SIMULATION, {"json", required_argument, NULL, OPTION_JSON}},
    {OPTIONS_SIMULATION, {"env", required_argument, NULL, OPTION_ENV}},
    {OPTIONS_COMPARISON, {"input", required_argument, NULL, OPTION_INPUT}},
};

enum {
    KNOWN_OPTION_COUNT = sizeof known_options / sizeof *known_options
};

static bool add_word(struct word_list *list, const char *word)
{
    list->words[list->count++] = word;
    return true;
}

static bool add_environment(struct request *request, const char *word)
{
    if (word[0] == '\0' || word[0] == '=') {
        return message_error("--env needs NAME or NAME=VALUE, not '%s'", word);
    }
    if (strchr(word, '=')) {
        return add_word(&request->environment, word);
    }

    size_t length = strlen(word);
    for (char **variable = environ; *variable; variable++) {
        if (strncmp(*variable, word, length) == 0 && (*variable)[length] == '=') {
            return add_word(&request->environment, *variable);
        }
    }
    return message_error("--env: %s is not set", word);
}

static bool report_unknown_option(const char *subcommand, const char *word)
{
    /* In a cluster of letters, getopt has not yet stepped over the word. */
    char letter[] = {'-', (char)optopt, '\0'};
    bool is_letter = optopt > 0 && optopt < OPTION_VERSION && optopt != 'h';
    return message_error("unknown option '%s'; see 'fusesim %s --help'", is_letter ? letter : word,
                         subcommand);
}

static bool apply_option(struct request *request, int option, char **arguments)
{
    switch (option) {
    case OPERAND:
        return add_word(&request->operands, optarg);
    case 'h':
        request->wants_help = true;
        return true;
    case OPTION_VERSION:
        request->wants_version = true;
        return true;
    case OPTION_CORE:
        request->core = optarg;
        return true;
    case OPTION_FUSION:
        return add_word(&request->modes, optarg);
    case OPTION_SET:
        return add_word(&request->assignments, optarg);
    case OPTION_FUNCTIONAL:
        request->functional = true;
        return true;
    case OPTION_JSON:
        request->json_path = optarg;
        return true;
    case OPTION_ENV:
        return add_environment(request, optarg);
    case OPTION_INPUT:
        request->input_path = optarg;
        return true;
    case ':':
        return message_error("option '%s' needs a value", arguments[optind - 1]);
    default:
        return report_unknown_option(arguments[0], arguments[optind - 1]);
    }
}

static bool read_words(struct request *request, unsigned groups, int count, char **arguments)
{
    struct option options[KNOWN_OPTION_COUNT + 1] = {0};
    size_t option_count = 0;
    for (size_t index = 0; index < KNOWN_OPTION_COUNT; index++) {
        if ((known_options[index].group & ~groups) == 0) {
            options[option_count++] = known_options[index].option;
        }
    }

    /* After a run's program every word is the guest's; in a comparison, every word after "--". */
    bool compares = groups & OPTIONS_COMPARISON;
    int option;
    while ((option = getopt_long(count, arguments, compares ? "-:h" : "+:h", options, NULL)) !=
           -1) {
        if (!apply_option(request, option, arguments)) {
            return false;
        }
    }
    for (int index = optind; index < count; index++) {
        add_word(compares ? &request->after_dashes : &request->operands, arguments[index]);
    }
    return true;
}

bool request_set(struct request *request, const char *name, const char *value)
{
    return fusesim_config_set(request->config, name, value) == FUSESIM_OK ||
           message_error("%s", fusesim_config_error(request->config));
}

static bool assign(struct request *request, const char *assignment)
{
    const char *equals = strchr(assignment, '=');
    if (!equals) {
        return message_error("--set needs NAME=VALUE, not '%s'", assignment);
    }

    char *name = strndup(assignment, equals - assignment);
    bool assigned = name ? request_set(request, name, equals + 1) : message_error("out of memory");
    free(name);
    return assigned;
}

/* The core comes first and the changes after it, in whatever order they were typed. */
static bool configure(struct request *request)
{
    if (request->core && fusesim_config_load(request->config, request->core) != FUSESIM_OK) {
        return message_error("%s", fusesim_config_error(request->config));
    }
    for (size_t index = 0; index < request->assignments.count; index++) {
        if (!assign(request, request->assignments.words[index])) {
            return false;
        }
    }
    for (size_t index = 0; index < request->modes.count; index++) {
        if (!request_set(request, "fusion", request->modes.words[index])) {
            return false;
        }
    }
    return !request->functional || request_set(request, "functional", "on");
}

static bool make_list(struct word_list *list, int capacity)
{
    list->words = calloc(capacity + 1, sizeof *list->words);
    return list->words != NULL;
}

bool request_parse(struct request *request, unsigned option_groups, int count, char **arguments)
{
    *request = (struct request){0};
    if (fusesim_config_create(&request->config) != FUSESIM_OK ||
        !make_list(&request->assignments, count) || !make_list(&request->modes, count) ||
        !make_list(&request->environment, count) || !make_list(&request->operands, count) ||
        !make_list(&request->after_dashes, count)) {
        return message_error("out of memory");
    }
    return read_words(request, option_groups, count, arguments) && configure(request);
}

void request_release(struct request *request)
{
    fusesim_config_destroy(request->config);
    free(request->assignments.words);
    free(request->modes.words);
    free(request->environment.words);
    free(request->operands.words);
    free(request->after_dashes.words);
}

const char *request_mode(const struct request *request)
{
    uint64_t mode = 0;
    fusesim_config_get(request->config, "fusion", &mode);

    fusesim_parameter_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_parameter_describe(index, &info) == FUSESIM_OK; index++) {
        if (strcmp(info.name, "fusion") == 0) {
            return info.choices[mode];
        }
    }
    return "";
}
