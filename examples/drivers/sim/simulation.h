/* One stream of instructions, and the cores that it feeds. False means the reason was printed. */
#ifndef SIM_SIMULATION_H
#define SIM_SIMULATION_H

#include "common/progress.h"
#include "sim/model.h"

enum {
    MOST_MODELS = 32
};

enum ending {
    ENDING_COMPLETE,    /* The program exited, or the log ended. */
    ENDING_FAULT,       /* The program was killed. */
    ENDING_EARLY,       /* All that was asked for had been measured. */
    ENDING_LIMIT,       /* Of instructions or memory. */
    ENDING_INTERRUPTED, /* By Ctrl-C or SIGTERM. */
};

/* Zeroed but for `request` and `source`, it is ready. */
struct simulation {
    const struct request *request;
    const char *source;   /* The program or the log. */
    fusesim_guest *guest; /* NULL for a log. */
    struct model models[MOST_MODELS];
    fusesim_core *cores[MOST_MODELS];
    size_t model_count;
    struct progress progress;

    enum ending ending;
    int exit_code; /* As a shell would see it. */
    int signal_number;
};

bool simulation_add_model(struct simulation *simulation, struct variant variant);

/* Warns if a core's mode is one whose own pairs a functional run cannot count. */
void simulation_warn_of_uncounted_pairs(const struct simulation *simulation);

/* Gives every core the request's region. A program must be loaded first, for its symbols. */
bool simulation_set_region(struct simulation *simulation);

/* A source calls these around its work, and asks the second one every few milliseconds. */
void simulation_begin(struct simulation *simulation);
bool simulation_goes_on(struct simulation *simulation);
bool simulation_end(struct simulation *simulation);

/* Whether the statistics stop short of what was asked for. */
bool simulation_is_partial(const struct simulation *simulation);

void simulation_release(struct simulation *simulation);

#endif
