/* What a discovery found, as numbers and text that need neither its module nor its arena. */
#ifndef ISE_REPORT_RESULTS_H
#define ISE_REPORT_RESULTS_H

#include "caif/ise.h"
#include "ise/simd.h"

struct discovery {
    struct scalar_limits limits;
    struct simd_machine machine;
    struct flow_program program;
    struct scalar_selection scalars;
    struct simd_selection vectors;
};

/* Zeroed, it is empty. */
struct ise_results {
    struct arena arena;
    caif_ise_summary summary;
    caif_ise_instruction *instructions;
    const char *report;
};

/* False when memory runs out. */
bool results_fill(struct ise_results *results, const struct discovery *found);

void results_clear(struct ise_results *results);

#endif
