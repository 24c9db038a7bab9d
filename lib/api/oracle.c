/* Takes a caller's oracle into the options. */
#include "caif/oracle.h"

#include "api/options.h"

caif_status caif_options_set_oracle(caif_options *options, const caif_oracle *oracle)
{
    if (!options) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (oracle && oracle->size < sizeof *oracle) {
        return FAIL(&options->error, CAIF_ERROR_ARGUMENT, "the oracle's size is not set");
    }
    options->settings.oracle = oracle;
    return CAIF_OK;
}
