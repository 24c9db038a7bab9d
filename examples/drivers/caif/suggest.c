/* caif ise --suggest-rules: ranks the pairs that are worth fusing, and writes them as rules. */
#include "caif/subcommands.h"
#include "caif/suggest_outputs.h"
#include "caif/suggest_profile.h"
#include "common/input.h"
#include "common/message.h"
#include "common/output.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND "ise --suggest-rules"

static const char help[] =
    "usage: caif ise --suggest-rules [OPTION...] RUN.json... [-o OUT.rules]\n"
    "\n"
    "Ranks the pairs of instructions that a core would gain most by fusing, and writes a rule\n"
    "file for caif-cc and fusesim. Each RUN.json is from 'fusesim run --profile --json', and\n"
    "counts equally. '-' is a standard stream.\n"
    "\n"
    "  -o OUT.rules       where to write (default: stdout, with the ranking on stderr)\n"
    "  --rules NAME|FILE  what the core fuses already; the output keeps it (default: cons-sbr64)\n"
    "  --max-rules N      suggest at most so many (default: 10)\n"
    "  --ports R,W        the registers that a fused pair may read and write (default: 3,2)\n"
    "  --components FILE  the delays that decide which pairs take one cycle\n"
    "  --json FILE        write the ranking there too\n"
    "\n"
    "Example: fusesim run --functional --profile --json run.json ./program\n"
    "         caif ise --suggest-rules run.json -o mine.rules\n";

enum {
    DEFAULT_MOST_RULES = 10
};

enum {
    OPTION_SUGGEST_RULES = FIRST_LONG_OPTION,
    OPTION_RULES,
    OPTION_MAX_RULES,
    OPTION_PORTS,
    OPTION_COMPONENTS,
    OPTION_JSON,
    OPTION_VERSION,
};

static const struct option long_options[] = {
    {"suggest-rules", no_argument, NULL, OPTION_SUGGEST_RULES},
    {"rules", required_argument, NULL, OPTION_RULES},
    {"max-rules", required_argument, NULL, OPTION_MAX_RULES},
    {"ports", required_argument, NULL, OPTION_PORTS},
    {"components", required_argument, NULL, OPTION_COMPONENTS},
    {"json", required_argument, NULL, OPTION_JSON},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"help", no_argument, NULL, 'h'},
    {0},
};

struct request {
    caif_suggest *suggest;
    uint32_t most_rules;
    const char *base;
    const char *components_path;
    const char *rules_path;
    const char *json_path;
};

static bool succeeded(const struct request *request, caif_status status)
{
    return status == CAIF_OK || message_error("%s", caif_suggest_error(request->suggest));
}

/* Reads a positive number that `end` follows, and returns what comes after that; or NULL. */
static const char *read_positive(const char *text, char end, uint32_t *number)
{
    char *rest;
    unsigned long long value = strtoull(text, &rest, 10);
    *number = (uint32_t)value;
    bool is_sound = isdigit((unsigned char)*text) && *rest == end && value > 0 && value == *number;
    return is_sound ? rest + 1 : NULL;
}

static bool set_ports(const struct request *request, const char *text)
{
    uint32_t reads;
    uint32_t writes;
    const char *rest = read_positive(text, ',', &reads);
    if (!rest || !read_positive(rest, '\0', &writes)) {
        return message_error("--ports must be READS,WRITES, such as 3,2, not '%s'", text);
    }
    return succeeded(request, caif_suggest_set_ports(request->suggest, reads, writes));
}

static bool apply_option(struct request *request, int option, const char *word)
{
    switch (option) {
    case OPTION_SUGGEST_RULES:
        return true;
    case OPTION_RULES:
        request->base = optarg;
        return true;
    case OPTION_MAX_RULES:
        return read_positive(optarg, '\0', &request->most_rules) ||
               message_error("--max-rules must be a positive number, not '%s'", optarg);
    case OPTION_PORTS:
        return set_ports(request, optarg);
    case OPTION_COMPONENTS:
        request->components_path = optarg;
        return true;
    case OPTION_JSON:
        request->json_path = optarg;
        return true;
    case 'o':
        request->rules_path = optarg;
        return true;
    default:
        return report_bad_option(COMMAND, option, word);
    }
}

static bool spares(const struct request *request, const char *input_path)
{
    return output_spares(request->rules_path, input_path) &&
           output_spares(request->json_path, input_path);
}

static bool load_base(const struct request *request)
{
    caif_rules *rules;
    if (caif_rules_create(&rules) != CAIF_OK) {
        return message_error("out of memory");
    }
    bool done = output_spares_rules(request->rules_path, request->base) &&
                output_spares_rules(request->json_path, request->base) &&
                (caif_rules_load(rules, request->base) == CAIF_OK ||
                 message_error("%s", caif_rules_error(rules))) &&
                succeeded(request, caif_suggest_set_base(request->suggest, rules));
    caif_rules_destroy(rules);
    return done;
}

static bool load_components(const struct request *request)
{
    const char *path = request->components_path;
    char *text = NULL;
    size_t text_bytes;
    bool done =
        spares(request, path) && input_read(path, &text, &text_bytes) &&
        succeeded(request, caif_suggest_set_components(request->suggest, path, text, text_bytes));
    free(text);
    return done;
}

static bool suggest(const struct request *request, char **paths, size_t path_count)
{
    if (path_count == 0) {
        return message_error("expected the JSON of at least one 'fusesim run --profile --json "
                             "FILE'; see 'caif " COMMAND " --help'");
    }

    bool done = (!request->base || load_base(request)) &&
                (!request->components_path || load_components(request));
    for (size_t index = 0; done && index < path_count; index++) {
        done =
            spares(request, paths[index]) && suggest_read_profile(request->suggest, paths[index]);
    }
    return done && succeeded(request, caif_suggest_rank(request->suggest, request->most_rules)) &&
           suggest_write_outputs(request->suggest, path_count, request->rules_path,
                                 request->json_path);
}

static bool parse_and_run(struct request *request, int count, char **arguments)
{
    for (int option; (option = getopt_long(count, arguments, ":o:h", long_options, NULL)) >= 0;) {
        if (option == 'h' || option == OPTION_VERSION) {
            return option == 'h' ? fputs(help, stdout) != EOF : print_version();
        }
        if (!apply_option(request, option, arguments[optind - 1])) {
            return false;
        }
    }
    return suggest(request, arguments + optind, (size_t)(count - optind));
}

bool run_suggest_rules(int count, char **arguments)
{
    struct request request = {.most_rules = DEFAULT_MOST_RULES, .rules_path = "-"};
    bool done = caif_suggest_create(&request.suggest) == CAIF_OK
                    ? parse_and_run(&request, count, arguments)
                    : message_error("out of memory");
    caif_suggest_destroy(request.suggest);
    return done;
}
