# Which registers are live, and which may be borrowed. text_analysis_test.c explains the claims.

# case: at a plain return only the later argument registers die
    .globl f
f:
    ld a5, 0(a0)
    add a0, a5, a5                      /* not live a5, not live fa7, live a1, live fa1, live t3, live ft0, live s11, live fs0, live ra */
    ret

# case: a function borrows only what it writes anyway
    .globl f, g
f:
    ld a5, 0(a0)
    ld s1, 0(a5)                        /* scratch a5, not scratch a4, not scratch s1, fixed gp, fixed tp, fixed sp */
    ret
g:
    ld a4, 0(a0)
    mv a0, a4
    ret

# case: a call kills nothing, since GCC may know what the callee leaves alone
    .globl f
f:
    li t3, 1                            /* live t3, live t4, live a7 */
    call g
    li t3, 2
    li t4, 2
    ret

# case: with the standard convention vouched for, temporaries die at calls and exits
# vouch: convention
    .globl f
f:
    li t3, 1                            /* not live t3, live a7, live t2, live s1, scratch t6, not scratch s1 */
    call g
    li s1, 0
    li t3, 1                            /* not live t3, live a7, live ra */
    beqz a0, .Lout
    li t3, 1                            /* not live t3, not live a7 */
    ret
.Lout:
    tail g

# case: but not at a helper with a convention of its own
# vouch: convention
    .variant_cc odd
    .globl f
f:
    li t3, 1                            /* live t3 */
    call t0, __riscv_save_1
    li t3, 1                            /* live t3 */
    call odd
    li t3, 1                            /* live t3 */
    tail odd

# case: RV64E has no upper registers to borrow
# vouch: convention
    .attribute arch, "rv64e2p0"
f:
    li a0, 1                            /* not scratch t6, scratch a0 */
    ret

# case: liveness follows branches and loops
    .globl f
f:
    li a5, 0                            /* live a5, not live a4 */
.Lloop:
    addi a4, a5, 1
    ld a3, 0(a4)                        /* live a5, not live a4 */
    bnez a3, .Lloop
    mv a0, a3                           /* not live a5 */
    ret

# case: everything is live where the successor is unknown
# vouch: convention
    .globl f, g
f:
    mv a0, a5                           /* live a5, live t6 */
    jr t0
    mv a0, a5                           /* live t6 */
    mret
    mv a0, a5                           /* live t6 */
    j 1f+0
1:
    mv a0, a5                           /* live t6 */
    j .Linside_g
    mv a0, a5                           /* live t6 */
    .section .text.other
    .text
    ret
g:
    li a0, 0
.Linside_g:
    mv a0, a5                           /* live t6 */

# case: a register that is written and never read is a result, throughout the file
    .globl f, g
f:
    li a2, 1                            /* live a2, not live a3 */
    ret
g:
    ld a2, 0(a0)
    mv a0, a2                           /* live a2 */
    ret

# case: so is one that a caller reads
    .type f, @function
f:
    ld a2, 0(a0)
    mv a0, a2                           /* live a2, not live a3 */
    ret
    .type g, @function
g:
    call f
    sd a2, 0(s0)
    ret
    .ident "GCC: 12"

# case: a person's local helper may return anything
    .globl f
f:
    call helper
    ret
helper:
    ld a2, 0(a0)
    mv a0, a2                           /* live a2 */
    ret

# case: so may a variant convention
    .globl f
    .variant_cc f
f:
    ld a2, 0(a0)
    mv a0, a2                           /* live a2 */
    ret

# case: a return through a computed address may go anywhere
    .globl f
f:
    ld a2, 0(a0)
    add ra, a2, a1                      /* live a2 */
    ret

# case: a macro may start another function
# vouch: convention
    .macro entry name
    \name:
    .endm
    .globl f
f:
    ld a2, 0(a0)
    mv a0, a2
    ret
    entry g
    li a0, 0                            /* not scratch a2, live a2 */
    ret

# case: an outlined end of a function may read a temporary
# vouch: convention
    .ident "clang version 22"
    .globl f
f:
    addi t4, a0, 3
    addi t5, a0, 4                      /* live t4, not live t5 */
    tail OUTLINED_FUNCTION_0
    .type OUTLINED_FUNCTION_0, @function
OUTLINED_FUNCTION_0:
    add a0, a0, t4
    ret

# case: a compiler neither passes nor returns the upper half of an address
    .ident "GCC: 12"
    .globl f, h
f:
    li a4, 1
    lui a5, %hi(x)                      /* live a5 */
    addi a0, a5, %lo(x)                 /* not live a5, live a4, live a0 */
    call g
    beqz a0, .L1
.Lhi:
    auipc a3, %pcrel_hi(x)
    addi a0, a3, %pcrel_lo(.Lhi)        /* not live a3 */
    tail g
.L1:
    lui a1, %hi(x)
    addi a0, a1, %lo(x)                 /* not live a1 */
    ret
h:
    lui a4, 1
    lui a5, %hi(x)
    addi a5, a5, %lo(x)                 /* live a5, live a4 */
    tail g

# case: a person may
    .globl f
f:
    lui a5, %hi(x)
    addi a0, a5, %lo(x)                 /* live a5 */
    tail g

# case: an upper half may outlive a call, or wait for a landing pad
    .ident "GCC: 12"
    .globl f
f:
    lui s1, %hi(x)
    lui a4, %hi(x)
    lui a5, %hi(x)
    addi a0, a5, %lo(x)                 /* live a5, live a4, live s1 */
    call g
    ld a0, %lo(x)(a4)
.L1:
    call g
    ld a0, %lo(x)(a5)
    ret

# case: outlined code, inline assembly and unknown successors may read an upper half
    .ident "clang version 22"
    .globl f
f:
    lui a5, %hi(x)
    addi a0, a5, %lo(x)                 /* live a5 */
    call t0, OUTLINED_FUNCTION_1
    lui a5, %hi(x)
    addi a0, a5, %lo(x)                 /* live a5 */
    #APP
    #NO_APP
    lui a5, %hi(x)
    addi a0, a5, %lo(x)                 /* live a5 */
    beqz a1, .L1
    tail OUTLINED_FUNCTION_0
.L1:
    lui a5, %hi(x)
    addi a0, a5, %lo(x)                 /* live a5 */
    jr a1
    .type OUTLINED_FUNCTION_0, @function
OUTLINED_FUNCTION_0:
    sd a0, %lo(x)(a5)
    ret

# case: a callee does not read what a compiler keeps in a register that it has saved
# vouch: convention
    .ident "GCC: 12"
    .globl f
f:
    addi sp, sp, -16
    sd ra, 8(sp)
    sd s1, 0(sp)
    slli s1, a0, 48                     /* live s1 */
    srli a0, s1, 63                     /* not live s1, live s2 */
    call g
    addi s1, a0, 1
    mv a0, s1                           /* live s1 */
    call g
    mv a0, s1                           /* not live s1 */
    call g
    ld s1, 0(sp)
    ld ra, 8(sp)
    addi sp, sp, 16
    ret

# case: but a later block may, and so may code that is out of sight
# vouch: convention
    .ident "GCC: 12"
    .globl f
f:
    addi sp, sp, -16
    sd ra, 8(sp)
    sd s1, 0(sp)
    addi s1, a0, 1
    mv a0, s1                           /* live s1 */
    call g
.L1:
    mv a0, s1
    addi s1, a0, 1
    mv a0, s1                           /* live s1 */
    call t0, OUTLINED_FUNCTION_0
    addi s1, a0, 1
    mv a0, s1                           /* live s1 */
    call g
    #APP
    #NO_APP
    addi s1, a0, 1                      /* live s1 */
    call g
    addi s1, a0, 1
    mv a0, s1                           /* live s1 */
    call g
    beqz a0, .L2
    jr a0
.L2:
    ld s1, 0(sp)
    ld ra, 8(sp)
    addi sp, sp, 16
    ret

# case: a register that is not saved may be a global variable
# vouch: convention
    .ident "GCC: 12"
    .globl f
f:
    addi sp, sp, -16
    sd ra, 8(sp)
    sd s1, 0(sp)
    slli s2, a0, 48
    srli a0, s2, 63                     /* live s2 */
    call g
    ld s1, 0(sp)
    ld ra, 8(sp)
    addi sp, sp, 16
    ret

# case: so may one that seems saved, without the promise
    .ident "GCC: 12"
    .globl f
f:
    addi sp, sp, -16
    sd ra, 8(sp)
    sd s1, 0(sp)
    slli s1, a0, 48
    srli a0, s1, 63                     /* live s1 */
    call g
    ld s1, 0(sp)
    ld ra, 8(sp)
    addi sp, sp, 16
    ret

# case: a person's callee may read a saved register
# vouch: convention
    .globl f
f:
    addi sp, sp, -16
    sd ra, 8(sp)
    sd s1, 0(sp)
    slli s1, a0, 48
    srli a0, s1, 63                     /* live s1 */
    call g
    ld s1, 0(sp)
    ld ra, 8(sp)
    addi sp, sp, 16
    ret

# case: so may a landing pad
# vouch: convention
    .ident "GCC: 12"
    .globl f
f:
    addi sp, sp, -16
    sd ra, 8(sp)
    sd s1, 0(sp)
    slli s1, a0, 48
    srli a0, s1, 63                     /* live s1 */
    call g
.L1:
    ld s1, 0(sp)
    ld ra, 8(sp)
    addi sp, sp, 16
    ret
.Lpad:
    mv a0, s1
    call _Unwind_Resume
    .section .gcc_except_table
    .uleb128 .Lpad-.L1

# case: or the target of a non-local goto
# vouch: convention
    .ident "GCC: 12"
    .globl f
f:
    addi sp, sp, -16
    sd ra, 8(sp)
    sd s1, 0(sp)
    lla a1, .L1
    slli s1, a0, 48
    srli a0, s1, 63                     /* live s1 */
    call g
.L1:
    ld s1, 0(sp)
    ld ra, 8(sp)
    addi sp, sp, 16
    ret

# case: or the second return of a call
# vouch: convention
    .ident "GCC: 12"
    .globl f
f:
    addi sp, sp, -16
    sd ra, 8(sp)
    sd s1, 0(sp)
    call _setjmp
    slli s1, a0, 48
    srli a0, s1, 63                     /* live s1 */
    call g
    ld s1, 0(sp)
    ld ra, 8(sp)
    addi sp, sp, 16
    ret

# case: an unwinder may want a restored value
# vouch: convention
    .ident "GCC: 12"
    .globl f
f:
    addi sp, sp, -16
    sd ra, 8(sp)
    sd s1, 0(sp)
    beqz a0, .L1
    ld s1, 0(sp)
    mv a0, s1                           /* live s1 */
    call abort
.L1:
    ld s1, 0(sp)
    ld ra, 8(sp)
    addi sp, sp, 16
    ret

# case: and a callee may follow the frame pointer
# vouch: convention
    .ident "GCC: 12"
    .globl f
f:
    addi sp, sp, -16
    sd ra, 8(sp)
    sd s0, 0(sp)
    addi s0, sp, 16
    ld a0, -8(s0)                       /* live s0 */
    call g
    ld s0, 0(sp)
    ld ra, 8(sp)
    addi sp, sp, 16
    ret
