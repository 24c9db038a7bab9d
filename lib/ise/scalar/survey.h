/* Spends the budget on enumerating a program's blocks. */
#ifndef ISE_SCALAR_SURVEY_H
#define ISE_SCALAR_SURVEY_H

#include "ise/scalar/catalogue.h"

/* Fills the catalogue, and the selection's counts. False when memory runs out. */
bool survey_program(struct catalogue *catalogue, struct scalar_selection *selection);

#endif
