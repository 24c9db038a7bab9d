/*
 * Random programs that pass pointers about, and a machine that runs them amid outside code which
 * does all that it legally can. Neither shares anything with the analysis.
 *
 * Every object is a few words, and every value a pointer. Value number N is the result of step N.
 */
#ifndef ALIAS_POINTS_PROGRAM_H
#define ALIAS_POINTS_PROGRAM_H

#include <stdio.h>

#include "harness/random.h"
#include "support/common.h"

enum {
    WORDS = 4,
    VARIABLES = 8,
    FUNCTIONS = 4,
    STEPS_PER_FUNCTION = 16,
    STEPS = FUNCTIONS * STEPS_PER_FUNCTION, /* A set of steps fits a uint64_t. */
};

/* The operands of a step are `first`, `second` and `number`. */
enum action {
    PARAMETER, /* The first two steps of a function. */
    VARIABLE,
    FUNCTION,
    ALLOCA,
    MALLOC,
    REALLOC,
    OFFSET, /* By `number` words. */
    INDEX,  /* By any multiple of `number` words; forwards only, if `is_varied`. */
    SELECT,
    LOAD,     /* As a float, if `is_varied`. */
    STORE,    /* `second` at `first`; as an integer, if `is_varied`. */
    COPY,     /* `number` words from `second` to `first`; one as an integer, if `is_varied`. */
    CALL,     /* Of function `number`. */
    DISPATCH, /* Calls value `number`. */
    OUTSIDE,  /* Gives `first` to outside code; or only lends it to a leaf, if `is_varied`. */
    FENCE,    /* Lets other threads run. */
    EXIT,     /* May not come back. */
    BRANCH,   /* May skip `number` steps. */
    LOOP,     /* Repeats `number` steps. Its value starts as `first`, and then is `second`. */
};

enum linkage {
    INTERNAL,
    EXPORTED,
    WEAK,
};

struct step {
    enum action action;
    int first;
    int second;
    int number;
    bool is_varied;
};

/* Globals are numbered with the variables first. */
struct program {
    uint64_t random;
    unsigned repertoire; /* A bit for each action that it may use. */
    enum linkage linkages[VARIABLES + FUNCTIONS];
    int initializers[VARIABLES][WORDS]; /* A global each. */
    struct step steps[STEPS];
    int results[FUNCTIONS];
};

/* For each step, what was seen to happen. Each is a set of values. */
struct observations {
    uint64_t met[STEPS];     /* Those that led to the same word as it did. */
    uint64_t read[STEPS];    /* Those that led to a word that was read while it ran. */
    uint64_t written[STEPS]; /* Likewise. */
    uint64_t synchronized;
    uint64_t exited;
};

static inline int program_pick(struct program *program, int bound)
{
    return (int)random_choice(&program->random, (unsigned)bound);
}

void program_generate(struct program *program, uint64_t seed);

/* Writes it as IR, in which value N is %vN. */
void program_print(const struct program *program, FILE *text);

void program_run(struct program *program, struct observations *observations);

#endif
