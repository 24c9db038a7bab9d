/* Routines for tests, made from assembly text. */
#ifndef TESTS_EXACT_LIFTED_H
#define TESTS_EXACT_LIFTED_H

#include "machine/text/lift.h"

/* With these facts a routine is as free as it can be. */
#define FREEST_FACTS (CAIF_FACT_STANDARD_CONVENTION | CAIF_FACT_NO_VOLATILE)

struct sample {
    struct listing listing; /* Everything lives in its arena. */
    struct text_routine lifted;
    const char *reason; /* Why there is no routine. */
};

/* The first function of the text, which is copied; or NULL if it is skipped. */
const struct routine *lift_sample(struct sample *sample, const char *text, unsigned facts,
                                  register_mask reserved);

void sample_release(struct sample *sample);

#endif
