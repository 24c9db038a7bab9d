/* Spike's commit logs: a core times them, and it does not matter how the text is cut into pieces.
 */
#include "target.h"

#include <fusesim/fusesim.h>

enum {
    SMALL_PIECE_BYTES = 37
};

/* Returns the cycles, or -1 if the log is refused. */
static double replay(fusesim_config *config, const char *text, size_t size_bytes,
                     size_t piece_bytes)
{
    fusesim_core *core;
    fusesim_trace *trace;
    REQUIRE(fusesim_core_create(config, &core) == FUSESIM_OK);
    REQUIRE(fusesim_trace_create(&core, 1, &trace) == FUSESIM_OK);

    fusesim_status status = FUSESIM_OK;
    for (size_t done = 0; status == FUSESIM_OK && done < size_bytes; done += piece_bytes) {
        size_t left = size_bytes - done;
        status =
            fusesim_trace_push_spike(trace, text + done, left < piece_bytes ? left : piece_bytes);
    }
    status = status == FUSESIM_OK ? fusesim_trace_finish(trace) : status;
    REQUIRE(status != FUSESIM_ERROR_INTERNAL);

    double cycles = -1;
    if (ACCEPTS(status, fusesim_trace_error(trace))) {
        REQUIRE(fusesim_core_statistic(core, "cycles", &cycles) == FUSESIM_OK);
    }
    fusesim_trace_destroy(trace);
    fusesim_core_destroy(core);
    return cycles;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    fusesim_config *config;
    REQUIRE(fusesim_config_create(&config) == FUSESIM_OK);
    REQUIRE(fusesim_config_set(config, "fusion", "helios") == FUSESIM_OK);

    double whole = replay(config, (const char *)data, size_bytes, size_bytes);
    REQUIRE(replay(config, (const char *)data, size_bytes, SMALL_PIECE_BYTES) == whole);
    fusesim_config_destroy(config);
    return 0;
}
