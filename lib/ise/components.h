/* The component table: what each kind of operation costs on the base core, and as hardware. */
#ifndef ISE_COMPONENTS_H
#define ISE_COMPONENTS_H

#include "support/diagnostic.h"

enum {
    MILLI = 1000 /* Delays and areas are in thousandths, so that their sums are exact. */
};

enum component_kind {
    COMPONENT_ADD,
    COMPONENT_LOGIC,
    COMPONENT_SHIFT_CONSTANT,
    COMPONENT_SHIFT,
    COMPONENT_COMPARE,
    COMPONENT_SELECT,
    COMPONENT_MIN_MAX,
    COMPONENT_EXTEND,
    COMPONENT_TRUNCATE,
    COMPONENT_COUNT_BITS,
    COMPONENT_REVERSE,
    COMPONENT_MULTIPLY,
    COMPONENT_DIVIDE,
    COMPONENT_FLOAT_SIGN,
    COMPONENT_FLOAT_COMPARE,
    COMPONENT_FLOAT_CONVERT,
    COMPONENT_FLOAT_ADD,
    COMPONENT_FLOAT_MULTIPLY,
    COMPONENT_FLOAT_FMA,
    COMPONENT_FLOAT_DIVIDE,
    COMPONENT_FLOAT_SQRT,

    /* These are never part of a new instruction, so they have only cycles. */
    COMPONENT_LOAD,
    COMPONENT_STORE,
    COMPONENT_BRANCH,
    COMPONENT_CALL,
    COMPONENT_OTHER,
    COMPONENT_COUNT
};

struct component {
    uint32_t software_cycles;   /* On the base core, which runs one operation at a time. */
    uint32_t delay_millicycles; /* As logic inside a new instruction. */
    uint32_t area_milliadders;
};

struct component_table {
    struct component of[COMPONENT_COUNT];
};

/* The shipped table, as the text of a file. */
extern const char default_components_text[];

/* Rows that a text lacks keep their values. False, with a message and no change, for a bad one. */
bool components_parse(struct component_table *table, const char *name, const char *text,
                      size_t size_bytes, struct diagnostic *error);

struct component_table components_default(void);

#endif
