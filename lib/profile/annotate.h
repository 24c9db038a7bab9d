/* Gives a module the counts of a profile, as the metadata of ir/weights.h. */
#ifndef PROFILE_ANNOTATE_H
#define PROFILE_ANNOTATE_H

#include "profile/records.h"

/* Zeroed, it is empty. Running out of memory shows in the arena. */
struct warnings {
    struct arena arena;
    VECTOR(const char *) messages;
};

/* Skips, with a warning, the functions that the counts do not fit. False if out of memory. */
bool annotate_module(const struct ir_module *ir, const struct records *records,
                     struct warnings *warnings);

#endif
