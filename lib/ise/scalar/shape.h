/* What a subgraph computes, apart from where it is. */
#ifndef ISE_SCALAR_SHAPE_H
#define ISE_SCALAR_SHAPE_H

#include "ise/scalar.h"

enum {
    MOST_VERTICES = MOST_STEPS * (1 + MOST_OPERANDS)
};

/* A step, an input or a wired constant. */
struct vertex {
    uint64_t key;    /* Equal for vertices that may stand for each other. */
    uint64_t colour; /* A hash of the key and the surroundings. */
    uint32_t node;
    enum wire_kind kind;
    bool is_output;
    bool is_commutative;
    uint8_t operand_count;
    uint8_t operands[MOST_OPERANDS]; /* Vertices. */
};

struct shape {
    struct vertex vertices[MOST_VERTICES]; /* The steps come first, in the order of the block. */
    uint32_t vertex_count;
    uint32_t step_count;
    uint32_t input_count;
    bool has_constants;

    uint32_t software_cycles;
    uint32_t delay_millicycles;
    uint32_t latency_cycles;
    uint64_t area_milliadders;
};

/* `members` ascend. With `reads_constants`, the constants are inputs. */
void shape_describe(struct shape *shape, const struct flow_block *block, const uint32_t *members,
                    uint32_t member_count, bool reads_constants);

/* Sets the colours, and returns a number that isomorphic shapes share. */
uint64_t shape_hash(struct shape *shape);

/*
 * Finds, for each vertex of `model`, its image in an isomorphic shape. Both must have their
 * colours. False if there is none, or if a bounded search finds none.
 */
bool shape_match(const struct shape *model, const struct shape *other,
                 uint8_t images[MOST_VERTICES]);

#endif
