/* What the readers of statements share while they read a file. */
#ifndef MACHINE_TEXT_READER_H
#define MACHINE_TEXT_READER_H

#include "machine/text/lexer.h"
#include "machine/text/mnemonics.h"
#include "support/vector.h"

struct section_pair {
    struct section *current;
    struct section *previous;
};

struct reader {
    struct listing *listing;
    struct lexer lexer;
    struct piece piece;

    struct names section_names;
    struct section_pair sections;
    VECTOR(struct section_pair) pushed_sections;

    size_t macro_depth;       /* Of definitions. */
    size_t conditional_depth; /* Of .if, .rept and .irp. */
    bool in_inline_assembly;
    bool constants_are_unsure; /* Something that may or may not run makes an assignment. */
    bool has_include;
    uint64_t stays_long; /* Bit 0 tells if nothing is shortened here. `.option push` shifts it. */
    uint32_t macro_reach_bytes; /* The furthest that any macro may point from where it is used. */

    /* The evidence for and against this being RISC-V assembly. */
    bool is_declared_native;
    uint64_t native_count;
    uint64_t foreign_count;
    struct span first_foreign;
};

/* Adds a statement for the current piece. There is always room. */
struct statement *reader_add(struct reader *reader, enum statement_kind kind);

/* Adds an unknown one, or extends the last if that is one, as most of a file may be data. */
struct statement *reader_add_barrier(struct reader *reader);

/* The same, and notes the symbols and registers that it names. */
struct statement *reader_add_unknown(struct reader *reader, struct span operands);

void reader_note_foreign(struct reader *reader);
void reader_note_obstacle(struct reader *reader, const char *obstacle);

/* Enters the directives into the table of mnemonics, and starts in .text. */
void directives_start(struct reader *reader);

void read_instruction(struct reader *reader, const struct mnemonic *mnemonic, struct span word,
                      struct span operands);
void read_directive(struct reader *reader, unsigned directive, struct span operands);
void read_assignment(struct reader *reader, struct span name, struct span value);

/* Reads an operation inside a macro's definition, or inside .if, .rept or .irp. */
void read_guarded(struct reader *reader, unsigned directive, struct span operands);

#endif
