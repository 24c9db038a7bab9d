/*
 * Which values hold a register as they leave each block of a function.
 *
 * It is a snapshot, and an estimate of what the back end will do: it guides no decision on
 * legality. A block records only so many values, far more than there are registers, which keeps
 * time linear.
 */
#ifndef FUSE_LIVENESS_H
#define FUSE_LIVENESS_H

#include "ir/module.h"
#include "support/map.h"
#include "support/vector.h"

enum register_file {
    REGISTERS_INTEGER,
    REGISTERS_FLOAT,
    REGISTER_FILE_COUNT
};

struct live_values {
    VECTOR(LLVMValueRef) values; /* Instructions and parameters, each once. */
};

struct liveness {
    struct map blocks; /* Each reachable block -> its record. */
};

/* Describes a function that has a body, in `arena`. False when memory runs out. */
bool liveness_build(struct liveness *liveness, struct arena *arena, LLVMValueRef function);

/* What is live at the end of a block. Nothing, for one that was unreachable or did not exist. */
struct live_values liveness_at_end(const struct liveness *liveness, LLVMBasicBlockRef block);

enum register_file register_file_of(LLVMValueRef value);

/*
 * The value in the register that an instruction reads for one of its operands, or NULL if it reads
 * none. Small constants take no register, nor do constant offsets in an address.
 */
LLVMValueRef register_operand(LLVMValueRef instruction, unsigned index);

/* Whether an instruction is a real call, which a value can outlive only in a saved register. */
bool clobbers_registers(LLVMValueRef instruction);

#endif
