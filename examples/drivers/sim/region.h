/* The options that choose what to measure, in the library's terms. */
#ifndef SIM_REGION_H
#define SIM_REGION_H

#include "sim/request.h"

/* Whether anything less than the whole run is asked for. */
bool region_is_requested(const struct request *request);

/* `guest` knows the functions' names, and is NULL for a trace. False after printing the reason. */
bool region_from_request(const struct request *request, fusesim_guest *guest, const char *source,
                         fusesim_region *region);

#endif
