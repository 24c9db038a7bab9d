/* Makes a module record the address of each access, and test the claims of its survey. */
#ifndef ALIAS_CHECK_INSTRUMENT_H
#define ALIAS_CHECK_INSTRUMENT_H

#include "survey.h"

/* The result is not to be optimised: its functions no longer keep their attributes' promises. */
void instrument_module(LLVMModuleRef module, const struct survey *survey);

#endif
