/* fusesim core: prints the core that the options describe, as a core file. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/model.h"
#include "sim/subcommands.h"

enum {
    COMMENT_COLUMN = 34,
    KIB = 1024,
};

static int print_value(const fusesim_parameter_info *info, uint64_t value)
{
    if (info->choices) {
        return printf("%s", info->choices[value]);
    }
    bool is_whole_kib = strstr(info->name, "_bytes") && value >= KIB && value % KIB == 0;
    return printf("%" PRIu64 "%s", is_whole_kib ? value / KIB : value, is_whole_kib ? "K" : "");
}

/* Every parameter is written, so the file means the same core even if a preset changes. */
static void print_core(const struct model *model)
{
    printf("; A core for fusesim. A star marks a modelling choice rather than a published figure.\n"
           "[core]\nversion = %d\n\n",
           FUSESIM_CORE_FILE_VERSION);

    fusesim_parameter_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_parameter_describe(index, &info) == FUSESIM_OK; index++) {
        if (info.describes_core) {
            int width = printf("%s = ", info.name);
            width += print_value(&info, model_parameter(model, info.name));
            printf("%*s ; %s\n", width < COMMENT_COLUMN ? COMMENT_COLUMN - width : 0, "",
                   info.help);
        }
    }
}

static int describe(const struct request *request)
{
    struct model model = {0};
    bool exists =
        request_has_no_operands(request) &&
        model_create(&model, request, last_word(&request->cores), last_word(&request->modes));
    if (exists) {
        print_core(&model);
    }
    model_release(&model);
    return exists ? EXIT_SUCCESS : EXIT_OWN_ERROR;
}

const struct subcommand core_subcommand = {
    .name = "core",
    .summary = "print a core's parameters as a core file",
    .usage = "[OPTION...]",
    .description = "Prints the core that the options describe. --core reads the output back.\n",
    .example = "--core golden-cove --set rob_entries=256 > small.ini",
    .options = OPTIONS_CORE,
    .run = describe,
};
