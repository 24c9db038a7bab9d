/* Drives a public core with a hand-written stream, or with the program in programs/. */
#ifndef MEASURE_RIG_H
#define MEASURE_RIG_H

#include "core/program.h"
#include "fusesim/fusesim.h"
#include "harness/suite.h"

#define assert_ok(call) ck_assert_int_eq(call, FUSESIM_OK)

/* `settings` is "name=value name=value", on top of the defaults. */
fusesim_core *create_core(const char *settings);

/* Fills in the size. */
void set_region(fusesim_core *core, fusesim_region region);

/* Gives the core the program in batches of this size, and finishes it. */
void feed_in_batches(fusesim_core *core, const struct program *program, size_t batch);

/* Gives the core the program, finishes it, and frees the program. */
void feed(fusesim_core *core, struct program *program);

uint64_t count_of(fusesim_core *core, const char *statistic);
fusesim_coverage coverage_of(fusesim_core *core);

/* A dependent chain of multiplies: 3 cycles each. */
void emit_multiplies(struct program *program, unsigned count);

/* A seeded loop with pairs, misses, mispredictions and flushes. */
void emit_medley(struct program *program, unsigned trips);

/* A guest with the visitor loaded, which will take the way of this name. */
fusesim_guest *load_visitor(const char *way);
uint64_t address_of(fusesim_guest *guest, const char *function);

#endif
