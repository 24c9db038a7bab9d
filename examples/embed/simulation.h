/* The steps of a simulation, each with its error handled. The harness and the JIT share them. */
#ifndef EXAMPLE_SIMULATION_H
#define EXAMPLE_SIMULATION_H

#include <fusesim/fusesim.h>

/* `core` is a preset or a core file. */
fusesim_config *create_config(const char *core);

/* Loads a program that reads from the descriptor `input`, and can reach none of our folders. */
fusesim_guest *load_guest(const fusesim_config *config, const char *path, int input);

/* Creates a core that measures one of the guest's functions, with all that it calls. */
fusesim_core *create_core(fusesim_config *config, fusesim_guest *guest, const char *function);

/* Executes the guest once for all the cores. It must exit with code 0. */
void run_to_end(fusesim_guest *guest, fusesim_core *const *cores, size_t core_count);

double statistic(fusesim_core *core, const char *name);

#endif
