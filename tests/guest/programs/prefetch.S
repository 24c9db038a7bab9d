/* Prefetches of memory that is untouched, touched, null, out of range and forbidden. */
    .option arch, +zicbop
    .option norelax
    .globl _start
_start:
    lla s0, buffer
    prefetch.r 64(s0)
    prefetch.i -32(s0)
    ld t0, 0(s0)
    prefetch.w 96(s0)

    prefetch.r 32(zero)
    li t0, -1
    prefetch.w -64(t0)

    mv a0, s0
    li a1, 4096
    li a2, 0
    li a7, 226 /* mprotect */
    ecall
    prefetch.r 0(s0)

    li a7, 93 /* exit */
    ecall

    .bss
    .balign 4096
    .zero 4096
buffer:
    .zero 4096
