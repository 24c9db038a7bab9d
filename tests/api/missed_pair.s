# Two loads that could fuse if they were neighbours, and then exit(0).
    .globl _start
_start:
    ld a1, 0(sp)
    li a0, 0
    ld a2, 8(sp)
    li a7, 93
    ecall
