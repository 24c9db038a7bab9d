/* Everything that differs between LLVM 19 and 22. No other file acts on which version it has. */
#ifndef IR_VERSION_H
#define IR_VERSION_H

#include <llvm-c/Core.h>

#include "caif/alias.h"
#include "ir/loaded.h"
#include "support/common.h"

/* The name of the attribute that can say "not captured". It says so when its value is zero. */
const char *version_capture_attribute(void);

/* The RISC-V feature that stops the scheduler from reordering to hide latency; NULL if none. */
const char *version_order_keeping_feature(void);

/* The value for which a switch takes its successor number `edge`. Zero is the default's. */
LLVMValueRef version_case_value(LLVMValueRef terminator, unsigned edge);

/* Whether an icmp can be rid of `samesign`. LLVM 20 has the flag, but its C API does not. */
bool version_can_clear_same_sign(void);

void version_clear_same_sign(LLVMValueRef comparison);

/* What a call may do to each kind of memory. */
struct memory_effects {
    caif_mod_ref arguments; /* Reached through its pointer arguments. */
    caif_mod_ref hidden;    /* Out of the module's reach, such as an allocator's state. */
    caif_mod_ref other;
    caif_mod_ref beyond_errno; /* The same, but for `errno` where LLVM tells it apart. */
};

/* Decodes the value of a `memory` attribute. */
struct memory_effects version_memory_effects(uint64_t encoded);

/* The value of a `memory` attribute for a call that reaches memory only through its arguments. */
uint64_t version_argument_memory(caif_mod_ref effect);

/*
 * The variable that a debug record just before `place` gives `value` to. NULL if there is none, and
 * before LLVM 22, whose C API is the first to show the records.
 */
LLVMMetadataRef version_recorded_variable(LLVMValueRef place, LLVMValueRef value);

#endif
