/* Profiles: any counts, however inconsistent, guide the optimizer to a valid module. */
#include "sample.h"
#include "target.h"

#include <caif/profile.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    const char *text = (const char *)data;
    caif_profile *profile;
    REQUIRE(caif_profile_create(&profile) == CAIF_OK);
    if (ACCEPTS(caif_profile_add(profile, "input", text, size_bytes),
                caif_profile_error(profile))) {
        /* The second time, the counts are summed. */
        REQUIRE(caif_profile_add(profile, "input", text, size_bytes) == CAIF_OK);

        LLVMModuleRef module = sample_create();
        REQUIRE(caif_profile_apply(profile, module) == CAIF_OK);
        sample_optimize(module, NULL);
        sample_destroy(module);
    }
    caif_profile_destroy(profile);
    return 0;
}
