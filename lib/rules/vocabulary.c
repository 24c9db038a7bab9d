#include "rules/vocabulary.h"

#include "support/spelling.h"

const char *const condition_names[CONDITION_KIND_COUNT] = {
    [CONDITION_ALL] = "all",
    [CONDITION_ANY] = "any",
    [CONDITION_NOT] = "not",
    [CONDITION_EQUAL] = "==",
    [CONDITION_UNEQUAL] = "!=",
    [CONDITION_LESS] = "<",
    [CONDITION_AT_MOST] = "<=",
    [CONDITION_GREATER] = ">",
    [CONDITION_AT_LEAST] = ">=",
    [CONDITION_IN] = "in",
    [CONDITION_IS] = "is",
    [CONDITION_FEEDS] = "feeds",
    [CONDITION_CHAIN] = "chain",
    [CONDITION_SINGLE_USE] = "single-use",
    [CONDITION_SAME_BASE] = "same-base",
    [CONDITION_SAME_SIZE] = "same-size",
    [CONDITION_CONTIGUOUS] = "contiguous",
    [CONDITION_ASCENDING] = "ascending",
    [CONDITION_DESCENDING] = "descending",
    [CONDITION_ALIGNED] = "aligned",
};

const char *const half_names[2] = {"first", "second"};

const char *const field_names[2][TERM_SIZE + 1] = {
    {"first.rd", "first.rs1", "first.rs2", "first.rs3", "first.imm", "first.size"},
    {"second.rd", "second.rs1", "second.rs2", "second.rs3", "second.imm", "second.size"},
};

const char *const unit_names[RISCV_UNIT_COUNT] = {
    [RISCV_UNIT_LOAD] = "load",
    [RISCV_UNIT_STORE] = "store",
    [RISCV_UNIT_ALU] = "alu",
    [RISCV_UNIT_MULTIPLY] = "multiply",
    [RISCV_UNIT_DIVIDE] = "divide",
    [RISCV_UNIT_BRANCH] = "branch",
    [RISCV_UNIT_JUMP] = "jump",
    [RISCV_UNIT_INDIRECT_JUMP] = "indirect-jump",
    [RISCV_UNIT_FLOAT_ADD] = "float-add",
    [RISCV_UNIT_FLOAT_MULTIPLY] = "float-multiply",
    [RISCV_UNIT_FLOAT_FMA] = "float-fma",
    [RISCV_UNIT_FLOAT_SIMPLE] = "float-simple",
    [RISCV_UNIT_FLOAT_CONVERT] = "float-convert",
    [RISCV_UNIT_FLOAT_DIVIDE] = "float-divide",
    [RISCV_UNIT_FLOAT_SQRT] = "float-sqrt",
};

static const struct alias {
    const char *mnemonic;
    const char *advice;
} aliases[] = {
    {"nop", "addi with rd == zero"},
    {"li", "addi with rs1 == zero, or the pair lui + addi | addiw"},
    {"la", "the pair auipc + addi | ld"},
    {"lla", "the pair auipc + addi"},
    {"mv", "addi with imm == 0, and for c.mv add with rs1 == zero"},
    {"not", "xori with imm == -1"},
    {"neg", "sub with rs1 == zero"},
    {"negw", "subw with rs1 == zero"},
    {"sext.w", "addiw with imm == 0"},
    {"zext.b", "andi with imm == 255"},
    {"zext.w", "add.uw with rs2 == zero"},
    {"seqz", "sltiu with imm == 1"},
    {"snez", "sltu with rs1 == zero"},
    {"sltz", "slt with rs2 == zero"},
    {"sgtz", "slt with rs1 == zero"},
    {"sgt", "slt, with the sources swapped"},
    {"sgtu", "sltu, with the sources swapped"},
    {"beqz", "beq with rs2 == zero"},
    {"bnez", "bne with rs2 == zero"},
    {"blez", "bge with rs1 == zero"},
    {"bgez", "bge with rs2 == zero"},
    {"bltz", "blt with rs2 == zero"},
    {"bgtz", "blt with rs1 == zero"},
    {"bgt", "blt, with the sources swapped"},
    {"ble", "bge, with the sources swapped"},
    {"bgtu", "bltu, with the sources swapped"},
    {"bleu", "bgeu, with the sources swapped"},
    {"j", "jal with rd == zero"},
    {"jr", "jalr with rd == zero"},
    {"ret", "jalr with rd == zero and rs1 == ra"},
    {"call", "the pair auipc + jalr"},
    {"tail", "the pair auipc + jalr"},
    {"fmv.s", "fsgnj.s with rs1 == rs2"},
    {"fmv.d", "fsgnj.d with rs1 == rs2"},
    {"fneg.s", "fsgnjn.s with rs1 == rs2"},
    {"fneg.d", "fsgnjn.d with rs1 == rs2"},
    {"fabs.s", "fsgnjx.s with rs1 == rs2"},
    {"fabs.d", "fsgnjx.d with rs1 == rs2"},
};

const char *alias_advice(const char *mnemonic)
{
    if ((mnemonic[0] == 'c' || mnemonic[0] == 'C') && mnemonic[1] == '.') {
        return "its 32-bit form, which matches both lengths";
    }
    for (size_t index = 0; index < COUNT_OF(aliases); index++) {
        if (names_match(mnemonic, aliases[index].mnemonic)) {
            return aliases[index].advice;
        }
    }
    return NULL;
}
