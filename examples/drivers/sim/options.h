/* The one table of options. Parsing and help both come from it. */
#ifndef SIM_OPTIONS_H
#define SIM_OPTIONS_H

#include "sim/request.h"

/* The type of an option's field in the request, and what it accepts. */
enum option_kind {
    OPTION_FLAG,         /* bool */
    OPTION_TEXT,         /* const char * */
    OPTION_LIST,         /* struct word_list */
    OPTION_VARIABLES,    /* struct word_list, of NAME=VALUE. */
    OPTION_COUNT,        /* struct count */
    OPTION_POSITIVE,     /* struct count, at least 1. */
    OPTION_COUNT_OR_ALL, /* struct count, where "all" is UINT64_MAX. */
};

struct option_description {
    unsigned group; /* enum option_group, or 0 for every subcommand. */
    enum option_kind kind;
    size_t offset;
    const char *name;
    const char *value_name; /* Empty for a flag. */
    const char *help;
};

extern const struct option_description options[];
extern const size_t option_count;

void options_print_help(unsigned groups);

#endif
