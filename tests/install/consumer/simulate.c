/* A host of libfusesim, in C that is also C++: runs a program, then prints its count of pairs. */
#include <fusesim/fusesim.h>

#include <stdio.h>

int main(int count, char **arguments)
{
    fusesim_config *config;
    fusesim_core *core;
    fusesim_guest *guest;
    double pairs;
    if (count != 2 || fusesim_config_create(&config) || fusesim_core_create(config, &core) ||
        fusesim_guest_create(config, &guest) ||
        fusesim_guest_load(guest, arguments[1], NULL, NULL) ||
        fusesim_guest_run(guest, &core, 1, UINT64_MAX) ||
        fusesim_core_statistic(core, "pairs.sbr_contiguous", &pairs)) {
        fputs("cannot simulate\n", stderr);
        return 1;
    }
    printf("%.0f\n", pairs);
    return 0;
}
