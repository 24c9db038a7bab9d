/* What the command line asks for. A function that returns false has printed the reason. */
#ifndef SIM_REQUEST_H
#define SIM_REQUEST_H

#include <fusesim/fusesim.h>

/* Which options a subcommand takes, besides --help and --version. */
enum option_group {
    OPTIONS_CORE = 1 << 0,
    OPTIONS_SIMULATION = 1 << 1,
    OPTIONS_COMPARISON = 1 << 2,
};

/* Ends in NULL. It has room for every word of the command line. */
struct word_list {
    const char **words;
    size_t count;
};

struct request {
    bool wants_help;
    bool wants_version;

    fusesim_config *config;
    const char *core;
    struct word_list assignments; /* Of --set. */
    struct word_list modes;       /* Of --fusion. */
    bool functional;

    struct word_list environment;
    const char *json_path;
    const char *input_path;

    struct word_list operands;
    struct word_list after_dashes; /* A comparison's guest arguments. */
};

/* `arguments` starts with the subcommand's name. Release the request whatever the result. */
bool request_parse(struct request *request, unsigned option_groups, int count, char **arguments);
void request_release(struct request *request);

bool request_set(struct request *request, const char *name, const char *value);

/* The name of the fusion mode now set. */
const char *request_mode(const struct request *request);

#define HELP_CORE_OPTIONS                                                         \
    "  --core NAME        the core to start from (default: gracemont)\n"          \
    "  --fusion MODE      none, cons-sbr, cons-sbr64 (default), cons or helios\n" \
    "  --set NAME=VALUE   change any parameter that 'fusesim parameters' lists\n" \
    "  --functional       skip timing, and count the pairs that an ideal decoder finds\n"

#define HELP_SIMULATION_OPTIONS                                         \
    "  --json FILE        write every statistic there; '-' is stdout\n" \
    "  --env NAME[=VALUE] add to the guest's empty environment, by default the host's value\n"

#endif
