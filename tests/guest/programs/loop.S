# A program whose every record is known: 4 + 4 * 100 + 6 instructions.
    .option norvc
    .option norelax
    .globl _start
_start:
    rdinstret s0
    addi    a0, zero, 100
    fence.i
    addi    sp, sp, -8
repeat:
    sd      a0, 0(sp)
    lw      a2, 4(sp)
    addi    a0, a0, -1
    bne     a0, zero, repeat

    .type finish, @function
finish:
    rdcycle a0              # 404
inside_finish:
    rdtime  a1              # 405
    add     a0, a0, a1
    add     a0, a0, s0      # 0
    addi    a7, zero, 93
    ecall                   # exit(809), which is 41 in a byte
    .size finish, . - finish
    .word 0
