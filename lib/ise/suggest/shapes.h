/* The rules that may be suggested: a family of opcodes, a second one, and a link between them. */
#ifndef ISE_SUGGEST_SHAPES_H
#define ISE_SUGGEST_SHAPES_H

#include "ise/components.h"
#include "rules/rules.h"

enum {
    SHAPE_DEFINITION_BYTES = 320
};

struct shape {
    char name[RULE_NAME_BYTES];
    char definition[SHAPE_DEFINITION_BYTES];
    uint32_t half_cycles[2]; /* The latency of each half alone. */
};

/* Of two shapes that take the same pairs, the narrower has the lower index. */
size_t shape_count(void);

/* Makes the shape, and `set` with it as the only rule. False if the rule language refuses it. */
bool shape_make(size_t index, const struct component_table *components, struct shape *shape,
                struct rule_set *set);

#endif
