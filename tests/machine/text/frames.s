# Which parts of a frame are private. text_analysis_test.c explains the claims.

# case: a frame that never escapes is private, but may hold volatile locals
    .globl f
f:
    addi sp, sp, -32
    sd a1, 8(sp)                        /* private, not spill */
    sd a1, 0(a0)                        /* not private */
    addi a2, sp, 4
    lw a3, 4(a2)                        /* private */
    ld a1, 32(sp)                       /* not private */
    li a2, 0
    call g
.Lagain:
    ld a1, 8(sp)                        /* private */
    bnez a1, .Lagain
    addi sp, sp, 32
    ret

# case: an address that is passed escapes, and only the saves stay private
    .globl f
f:
    addi sp, sp, -32
    sd ra, 24(sp)                       /* private, spill */
    fsd fs0, 16(sp)                     /* private, spill */
    sd a1, 8(sp)                        /* not private */
    addi a0, sp, 8
    call g
    ld ra, 24(sp)                       /* private, spill */
    fld fs0, 16(sp)
    addi sp, sp, 32
    ret
    .ident "GCC: 12"

# case: a person's saves may be part of the structure that escapes
    .globl f
f:
    addi sp, sp, -32
    sd s0, 8(sp)                        /* not private, not spill */
    mv a0, sp
    call g
    ld s0, 8(sp)
    addi sp, sp, 32
    ret

# case: a person may pass an address in any register
    .globl f
f:
    addi sp, sp, -32
    sd a1, 8(sp)                        /* not private */
    mv s1, sp
    call g
    addi sp, sp, 32
    ret

# case: an address that is stored escapes, even later, disguised or vouched against
# vouch: frame
    .globl f
f:
    addi sp, sp, -32
.Lloop:
    sd a1, 8(sp)                        /* not private */
    xor a2, sp, a1
    fmv.d.x fa0, a2
    beqz a1, .Lnext
.Lnext:
    fsd fa0, 0(a0)
    bnez a1, .Lloop
    addi sp, sp, 32
    ret

# case: a vouched frame survives a stale address in an argument register
# vouch: frame
    .globl f
f:
    addi sp, sp, -32
    sd a1, 8(sp)                        /* private */
    addi a7, sp, 8
    call g
    addi sp, sp, 32
    ret

# case: inline assembly that names an address takes it
    .globl f
f:
    addi sp, sp, -32
    sd a1, 8(sp)                        /* not private */
    addi t3, sp, 8
#APP
    sd t3, 0(a0)
#NO_APP
    addi sp, sp, 32
    ret

# case: so does a system call
    .globl f
f:
    addi sp, sp, -32
    sd a1, 8(sp)                        /* not private */
    mv a1, sp
    ecall
    addi sp, sp, 32
    ret

# case: an index into the frame may reach anything but a marked spill
    .globl f
f:
    addi sp, sp, -32
    sd s1, 24(sp)                       /* spill, not private */
    sd a1, 16(sp)                       /* spill, private */ # 8-byte Folded Spill
    sd a1, 8(sp)                        /* not private */
    add a2, sp, a0
    sb a1, 0(a2)                        /* not private */
    beqz a1, .Lout
.Lout:
    ld a1, 8(sp)                        /* private */
    ld s1, 24(sp)
    addi sp, sp, 32
    ret

# case: so may an address from another node
    .globl f
f:
    addi sp, sp, -32
    addi a2, sp, 8
.Lloop:
    sd a1, 0(a2)                        /* not private */
    ld a3, 8(sp)                        /* not private */
    addi a2, a2, 8
    bnez a3, .Lloop
    addi sp, sp, 32
    ret

# case: a slot is a spill's only if all of its accesses are marked
    .globl f
f:
    addi sp, sp, -32
    sd a1, 8(sp)                        /* spill, not private */ # 8-byte Folded Spill
    lw a2, 12(sp)                       /* not spill */
    sd a1, 16(sp)                       /* private */ # 8-byte Spill
    ld a1, 24(sp)                       /* private, spill */ # tmp7, %sfp
    sd a1, 0(a0)                        /* not spill, not private */ # 8-byte Folded Spill
    mv a0, sp
    call g
    addi sp, sp, 32
    ret

# case: an entry value that is stored twice, read as data or never restored is no save
    .globl f
f:
    addi sp, sp, -32
    sd ra, 24(sp)                       /* not spill */
    sd ra, 0(sp)                        /* not spill */
    sd s0, 16(sp)                       /* not spill */
    sd s1, 8(sp)                        /* not spill */
    ld a0, 16(sp)
    ld s0, 16(sp)
    ld ra, 24(sp)
    addi sp, sp, 32
    ret

# case: a register that has been overwritten is not being saved
    .globl f
f:
    addi sp, sp, -32
    beqz a0, .Lskip
    li s0, 1
.Lskip:
    sd s0, 16(sp)                       /* not spill */
    ld s0, 16(sp)
    addi sp, sp, 32
    ret

# case: a frame pointer is followed past alloca, whose space is not
    .globl f
f:
    addi sp, sp, -32
    sd s0, 24(sp)                       /* spill, fixed s0 */
    addi s0, sp, 32
    sub sp, sp, a0
    beqz a0, .Lnext
.Lnext:
    sd a1, -16(s0)                      /* private */
    beqz a0, .Llast
.Llast:
    sd a1, -16(s0)                      /* not private */
    sd a1, 0(sp)                        /* not private */
    addi sp, s0, -32
    ld s0, 24(sp)                       /* spill */
    addi sp, sp, 32
    ret

# case: a marked access at an unknown offset may be to any spill slot
    .globl f
f:
    addi sp, sp, -32
    addi s0, sp, 32
    andi sp, sp, -64
    sd a1, -16(s0)                      /* not private */ # 8-byte Folded Spill
    ld a1, 16(sp)                       /* spill, not private */ # 8-byte Folded Reload
    ret

# case: a large frame is addressed through constants
    .globl f
f:
    li t0, -8192
    add sp, sp, t0
    lui a2, 1
    addiw a2, a2, 8
    add a2, a2, sp
    sd a1, 0(a2)                        /* private */
    lui a2, 2
    add a2, sp, a2
    ld a1, 0(a2)                        /* not private */
    sub sp, sp, t0
    ret

# case: paths that disagree about sp leave it unknown
    .globl f
f:
    beqz a0, .Ljoin
    addi sp, sp, -32
.Ljoin:
    addi sp, sp, -16
    sd a1, 8(sp)                        /* not private */
    ret

# case: a jump table and a landing pad carry the frame with them
    .globl f
f:
.Lbegin:
    addi sp, sp, -32
    sd s1, 24(sp)
    addi s1, sp, 8
    call g
    jr a0
    .section .rodata
    .word .Lcase-.
    .text
.Lcase:
    sd a1, 0(sp)                        /* private */
    beqz a0, .Lmore
.Lmore:
    sd a1, 0(sp)                        /* not private */
    sd a1, 0(s1)
    addi sp, sp, 32
    ret
.Lpad:
    sd a1, 0(sp)                        /* private */
    beqz a0, .Lpad_more
.Lpad_more:
    sd a1, 0(sp)                        /* not private */
    sd a1, 0(s1)
    call _Unwind_Resume
    .section .gcc_except_table
    .word .Lpad-.Lbegin
    .ident "GCC: 12"

# case: code that another function jumps into knows nothing of its frame
    .type f, @function
f:
    addi sp, sp, -32
    sd a1, 8(sp)                        /* not private */
    j f.cold
.Lback:
    addi sp, sp, 32
    ret
    .section .text.unlikely
    .type f.cold, @function
f.cold:
    sd sp, 0(a0)
    j .Lback
    .ident "GCC: 12"

# case: nor does code that other code runs into
    .globl f, g
f:
    mv s0, sp
g:
    addi sp, sp, -32
    sd a1, -8(s0)
    ld a2, 24(sp)                       /* not private */
    addi sp, sp, 32
    ret

# case: a helper with a link register of its own may move sp
    .globl f
f:
    call t0, __riscv_save_1
    addi sp, sp, -16
    sd a1, 8(sp)                        /* not private */
    tail __riscv_restore_1

# case: a copy of a global register variable is no save, by its address or by GCC's comment
    .type f, @function
f:
    addi sp, sp, -48
    sd s0, 40(sp)                       /* private, spill */ #,
    sd s1, 24(sp)                       /* not private, not spill */
    sd s2, 8(sp)                        /* not private, not spill */ # current, context.old
    mv a0, sp
    addi a1, sp, 24
    call g
    ld s0, 40(sp)
    ld s1, 24(sp)                       /* not private */
    ld s2, 8(sp)                        /* not private */
    addi sp, sp, 48
    ret
    .ident "GCC: 12"

# case: a person's helper may take its caller's sp, even in a file that is signed
    .globl f
f:
    addi sp, sp, -32
    call top_of_stack
    sd a1, 0(a0)
    ld a2, 0(sp)                        /* not private */
    addi sp, sp, 32
    ret
top_of_stack:
    mv a0, sp
    ret
    .ident "tiny forth version 2"

# case: a cold part may hand the frame out, and come back through a table
    .type f, @function
f:
    addi sp, sp, -32
    beqz a1, .Lcold
    jr a0
.Lcase:
    sd a1, 0(a2)
    ld a2, 0(sp)                        /* not private */
    addi sp, sp, 32
    ret
    .section .text.unlikely
    .type f.cold, @function
f.cold:
.Lcold:
    mv a2, sp
    jr a0
    .section .rodata
    .quad .Lcase
    .ident "GCC: 12"

# case: a global register variable hands the frame to a callee, and a saved register does not
    .ident "GCC: 12"
    .globl f, g
f:
    addi sp, sp, -32
    mv s1, sp
    call publish
    sd a0, 0(sp)                        /* not private */
    addi sp, sp, 32
    ret
g:
    addi sp, sp, -32
    sd s1, 24(sp)
    mv s1, sp
    call publish
    sd a0, 0(sp)                        /* private */
    ld s1, 24(sp)
    addi sp, sp, 32
    ret

# case: a hint that adds to sp and keeps no result, as ntl.p1 does, makes no address of the frame
    .ident "GCC: 12"
    .globl f, g
f:
    addi sp, sp, -16
    addi zero, sp, 8                    /* not scheduled */
    sd a1, 8(sp)                        /* private */
    addi sp, sp, 16
    ret
g:
    mv a1, a2
    mv a2, a3
    add zero, zero, sp                  /* not scheduled */
    ld a1, 0(a0)                        /* not scheduled */
    ret
