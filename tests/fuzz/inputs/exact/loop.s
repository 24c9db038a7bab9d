    .text
    .globl  sum
    .type   sum, @function
sum:
    .cfi_startproc
    addi    sp, sp, -32
    .cfi_def_cfa_offset 32
    sd      ra, 24(sp)
    sd      s0, 16(sp)
    .cfi_offset ra, -8
    .cfi_offset s0, -16
    mv      s0, a0
.L1:
    ld      a2, 0(s0)
    add     a1, a1, a2
    ld      a2, 8(s0)
    mul     a1, a1, a2
    sd      a1, 8(sp)       # 8-byte Folded Spill
    call    step
    ld      a1, 8(sp)       # 8-byte Folded Reload
    addi    s0, s0, 16
    bnez    a0, .L1
    mv      a0, a1
    ld      ra, 24(sp)
    ld      s0, 16(sp)
    addi    sp, sp, 32
    ret
    .cfi_endproc
    .size   sum, .-sum
