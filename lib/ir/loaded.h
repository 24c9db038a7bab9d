/* Whether the LLVM that runs is the one that this library was compiled against. */
#ifndef IR_LOADED_H
#define IR_LOADED_H

#include <stdbool.h>

/* Compares the major versions. Nothing else of LLVM may be called if they differ. */
bool version_matches(void);

/*
 * A static sentence that names both versions; NULL if they match or the loaded one is unknown. The
 * function itself is NULL in libcaif-machine.
 */
__attribute__((weak, visibility("hidden"))) const char *version_mismatch_text(void);

#endif
