/* Models of hints: what is shown reads back the same, and guides the optimizer. */
#include "model.h"
#include "sample.h"

static void optimize(const caif_hints *hints)
{
    caif_options *options;
    REQUIRE(caif_options_create(&options) == CAIF_OK);
    REQUIRE(caif_options_set_hints(options, hints) == CAIF_OK);

    LLVMModuleRef module = sample_create();
    sample_optimize(module, options);
    sample_destroy(module);
    caif_options_destroy(options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    caif_hints *hints;
    REQUIRE(caif_hints_create(&hints) == CAIF_OK);
    if (ACCEPTS(caif_hints_parse(hints, "input", (const char *)data, size_bytes),
                caif_hints_error(hints))) {
        require_model_reads_back(hints);
        optimize(hints);
    }
    caif_hints_destroy(hints);
    return 0;
}
