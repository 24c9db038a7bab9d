/* The registers of the standard calling convention, as masks. */
#ifndef MACHINE_TEXT_CONVENTION_H
#define MACHINE_TEXT_CONVENTION_H

#include "machine/block.h"

enum {
    RISCV_GP = 3,
    RISCV_TP = 4,
    RISCV_T1 = 6,
    RISCV_T2 = 7,
    RISCV_FP = 8,
};

#define IN_BOTH_FILES(mask) (UINT64_C(mask) << RISCV_FIRST_FLOAT | UINT64_C(mask))

#define POINTER_REGISTERS UINT64_C(0x1c)                 /* sp, gp and tp */
#define RESULT_REGISTERS IN_BOTH_FILES(0x00000c00)       /* a0 and a1 */
#define ARGUMENT_REGISTERS IN_BOTH_FILES(0x0003fc00)     /* a0 to a7 */
#define SAVED_REGISTERS IN_BOTH_FILES(0x0ffc0300)        /* s0 to s11 */
#define TEMPORARY_REGISTERS UINT64_C(0xf00000fff00000e0) /* t0 to t6, ft0 to ft11 */

#define CLOBBERED_REGISTERS (ARGUMENT_REGISTERS | TEMPORARY_REGISTERS)

/* Those whose values at a function's entry an unwinder must be able to find. */
#define UNWOUND_REGISTERS (SAVED_REGISTERS | UINT64_C(1) << RISCV_RA)

/* t2 carries a static chain, or the label that a landing pad checks. */
#define PASSED_REGISTERS (ARGUMENT_REGISTERS | UINT64_C(1) << RISCV_T2)

/* clang passes a static function's further arguments in these: all temporaries but t0 and t1. */
#define PRIVATELY_PASSED_REGISTERS (CLOBBERED_REGISTERS & ~UINT64_C(0x60))

#endif
