/* The public listeners and pipeline log. */
#include <errno.h>
#include <string.h>

#include "api/handles.h"

fusesim_status fusesim_core_add_listener(fusesim_core *core, fusesim_listener *listener,
                                         void *context)
{
    fusesim_status status = core_require_unused(core, "a listener");
    if (status != FUSESIM_OK) {
        return status;
    }
    if (!listener) {
        return FAIL(&core->error, FUSESIM_ERROR_ARGUMENT, "the listener is NULL");
    }

    struct audience *audience = &core->front.audience;
    bool is_added =
        VECTOR_PUSH(&audience->arena, &audience->listeners, (struct listener){listener, context});
    return is_added ? FUSESIM_OK : FAIL(&core->error, FUSESIM_ERROR_MEMORY, "out of memory");
}

static fusesim_status report_log_failure(fusesim_core *core, int failure)
{
    char text[128];
    return FAIL(&core->error, failure == ENOMEM ? FUSESIM_ERROR_MEMORY : FUSESIM_ERROR_IO,
                "cannot write the pipeline log: %s", strerror_r(failure, text, sizeof text));
}

fusesim_status fusesim_core_open_pipeline_log(fusesim_core *core, int descriptor,
                                              uint64_t skip_instructions,
                                              uint64_t most_instructions)
{
    fusesim_status status = core_require_unused(core, "a pipeline log");
    if (status != FUSESIM_OK) {
        return status;
    }
    if (core->settings.functional) {
        return FAIL(&core->error, FUSESIM_ERROR_STATE, "a functional core has no pipeline to log");
    }

    struct audience *audience = &core->front.audience;
    if (audience->log) {
        return FAIL(&core->error, FUSESIM_ERROR_STATE, "the core already has a pipeline log");
    }
    audience->log = pipeline_log_open(descriptor, skip_instructions, most_instructions);
    return audience->log ? FUSESIM_OK : report_log_failure(core, errno);
}

fusesim_status fusesim_core_close_pipeline_log(fusesim_core *core, uint64_t *instructions)
{
    if (!core) {
        return FUSESIM_ERROR_ARGUMENT;
    }

    struct audience *audience = &core->front.audience;
    if (!audience->log) {
        return FAIL(&core->error, FUSESIM_ERROR_STATE, "the core has no pipeline log");
    }
    int failure = pipeline_log_close(audience->log, instructions);
    audience->log = NULL;
    return failure == 0 ? FUSESIM_OK : report_log_failure(core, failure);
}
