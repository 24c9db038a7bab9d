/* A program as a simulation's source. False means the reason was printed. */
#ifndef SIM_PROGRAM_H
#define SIM_PROGRAM_H

#include "sim/simulation.h"

/* Needs the models. `input` and `output` are the descriptors behind its stdin and stdout. */
bool program_load(struct simulation *simulation, const char *const *arguments, int input,
                  int output);

/* A fault, a limit or an interruption is a result like any other. */
bool program_run(struct simulation *simulation);

#endif
