/* The objects whose size is known, and whether they are there at the place. */
#ifndef SPECULATE_SAFETY_OBJECTS_H
#define SPECULATE_SAFETY_OBJECTS_H

#include "speculate/safety/argument.h"

struct object {
    uint64_t size_bytes; /* From the pointer on. Zero if nothing is known. */
    uint64_t alignment_bytes;
};

/* What a pointer is promised to lead to. If that is anything, the pointer is not poison. */
struct object object_at(const struct argument *argument, LLVMValueRef pointer);

/* Whether the object may have gone by the time of the place, or not have come yet. */
struct objection object_check_life(const struct argument *argument, LLVMValueRef pointer);

#endif
