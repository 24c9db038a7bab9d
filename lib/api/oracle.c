/* Takes a caller's oracle into the options. */
#include "caif/oracle.h"

#include "api/options.h"
#include "support/sized.h"

caif_status caif_options_set_oracle(caif_options *options, const caif_oracle *oracle)
{
    if (!options) {
        return CAIF_ERROR_ARGUMENT;
    }
    caif_oracle known;
    if (oracle && !sized_read(&known, sizeof known, oracle)) {
        return FAIL(&options->error, CAIF_ERROR_ARGUMENT,
                    "the oracle lacks its size, or sets a field of a later release");
    }
    options->settings.oracle = oracle;
    return CAIF_OK;
}
