/* caif-cc and caif-c++, which differ only in the clang that they stand in for. */
#ifndef CC_DRIVER_H
#define CC_DRIVER_H

#include "cc/process.h"

struct driver {
    const char *name;
    const char *clang;
    process_shortcut *shortcut; /* May be NULL. */
};

/* Serves the words after the program's name, which end in NULL. Returns the exit code. */
int driver_run(const struct driver *driver, char **arguments);

#endif
