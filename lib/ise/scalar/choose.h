/* Chooses the patterns that become instructions. */
#ifndef ISE_SCALAR_CHOOSE_H
#define ISE_SCALAR_CHOOSE_H

#include "ise/scalar/cover.h"

/* Fills an empty cover, within the limits on count and area. False when memory runs out. */
bool choose_patterns(struct cover *cover, const struct catalogue *catalogue);

#endif
