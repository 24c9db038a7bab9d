/* Turns a cover into instructions and their instances. */
#ifndef ISE_SCALAR_PUBLISH_H
#define ISE_SCALAR_PUBLISH_H

#include "ise/scalar/cover.h"

/* Sets all of the selection but the survey's counts. False when memory runs out. */
bool publish_cover(struct scalar_selection *selection, struct arena *arena,
                   const struct cover *cover);

#endif
