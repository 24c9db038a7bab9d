/*
 * Decides whether a rewriting of a routine can still be unwound at every instruction.
 *
 * An unwinder finds the caller's ra and saved registers in the registers themselves, except from
 * each one's save to its restore. Outside that span a register is *exposed*, and nothing new may
 * write it, even if its value is safe elsewhere. This holds with or without .cfi directives, so
 * that -g changes nothing.
 */
#ifndef MACHINE_TEXT_UNWINDING_H
#define MACHINE_TEXT_UNWINDING_H

#include "machine/text/rewrite.h"

/*
 * Takes an arrangement for each block, in which a copy that stays has its origin. False also if
 * the arena is exhausted.
 */
bool rewriting_keeps_unwinding(const struct text_routine *original,
                               const struct arrangement *arrangements, struct arena *arena,
                               struct diagnostic *reason);

#endif
