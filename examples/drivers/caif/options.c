/* caif options: prints the library's own table, so that the list cannot go stale. */
#include "caif/subcommands.h"
#include "common/message.h"

#include <caif/options.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char help[] = "usage: caif options\n"
                           "\n"
                           "Lists what 'caif opt --set' and 'caif-cc -fcaif-set=' can change.\n"
                           "\n"
                           "Example: caif options | grep -A1 unroll\n";

static void print_option(const caif_option_info *option)
{
    printf("%s=", option->name);
    if (option->choices) {
        for (size_t index = 0; option->choices[index]; index++) {
            printf("%s%s", index ? "|" : "", option->choices[index]);
        }
        printf(" (default %s)\n", option->choices[option->default_value]);
    } else {
        printf("%" PRIu64 "..%" PRIu64 " (default %" PRIu64 ")\n", option->minimum, option->maximum,
               option->default_value);
    }
    printf("    %s\n", option->help);
}

bool run_options(int count, char **arguments)
{
    if (count == 1) {
        caif_option_info option = {.size = sizeof option};
        for (size_t index = 0; caif_option_describe(index, &option) == CAIF_OK; index++) {
            print_option(&option);
        }
        return true;
    }

    if (strcmp(arguments[1], "--help") == 0 || strcmp(arguments[1], "-h") == 0) {
        return fputs(help, stdout) != EOF;
    }
    if (strcmp(arguments[1], "--version") == 0) {
        return print_version();
    }
    return message_error("unexpected argument '%s'; see 'caif options --help'", arguments[1]);
}
