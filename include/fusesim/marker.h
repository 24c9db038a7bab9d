/**
 * @file
 * Markers with which a RISC-V program shows libfusesim what to measure.
 *
 * This header is for the simulated program, and needs no library. A marker is an `slti` that
 * writes `zero`: a HINT that the ISA sets aside for custom use, and that hardware and qemu ignore.
 * On other architectures a marker is nothing.
 *
 * A marker keeps memory accesses on their side of it. The compiler may still move arithmetic on
 * registers across.
 */
#ifndef FUSESIM_MARKER_H
#define FUSESIM_MARKER_H

/** The encoding of `slti zero, zero, 0x5b1`, which begins a region. */
#define FUSESIM_BEGIN_ENCODING 0x5b102013u

/** The encoding of `slti zero, zero, 0x5b0`, which ends it. */
#define FUSESIM_END_ENCODING 0x5b002013u

#ifdef __riscv
#define FUSESIM_REGION_BEGIN() __asm__ __volatile__("slti zero, zero, 0x5b1" : : : "memory")
#define FUSESIM_REGION_END() __asm__ __volatile__("slti zero, zero, 0x5b0" : : : "memory")
#else
/** Begins the region after this statement. Markers nest, and the outermost two count. */
#define FUSESIM_REGION_BEGIN() ((void)0)
/** Ends the region before this statement. */
#define FUSESIM_REGION_END() ((void)0)
#endif

#endif
