/* Times one function under each fusion mode. One execution feeds all the cores. */
#include <unistd.h>

#include "fail.h"
#include "simulation.h"

static const char *const modes[] = {"none", "cons-sbr", "cons-sbr64", "cons", "helios"};

enum {
    MODE_COUNT = sizeof modes / sizeof *modes
};

int main(int argument_count, char **arguments)
{
    if (argument_count != 4) {
        fail("usage: harness CORE PROGRAM FUNCTION");
    }
    fusesim_config *config = create_config(arguments[1]);
    fusesim_guest *guest = load_guest(config, arguments[2], STDIN_FILENO);

    /* A core copies its configuration, so one serves for all. */
    fusesim_core *cores[MODE_COUNT];
    for (size_t mode = 0; mode < MODE_COUNT; mode++) {
        if (fusesim_config_set(config, "fusion", modes[mode]) != FUSESIM_OK) {
            fail(fusesim_config_error(config));
        }
        cores[mode] = create_core(config, guest, arguments[3]);
    }
    run_to_end(guest, cores, MODE_COUNT);

    puts("fusion,mem_ops,paired_share,cycles");
    for (size_t mode = 0; mode < MODE_COUNT; mode++) {
        printf("%s,%.0f,%.1f,%.0f\n", modes[mode], statistic(cores[mode], "mem_ops"),
               statistic(cores[mode], "paired_share"), statistic(cores[mode], "cycles"));
        fusesim_core_destroy(cores[mode]);
    }

    fusesim_guest_destroy(guest);
    fusesim_config_destroy(config);
    return finish_output();
}
