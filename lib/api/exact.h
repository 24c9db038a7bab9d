/* What the calls that take a module need of the exact solver's handle. */
#ifndef API_EXACT_H
#define API_EXACT_H

#include "caif/exact.h"
#include "support/diagnostic.h"

struct diagnostic *exact_diagnostic(caif_exact *exact);

#endif
