/* What the first word of an operation means: the forms of an instruction, or a directive. */
#ifndef MACHINE_TEXT_MNEMONICS_H
#define MACHINE_TEXT_MNEMONICS_H

#include "machine/text/listing.h"

enum form_trait {
    FORM_MACRO = 1 << 0,
    FORM_COMPRESSED = 1 << 1,
    FORM_WRITES_RA = 1 << 2,
    FORM_READS_RA = 1 << 3,
};

/*
 * One way to write an instruction. Its operands are a letter each:
 *
 *   d s t    rd, rs1 and rs2           D S T R  their floating-point kin, and rs3
 *   x        both rd and rs1           B        both floating-point sources
 *   k        a macro's temporary       r        a rounding mode, or nothing
 *   i        12 bits or a relocation   u        20 bits or a relocation
 *   h        a shift amount            n        any constant
 *   m        offset(rs1)               y        a symbol, perhaps with an offset
 *   l        the same, as a target     p        %tprel_add(symbol)
 */
struct form {
    const char *mnemonic;
    const char *operands;
    uint8_t opcode;    /* enum riscv_opcode */
    uint8_t traits;    /* enum form_trait */
    int16_t immediate; /* Unless an operand gives it. */
};

enum {
    MOST_FORMS = 6,
    LONGEST_MNEMONIC_BYTES = 128,
};

struct mnemonic {
    struct form forms[MOST_FORMS];
    uint8_t form_count;
    uint8_t directive;      /* enum directive, in directives.h; 0 for none. */
    bool needs_no_register; /* It is RISC-V even if its operands name none. */
    bool is_macro;          /* The file has defined it. Earlier uses still have the forms. */
};

/* Enters every instruction into the listing's table. */
void mnemonics_add_instructions(struct listing *listing);

/* The entry for a word in lower case, old or new. NULL when the arena is exhausted. */
struct mnemonic *mnemonic_intern(struct listing *listing, struct span word);

/* The entry for a word in any case. An unknown word has an empty one. */
const struct mnemonic *mnemonic_find(const struct listing *listing, struct span word);

#endif
