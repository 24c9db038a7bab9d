/* Assembly for the exact solver, with a tiny budget: no result is worse than the scheduler's. */
#include "target.h"

#include <caif/exact.h>

static void inspect(const caif_exact *exact)
{
    caif_exact_function function = {.size = sizeof function};
    for (size_t index = 0; caif_exact_get_function(exact, index, &function) == CAIF_OK; index++) {
        REQUIRE(function.cost_after <= function.cost_heuristic);
        REQUIRE(function.lower_bound <= function.cost_after);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    caif_options *options;
    caif_assembly *assembly;
    caif_exact *exact;
    REQUIRE(caif_options_create(&options) == CAIF_OK);
    REQUIRE(caif_options_set(options, "budget", "20000") == CAIF_OK);
    REQUIRE(caif_options_set(options, "file_budget", "40000") == CAIF_OK);
    REQUIRE(caif_assembly_create(options, &assembly) == CAIF_OK);
    REQUIRE(caif_exact_create(assembly, &exact) == CAIF_OK);

    if (ACCEPTS(caif_exact_solve(exact, "input", (const char *)data, size_bytes),
                caif_exact_error(exact))) {
        inspect(exact);
    }
    caif_exact_destroy(exact);
    caif_assembly_destroy(assembly);
    caif_options_destroy(options);
    return 0;
}
