/* libcaif's version, and the text of each status. */
#include "caif/status.h"

#include <stddef.h>

#include "ir/loaded.h"

static const char *version_error_text(void)
{
    const char *text = version_mismatch_text ? version_mismatch_text() : NULL;
    return text ? text : "the loaded LLVM is not the version that libcaif was built for";
}

const char *caif_status_text(caif_status status)
{
    switch (status) {
    case CAIF_OK:
        return "success";
    case CAIF_ERROR_ARGUMENT:
        return "invalid argument";
    case CAIF_ERROR_MEMORY:
        return "out of memory";
    case CAIF_ERROR_OPTION:
        return "invalid option";
    case CAIF_ERROR_INVALID_IR:
        return "invalid LLVM IR";
    case CAIF_ERROR_VERSION:
        return version_error_text();
    case CAIF_ERROR_STATE:
        return "call out of order";
    case CAIF_ERROR_REFUSED:
        return "the edit is not legal";
    case CAIF_ERROR_INVALID_RULES:
        return "invalid fusion rules";
    case CAIF_ERROR_INVALID_ASSEMBLY:
        return "not RISC-V assembly";
    case CAIF_ERROR_INVALID_PROFILE:
        return "invalid profile";
    case CAIF_ERROR_INVALID_HINTS:
        return "invalid model or training file";
    case CAIF_ERROR_INVALID_COMPONENTS:
        return "invalid component table";
    }
    return "unknown status";
}

const char *caif_version(void)
{
    return PROJECT_VERSION;
}

uint32_t caif_version_number(void)
{
    return CAIF_VERSION_NUMBER;
}
