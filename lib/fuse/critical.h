/*
 * The loads that a loop waits for. Section VI-G of "Compiler-Assisted Instruction Fusion" warns
 * that a pair is as slow as its slower half. That matters where a load's latency adds up over
 * iterations.
 */
#ifndef FUSE_CRITICAL_H
#define FUSE_CRITICAL_H

#include "ir/loops.h"
#include "ir/module.h"

/* Whether an access is a load whose address comes from its own value in an earlier iteration. */
bool critical_is_chased(const struct loop *loop, LLVMValueRef access);

#endif
