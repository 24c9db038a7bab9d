/*
 * Privileged instructions have no rows in the table, because no program of ours may execute them.
 * They appear only in traces of a whole machine.
 */
#include "riscv/encoding.h"

/* All but the two source registers. */
#define TRANSLATION_FENCE UINT32_C(0xfe007fff)

static const struct {
    const char *mnemonic;
    uint32_t match;
    uint32_t mask;
} privileged[] = {
    {"sret", 0x10200073, UINT32_MAX},
    {"mret", 0x30200073, UINT32_MAX},
    {"mnret", 0x70200073, UINT32_MAX},
    {"dret", 0x7b200073, UINT32_MAX},
    {"wfi", 0x10500073, UINT32_MAX},
    {"sfence.w.inval", 0x18000073, UINT32_MAX},
    {"sfence.inval.ir", 0x18100073, UINT32_MAX},
    {"sfence.vma", 0x12000073, TRANSLATION_FENCE},
    {"sinval.vma", 0x16000073, TRANSLATION_FENCE},
    {"hfence.vvma", 0x22000073, TRANSLATION_FENCE},
    {"hinval.vvma", 0x26000073, TRANSLATION_FENCE},
    {"hfence.gvma", 0x62000073, TRANSLATION_FENCE},
    {"hinval.gvma", 0x66000073, TRANSLATION_FENCE},
};

const char *riscv_privileged_mnemonic(uint32_t encoding)
{
    for (size_t index = 0; index < COUNT_OF(privileged); index++) {
        if ((encoding & privileged[index].mask) == privileged[index].match) {
            return privileged[index].mnemonic;
        }
    }
    return NULL;
}
