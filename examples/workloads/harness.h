/*
 * Inputs and checksums for the workloads. The harness is a translation unit of its own, so the
 * compiler learns nothing about a kernel's sizes or data and cannot drop its results.
 */
#ifndef WORKLOADS_HARNESS_H
#define WORKLOADS_HARNESS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps a kernel a function of its own, as it would be in a library. */
#define KERNEL __attribute__((noinline))

/* Returns `size`, which the compiler then knows only at run time. */
int harness_size(int size);

/* Pseudo-random values in [-1, 1), the same on every run. They last until the program ends. */
const float *harness_input(int count) __attribute__((returns_nonnull));

/* Room for `count` results. It lasts until the program ends. */
float *harness_output(int count) __attribute__((returns_nonnull));

/* Prints a checksum of every bit of `values`, and returns the program's exit code. */
int harness_report(const float *values, int count);

#ifdef __cplusplus
}
#endif

#endif
