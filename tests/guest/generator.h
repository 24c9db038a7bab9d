/* Seeded streams of dependent instructions that never trap, with states for them to start from. */
#ifndef TESTS_GUEST_GENERATOR_H
#define TESTS_GUEST_GENERATOR_H

#include "guest/programs/stream.h"
#include "riscv/instruction.h"
#include "riscv/opcodes.h"

enum {
    MAX_FORMS = 64,
    MAX_FORM_ENCODINGS = 2048,
};

/* The compressed encodings that share a quadrant, a funct3 and an expansion's opcode. */
struct form {
    unsigned key;
    size_t count;
    uint16_t encodings[MAX_FORM_ENCODINGS];
};

struct generator {
    uint64_t random;
    struct form forms[MAX_FORMS];
    size_t form_count;

    struct stream *stream; /* The one being written. */
    size_t code_bytes;
    unsigned last_destination;
};

/* `generator` must be zeroed. */
void generator_initialize(struct generator *generator, uint64_t seed);
void generate_stream(struct generator *generator, struct stream *stream);

/* The index of a compressed instruction's form; or `form_count` if it is new. */
size_t find_form(const struct generator *generator, const struct riscv_instruction *instruction);

#endif
