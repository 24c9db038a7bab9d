/* Parses one instruction, and remembers where each operand is spelled. It changes nothing. */
#ifndef MACHINE_TEXT_OPERANDS_H
#define MACHINE_TEXT_OPERANDS_H

#include "machine/text/mnemonics.h"

enum role {
    ROLE_DESTINATION,
    ROLE_SOURCE1,
    ROLE_SOURCE2,
    ROLE_SOURCE3,
    ROLE_OFFSET,
    ROLE_COUNT,
};

struct parsed_instruction {
    struct riscv_instruction decoded;
    bool is_macro;
    bool is_verbatim;

    struct span symbol; /* The one that it names, or empty. */
    int64_t addend;
    uint32_t use;      /* Of that symbol: an enum symbol_flag. */
    unsigned modifier; /* Such as %lo: from 1 to MODIFIER_LIMIT - 1, or 0 for none. */

    struct span spellings[ROLE_COUNT]; /* Zeroed for what is implied. */
};

enum {
    MODIFIER_LIMIT = 16
};

/* False unless the operands fit one of the mnemonic's forms exactly. */
bool parse_instruction(const struct listing *listing, const struct mnemonic *mnemonic,
                       struct span operands, struct parsed_instruction *parsed);

/* The instruction's relocation, as machine/block.h wants it. */
static inline uint32_t relocation_of(const struct parsed_instruction *parsed,
                                     const struct symbol *symbol)
{
    return parsed->modifier && symbol ? symbol->number * MODIFIER_LIMIT + parsed->modifier : 0;
}

#endif
