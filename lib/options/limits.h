/* The bounds of options that also size the arrays of the code that reads them. */
#ifndef OPTIONS_LIMITS_H
#define OPTIONS_LIMITS_H

enum {
    MOST_PORTS = 16, /* Of a custom instruction, in each direction. */
    MOST_LANES = 64, /* Of a custom SIMD instruction. */
};

#endif
