/*
 * The fast path of floating point: the host's FPU, for rounding to nearest even.
 *
 * While a hart runs, the FPU is its own, and the guest's flags are `fflags` together with those
 * that the FPU has raised. No other floating-point code may run between enter and leave.
 */
#ifndef GUEST_HART_HOST_FLOAT_H
#define GUEST_HART_HOST_FLOAT_H

#include <fenv.h>

#include "guest/hart/code.h"

/* Saves the caller's environment and installs the default one. */
void host_float_enter(fenv_t *caller);

/* Restores the caller's environment. Returns the last host_float_flags. */
unsigned host_float_leave(const fenv_t *caller);

/* What the FPU has raised, as bits of fflags. */
unsigned host_float_flags(void);
void host_float_clear_flags(void);

/* A handler for an instruction that rounds; or NULL if it always needs the exact path. */
step_handler *host_float_handler(const struct riscv_instruction *instruction);

#endif
