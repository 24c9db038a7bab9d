/*
 * The control and status of the host's FPU.
 *
 * While a hart runs, the FPU is its own, and the guest's flags are `fflags` together with those
 * that the FPU has raised. No other floating-point code may run between enter and leave.
 *
 * The invalid flag is never taken from the host: it comes with a NaN, and so from the exact path.
 */
#ifndef GUEST_HART_HOST_STATUS_H
#define GUEST_HART_HOST_STATUS_H

#include "guest/hart/float_format.h"

#ifdef __x86_64__
#include <xmmintrin.h>

/* <fenv.h> would also save and load the x87 unit, which is slow and which nothing here uses. */
typedef unsigned host_status;

#define HOST_UNDERFLOW_AGREES true /* It detects tininess after rounding. */

/* Also restores rounding to nearest even, and turns off traps and flushing to zero. */
static inline void host_clear_flags(void)
{
    _mm_setcsr(_MM_MASK_MASK);
}

/* What the FPU has raised, as bits of fflags. MXCSR has the same four in the opposite order. */
static inline unsigned host_flags(void)
{
    static const uint8_t reversed[16] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    return reversed[_mm_getcsr() / _MM_EXCEPT_DIV_ZERO % COUNT_OF(reversed)];
}

static inline void host_enter(host_status *caller)
{
    *caller = _mm_getcsr();
    host_clear_flags();
}

static inline void host_leave(const host_status *caller)
{
    _mm_setcsr(*caller);
}

#else
#include <fenv.h>

typedef fenv_t host_status;

#define HOST_UNDERFLOW_AGREES false

static inline void host_clear_flags(void)
{
    feclearexcept(FE_ALL_EXCEPT);
}

static inline unsigned host_flags(void)
{
    int raised = fetestexcept(FE_ALL_EXCEPT);
    return (raised & FE_INEXACT ? FLAG_INEXACT : 0) | (raised & FE_OVERFLOW ? FLAG_OVERFLOW : 0) |
           (raised & FE_DIVBYZERO ? FLAG_DIVIDE_BY_ZERO : 0);
}

static inline void host_enter(host_status *caller)
{
    fegetenv(caller);
    fesetenv(FE_DFL_ENV);
}

static inline void host_leave(const host_status *caller)
{
    fesetenv(caller);
}
#endif

#endif
