/* Prints the library's own tables, as Markdown. The reference page is made of them. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/subcommands.h"

static void print_parameter(const fusesim_parameter_info *info)
{
    printf("| `%s` | ", info->name);
    if (info->choices) {
        printf("%s | ", info->choices[info->default_value]);
        for (size_t index = 0; info->choices[index]; index++) {
            printf("%s%s", index > 0 ? ", " : "", info->choices[index]);
        }
    } else {
        printf("%" PRIu64 " | %" PRIu64 " to %" PRIu64, info->default_value, info->minimum,
               info->maximum);
    }
    printf(" | %s |\n", info->help);
}

static int list_parameters(const struct request *request)
{
    if (!request_has_no_operands(request)) {
        return EXIT_OWN_ERROR;
    }

    puts("| Parameter | Default | Values | Meaning |\n|---|---|---|---|");
    fusesim_parameter_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_parameter_describe(index, &info) == FUSESIM_OK; index++) {
        print_parameter(&info);
    }
    return EXIT_SUCCESS;
}

static int list_statistics(const struct request *request)
{
    if (!request_has_no_operands(request)) {
        return EXIT_OWN_ERROR;
    }

    puts("| Statistic | Unit | Meaning |\n|---|---|---|");
    fusesim_statistic_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_statistic_describe(index, &info) == FUSESIM_OK; index++) {
        printf("| `%s` | %s | %s |\n", info.name, info.unit, info.meaning);
    }
    return EXIT_SUCCESS;
}

const struct subcommand parameters_subcommand = {
    .name = "parameters",
    .summary = "list what --set can change",
    .usage = "",
    .description =
        "Lists every parameter. A star marks a modelling choice rather than a published figure.\n",
    .example = "| grep l1d",
    .run = list_parameters,
};

const struct subcommand statistics_subcommand = {
    .name = "statistics",
    .summary = "list what --json holds",
    .usage = "",
    .description = "Lists every statistic, with its unit and meaning.\n",
    .example = "| grep stalls",
    .run = list_statistics,
};
