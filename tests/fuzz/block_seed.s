# A seed for block.c: the claims, then code with pairs to find.
    .option norelax
    .dword 0xc00, 0xe0, 0
    .word 0, 2
    ld      a1, 0(a0)
    add     a3, a3, a1
    slli    a4, a4, 32
    ld      a1, 8(a0)
    sd      a3, 0(sp)
    fld     fa0, 16(a0)
    srli    a4, a4, 32
    fadd.d  fa1, fa1, fa0
    fld     fa0, 24(a0)
    sd      a1, 8(sp)
    beqz    a4, 1f
    lw      t0, 0(s0)
    addi    s0, s0, 4
    lw      t1, 0(s0)
1:  ret
