/*
 * caif-wrap, for GCC's -wrapper option. GCC starts each of its commands through this one, which
 * schedules what a compiler proper writes and steps aside for all others. Unlike a stand-in for the
 * assembler, it sees the compiler's options, and never mistakes a person's assembly for GCC's.
 */
#include "common/message.h"
#include "common/output.h"
#include "common/scheduling.h"
#include "jobs/job.h"
#include "jobs/response.h"
#include "wrap/gcc.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "usage: GCC -wrapper caif-wrap[,OPTION...] GCC_ARG...\n"
    "\n"
    "Schedules the code that GCC generates for RISC-V, from -O1 up, so that more of it fuses.\n"
    "\n"
    "  --rules=NAME|FILE  the pairs that the core fuses (default: cons-sbr64)\n"
    "  --no-volatile      promise that no access is volatile or a relaxed atomic\n"
    "  --set=NAME=VALUE   set any option that 'caif options' lists\n"
    "\n"
    "Example: make CC='riscv64-linux-gnu-gcc -wrapper caif-wrap,--rules=veyron-v1'\n";

static const struct option long_options[] = {
    {"rules", required_argument, NULL, 'r'}, {"no-volatile", no_argument, NULL, 'n'},
    {"set", required_argument, NULL, 's'},   {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},     {0},
};

static bool set(caif_options *options, const char *name, const char *value)
{
    return caif_options_set(options, name, value) == CAIF_OK ||
           message_error("%s", caif_options_error(options));
}

static bool assign(caif_options *options, char *assignment)
{
    char *equals = strchr(assignment, '=');
    if (!equals) {
        return message_error("expected NAME=VALUE, not '%s'; 'caif options' lists the names",
                             assignment);
    }
    *equals = '\0';
    return set(options, assignment, equals + 1);
}

static bool compile_and_schedule(const struct command *job, caif_assembly *assembly)
{
    struct workspace workspace = {0};
    if (!workspace_open(&workspace)) {
        return false;
    }

    char name[PATH_MAX];
    snprintf(name, sizeof name, "<assembly of %s>", gcc_source(job));
    struct path text = workspace_path(&workspace, "code.s");
    bool done = job_run_into(&workspace, job, text.text) &&
                scheduling_run(assembly, name, text.text, job_value(job, "-o"));
    workspace_close(&workspace);
    return done;
}

static bool run_compiler(struct command *job, const caif_options *options)
{
    caif_assembly *assembly = scheduling_create(options);
    if (!assembly) {
        return false;
    }

    process_hold_size_signal();
    gcc_mark_spills(job);
    gcc_reserve_registers(job, assembly);
    bool done = compile_and_schedule(job, assembly);
    caif_assembly_destroy(assembly);
    return done;
}

static bool wants_scheduling(const struct command *job)
{
    if (!gcc_generates_code(job)) {
        return false;
    }

    const char *reason = gcc_obstacle(job);
    if (reason) {
        message_warning("%s is compiled without CAIF: %s", gcc_source(job), reason);
    }
    return !reason;
}

static bool step_aside(char **words)
{
    execvp(words[0], words);
    return message_error("cannot run '%s': %s", words[0], strerror(errno));
}

static bool wrap(char **words, const caif_options *options)
{
    if (!*words) {
        return message_error("no command: this program is for GCC's -wrapper; see --help");
    }

    struct command job = {0};
    bool done = true;
    for (char **word = words; done && *word; word++) {
        done = response_expand(&job, *word);
    }
    done = done && (wants_scheduling(&job) ? run_compiler(&job, options) : step_aside(words));
    command_destroy(&job);
    return done;
}

static bool apply(caif_options *options, int letter, const char *word)
{
    switch (letter) {
    case 'r':
        return set(options, "rules", optarg);
    case 'n':
        return set(options, "no_volatile", "on");
    case 's':
        return assign(options, optarg);
    case ':':
        return message_error("option '%s' needs a value", word);
    default:
        return message_error("unknown option '%s'; see --help", word);
    }
}

static bool print_help(void)
{
    output_ignore_signals();
    fputs(help, stdout);
    return output_flush_stdout();
}

static bool print_version(void)
{
    output_ignore_signals();
    printf("caif-wrap %s\n", caif_version());
    return output_flush_stdout();
}

static bool serve(int count, char **arguments, caif_options *options)
{
    for (int letter; (letter = getopt_long(count, arguments, "+:h", long_options, NULL)) != -1;) {
        if (letter == 'h') {
            return print_help();
        }
        if (letter == 'V') {
            return print_version();
        }
        if (!apply(options, letter, arguments[optind - 1])) {
            return false;
        }
    }
    return wrap(arguments + optind, options);
}

int main(int count, char **arguments)
{
    caif_options *options;
    caif_status status = caif_options_create(&options);
    bool done = status == CAIF_OK ? serve(count, arguments, options)
                                  : message_error("%s", caif_status_text(status));
    caif_options_destroy(options);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
