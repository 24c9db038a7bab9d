# Calls each function of `blocks` on a few inputs, and writes a hash of all that each call leaves.
# random_blocks.py supplies the functions, and block_generator.py says what they expect.

        .equ    RUNS, 3
        .equ    MEMORY_BYTES, 32768     # The stack and the results, then the buffer.

        .macro  random                  # The next number goes to s11.
        slli    t5, s11, 13
        xor     s11, s11, t5
        srli    t5, s11, 7
        xor     s11, s11, t5
        slli    t5, s11, 17
        xor     s11, s11, t5
        .endm

        .macro  absorb register
        add     s11, s11, \register
        random
        .endm

        .text
        .globl  _start
_start: lla     s10, blocks
next_block:
        li      s9, RUNS
next_run:
        li      s11, 0x2545f4914f6cdd1d
        mul     s11, s11, s9
        lla     a0, memory
        lla     a1, memory + MEMORY_BYTES
1:      random
        sd      s11, 0(a0)
        addi    a0, a0, 8
        bltu    a0, a1, 1b

        lla     sp, memory + 1024
        lla     gp, memory + 2048
        lla     tp, pointers
        .irp    register, a0, a3, s0
        random
        andi    t5, s11, 24
        add     t5, t5, tp
        ld      \register, 0(t5)
        .endr
        .irp    register, s1, s2, s3, s4, s5, a1, a2, a4, a5, a6, a7, t0, t1, t2, t3, t4
        random
        mv      \register, s11
        .endr
        .irp    register, fa0, fa1, fa2, fa3, ft0, ft1, ft2, fs0
        random
        fcvt.d.w \register, s11
        .endr
        li      t6, 2
        fscsr   zero

        ld      t5, 0(s10)
        jalr    t5

        frcsr   a0
        fmv.x.d a1, fa3
        fmv.x.d a2, ft2
        fmv.x.d a3, fs0
        .irp    register, a0, a1, a2, a3, a7, sp, gp, tp, s2, s3, s4, s5, t0, t4
        absorb  \register
        .endr
        lla     a0, memory
        lla     a1, memory + MEMORY_BYTES
2:      ld      a2, 0(a0)
        absorb  a2
        addi    a0, a0, 8
        bltu    a0, a1, 2b

        li      a0, 1
        lla     a1, memory
        sd      s11, 0(a1)
        li      a2, 8
        li      a7, 64                  # write
        ecall

        addi    s9, s9, -1
        bnez    s9, next_run
        addi    s10, s10, 8
        ld      t5, 0(s10)
        bnez    t5, next_block

        li      a0, 0
        li      a7, 93                  # exit
        ecall

        .data
        .balign 8
pointers:
        .quad   word, word, word + 8, word + 16

        .globl  word
memory: .zero   MEMORY_BYTES / 2
word:   .zero   MEMORY_BYTES / 2
