/* Calls the exact solver, and passes its progress, messages and results on. */
#include "common/solving.h"

#include "common/input.h"
#include "common/message.h"
#include "common/progress.h"

#include <inttypes.h>
#include <stdlib.h>

#define LOG_INTERVAL_SECONDS 10.0

enum {
    PROGRESS_BYTES = 256
};

caif_exact *solving_create(const caif_assembly *assembly)
{
    caif_exact *exact;
    caif_status status = caif_exact_create(assembly, &exact);
    if (status != CAIF_OK) {
        message_error("%s", caif_status_text(status));
    }
    return exact;
}

bool solving_check(const caif_exact *exact, caif_status status)
{
    return status == CAIF_OK || message_error("%s", caif_exact_error(exact));
}

/* A terminal gets a live line, and a log an occasional one. */
struct watch {
    struct progress line;
    double log_due_seconds;
};

static void describe_progress(const caif_exact_progress *now, char text[PROGRESS_BYTES])
{
    double spent = now->work < now->budget ? (double)now->work / (double)now->budget : 1;
    snprintf(text, PROGRESS_BYTES,
             "%.48s (%zu of %zu): cost %" PRIu64 " -> %" PRIu64 ", bound %" PRIu64
             ", %.0f%% of its budget",
             now->function, now->functions_done + 1, now->function_count, now->cost_before,
             now->cost, now->lower_bound, 100 * spent);
    message_disarm(text);
}

static int on_progress(void *context, const caif_exact_progress *now)
{
    struct watch *watch = context;
    double seconds = progress_seconds(&watch->line);
    char text[PROGRESS_BYTES];
    if (progress_is_due(&watch->line)) {
        describe_progress(now, text);
        progress_show(&watch->line, text);
    } else if (!watch->line.is_enabled && seconds >= watch->log_due_seconds) {
        describe_progress(now, text);
        message_note("%s, %.0f s", text, seconds);
        watch->log_due_seconds = seconds + LOG_INTERVAL_SECONDS;
    }
    return 0;
}

bool solving_run(caif_exact *exact, const char *name, const char *path, bool shows_progress)
{
    char *text;
    size_t size_bytes;
    if (!input_read(path, &text, &size_bytes)) {
        return false;
    }

    struct watch watch = {.log_due_seconds = LOG_INTERVAL_SECONDS};
    progress_start(&watch.line);
    caif_exact_listen(exact, shows_progress ? on_progress : NULL, &watch);
    caif_status status = caif_exact_solve(exact, name, text, size_bytes);
    caif_exact_listen(exact, NULL, NULL);
    progress_hide(&watch.line);
    free(text);

    const char *warning;
    for (size_t index = 0; (warning = caif_exact_warning(exact, index)); index++) {
        message_warning("%s", warning);
    }
    return solving_check(exact, status);
}

bool solving_print(const caif_exact *exact, struct output *output)
{
    size_t size_bytes;
    const char *text = caif_exact_text(exact, &size_bytes);
    fwrite(text, 1, size_bytes, output->stream);
    return output_flush(output);
}
