/* One execution of a program, and the cores that it feeds. False means the reason was printed. */
#ifndef SIM_SIMULATION_H
#define SIM_SIMULATION_H

#include "sim/request.h"

enum {
    MOST_CORES = 8
};

/* Zeroed, it is ready. */
struct simulation {
    const char *program;
    fusesim_guest *guest;
    fusesim_guest_result result;
    fusesim_core *cores[MOST_CORES];
    const char *modes[MOST_CORES];
    size_t core_count;
};

/* Adds a core with the request's present configuration. */
bool simulation_add_core(struct simulation *simulation, const struct request *request);

/* `input` and `output` are the descriptors behind the guest's stdin and stdout. */
bool simulation_load(struct simulation *simulation, const struct request *request,
                     const char *program, const char *const *arguments, int input, int output);

/* Runs the guest to its end. A fault is reported, but is a result like any other. */
bool simulation_run(struct simulation *simulation);

void simulation_release(struct simulation *simulation);

/* NAN for a statistic that the core does not measure. */
double statistic(fusesim_core *core, const char *name);

#endif
