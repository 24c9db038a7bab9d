/* What the command line asks for. A function that returns false has printed the reason. */
#ifndef SIM_REQUEST_H
#define SIM_REQUEST_H

#include <fusesim/fusesim.h>

/* Which options a subcommand takes, besides --help and --version. */
enum option_group {
    OPTIONS_CORE = 1 << 0,
    OPTIONS_SIMULATION = 1 << 1,
    OPTIONS_REPORT = 1 << 2,
    OPTIONS_REGION = 1 << 3,
    OPTIONS_GUEST = 1 << 4,
    OPTIONS_COMPARISON = 1 << 5,
};

/* Ends in NULL, unless it is empty. */
struct word_list {
    const char **words;
    size_t count;
};

/* Zero unless it was given. */
struct count {
    uint64_t value;
    bool is_given;
};

struct request {
    bool wants_help;
    bool wants_version;

    struct word_list cores;
    struct word_list modes;
    struct word_list rule_sets;
    struct word_list rule_switches;
    struct word_list assignments;
    bool functional;

    const char *json_path;
    bool hides_progress;

    bool wants_statistics;
    bool wants_profile;
    struct count profile_rows;
    const char *konata_path;
    struct count konata_skip;
    struct count konata_count;
    bool stops_early;

    const char *function;
    bool uses_markers;
    struct count skip_visits;
    struct count visits;
    struct count skip;
    struct count measure;
    struct count warmup;
    struct count sample_period;
    struct count sample_length;
    struct count sample_seed;

    struct word_list environment;
    const char *sysroot;
    struct word_list folders;
    struct word_list read_folders;
    bool has_no_folders;
    struct count most_instructions;
    const char *most_memory;

    const char *input_path;

    struct word_list operands;
    struct word_list after_dashes; /* A comparison's guest arguments. */
};

/* `arguments` starts with the subcommand's name. Release the request whatever the result. */
bool request_parse(struct request *request, unsigned option_groups, int count, char **arguments);
void request_release(struct request *request);

bool request_has_no_operands(const struct request *request);

/* False if a result would replace `source`, which is a program or a log, or another input. */
bool request_spares_inputs(const struct request *request, const char *source);

static inline uint64_t given_or(struct count count, uint64_t default_value)
{
    return count.is_given ? count.value : default_value;
}

/* The word that overrides the others; NULL if there is none. */
static inline const char *last_word(const struct word_list *list)
{
    return list->count > 0 ? list->words[list->count - 1] : NULL;
}

#endif
