/* The JSON of caif ise. */
#ifndef CAIF_ISE_JSON_H
#define CAIF_ISE_JSON_H

#include "common/json.h"

#include <caif/ise.h>

/* The results of a run that succeeded. NULL when memory runs out. */
json_t *ise_document(const caif_ise *ise);

#endif
