/* The instruction table gives each real instruction's form. The assemblers' others are here. */
#include "machine/text/mnemonics.h"

#include "riscv/opcodes.h"

#define ALIAS(mnemonic, operands, opcode, immediate) \
    {mnemonic, operands, RISCV_OP_##opcode, 0, immediate}
#define FORM(mnemonic, operands, opcode, traits) {mnemonic, operands, RISCV_OP_##opcode, traits, 0}
#define MACRO(mnemonic, operands, opcode) FORM(mnemonic, operands, opcode, FORM_MACRO)
#define SHORT(mnemonic, operands, opcode) FORM("c." mnemonic, operands, opcode, FORM_COMPRESSED)

/* clang-format off */
static const struct form other_forms[] = {
    ALIAS("li", "dn", ADDI, 0),        ALIAS("mv", "ds", ADDI, 0),
    ALIAS("move", "ds", ADDI, 0),      ALIAS("not", "ds", XORI, -1),
    ALIAS("neg", "dt", SUB, 0),        ALIAS("negw", "dt", SUBW, 0),
    ALIAS("sext.w", "ds", ADDIW, 0),   ALIAS("zext.w", "ds", ADD_UW, 0),
    ALIAS("zext.b", "ds", ANDI, 255),  ALIAS("seqz", "ds", SLTIU, 1),
    ALIAS("snez", "dt", SLTU, 0),      ALIAS("sltz", "ds", SLT, 0),
    ALIAS("sgtz", "dt", SLT, 0),       ALIAS("sgt", "dts", SLT, 0),
    ALIAS("sgtu", "dts", SLTU, 0),

    /* The `i` of a mnemonic may be left out. */
    ALIAS("add", "dsi", ADDI, 0),      ALIAS("addw", "dsi", ADDIW, 0),
    ALIAS("and", "dsi", ANDI, 0),      ALIAS("or", "dsi", ORI, 0),
    ALIAS("xor", "dsi", XORI, 0),      ALIAS("slt", "dsi", SLTI, 0),
    ALIAS("sltu", "dsi", SLTIU, 0),    ALIAS("sll", "dsh", SLLI, 0),
    ALIAS("srl", "dsh", SRLI, 0),      ALIAS("sra", "dsh", SRAI, 0),
    ALIAS("sllw", "dsh", SLLIW, 0),    ALIAS("srlw", "dsh", SRLIW, 0),
    ALIAS("sraw", "dsh", SRAIW, 0),    ALIAS("ror", "dsh", RORI, 0),
    ALIAS("rorw", "dsh", RORIW, 0),    ALIAS("bclr", "dsh", BCLRI, 0),
    ALIAS("bext", "dsh", BEXTI, 0),    ALIAS("binv", "dsh", BINVI, 0),
    ALIAS("bset", "dsh", BSETI, 0),

    ALIAS("fmv.s", "DB", FSGNJ_S, 0),   ALIAS("fmv.d", "DB", FSGNJ_D, 0),
    ALIAS("fneg.s", "DB", FSGNJN_S, 0), ALIAS("fneg.d", "DB", FSGNJN_D, 0),
    ALIAS("fabs.s", "DB", FSGNJX_S, 0), ALIAS("fabs.d", "DB", FSGNJX_D, 0),
    ALIAS("fgt.s", "dTS", FLT_S, 0),    ALIAS("fgt.d", "dTS", FLT_D, 0),
    ALIAS("fge.s", "dTS", FLE_S, 0),    ALIAS("fge.d", "dTS", FLE_D, 0),
    ALIAS("fmv.x.s", "dS", FMV_X_W, 0), ALIAS("fmv.s.x", "Ds", FMV_W_X, 0),

    ALIAS("beqz", "sl", BEQ, 0),       ALIAS("bnez", "sl", BNE, 0),
    ALIAS("bltz", "sl", BLT, 0),       ALIAS("bgez", "sl", BGE, 0),
    ALIAS("bgtz", "tl", BLT, 0),       ALIAS("blez", "tl", BGE, 0),
    ALIAS("bgt", "tsl", BLT, 0),       ALIAS("ble", "tsl", BGE, 0),
    ALIAS("bgtu", "tsl", BLTU, 0),     ALIAS("bleu", "tsl", BGEU, 0),
    ALIAS("j", "l", JAL, 0),           FORM("jal", "l", JAL, FORM_WRITES_RA),
    ALIAS("jr", "s", JALR, 0),         FORM("jalr", "s", JALR, FORM_WRITES_RA),
    ALIAS("jr", "m", JALR, 0),         FORM("jalr", "m", JALR, FORM_WRITES_RA),
    ALIAS("jr", "si", JALR, 0),        FORM("jalr", "si", JALR, FORM_WRITES_RA),
    ALIAS("jalr", "ds", JALR, 0),      ALIAS("jalr", "dsi", JALR, 0),
    FORM("ret", "", JALR, FORM_READS_RA),
    FORM("call", "l", JAL, FORM_MACRO | FORM_WRITES_RA),
    MACRO("call", "dl", JAL),          MACRO("tail", "l", JAL),
    MACRO("jump", "lk", JAL),

    /* The table of addresses that some of these read never changes. */
    MACRO("la", "dy", ADDI),           MACRO("lla", "dy", ADDI),
    MACRO("lga", "dy", ADDI),          MACRO("la.tls.ie", "dy", ADDI),
    MACRO("la.tls.gd", "dy", ADDI),    MACRO("add", "dstp", ADD),

    SHORT("lw", "dm", LW),             SHORT("ld", "dm", LD),
    SHORT("lwsp", "dm", LW),           SHORT("ldsp", "dm", LD),
    SHORT("sw", "tm", SW),             SHORT("sd", "tm", SD),
    SHORT("swsp", "tm", SW),           SHORT("sdsp", "tm", SD),
    SHORT("fld", "Dm", FLD),           SHORT("fldsp", "Dm", FLD),
    SHORT("fsd", "Tm", FSD),           SHORT("fsdsp", "Tm", FSD),
    SHORT("li", "di", ADDI),           SHORT("lui", "du", LUI),
    SHORT("mv", "dt", ADD),            SHORT("addi", "xi", ADDI),
    SHORT("addiw", "xi", ADDIW),       SHORT("addi16sp", "xi", ADDI),
    SHORT("addi4spn", "dsi", ADDI),    SHORT("andi", "xi", ANDI),
    SHORT("slli", "xh", SLLI),         SHORT("srli", "xh", SRLI),
    SHORT("srai", "xh", SRAI),         SHORT("add", "xt", ADD),
    SHORT("addw", "xt", ADDW),         SHORT("sub", "xt", SUB),
    SHORT("subw", "xt", SUBW),         SHORT("and", "xt", AND),
    SHORT("or", "xt", OR),             SHORT("xor", "xt", XOR),
    SHORT("beqz", "sl", BEQ),          SHORT("bnez", "sl", BNE),
    SHORT("j", "l", JAL),              SHORT("jr", "s", JALR),
    FORM("c.jalr", "s", JALR, FORM_COMPRESSED | FORM_WRITES_RA),
};

/* Those that may name no register, and so would not otherwise look like RISC-V. */
static const char *const other_barriers[] = {
    "nop", "c.nop", "unimp", "c.unimp", "c.ebreak", "mret", "sret", "uret", "dret", "wfi", "pause",
    "fence.tso", "sfence.vma", "csrwi", "csrsi", "csrci", "fsrmi", "fsflagsi", "lpad", "scall",
    "wrs.nto", "wrs.sto", "ntl.all", "ntl.p1", "ntl.pall", "ntl.s1",
};

static const char operand_letters[] = {
    [RISCV_OPERAND_RD] = 'd',              [RISCV_OPERAND_FD] = 'D',
    [RISCV_OPERAND_RS1] = 's',             [RISCV_OPERAND_FS1] = 'S',
    [RISCV_OPERAND_RS2] = 't',             [RISCV_OPERAND_FS2] = 'T',
    [RISCV_OPERAND_ROUNDING] = 'r',        [RISCV_OPERAND_FS3] = 'R',
    [RISCV_OPERAND_IMMEDIATE] = 'i',       [RISCV_OPERAND_SHIFT_AMOUNT] = 'h',
    [RISCV_OPERAND_UPPER_IMMEDIATE] = 'u', [RISCV_OPERAND_BRANCH_TARGET] = 'l',
    [RISCV_OPERAND_JUMP_TARGET] = 'l',     [RISCV_OPERAND_LOAD_ADDRESS] = 'm',
    [RISCV_OPERAND_STORE_ADDRESS] = 'm',   [RISCV_OPERAND_PREFETCH_ADDRESS] = 'm',
};

/* An access may name a symbol. All but an integer load need a register for its address. */
static const char *const symbolic_operands[RISCV_FORMAT_COUNT] = {
    [RISCV_FORMAT_LOAD] = "dy",   [RISCV_FORMAT_FLOAT_LOAD] = "Dyk",
    [RISCV_FORMAT_STORE] = "tyk", [RISCV_FORMAT_FLOAT_STORE] = "Tyk",
};
/* clang-format on */

struct mnemonic *mnemonic_intern(struct listing *listing, struct span word)
{
    return names_intern(&listing->arena, &listing->mnemonics, word, sizeof(struct mnemonic));
}

const struct mnemonic *mnemonic_find(const struct listing *listing, struct span word)
{
    static const struct mnemonic unknown;
    char buffer[LONGEST_MNEMONIC_BYTES];
    const struct mnemonic *found =
        names_find(&listing->mnemonics, lower_case(word, buffer, sizeof buffer));
    return found ? found : &unknown;
}

static void add_form(struct listing *listing, struct form form)
{
    struct mnemonic *mnemonic = mnemonic_intern(listing, span_of(form.mnemonic));
    if (mnemonic && mnemonic->form_count < MOST_FORMS) {
        mnemonic->forms[mnemonic->form_count++] = form;
        mnemonic->needs_no_register |= strcmp(form.operands, "l") == 0;
    }
}

static void add_barrier(struct listing *listing, const char *name)
{
    struct mnemonic *mnemonic = mnemonic_intern(listing, span_of(name));
    if (mnemonic) {
        mnemonic->needs_no_register = true;
    }
}

static void add_opcode(struct listing *listing, enum riscv_opcode opcode)
{
    const struct riscv_opcode_description *row = &riscv_opcodes[opcode];
    if (row->unit == RISCV_UNIT_ATOMIC || row->unit == RISCV_UNIT_SYSTEM) {
        add_barrier(listing, row->mnemonic);
        return;
    }

    char *letters = ARENA_NEW(&listing->arena, char, RISCV_MAX_OPERANDS + 1);
    if (!letters) {
        return;
    }
    for (size_t index = 0; index < RISCV_MAX_OPERANDS; index++) {
        letters[index] = operand_letters[riscv_operands(opcode)[index]];
    }
    add_form(listing, (struct form){row->mnemonic, letters, opcode, 0, 0});
    if (row->access_bytes > 0) {
        add_form(listing, (struct form){row->mnemonic, symbolic_operands[row->format], opcode,
                                        FORM_MACRO, 0});
    }
}

void mnemonics_add_instructions(struct listing *listing)
{
    for (unsigned opcode = 0; opcode < RISCV_OPCODE_COUNT; opcode++) {
        add_opcode(listing, opcode);
    }
    for (size_t index = 0; index < COUNT_OF(other_forms); index++) {
        add_form(listing, other_forms[index]);
    }
    for (size_t index = 0; index < COUNT_OF(other_barriers); index++) {
        add_barrier(listing, other_barriers[index]);
    }
}
