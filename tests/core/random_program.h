/* Seeded instruction streams and cores that aim at the model's corners. */
#ifndef CORE_RANDOM_PROGRAM_H
#define CORE_RANDOM_PROGRAM_H

#include "core/program.h"

enum {
    RANDOM_SETTINGS_BYTES = 2048
};

/*
 * Small loops over few registers and few bytes, so that pairs are learnt and then upset, and that
 * nearly every access has something to do with another.
 */
void emit_random_program(struct program *program, uint64_t seed, size_t instructions);

/* A valid core for run_program, often a cramped one. */
void write_random_core(char settings[RANDOM_SETTINGS_BYTES], uint64_t seed, unsigned fusion_mode);

/* Ends such settings with a rule set that has some of every shape of idiom. */
void append_random_rules(char settings[RANDOM_SETTINGS_BYTES], uint64_t seed);

#endif
