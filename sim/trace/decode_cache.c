#include "trace/decode_cache.h"

#include <inttypes.h>

#include "riscv/opcodes.h"

/* To the pipeline, a privileged instruction is a fence: it runs alone. */
static struct riscv_instruction as_fence(uint32_t encoding)
{
    return (struct riscv_instruction){
        .encoding = encoding,
        .opcode = RISCV_OP_FENCE,
        .unit = RISCV_UNIT_SYSTEM,
        .length_bytes = sizeof encoding,
        .destination = RISCV_DISCARD,
    };
}

bool decode_cache_fill(struct riscv_instruction *slot, uint32_t encoding, struct diagnostic *error)
{
    if (riscv_decode(encoding, slot)) {
        return true;
    }
    if (riscv_privileged_mnemonic(encoding)) {
        *slot = as_fence(encoding);
        return true;
    }

    *slot = (struct riscv_instruction){0};
    return FAIL(error, false, "0x%08" PRIx32 " is %s", encoding,
                riscv_is_vector(encoding)
                    ? "a vector instruction, and those are not simulated"
                    : "not an instruction of RV64GC, Zba, Zbb, Zbs, Zicond or Zicbop");
}
