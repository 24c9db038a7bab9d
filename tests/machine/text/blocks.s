# Where blocks end, and what is frozen. text_analysis_test.c explains the claims.

# case: labels that only debugging sections name end no block
f:
    ld a1, 0(a0)
.Ltmp0:
    .loc 1 2 3
    .file 2 "b.h"
.Lunused:
    ld a2, 8(a0)                        /* joined */
    ret                                 /* joined, pinned */
    .section .debug_loclists,"",@progbits
    .quad .Ltmp0-f

# case: a label that anything else names ends one
    ld a1, 0(a0)
.Lbranched:
    ld a2, 8(a0)                        /* not joined */
.Ltable:
    ld a3, 8(a0)                        /* not joined */
.Lpad:
    ld a4, 8(a0)                        /* not joined */
.Lalias:
    ld a5, 8(a0)                        /* not joined */
.Linline:
    ld a6, 8(a0)                        /* not joined */
visible:
    ld a7, 8(a0)                        /* not joined */
1:
    ld t0, 8(a0)                        /* not joined */
    bnez a1, .Lbranched                 /* joined */
    ld a1, 0(a0)                        /* not joined */
#APP
    j .Linline
#NO_APP
    .set other, .Lalias
    .section .rodata
    .word .Ltable-.
    .section .gcc_except_table
    .uleb128 .Lpad-.Lbranched

# case: a reference after leaving a debugging section counts
    ld a1, 0(a0)
.La:
    ld a2, 8(a0)                        /* not joined */
.Lb:
    ld a3, 8(a0)                        /* not joined */
.Lc:
    ld a4, 8(a0)                        /* joined */
    ret
    .data
    .pushsection .debug_info
    .quad .Lc
    .popsection
    .quad .La
    .section .debug_str
    .previous
    .quad .Lb

# case: a macro may paste together the name of any label
    .macro go name
    j .L\name
    .endm
    ld a1, 0(a0)
.Lhidden:
    ld a2, 8(a0)                        /* not joined */
    go hidden

# case: barriers
    ld a1, 0(a0)
    fence rw, rw
    ld a1, 0(a0)                        /* not joined */
    amoadd.w.aqrl a1, a2, (a0)
    ld a1, 0(a0)                        /* not joined */
    fsrm a1
    ld a1, 0(a0)                        /* not joined */
    vle8.v v8, (a0)
    ld a1, 0(a0)                        /* not joined */
    nop
    ld a1, 0(a0)                        /* not joined */
    .insn r 0x33, 0, 0, a0, a1, a2
    ld a1, 0(a0)                        /* not joined */
    .word 0x13
    ld a1, 0(a0)                        /* not joined */
    .p2align 3
    ld a1, 0(a0)                        /* not joined */
    .option norvc
    ld a1, 0(a0)                        /* not joined */
    ld a1, UNDEFINED(a0)
    ld a1, 0(a0)                        /* not joined */
    ld a1, 2048(a0)
    ld a1, 0(a0)                        /* not joined */
#APP
#NO_APP
    ld a1, 0(a0)                        /* not joined */
#MEMBARRIER
    ld a1, 0(a0)                        /* not joined */
    call g                              /* not scheduled */
    ld a1, 0(a0)                        /* not joined */

# case: a macro shadows a mnemonic, in any letter case, only once it is defined
    ld a1, 0(a0)
    mv a2, a1                           /* joined */
    .macro MV to, from
    .macro inner
    .endm
    sd \from, 0(\to)
    .endm
    ld a1, 0(a0)                        /* scheduled */
    Mv a2, a1
    ld a1, 0(a0)                        /* not joined */

# case: conditional text nests
    .if 1
    .rept 2
    .endr
    ld a1, 0(a0)
    .else
    ld a1, 0(a0)
    .endif
    ld a2, 8(a0)                        /* scheduled, not joined */

# case: a constant has its value of the moment, and keeps its name
    .equ SLOT, 8
    ld a1, 2*SLOT+8(a0)                 /* encodes 0x01853583, verbatim */
    SLOT = SLOT + 8
    ld a1, SLOT(a0)                     /* encodes 0x01053583 */
    .if 0
    .set SLOT, 0
    .endif
    ld a2, 0(a0)
    ld a1, SLOT(a0)
    ld a2, 0(a0)                        /* not joined */

# case: strings and character constants hide separators
    .data
    .ascii "; ld a1, 0(a0) # \""
    .byte '"', '#', ';'
    .text
    ld a1, 0(a0)                        /* scheduled */

# case: one-line macros move, but stay whole
    lla a0, x+8                         /* opaque */
    li a1, 0x12345                      /* opaque, joined */
    li a1, 4096                         /* not opaque */
    ld a2, x                            /* opaque, joined */
    sd a2, x, a3                        /* opaque, joined */
    la.tls.ie a4, t                     /* opaque */
    add a4, a4, tp, %tprel_add(t)       /* opaque, joined */
    c.ld a1, 8(a0)                      /* verbatim, joined */

# case: a packed pair is glued, and other inline assembly is not read
    ld a3, 0(a0)
#APP
    ld a1, 0+8(a0) # caif.pair
    ld a2, 8+8(a0)                      /* joined, verbatim */
#NO_APP
    ld a4, 0(a0)                        /* joined */
#APP
    ld a1, 0(a0) # caif.pair
    ld a2, 8(a0)
    ld a3, 16(a0)
#NO_APP
    ld a4, 0(a0)                        /* not joined */

# case: an auipc moves only if its label can go with it
    ld a1, 0(a0)
.Lhi0:
    .loc 1 2 3
    auipc a2, %pcrel_hi(x)              /* joined */
    ld a2, %pcrel_lo(.Lhi0)(a2)         /* joined */
1:
    auipc a3, %pcrel_hi(x)              /* not scheduled */
    ld a3, %pcrel_lo(1b)(a3)            /* scheduled */
.Lloop:
    auipc a4, %pcrel_hi(x)              /* not scheduled */
    ld a4, %pcrel_lo(.Lloop)(a4)
    bnez a4, .Lloop

# case: an offset from the dot freezes what it could reach
    li a0, 1                            /* scheduled */
    li a0, 2
    li a0, 3
    li a0, 4
    beqz a0, .+4
    li a0, 5                            /* not scheduled */
    li a0, 6                            /* not scheduled */
    li a0, 7
    li a0, 8                            /* scheduled */

# case: so does one from a label, backwards too, and from data
    li a0, 1                            /* not scheduled */
    li a0, 2
.Lend:
    ret
    .data
    .quad .Lend-4

# case: so does one from a numeric label
    j 1f+4
    .section .rodata
    .text
    li a0, 0
    li a0, 0
    li a0, 0
    li a0, 0
1:
    li a0, 1
    li a0, 2                            /* not scheduled */

# case: so does one from an alias
    .set alias, start
    j alias+4
start:
    li a0, 1
    li a0, 2                            /* not scheduled */

# case: so does a branch that is written as a word
    .rept 0
    .endr
    li a0, 0
    .word 0x0080006f
    li a0, 1
    li a0, 2                            /* not scheduled */

# case: or as bytes
    li a0, 0
    .byte 0x6f, 0, 0x80, 0
    li a0, 1
    li a0, 2                            /* not scheduled */

# case: or to a number
    beq a0, a1, 8
    li a0, 1
    li a0, 2                            /* not scheduled */

# case: or inside a macro
    .macro skip
    j .+8
    .endm
    li a0, 0
    li a0, 0
    li a0, 0
    li a0, 0
    li a0, 0
    li a0, 0
    skip
    li a0, 1
    li a0, 2                            /* not scheduled */

# case: an offset that is not known freezes the section, and only that
    j .Lstart+LATER
.Lstart:
    li a0, 1
    li a0, 2                            /* not scheduled */
    .section .text.other
    li a0, 3                            /* scheduled */
    .equ LATER, 4

# case: so does arithmetic on the program counter
    auipc t0, 0
    jr 12(t0)
    li a0, 1
    li a0, 2                            /* not scheduled */

# case: so does a person's computed jump into unrolled code
    lla t0, .Lunrolled
    add t0, t0, a2
    jr t0
.Lunrolled:
    sd a1, 64(a0)
    sd a1, 0(a0)                        /* not scheduled */
    ret

# case: an offset into data freezes no code
    lla a0, .LANCHOR0+64
    ld a1, 0(a0)                        /* joined */
    ret
    .bss
    .set .LANCHOR0, . + 0
    .zero 128

# case: what a relocation, a hint or a table of fix-ups speaks of stays
    .reloc ., R_RISCV_LO12_I, x
    ld a1, 0(a0)                        /* not scheduled */
    .section .text.b
    ntl.all
    ld a1, 0(a0)                        /* not scheduled */
    .section .text.c
    add zero, zero, t0                  /* not scheduled */
    ld a1, 0(a0)                        /* not scheduled */
    .section .text.d
.Lfaults:
    ld a1, 0(a0)                        /* not scheduled */
    ld a2, 8(a0)                        /* scheduled */
    .section __ex_table
    .word .Lfaults-.

# case: the linker may make any access depend on gp or tp
    lla gp, __global_pointer$           /* not scheduled */
    mv tp, a0                           /* not scheduled */

# case: unwinding directives end a block only when their instruction is in doubt
    addi sp, sp, -16
    .cfi_def_cfa_offset 16
    sd ra, 8(sp)                        /* joined */
    .cfi_offset ra, -8
    .cfi_remember_state
    ld a1, 0(a0)                        /* joined, pinned */
    .cfi_offset s0, -16
    ld a2, 0(a0)                        /* not joined, pinned */
    .cfi_escape 0x0f
    ld a3, 0(a0)                        /* not joined */

# case: an auipc stays if only something unknown names its label
.Lhalf:
    auipc a0, %pcrel_hi(x)              /* not scheduled */
    flh fa0, %pcrel_lo(.Lhalf)(a0)

# case: a label given to a macro, or put in a register, may name its instruction alone
    .macro fix_up where
    .endm
.Lfaults:
    ld a1, 0(a0)                        /* not scheduled */
    fix_up .Lfaults
.Lpatched:
    ld a2, 0(a0)                        /* not scheduled */
    lla a3, .Lpatched                   /* scheduled */

# case: a person's jump to a sum freezes its section, even if the sum starts from a global symbol
    .globl clear
    lla t0, clear
    add t0, t0, a2
    jr t0
clear:
    sd a1, 64(a0)
    sd a1, 0(a0)                        /* not scheduled */

# case: or from a link register
    jal t0, 1f
1:
    jr 8(t0)
    sd a1, 64(a0)
    sd a1, 0(a0)                        /* not scheduled */

# case: so does a return that skips an instruction
    call skip
    sd a1, 64(a0)
    sd a1, 0(a0)                        /* not scheduled */
skip:
    ld ra, 8(sp)
    addi ra, ra, 4
    ret

# case: a jump through a table does not
    sh2add a5, a0, a4
    lw a5, 0(a5)
    sext.w a5, a5
    add a5, a5, a4
    jr a5
    sd a1, 0(a0)                        /* scheduled */
