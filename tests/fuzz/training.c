/* Training files: the model that is learnt reads back the same, and its scores are shares. */
#include "model.h"

static bool is_share(double number)
{
    return number >= 0 && number <= 1 + 1e-9;
}

static void evaluate(caif_hints *hints, bool cross_validate)
{
    if (!ACCEPTS(caif_hints_evaluate(hints, cross_validate), caif_hints_error(hints))) {
        return;
    }

    caif_hint_score score = {.size = sizeof score};
    for (size_t index = 0; caif_hints_get_score(hints, index, &score) == CAIF_OK; index++) {
        REQUIRE(is_share(score.site_accuracy) && is_share(score.execution_accuracy));
        REQUIRE(is_share(score.site_coverage) && is_share(score.execution_coverage));
        REQUIRE(is_share(score.site_brier) && is_share(score.execution_brier));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    caif_hints *hints;
    REQUIRE(caif_hints_create(&hints) == CAIF_OK);
    REQUIRE(caif_hints_set(hints, "min_cases", "1") == CAIF_OK);
    if (ACCEPTS(caif_hints_add(hints, "input", (const char *)data, size_bytes),
                caif_hints_error(hints)) &&
        ACCEPTS(caif_hints_train(hints), caif_hints_error(hints))) {
        require_model_reads_back(hints);
        evaluate(hints, false);
        evaluate(hints, true);
    }
    caif_hints_destroy(hints);
    return 0;
}
