/* Tables of components: with any that is accepted, the search rewrites a module validly. */
#include "sample.h"
#include "target.h"

#include <caif/ise.h>
#include <llvm-c/Analysis.h>

static void discover(caif_ise *ise)
{
    LLVMModuleRef module = sample_create();
    LLVMModuleRef rewritten;
    REQUIRE(caif_ise_discover(ise, module, &rewritten) == CAIF_OK);
    REQUIRE(!LLVMVerifyModule(rewritten, LLVMPrintMessageAction, NULL));

    caif_ise_summary summary = {.size = sizeof summary};
    REQUIRE(caif_ise_get_summary(ise, &summary) == CAIF_OK);
    REQUIRE(summary.scalar_cycles <= summary.base_cycles);
    sample_destroy(module); /* Its context owns the copy too. */
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    caif_ise *ise;
    REQUIRE(caif_ise_create(NULL, &ise) == CAIF_OK);
    if (ACCEPTS(caif_ise_set_components(ise, "input", (const char *)data, size_bytes),
                caif_ise_error(ise))) {
        discover(ise);
    }
    caif_ise_destroy(ise);
    return 0;
}
