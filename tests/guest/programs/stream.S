/* void run_stream(void): loads every register from the state, runs the code, and stores them. */
#include "stream.h"

/* Applies an instruction to registers 1 to 30, or 0 to 31, and their slots at t6. */
    .macro  each_integer operation
    .irp    n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
    \operation x\n, 8 * \n(t6)
    .endr
    .endm

    .macro  each_float operation
    .irp    n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    \operation f\n, STATE_FLOATS + 8 * \n(t6)
    .endr
    .endm

    .option norelax /* gp is the stream's too. */
    .globl  run_stream
run_stream:
    lla     t6, saved
    each_integer sd
    each_float fsd
    li      t6, STREAM_STATE
    lla     t0, 1f
    sd      t0, STATE_EXIT(t6)
    ld      t0, STATE_FCSR(t6)
    fscsr   t0
    each_integer ld
    each_float fld
    li      t6, STREAM_CODE
    jr      t6

1:  li      t6, STREAM_STATE
    each_integer sd
    each_float fsd
    frcsr   t0
    sd      t0, STATE_FCSR(t6)
    lla     t6, saved
    each_integer ld
    each_float fld
    ret

    .lcomm  saved, 512
    .section .note.GNU-stack, "", @progbits
