# Runs the scenario that its argument names. Each faults 4 bytes into its function, with a0
# pointing at the last byte of a writable page that a read-only page follows.
    .option norvc
    .option norelax

    .macro scenario name
    .section .rodata.names, "a"
1:  .asciz "\name"
    .section .data.scenarios, "aw"
    .dword 1b, \name
    .text
    .type \name, @function
\name:
    .endm

    .section .data.scenarios, "aw"
    .balign 8
scenarios:

    .text
    .globl main
main:
    ld      s0, 8(a1)
    lla     s1, scenarios - 16
2:  addi    s1, s1, 16
    mv      a0, s0
    ld      a1, 0(s1)
    call    strcmp
    bnez    a0, 2b

    li      a0, 0x30000000
    li      a1, 0x2000
    li      a2, 3               # PROT_READ | PROT_WRITE
    li      a3, 0x32            # MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS
    li      a4, -1
    li      a5, 0
    call    mmap
    li      a0, 0x30001000
    sd      zero, 0(a0)         # The translation that this leaves behind must not outlive mprotect.
    li      a1, 0x1000
    li      a2, 1               # PROT_READ
    call    mprotect
    li      a0, 0x30000fff
    ld      t0, 8(s1)
    jr      t0

    scenario null_load
    nop
    lb      a0, 8(zero)

    scenario wild_store
    nop
    sb      a0, -1(zero)

    scenario store_across_pages
    nop
    sh      a0, 0(a0)

    scenario misaligned_atomic
    nop
    amoadd.w a0, a0, (a0)

    scenario read_only_atomic
    addi    a0, a0, 1
    amoadd.w a0, a0, (a0)

    scenario breakpoint
    nop
    ebreak

    scenario zeros
    nop
    .word   0

    scenario reserved_compressed
    nop
    .half   0x4002, 0           # c.lwsp to x0

    scenario reserved_rounding
    fsrmi   5
    fadd.d  fa0, fa0, fa0

    scenario counter_write
    nop
    csrw    cycle, a0

    scenario machine_csr
    nop
    csrr    a0, mstatus

    scenario vector
    nop
    .word   0x0d0572d7          # vsetvli t0, a0, e32, m1, ta, ma

    scenario recursion
    addi    sp, sp, -16
    sd      ra, 8(sp)
    j       recursion

    scenario jump_to_data
    jr      a0

    .section .note.GNU-stack, "", @progbits
