/*
 * The one instruction table: RV64GC with Zba, Zbb, Zbs, Zicond and Zicbop. Decoding, disassembly
 * and execution all derive from it. Compressed instructions have no rows; they expand to these.
 * An encoding belongs to the first row that it matches.
 */
#ifndef RISCV_OPCODES_H
#define RISCV_OPCODES_H

#include "riscv/formats.h"
#include "riscv/instruction.h"

/* X(name, mnemonic, match, format, unit, access_bytes). The format supplies the mask. */
/* clang-format off */
#define RISCV_OPCODES(X)                                                       \
    /* Zicbop. These are encodings of ori, so they come first. */              \
    X(PREFETCH_I, "prefetch.i", 0x00006013, PREFETCH,      PREFETCH,       0)  \
    X(PREFETCH_R, "prefetch.r", 0x00106013, PREFETCH,      PREFETCH,       0)  \
    X(PREFETCH_W, "prefetch.w", 0x00306013, PREFETCH,      PREFETCH,       0)  \
    /* RV64I */                                                                \
    X(LB,        "lb",        0x00000003, LOAD,            LOAD,           1)  \
    X(LH,        "lh",        0x00001003, LOAD,            LOAD,           2)  \
    X(LW,        "lw",        0x00002003, LOAD,            LOAD,           4)  \
    X(LD,        "ld",        0x00003003, LOAD,            LOAD,           8)  \
    X(LBU,       "lbu",       0x00004003, LOAD,            LOAD,           1)  \
    X(LHU,       "lhu",       0x00005003, LOAD,            LOAD,           2)  \
    X(LWU,       "lwu",       0x00006003, LOAD,            LOAD,           4)  \
    X(SB,        "sb",        0x00000023, STORE,           STORE,          1)  \
    X(SH,        "sh",        0x00001023, STORE,           STORE,          2)  \
    X(SW,        "sw",        0x00002023, STORE,           STORE,          4)  \
    X(SD,        "sd",        0x00003023, STORE,           STORE,          8)  \
    X(BEQ,       "beq",       0x00000063, BRANCH,          BRANCH,         0)  \
    X(BNE,       "bne",       0x00001063, BRANCH,          BRANCH,         0)  \
    X(BLT,       "blt",       0x00004063, BRANCH,          BRANCH,         0)  \
    X(BGE,       "bge",       0x00005063, BRANCH,          BRANCH,         0)  \
    X(BLTU,      "bltu",      0x00006063, BRANCH,          BRANCH,         0)  \
    X(BGEU,      "bgeu",      0x00007063, BRANCH,          BRANCH,         0)  \
    X(JAL,       "jal",       0x0000006f, JUMP,            JUMP,           0)  \
    X(JALR,      "jalr",      0x00000067, LOAD,            INDIRECT_JUMP,  0)  \
    X(LUI,       "lui",       0x00000037, UPPER,           ALU,            0)  \
    X(AUIPC,     "auipc",     0x00000017, UPPER,           ALU,            0)  \
    X(ADDI,      "addi",      0x00000013, IMMEDIATE,       ALU,            0)  \
    X(SLTI,      "slti",      0x00002013, IMMEDIATE,       ALU,            0)  \
    X(SLTIU,     "sltiu",     0x00003013, IMMEDIATE,       ALU,            0)  \
    X(XORI,      "xori",      0x00004013, IMMEDIATE,       ALU,            0)  \
    X(ORI,       "ori",       0x00006013, IMMEDIATE,       ALU,            0)  \
    X(ANDI,      "andi",      0x00007013, IMMEDIATE,       ALU,            0)  \
    X(SLLI,      "slli",      0x00001013, SHIFT,           ALU,            0)  \
    X(SRLI,      "srli",      0x00005013, SHIFT,           ALU,            0)  \
    X(SRAI,      "srai",      0x40005013, SHIFT,           ALU,            0)  \
    X(ADD,       "add",       0x00000033, BINARY,          ALU,            0)  \
    X(SUB,       "sub",       0x40000033, BINARY,          ALU,            0)  \
    X(SLL,       "sll",       0x00001033, BINARY,          ALU,            0)  \
    X(SLT,       "slt",       0x00002033, BINARY,          ALU,            0)  \
    X(SLTU,      "sltu",      0x00003033, BINARY,          ALU,            0)  \
    X(XOR,       "xor",       0x00004033, BINARY,          ALU,            0)  \
    X(SRL,       "srl",       0x00005033, BINARY,          ALU,            0)  \
    X(SRA,       "sra",       0x40005033, BINARY,          ALU,            0)  \
    X(OR,        "or",        0x00006033, BINARY,          ALU,            0)  \
    X(AND,       "and",       0x00007033, BINARY,          ALU,            0)  \
    X(ADDIW,     "addiw",     0x0000001b, IMMEDIATE,       ALU,            0)  \
    X(SLLIW,     "slliw",     0x0000101b, SHIFT_WORD,      ALU,            0)  \
    X(SRLIW,     "srliw",     0x0000501b, SHIFT_WORD,      ALU,            0)  \
    X(SRAIW,     "sraiw",     0x4000501b, SHIFT_WORD,      ALU,            0)  \
    X(ADDW,      "addw",      0x0000003b, BINARY,          ALU,            0)  \
    X(SUBW,      "subw",      0x4000003b, BINARY,          ALU,            0)  \
    X(SLLW,      "sllw",      0x0000103b, BINARY,          ALU,            0)  \
    X(SRLW,      "srlw",      0x0000503b, BINARY,          ALU,            0)  \
    X(SRAW,      "sraw",      0x4000503b, BINARY,          ALU,            0)  \
    X(FENCE,     "fence",     0x0000000f, FENCE,           SYSTEM,         0)  \
    X(ECALL,     "ecall",     0x00000073, BARE,            SYSTEM,         0)  \
    X(EBREAK,    "ebreak",    0x00100073, BARE,            SYSTEM,         0)  \
    /* M */                                                                    \
    X(MUL,       "mul",       0x02000033, BINARY,          MULTIPLY,       0)  \
    X(MULH,      "mulh",      0x02001033, BINARY,          MULTIPLY,       0)  \
    X(MULHSU,    "mulhsu",    0x02002033, BINARY,          MULTIPLY,       0)  \
    X(MULHU,     "mulhu",     0x02003033, BINARY,          MULTIPLY,       0)  \
    X(DIV,       "div",       0x02004033, BINARY,          DIVIDE,         0)  \
    X(DIVU,      "divu",      0x02005033, BINARY,          DIVIDE,         0)  \
    X(REM,       "rem",       0x02006033, BINARY,          DIVIDE,         0)  \
    X(REMU,      "remu",      0x02007033, BINARY,          DIVIDE,         0)  \
    X(MULW,      "mulw",      0x0200003b, BINARY,          MULTIPLY,       0)  \
    X(DIVW,      "divw",      0x0200403b, BINARY,          DIVIDE,         0)  \
    X(DIVUW,     "divuw",     0x0200503b, BINARY,          DIVIDE,         0)  \
    X(REMW,      "remw",      0x0200603b, BINARY,          DIVIDE,         0)  \
    X(REMUW,     "remuw",     0x0200703b, BINARY,          DIVIDE,         0)  \
    /* F */                                                                    \
    X(FLW,       "flw",       0x00002007, FLOAT_LOAD,      LOAD,           4)  \
    X(FSW,       "fsw",       0x00002027, FLOAT_STORE,     STORE,          4)  \
    X(FMADD_S,   "fmadd.s",   0x00000043, FLOAT_TERNARY,   FLOAT_FMA,      0)  \
    X(FMSUB_S,   "fmsub.s",   0x00000047, FLOAT_TERNARY,   FLOAT_FMA,      0)  \
    X(FNMSUB_S,  "fnmsub.s",  0x0000004b, FLOAT_TERNARY,   FLOAT_FMA,      0)  \
    X(FNMADD_S,  "fnmadd.s",  0x0000004f, FLOAT_TERNARY,   FLOAT_FMA,      0)  \
    X(FADD_S,    "fadd.s",    0x00000053, FLOAT_BINARY,    FLOAT_ADD,      0)  \
    X(FSUB_S,    "fsub.s",    0x08000053, FLOAT_BINARY,    FLOAT_ADD,      0)  \
    X(FMUL_S,    "fmul.s",    0x10000053, FLOAT_BINARY,    FLOAT_MULTIPLY, 0)  \
    X(FDIV_S,    "fdiv.s",    0x18000053, FLOAT_BINARY,    FLOAT_DIVIDE,   0)  \
    X(FSQRT_S,   "fsqrt.s",   0x58000053, FLOAT_UNARY,     FLOAT_SQRT,     0)  \
    X(FSGNJ_S,   "fsgnj.s",   0x20000053, FLOAT_SELECT,    FLOAT_SIMPLE,   0)  \
    X(FSGNJN_S,  "fsgnjn.s",  0x20001053, FLOAT_SELECT,    FLOAT_SIMPLE,   0)  \
    X(FSGNJX_S,  "fsgnjx.s",  0x20002053, FLOAT_SELECT,    FLOAT_SIMPLE,   0)  \
    X(FMIN_S,    "fmin.s",    0x28000053, FLOAT_SELECT,    FLOAT_SIMPLE,   0)  \
    X(FMAX_S,    "fmax.s",    0x28001053, FLOAT_SELECT,    FLOAT_SIMPLE,   0)  \
    X(FEQ_S,     "feq.s",     0xa0002053, FLOAT_COMPARE,   FLOAT_SIMPLE,   0)  \
    X(FLT_S,     "flt.s",     0xa0001053, FLOAT_COMPARE,   FLOAT_SIMPLE,   0)  \
    X(FLE_S,     "fle.s",     0xa0000053, FLOAT_COMPARE,   FLOAT_SIMPLE,   0)  \
    X(FCLASS_S,  "fclass.s",  0xe0001053, MOVE_TO_INTEGER, FLOAT_SIMPLE,   0)  \
    X(FMV_X_W,   "fmv.x.w",   0xe0000053, MOVE_TO_INTEGER, FLOAT_SIMPLE,   0)  \
    X(FMV_W_X,   "fmv.w.x",   0xf0000053, MOVE_TO_FLOAT,   FLOAT_SIMPLE,   0)  \
    X(FCVT_W_S,  "fcvt.w.s",  0xc0000053, TO_INTEGER,      FLOAT_CONVERT,  0)  \
    X(FCVT_WU_S, "fcvt.wu.s", 0xc0100053, TO_INTEGER,      FLOAT_CONVERT,  0)  \
    X(FCVT_L_S,  "fcvt.l.s",  0xc0200053, TO_INTEGER,      FLOAT_CONVERT,  0)  \
    X(FCVT_LU_S, "fcvt.lu.s", 0xc0300053, TO_INTEGER,      FLOAT_CONVERT,  0)  \
    X(FCVT_S_W,  "fcvt.s.w",  0xd0000053, TO_FLOAT,        FLOAT_CONVERT,  0)  \
    X(FCVT_S_WU, "fcvt.s.wu", 0xd0100053, TO_FLOAT,        FLOAT_CONVERT,  0)  \
    X(FCVT_S_L,  "fcvt.s.l",  0xd0200053, TO_FLOAT,        FLOAT_CONVERT,  0)  \
    X(FCVT_S_LU, "fcvt.s.lu", 0xd0300053, TO_FLOAT,        FLOAT_CONVERT,  0)  \
    /* D */                                                                    \
    X(FLD,       "fld",       0x00003007, FLOAT_LOAD,      LOAD,           8)  \
    X(FSD,       "fsd",       0x00003027, FLOAT_STORE,     STORE,          8)  \
    X(FMADD_D,   "fmadd.d",   0x02000043, FLOAT_TERNARY,   FLOAT_FMA,      0)  \
    X(FMSUB_D,   "fmsub.d",   0x02000047, FLOAT_TERNARY,   FLOAT_FMA,      0)  \
    X(FNMSUB_D,  "fnmsub.d",  0x0200004b, FLOAT_TERNARY,   FLOAT_FMA,      0)  \
    X(FNMADD_D,  "fnmadd.d",  0x0200004f, FLOAT_TERNARY,   FLOAT_FMA,      0)  \
    X(FADD_D,    "fadd.d",    0x02000053, FLOAT_BINARY,    FLOAT_ADD,      0)  \
    X(FSUB_D,    "fsub.d",    0x0a000053, FLOAT_BINARY,    FLOAT_ADD,      0)  \
    X(FMUL_D,    "fmul.d",    0x12000053, FLOAT_BINARY,    FLOAT_MULTIPLY, 0)  \
    X(FDIV_D,    "fdiv.d",    0x1a000053, FLOAT_BINARY,    FLOAT_DIVIDE,   0)  \
    X(FSQRT_D,   "fsqrt.d",   0x5a000053, FLOAT_UNARY,     FLOAT_SQRT,     0)  \
    X(FSGNJ_D,   "fsgnj.d",   0x22000053, FLOAT_SELECT,    FLOAT_SIMPLE,   0)  \
    X(FSGNJN_D,  "fsgnjn.d",  0x22001053, FLOAT_SELECT,    FLOAT_SIMPLE,   0)  \
    X(FSGNJX_D,  "fsgnjx.d",  0x22002053, FLOAT_SELECT,    FLOAT_SIMPLE,   0)  \
    X(FMIN_D,    "fmin.d",    0x2a000053, FLOAT_SELECT,    FLOAT_SIMPLE,   0)  \
    X(FMAX_D,    "fmax.d",    0x2a001053, FLOAT_SELECT,    FLOAT_SIMPLE,   0)  \
    X(FEQ_D,     "feq.d",     0xa2002053, FLOAT_COMPARE,   FLOAT_SIMPLE,   0)  \
    X(FLT_D,     "flt.d",     0xa2001053, FLOAT_COMPARE,   FLOAT_SIMPLE,   0)  \
    X(FLE_D,     "fle.d",     0xa2000053, FLOAT_COMPARE,   FLOAT_SIMPLE,   0)  \
    X(FCLASS_D,  "fclass.d",  0xe2001053, MOVE_TO_INTEGER, FLOAT_SIMPLE,   0)  \
    X(FMV_X_D,   "fmv.x.d",   0xe2000053, MOVE_TO_INTEGER, FLOAT_SIMPLE,   0)  \
    X(FMV_D_X,   "fmv.d.x",   0xf2000053, MOVE_TO_FLOAT,   FLOAT_SIMPLE,   0)  \
    X(FCVT_W_D,  "fcvt.w.d",  0xc2000053, TO_INTEGER,      FLOAT_CONVERT,  0)  \
    X(FCVT_WU_D, "fcvt.wu.d", 0xc2100053, TO_INTEGER,      FLOAT_CONVERT,  0)  \
    X(FCVT_L_D,  "fcvt.l.d",  0xc2200053, TO_INTEGER,      FLOAT_CONVERT,  0)  \
    X(FCVT_LU_D, "fcvt.lu.d", 0xc2300053, TO_INTEGER,      FLOAT_CONVERT,  0)  \
    X(FCVT_D_W,  "fcvt.d.w",  0xd2000053, TO_FLOAT,        FLOAT_CONVERT,  0)  \
    X(FCVT_D_WU, "fcvt.d.wu", 0xd2100053, TO_FLOAT,        FLOAT_CONVERT,  0)  \
    X(FCVT_D_L,  "fcvt.d.l",  0xd2200053, TO_FLOAT,        FLOAT_CONVERT,  0)  \
    X(FCVT_D_LU, "fcvt.d.lu", 0xd2300053, TO_FLOAT,        FLOAT_CONVERT,  0)  \
    X(FCVT_S_D,  "fcvt.s.d",  0x40100053, FLOAT_UNARY,     FLOAT_CONVERT,  0)  \
    X(FCVT_D_S,  "fcvt.d.s",  0x42000053, FLOAT_UNARY,     FLOAT_CONVERT,  0)  \
    /* A */                                                                    \
    X(LR_W,      "lr.w",      0x1000202f, RESERVE,         ATOMIC,         4)  \
    X(SC_W,      "sc.w",      0x1800202f, ATOMIC,          ATOMIC,         4)  \
    X(AMOSWAP_W, "amoswap.w", 0x0800202f, ATOMIC,          ATOMIC,         4)  \
    X(AMOADD_W,  "amoadd.w",  0x0000202f, ATOMIC,          ATOMIC,         4)  \
    X(AMOXOR_W,  "amoxor.w",  0x2000202f, ATOMIC,          ATOMIC,         4)  \
    X(AMOAND_W,  "amoand.w",  0x6000202f, ATOMIC,          ATOMIC,         4)  \
    X(AMOOR_W,   "amoor.w",   0x4000202f, ATOMIC,          ATOMIC,         4)  \
    X(AMOMIN_W,  "amomin.w",  0x8000202f, ATOMIC,          ATOMIC,         4)  \
    X(AMOMAX_W,  "amomax.w",  0xa000202f, ATOMIC,          ATOMIC,         4)  \
    X(AMOMINU_W, "amominu.w", 0xc000202f, ATOMIC,          ATOMIC,         4)  \
    X(AMOMAXU_W, "amomaxu.w", 0xe000202f, ATOMIC,          ATOMIC,         4)  \
    X(LR_D,      "lr.d",      0x1000302f, RESERVE,         ATOMIC,         8)  \
    X(SC_D,      "sc.d",      0x1800302f, ATOMIC,          ATOMIC,         8)  \
    X(AMOSWAP_D, "amoswap.d", 0x0800302f, ATOMIC,          ATOMIC,         8)  \
    X(AMOADD_D,  "amoadd.d",  0x0000302f, ATOMIC,          ATOMIC,         8)  \
    X(AMOXOR_D,  "amoxor.d",  0x2000302f, ATOMIC,          ATOMIC,         8)  \
    X(AMOAND_D,  "amoand.d",  0x6000302f, ATOMIC,          ATOMIC,         8)  \
    X(AMOOR_D,   "amoor.d",   0x4000302f, ATOMIC,          ATOMIC,         8)  \
    X(AMOMIN_D,  "amomin.d",  0x8000302f, ATOMIC,          ATOMIC,         8)  \
    X(AMOMAX_D,  "amomax.d",  0xa000302f, ATOMIC,          ATOMIC,         8)  \
    X(AMOMINU_D, "amominu.d", 0xc000302f, ATOMIC,          ATOMIC,         8)  \
    X(AMOMAXU_D, "amomaxu.d", 0xe000302f, ATOMIC,          ATOMIC,         8)  \
    /* Zicsr and Zifencei */                                                   \
    X(CSRRW,     "csrrw",     0x00001073, CSR,             SYSTEM,         0)  \
    X(CSRRS,     "csrrs",     0x00002073, CSR,             SYSTEM,         0)  \
    X(CSRRC,     "csrrc",     0x00003073, CSR,             SYSTEM,         0)  \
    X(CSRRWI,    "csrrwi",    0x00005073, CSR_IMMEDIATE,   SYSTEM,         0)  \
    X(CSRRSI,    "csrrsi",    0x00006073, CSR_IMMEDIATE,   SYSTEM,         0)  \
    X(CSRRCI,    "csrrci",    0x00007073, CSR_IMMEDIATE,   SYSTEM,         0)  \
    X(FENCE_I,   "fence.i",   0x0000100f, FENCE_I,         SYSTEM,         0)  \
    /* Zba */                                                                  \
    X(ADD_UW,    "add.uw",    0x0800003b, BINARY,          ALU,            0)  \
    X(SH1ADD,    "sh1add",    0x20002033, BINARY,          ALU,            0)  \
    X(SH2ADD,    "sh2add",    0x20004033, BINARY,          ALU,            0)  \
    X(SH3ADD,    "sh3add",    0x20006033, BINARY,          ALU,            0)  \
    X(SH1ADD_UW, "sh1add.uw", 0x2000203b, BINARY,          ALU,            0)  \
    X(SH2ADD_UW, "sh2add.uw", 0x2000403b, BINARY,          ALU,            0)  \
    X(SH3ADD_UW, "sh3add.uw", 0x2000603b, BINARY,          ALU,            0)  \
    X(SLLI_UW,   "slli.uw",   0x0800101b, SHIFT,           ALU,            0)  \
    /* Zbb */                                                                  \
    X(ANDN,      "andn",      0x40007033, BINARY,          ALU,            0)  \
    X(ORN,       "orn",       0x40006033, BINARY,          ALU,            0)  \
    X(XNOR,      "xnor",      0x40004033, BINARY,          ALU,            0)  \
    X(MIN,       "min",       0x0a004033, BINARY,          ALU,            0)  \
    X(MINU,      "minu",      0x0a005033, BINARY,          ALU,            0)  \
    X(MAX,       "max",       0x0a006033, BINARY,          ALU,            0)  \
    X(MAXU,      "maxu",      0x0a007033, BINARY,          ALU,            0)  \
    X(ROL,       "rol",       0x60001033, BINARY,          ALU,            0)  \
    X(ROR,       "ror",       0x60005033, BINARY,          ALU,            0)  \
    X(ROLW,      "rolw",      0x6000103b, BINARY,          ALU,            0)  \
    X(RORW,      "rorw",      0x6000503b, BINARY,          ALU,            0)  \
    X(RORI,      "rori",      0x60005013, SHIFT,           ALU,            0)  \
    X(RORIW,     "roriw",     0x6000501b, SHIFT_WORD,      ALU,            0)  \
    X(CLZ,       "clz",       0x60001013, UNARY,           ALU,            0)  \
    X(CTZ,       "ctz",       0x60101013, UNARY,           ALU,            0)  \
    X(CPOP,      "cpop",      0x60201013, UNARY,           ALU,            0)  \
    X(CLZW,      "clzw",      0x6000101b, UNARY,           ALU,            0)  \
    X(CTZW,      "ctzw",      0x6010101b, UNARY,           ALU,            0)  \
    X(CPOPW,     "cpopw",     0x6020101b, UNARY,           ALU,            0)  \
    X(SEXT_B,    "sext.b",    0x60401013, UNARY,           ALU,            0)  \
    X(SEXT_H,    "sext.h",    0x60501013, UNARY,           ALU,            0)  \
    X(ZEXT_H,    "zext.h",    0x0800403b, UNARY,           ALU,            0)  \
    X(ORC_B,     "orc.b",     0x28705013, UNARY,           ALU,            0)  \
    X(REV8,      "rev8",      0x6b805013, UNARY,           ALU,            0)  \
    /* Zbs */                                                                  \
    X(BCLR,      "bclr",      0x48001033, BINARY,          ALU,            0)  \
    X(BCLRI,     "bclri",     0x48001013, SHIFT,           ALU,            0)  \
    X(BEXT,      "bext",      0x48005033, BINARY,          ALU,            0)  \
    X(BEXTI,     "bexti",     0x48005013, SHIFT,           ALU,            0)  \
    X(BINV,      "binv",      0x68001033, BINARY,          ALU,            0)  \
    X(BINVI,     "binvi",     0x68001013, SHIFT,           ALU,            0)  \
    X(BSET,      "bset",      0x28001033, BINARY,          ALU,            0)  \
    X(BSETI,     "bseti",     0x28001013, SHIFT,           ALU,            0)  \
    /* Zicond */                                                               \
    X(CZERO_EQZ, "czero.eqz", 0x0e005033, BINARY,          ALU,            0)  \
    X(CZERO_NEZ, "czero.nez", 0x0e007033, BINARY,          ALU,            0)
/* clang-format on */

enum riscv_opcode {
#define X(name, ...) RISCV_OP_##name,
    RISCV_OPCODES(X)
#undef X
    RISCV_OPCODE_COUNT
};

struct riscv_opcode_description {
    const char *mnemonic;
    uint32_t match; /* The encoding with every operand zero. */
    uint32_t mask;  /* The bits that must equal `match`. */
    uint8_t format; /* enum riscv_format */
    uint8_t unit;   /* enum riscv_unit */
    uint8_t access_bytes;
};

extern const struct riscv_opcode_description riscv_opcodes[RISCV_OPCODE_COUNT];

/* An instruction that has no operands yet. Decoding `match` will not do: ori's is a prefetch. */
struct riscv_instruction riscv_blank_instruction(enum riscv_opcode opcode);

/* An opcode's operands in assembly order, ending in RISCV_OPERAND_END. */
static inline const enum riscv_operand *riscv_operands(enum riscv_opcode opcode)
{
    return riscv_format_operands[riscv_opcodes[opcode].format];
}

#endif
