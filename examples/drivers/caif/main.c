/* The caif command: finds the subcommand and hands over to it. */
#include "caif/subcommands.h"
#include "common/message.h"
#include "common/output.h"

#include <caif/status.h>
#include <getopt.h>
#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

static const struct subcommand {
    const char *name;
    bool (*run)(int count, char **arguments);
    const char *summary;
} subcommands[] = {
    {"opt", run_opt, "rearrange LLVM IR so that its loads and stores fuse"},
    {"sched", run_sched, "reorder RISC-V assembly so that more of it fuses"},
    {"exact", run_exact, "allocate registers and schedule assembly with a SAT solver"},
    {"ise", run_ise, "discover custom scalar and SIMD instructions, or suggest fusion rules"},
    {"options", run_options, "list the options of libcaif"},
    {"rules", run_rules, "list, check, show and export sets of fusion rules"},
    {"hints", run_hints, "collect, train, measure and show models that guess branches from names"},
    {0},
};

static bool print_help(void)
{
    puts("usage: caif COMMAND [ARG...]\n");
    for (const struct subcommand *entry = subcommands; entry->name; entry++) {
        printf("  %-9s %s\n", entry->name, entry->summary);
    }
    puts("\nEach command has its own --help.\n\n"
         "Example: caif opt -S kernel.ll -o fused.ll");
    return true;
}

bool print_version(void)
{
    unsigned major;
    unsigned minor;
    unsigned patch;
    LLVMGetVersion(&major, &minor, &patch);
    printf("caif %s (LLVM %u.%u.%u)\n", caif_version(), major, minor, patch);
    return true;
}

bool report_bad_option(const char *command, int option, const char *word)
{
    if (option == ':') {
        return message_error("option '%s' needs a value", word);
    }

    /* In a cluster of letters, getopt has not yet stepped over the word. */
    char letter[] = {'-', (char)optopt, '\0'};
    bool is_letter = optopt > 0 && optopt < FIRST_LONG_OPTION && optopt != 'h';
    return message_error("unknown option '%s'; see 'caif %s --help'", is_letter ? letter : word,
                         command);
}

bool has_one_input(const char *command, int count)
{
    return count - optind == 1 ||
           message_error("expected one input file, not %d; see 'caif %s --help'", count - optind,
                         command);
}

static bool dispatch(int count, char **arguments)
{
    if (count <= 0) {
        return message_error("no command; see 'caif --help'");
    }

    const char *name = arguments[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        return print_help();
    }
    if (strcmp(name, "--version") == 0) {
        return print_version();
    }
    for (const struct subcommand *entry = subcommands; entry->name; entry++) {
        if (strcmp(name, entry->name) == 0) {
            return entry->run(count, arguments);
        }
    }
    return message_error("unknown command '%s'; see 'caif --help'", name);
}

int main(int count, char **arguments)
{
    output_ignore_signals();
    return dispatch(count - 1, arguments + 1) && output_flush_stdout() ? EXIT_SUCCESS
                                                                       : EXIT_FAILURE;
}
