/* What holds for every model of hints, whether it was read or learnt. */
#ifndef FUZZ_MODEL_H
#define FUZZ_MODEL_H

#include "target.h"

#include <caif/hints.h>
#include <string.h>

static inline void require_model_reads_back(caif_hints *hints)
{
    caif_hints *copy;
    const char *shown;
    const char *shown_again;
    REQUIRE(caif_hints_show(hints, &shown) == CAIF_OK);
    REQUIRE(caif_hints_create(&copy) == CAIF_OK);
    REQUIRE(caif_hints_parse(copy, "shown", shown, strlen(shown)) == CAIF_OK);
    REQUIRE(caif_hints_show(copy, &shown_again) == CAIF_OK);
    REQUIRE(strcmp(shown, shown_again) == 0);
    caif_hints_destroy(copy);
}

#endif
