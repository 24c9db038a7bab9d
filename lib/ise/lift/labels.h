/* Gives equal nodes of a whole module one label. NULL means that memory ran out. */
#ifndef ISE_LIFT_LABELS_H
#define ISE_LIFT_LABELS_H

#include "ise/lift/operation.h"
#include "support/map.h"

/* Set `arena` and zero the rest. */
struct labels {
    struct arena *arena;
    struct map types;   /* Type -> struct known_type. */
    struct map entries; /* Hash -> a chain of struct entry. */
    uint32_t type_count;
    uint32_t count;
};

/* For an input or a fixed node. */
const struct label *label_of_type(struct labels *labels, enum role role, LLVMTypeRef type);

const struct label *label_of_constant(struct labels *labels, LLVMValueRef constant);

const struct label *label_of_operation(struct labels *labels, LLVMValueRef instruction,
                                       const struct operation *operation,
                                       const struct component_table *components);

#endif
