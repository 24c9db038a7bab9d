/* The public call that keeps identifiers for the hints. */
#include "caif/names.h"

#include "api/analysis.h"
#include "speculate/hints/marks.h"

caif_status caif_names_keep(LLVMModuleRef module)
{
    caif_status status = analysis_check_module(module);
    if (status == CAIF_OK) {
        marks_add(module);
    }
    return status;
}
