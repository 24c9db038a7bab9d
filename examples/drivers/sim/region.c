#include "sim/region.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/message.h"

enum {
    REGION_WARMUP_INSTRUCTIONS = 1000000,
    SAMPLE_WARMUP_INSTRUCTIONS = 100000,
    SAMPLE_INSTRUCTIONS = 10000,
};

bool region_is_requested(const struct request *request)
{
    return request->function || request->uses_markers || request->skip.is_given ||
           request->measure.is_given || request->sample_period.is_given;
}

/* An option that would have no effect is refused, lest the user believe that it had one. */
static bool options_fit(const struct request *request)
{
    bool has_visits = request->function || request->uses_markers;
    if (request->function && request->uses_markers) {
        return message_error("--function and --markers exclude each other");
    }
    if (!has_visits && (request->skip_visits.is_given || request->visits.is_given)) {
        return message_error("--skip-visits and --visits need --function or --markers");
    }
    if (!request->sample_period.is_given &&
        (request->sample_length.is_given || request->sample_seed.is_given)) {
        return message_error("--sample-length and --sample-seed need --sample-period");
    }
    if (!region_is_requested(request) && (request->warmup.is_given || request->stops_early)) {
        return message_error("--warmup and --stop-early need a region, such as --skip N");
    }
    return true;
}

static bool find_function(const char *name, fusesim_guest *guest, const char *source,
                          uint64_t *address)
{
    if (strncasecmp(name, "0x", strlen("0x")) == 0) {
        char *rest;
        errno = 0;
        *address = strtoull(name, &rest, 16);
        return (errno == 0 && *rest == '\0') || message_error("'%s' is not an address", name);
    }
    if (!guest) {
        return message_error("a log has no symbols; give --function the address of '%s'", name);
    }

    fusesim_symbol symbol = {.size = sizeof symbol};
    if (fusesim_guest_symbol_named(guest, name, &symbol) != FUSESIM_OK || !symbol.name) {
        return message_error("%s has no function '%s'; it may be inlined, mangled, stripped or in "
                             "a shared library",
                             source, name);
    }
    *address = symbol.address;
    return true;
}

bool region_from_request(const struct request *request, fusesim_guest *guest, const char *source,
                         fusesim_region *region)
{
    bool samples = request->sample_period.is_given;
    *region = (fusesim_region){
        .size = sizeof *region,
        .scope = request->uses_markers ? FUSESIM_SCOPE_MARKERS : FUSESIM_SCOPE_RUN,
        .skip_visits = request->skip_visits.value,
        .most_visits = request->visits.value,
        .skip_instructions = request->skip.value,
        .most_instructions = request->measure.value,
        .warmup_instructions = given_or(request->warmup, samples ? SAMPLE_WARMUP_INSTRUCTIONS
                                                                 : REGION_WARMUP_INSTRUCTIONS),
        .sample_period = request->sample_period.value,
        .sample_instructions = given_or(request->sample_length, samples ? SAMPLE_INSTRUCTIONS : 0),
        .sample_seed = request->sample_seed.value,
    };
    if (!options_fit(request)) {
        return false;
    }
    if (request->function) {
        region->scope = FUSESIM_SCOPE_FUNCTION;
        return find_function(request->function, guest, source, &region->function_address);
    }
    return true;
}
