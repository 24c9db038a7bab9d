/* Turns sites into the weighted examples that a tree is learnt from. */
#ifndef SPECULATE_HINTS_LESSON_H
#define SPECULATE_HINTS_LESSON_H

#include "speculate/hints/measures.h"
#include "speculate/hints/model.h"
#include "speculate/hints/sites.h"
#include "support/parameters.h"

/* How to learn. The table names, bounds and explains each field. */
struct training {
    uint64_t max_tests;
    uint64_t min_cases;
    uint64_t confidence;
    uint64_t program_cases;
};

extern const struct parameter_table training_table;

struct example {
    struct cases cases;
    const size_t *words; /* Positions in the vocabulary. */
    size_t word_count;
};

struct lesson {
    struct bag vocabulary; /* The words that fit a model. Only those of the examples are tested. */
    VECTOR(struct example) examples;
    double min_cases; /* The setting, or what its 0 stands for here. */
};

/* Fills a zeroed lesson from every program but `left_out`, which may be NULL. */
bool lesson_prepare(struct lesson *lesson, struct arena *arena, const struct sites *sites,
                    const char *left_out, const struct training *training);

/* Fills a zeroed origin for the same programs. */
bool lesson_describe(struct hint_origin *origin, struct arena *arena, const struct sites *sites,
                     const char *left_out);

#endif
