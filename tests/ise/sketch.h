/*
 * Data flow for tests, from a shorthand or from a seed. Anything that goes wrong fails the test.
 *
 *     a = add x, y; b = mul a, 3; c = load p; store b, p after c; keep a
 *
 * A name that nothing defines is an input, and a number is a constant. `after` lists the nodes that
 * a statement follows, and `keep` those that are live out. A name that starts with '_' has the type
 * i64, and all else i32. Nodes are in the order of the text, each operand before its first user.
 *
 *     operation        cycles  delay  area
 *     add sub          1       0.5    1
 *     mul              2       1.4    8
 *     and or xor not   1       0.1    0.2
 *     shl select       1       0.3    0.5
 *     load store call  1       (fixed nodes)
 */
#ifndef TESTS_ISE_SKETCH_H
#define TESTS_ISE_SKETCH_H

#include "ise/graph.h"

/* A zeroed sketch is an empty program. A node's `value` is its name, or NULL. */
struct sketch {
    struct arena arena;
    struct flow_program program;
    VECTOR(const struct label *) labels;
};

struct sketch_shape {
    uint32_t statements; /* Operations and fixed nodes. */
    uint32_t inputs;     /* At least one. */
    uint32_t kinds;      /* Of operations, from the start of: add mul sub xor not select shl. */
    uint32_t reach;      /* Operands are among this many latest values. Zero stands for all. */
    uint32_t fixed_percent;
    uint32_t order_percent;    /* Of statements that follow an earlier one. */
    uint32_t constant_percent; /* Of operands other than the first. */
    uint32_t live_percent;     /* A result without a user is always live out. */
    uint32_t wide_percent;     /* Of values that have the type i64. */
};

/* These add a block, whose address is good until the next one is added. */
struct flow_block *sketch_block(struct sketch *sketch, double weight, const char *text);
struct flow_block *sketch_random_block(struct sketch *sketch, double weight, uint64_t seed,
                                       const struct sketch_shape *shape);

/* The position of the node called `name`. */
uint32_t sketch_find(const struct flow_block *block, const char *name);

/* The next number below `bound` in the sequence that `state` seeds. */
uint32_t sketch_draw(uint64_t *state, uint32_t bound);

void sketch_release(struct sketch *sketch);

#endif
