/* The fusesim command: finds the subcommand, reads its options and hands over to it. */
#include <stdlib.h>
#include <string.h>

#include "common/message.h"
#include "common/output.h"
#include "sim/interrupt.h"
#include "sim/options.h"
#include "sim/subcommands.h"

static const struct subcommand *const subcommands[] = {
    &run_subcommand,
    &compare_subcommand,
    &trace_subcommand,
    &core_subcommand,
    &parameters_subcommand,
    &statistics_subcommand,
    NULL,
};

static int print_help(void)
{
    puts("usage: fusesim COMMAND [ARG...]\n");
    for (size_t index = 0; subcommands[index]; index++) {
        printf("  %-11s %s\n", subcommands[index]->name, subcommands[index]->summary);
    }
    puts("\nEach command has its own --help.\n\n"
         "Example: fusesim run --fusion cons-sbr64 ./program");
    return EXIT_SUCCESS;
}

static int print_version(void)
{
    printf("fusesim %s\n", fusesim_version());
    return EXIT_SUCCESS;
}

static int print_subcommand_help(const struct subcommand *subcommand)
{
    printf("usage: fusesim %s%s%s\n\n%s", subcommand->name, *subcommand->usage ? " " : "",
           subcommand->usage, subcommand->description);
    options_print_help(subcommand->options);
    printf("\nExample: fusesim %s %s\n", subcommand->name, subcommand->example);
    return EXIT_SUCCESS;
}

static int carry_out(const struct subcommand *subcommand, const struct request *request)
{
    if (request->wants_help) {
        return print_subcommand_help(subcommand);
    }
    return request->wants_version ? print_version() : subcommand->run(request);
}

static int start(const struct subcommand *subcommand, int count, char **arguments)
{
    struct request request;
    int code = request_parse(&request, subcommand->options, count, arguments)
                   ? carry_out(subcommand, &request)
                   : EXIT_OWN_ERROR;
    request_release(&request);
    return code;
}

static int dispatch(int count, char **arguments)
{
    if (count <= 0) {
        message_error("no command; see 'fusesim --help'");
        return EXIT_OWN_ERROR;
    }

    const char *name = arguments[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        return print_help();
    }
    if (strcmp(name, "--version") == 0) {
        return print_version();
    }
    for (size_t index = 0; subcommands[index]; index++) {
        if (strcmp(name, subcommands[index]->name) == 0) {
            return start(subcommands[index], count, arguments);
        }
    }
    message_error("unknown command '%s'; see 'fusesim --help'", name);
    return EXIT_OWN_ERROR;
}

int main(int count, char **arguments)
{
    output_ignore_signals();
    int code = dispatch(count - 1, arguments + 1);
    if (!output_flush_stdout()) {
        code = EXIT_OWN_ERROR;
    }
    return interrupt_signal() != 0 ? EXIT_SIGNAL_BASE + interrupt_signal() : code;
}
