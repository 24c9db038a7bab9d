/*
 * A decision tree that tells from a bag of words how likely a branch is to go its "yes" way.
 *
 * Like a set of rules it is a plain value, so that settings can be copied. docs/hints.md describes
 * its file.
 */
#ifndef SPECULATE_HINTS_MODEL_H
#define SPECULATE_HINTS_MODEL_H

#include <caif/status.h>

#include "speculate/hints/bag.h"
#include "speculate/hints/combine.h"
#include "support/diagnostic.h"
#include "support/vector.h"
#include "support/writer.h"

enum {
    HINT_TEST_LIMIT = 255,
    HINT_WORD_BYTES = 30, /* With the terminator. */
};

/* A test or a leaf. After a test comes the node for the bags that have its word. */
struct hint_node {
    char word[HINT_WORD_BYTES]; /* Empty in a leaf. */
    uint16_t otherwise;         /* A test's node for the other bags. */
    uint32_t yes_millionths;    /* A leaf's answer. */
    uint32_t sites;             /* How many sites it was learnt from. */
};

/* Zeroed, it has no opinion on anything. */
struct hint_model {
    size_t node_count;
    struct hint_node nodes[2 * HINT_TEST_LIMIT + 1];
};

/* What a model's file says of its training. Only an evaluation needs it. */
struct hint_origin {
    VECTOR(const char *) programs;
    double site_yes;      /* The share of the sites that mostly went the "yes" way. */
    double execution_yes; /* The share of the executions that did. */
};

/* A model with its origin, which lives in the arena. */
struct hint_file {
    struct hint_model model;
    struct hint_origin origin;
    struct arena arena;
};

/* A leaf's answer is no opinion unless a test on the way to it found a name in the bag. */
bool hint_model_predict(const struct hint_model *model, struct bag bag, double *yes);

static inline uint32_t millionths_of(double probability)
{
    return (uint32_t)(probability * 2e6 + 1) / 2;
}

/* These two fill a zeroed file. Whatever the result, the caller releases its arena. */
caif_status hint_file_parse(struct hint_file *file, const char *name, const char *text,
                            size_t size_bytes, struct diagnostic *error);

/* `source` is "default" or a path. A file that cannot be read is CAIF_ERROR_OPTION. */
caif_status hint_file_load(struct hint_file *file, const char *source, struct diagnostic *error);

/* The shipped model, which needs no allocation and so cannot fail. */
void hint_model_load_default(struct hint_model *model);

void hint_file_write(struct writer *out, const struct hint_file *file);

#endif
