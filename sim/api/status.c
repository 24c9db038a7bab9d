/* libfusesim's version, and the text of each status. */
#include "fusesim/status.h"

const char *fusesim_status_text(fusesim_status status)
{
    switch (status) {
    case FUSESIM_OK:
        return "success";
    case FUSESIM_ERROR_ARGUMENT:
        return "invalid argument";
    case FUSESIM_ERROR_MEMORY:
        return "out of memory";
    case FUSESIM_ERROR_PARAMETER:
        return "invalid parameter";
    case FUSESIM_ERROR_IO:
        return "input or output failed";
    case FUSESIM_ERROR_FORMAT:
        return "malformed input";
    case FUSESIM_ERROR_UNSUPPORTED:
        return "not simulated";
    case FUSESIM_ERROR_STATE:
        return "call out of order";
    case FUSESIM_ERROR_INTERNAL:
        return "internal error";
    }
    return "unknown status";
}

const char *fusesim_version(void)
{
    return PROJECT_VERSION;
}

uint32_t fusesim_version_number(void)
{
    return FUSESIM_VERSION_NUMBER;
}
