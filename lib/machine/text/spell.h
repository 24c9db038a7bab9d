/* The text of one instruction: finding it in a statement, changing its operands, making a copy. */
#ifndef MACHINE_TEXT_SPELL_H
#define MACHINE_TEXT_SPELL_H

#include "machine/text/lexer.h"
#include "machine/text/operands.h"
#include "machine/text/write.h"

/* The first operation in some text, which may start with a label or a marker. */
bool take_operation(struct lexer *lexer, struct piece *piece);

/* A statement's mnemonic and operands. */
struct span body_of(const struct listing *listing, const struct statement *statement);

bool parse_body(const struct listing *listing, struct span body, struct parsed_instruction *parsed);

/* Writes `text`, which holds the statement's body, with the operands of `wanted`. */
void write_instruction(struct listing_writer *writer, const struct statement *statement,
                       const struct riscv_instruction *wanted, struct span text);

/* Spelled as clang does, which is how a later run knows a spill. */
void write_copy(struct listing_writer *writer, const struct riscv_instruction *copy);

#endif
