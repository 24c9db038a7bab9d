/* The public call that keeps identifiers for the hints. */
#include "caif/names.h"

#include "ir/version.h"
#include "speculate/hints/marks.h"

caif_status caif_names_keep(LLVMModuleRef module)
{
    if (!module) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!version_matches()) {
        return CAIF_ERROR_VERSION;
    }
    marks_add(module);
    return CAIF_OK;
}
