# void run_trial(const struct trial *trial, struct result *result, uintptr_t code)
    .globl run_trial
run_trial:
    mv      t3, a1
    mv      t4, a2
    mv      t5, ra
    ld      a1, 0(a0)
    ld      a2, 8(a0)
    ld      a3, 16(a0)
    ld      t0, 24(a0)
    fmv.d.x fa1, a1
    fmv.d.x fa2, a2
    fmv.d.x fa3, a3
    fscsr   t0
    li      t0, 0
    li      a0, 0
    fmv.d.x fa0, zero

    jalr    t4

    sc.d    zero, zero, (t3)    # Ends any reservation; qemu lets one outlive a system call.
    frcsr   t1
    sd      a0, 0(t3)
    fsd     fa0, 8(t3)
    sd      t1, 16(t3)
    sd      t0, 24(t3)
    jr      t5

    .section .note.GNU-stack, "", @progbits
