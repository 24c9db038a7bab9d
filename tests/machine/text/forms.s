# The ways to write an instruction. text_analysis_test.c explains the claims.

# case: each spelling means what llvm-mc encodes it as
    li a0, -5                           /* encodes 0xffb00513 */
    li a0, 0x7ff                        /* encodes 0x7ff00513 */
    li a0, -4096                        /* encodes 0xfffff537 */
    li a0, 010                          /* encodes 0x00800513 */
    li a0, 0b101                        /* encodes 0x00500513 */
    mv x10, x31                         /* encodes 0x000f8513 */
    move t6, fp                         /* encodes 0x00040f93 */
    not a0, a1                          /* encodes 0xfff5c513 */
    neg a0, a1                          /* encodes 0x40b00533 */
    negw a0, a1                         /* encodes 0x40b0053b */
    sext.w a0, a1                       /* encodes 0x0005851b */
    zext.w a0, a1                       /* encodes 0x0805853b */
    zext.b a0, a1                       /* encodes 0x0ff5f513 */
    zext.h a0, a1                       /* encodes 0x0805c53b */
    seqz a0, a1                         /* encodes 0x0015b513 */
    snez a0, a1                         /* encodes 0x00b03533 */
    sltz a0, a1                         /* encodes 0x0005a533 */
    sgtz a0, a1                         /* encodes 0x00b02533 */
    sgt a0, a1, a2                      /* encodes 0x00b62533 */
    sgtu a0, a1, a2                     /* encodes 0x00b63533 */
    add t2, t3, -1                      /* encodes 0xfffe0393 */
    addw s1, s2, 1                      /* encodes 0x0019049b */
    and s11, gp, 1                      /* encodes 0x0011fd93 */
    or a7, tp, 1                        /* encodes 0x00126893 */
    xor t0, ra, 1                       /* encodes 0x0010c293 */
    slt a0, a1, 1                       /* encodes 0x0015a513 */
    sltu a0, a1, 1                      /* encodes 0x0015b513 */
    sll a0, a1, 63                      /* encodes 0x03f59513 */
    srl a0, a1, 1                       /* encodes 0x0015d513 */
    sra a0, a1, 1                       /* encodes 0x4015d513 */
    sllw a0, a1, 1                      /* encodes 0x0015951b */
    srlw a0, a1, 1                      /* encodes 0x0015d51b */
    sraw a0, a1, 1                      /* encodes 0x4015d51b */
    ror a0, a1, 1                       /* encodes 0x6015d513 */
    rorw a0, a1, 1                      /* encodes 0x6015d51b */
    bclr a0, a1, 1                      /* encodes 0x48159513 */
    bext a0, a1, 1                      /* encodes 0x4815d513 */
    binv a0, a1, 1                      /* encodes 0x68159513 */
    bset a0, a1, 1                      /* encodes 0x28159513 */
    fmv.s ft0, ft7                      /* encodes 0x20738053 */
    fmv.d ft8, ft11                     /* encodes 0x23ff8e53 */
    fneg.s fs0, fs1                     /* encodes 0x20949453 */
    fneg.d fs2, fs11                    /* encodes 0x23bd9953 */
    fabs.s fa0, fa7                     /* encodes 0x2118a553 */
    fabs.d f1, f31                      /* encodes 0x23ffa0d3 */
    fgt.s a0, fa1, fa2                  /* encodes 0xa0b61553 */
    fgt.d a0, fa1, fa2                  /* encodes 0xa2b61553 */
    fge.s a0, fa1, fa2                  /* encodes 0xa0b60553 */
    fge.d a0, fa1, fa2                  /* encodes 0xa2b60553 */
    fmv.x.s a0, fa1                     /* encodes 0xe0058553 */
    fmv.s.x fa0, a1                     /* encodes 0xf0058553 */
    fmadd.d fa0, fa1, fa2, fa3, rtz     /* encodes 0x6ac59543 */
    fcvt.w.d a0, fa1                    /* encodes 0xc205f553 */
    lui a0, 0xfffff                     /* encodes 0xfffff537 */
    LD a0, (a1)                         /* encodes 0x0005b503 */
    ld a0, (8)(a1)                      /* encodes 0x0085b503 */
    Sd a0 , -2*(4+4) ( sp )             /* encodes 0xfea13823 */
    fsw fa0, 2047(a1)                   /* encodes 0x7ea5afa7 */
    lbu a0, -2048(a1)                   /* encodes 0x8005c503 */
    c.lw a0, 4(a1)                      /* encodes 0x41c8 */
    c.ld a0, 8(a1)                      /* encodes 0x6588 */
    c.lwsp a0, 4(sp)                    /* encodes 0x4512 */
    c.ldsp a0, 8(sp)                    /* encodes 0x6522 */
    c.sw a0, 4(a1)                      /* encodes 0xc1c8 */
    c.sd a0, 8(a1)                      /* encodes 0xe588 */
    c.swsp a0, 4(sp)                    /* encodes 0xc22a */
    c.sdsp a0, 8(sp)                    /* encodes 0xe42a */
    c.fld fa0, 8(a1)                    /* encodes 0x2588 */
    c.fldsp fa0, 8(sp)                  /* encodes 0x2522 */
    c.fsd fa0, 8(a1)                    /* encodes 0xa588 */
    c.fsdsp fa0, 8(sp)                  /* encodes 0xa42a */
    c.li a0, -1                         /* encodes 0x557d */
    c.lui a0, 1                         /* encodes 0x6505 */
    c.mv a0, a1                         /* encodes 0x852e */
    c.addi a0, 1                        /* encodes 0x0505 */
    c.addiw a0, 1                       /* encodes 0x2505 */
    c.addi16sp sp, 16                   /* encodes 0x6141 */
    c.addi4spn a0, sp, 4                /* encodes 0x0048 */
    c.andi a0, 1                        /* encodes 0x8905 */
    c.slli a0, 1                        /* encodes 0x0506 */
    c.srli a0, 1                        /* encodes 0x8105 */
    c.srai a0, 1                        /* encodes 0x8505 */
    c.add a0, a1                        /* encodes 0x952e */
    c.addw a0, a1                       /* encodes 0x9d2d */
    c.sub a0, a1                        /* encodes 0x8d0d */
    c.subw a0, a1                       /* encodes 0x9d0d */
    c.and a0, a1                        /* encodes 0x8d6d */
    c.or a0, a1                         /* encodes 0x8d4d */
    c.xor a0, a1                        /* encodes 0x8d2d */
    beqz a0, x                          /* encodes 0x00050063 */
    bnez a0, x                          /* encodes 0x00051063 */
    bltz a0, x                          /* encodes 0x00054063 */
    bgez a0, x                          /* encodes 0x00055063 */
    bgtz a0, x                          /* encodes 0x00a04063 */
    blez a0, x                          /* encodes 0x00a05063 */
    bgt a0, a1, x                       /* encodes 0x00a5c063 */
    ble a0, a1, x                       /* encodes 0x00a5d063 */
    bgtu a0, a1, x                      /* encodes 0x00a5e063 */
    bleu a0, a1, x                      /* encodes 0x00a5f063 */
    j x                                 /* encodes 0x0000006f */
    jal x                               /* encodes 0x000000ef */
    jal t0, x                           /* encodes 0x000002ef */
    jr a0                               /* encodes 0x00050067 */
    jr 4(a0)                            /* encodes 0x00450067 */
    jr a0, 4                            /* encodes 0x00450067 */
    jalr a0                             /* encodes 0x000500e7 */
    jalr 4(a0)                          /* encodes 0x004500e7 */
    jalr a0, 4                          /* encodes 0x004500e7 */
    jalr a0, a1                         /* encodes 0x00058567 */
    jalr a0, a1, 4                      /* encodes 0x00458567 */
    jalr a0, 4(a1)                      /* encodes 0x00458567 */
    ret                                 /* encodes 0x00008067 */
    c.beqz a0, x                        /* encodes 0xc101 */
    c.bnez a0, x                        /* encodes 0xe101 */
    c.j x                               /* encodes 0xa001 */
    c.jr a0                             /* encodes 0x8502 */
    c.jalr a0                           /* encodes 0x9502 */
