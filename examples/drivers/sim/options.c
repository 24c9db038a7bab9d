#include "sim/options.h"

#include <stdio.h>

/* clang-format off */
#define OPTION(group, kind, field, name, value_name, help) \
    {group, OPTION_##kind, offsetof(struct request, field), name, value_name, help}
#define CORE(...) OPTION(OPTIONS_CORE, __VA_ARGS__)
#define SIMULATION(...) OPTION(OPTIONS_SIMULATION, __VA_ARGS__)
#define REPORT(...) OPTION(OPTIONS_REPORT, __VA_ARGS__)
#define REGION(...) OPTION(OPTIONS_REGION, __VA_ARGS__)
#define GUEST(...) OPTION(OPTIONS_GUEST, __VA_ARGS__)

const struct option_description options[] = {
    OPTION(0, FLAG, wants_help, "help", "", NULL),
    OPTION(0, FLAG, wants_version, "version", "", NULL),

    CORE(LIST, cores, "core", "NAME|FILE", "gracemont (default), golden-cove or a core file"),
    CORE(LIST, modes, "fusion", "MODE", "none, cons-sbr, cons-sbr64 (default), cons or helios"),
    CORE(LIST, rule_sets, "rules", "NAME|FILE", "fuse these neighbours, not the mode's own"),
    CORE(LIST, rule_switches, "rule", "NAME=on|off", "switch one rule of the set"),
    CORE(LIST, assignments, "set", "NAME=VALUE", "change one of 'fusesim parameters'"),

    SIMULATION(FLAG, functional, "functional", "", "skip timing; count an ideal decoder's pairs"),
    SIMULATION(TEXT, json_path, "json", "FILE", "write every statistic there; '-' is stdout"),
    SIMULATION(FLAG, hides_progress, "no-progress", "", "show no progress line on a terminal"),

    REPORT(FLAG, wants_statistics, "stats", "", "print every statistic, and where the cycles went"),
    REPORT(FLAG, wants_profile, "profile", "", "print the hottest code and missed pairs"),
    REPORT(POSITIVE, profile_rows, "profile-rows", "N", "rows per table (default: 15; all in JSON)"),
    REPORT(TEXT, konata_path, "konata", "FILE", "write a pipeline log that Konata opens"),
    REPORT(COUNT, konata_skip, "konata-skip", "N", "start it after N measured instructions"),
    REPORT(COUNT_OR_ALL, konata_count, "konata-count", "N|all", "its length (default: 10K)"),
    REPORT(FLAG, stops_early, "stop-early", "", "stop once nothing more will be measured"),

    REGION(TEXT, function, "function", "NAME|0xPC", "measure its calls, with all that they call"),
    REGION(FLAG, uses_markers, "markers", "", "measure between the markers of <fusesim/marker.h>"),
    REGION(COUNT, skip_visits, "skip-visits", "N", "leave out the first N calls or marked parts"),
    REGION(POSITIVE, visits, "visits", "N", "measure only N of them"),
    REGION(COUNT, skip, "skip", "N", "fast-forward over N instructions, such as 20M"),
    REGION(POSITIVE, measure, "measure", "N", "measure only N instructions"),
    REGION(COUNT_OR_ALL, warmup, "warmup", "N|all",
           "time N more first (default: 1M; 100K before a sample)"),
    REGION(POSITIVE, sample_period, "sample-period", "N", "estimate from a sample in every N"),
    REGION(POSITIVE, sample_length, "sample-length", "N", "instructions in each (default: 10K)"),
    REGION(COUNT, sample_seed, "sample-seed", "N", "choose other places for the samples"),

    GUEST(VARIABLES, environment, "env", "NAME[=VALUE]",
          "add to the empty environment; by default the host's value"),
    GUEST(TEXT, sysroot, "sysroot", "DIR", "where shared libraries are (default: the toolchain's)"),
    GUEST(LIST, folders, "folder", "DIR", "let the program use it, instead of the current folder"),
    GUEST(LIST, read_folders, "read-folder", "DIR", "likewise, but only to read"),
    GUEST(FLAG, has_no_folders, "no-folders", "", "do not let it use the current folder"),
    GUEST(POSITIVE, most_instructions, "max-instructions", "N", "stop it after N instructions"),
    GUEST(TEXT, most_memory, "max-memory", "BYTES", "stop it if it needs more (default: 8G)"),
    OPTION(OPTIONS_COMPARISON, TEXT, input_path, "input", "FILE",
           "what each program reads (default: stdin, unless a terminal)"),
};
/* clang-format on */

const size_t option_count = sizeof options / sizeof *options;

static const char *heading(unsigned group)
{
    switch (group) {
    case OPTIONS_CORE:
        return "\nThe core:\n";
    case OPTIONS_SIMULATION:
        return "\nResults:\n";
    case OPTIONS_REGION:
        return "\nWhat to measure:\n";
    case OPTIONS_GUEST:
        return "\nThe program:\n";
    default:
        return "";
    }
}

void options_print_help(unsigned groups)
{
    enum {
        HELP_COLUMN = 25
    };

    unsigned group = 0;
    for (const struct option_description *option = options; option < options + option_count;
         option++) {
        if (option->group & groups) {
            fputs(option->group != group ? heading(option->group) : "", stdout);
            group = option->group;

            int width = printf("  --%s %s", option->name, option->value_name);
            printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
        }
    }
}
