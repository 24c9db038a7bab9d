#include "sim/simulation.h"

#include <math.h>

#include "common/message.h"
#include "sim/interrupt.h"
#include "sim/region.h"

/* `ipc` is NAN without timing. */
static void show_progress(struct progress *progress, uint64_t instructions, double ipc)
{
    char timing[32] = "";
    if (!isnan(ipc)) {
        snprintf(timing, sizeof timing, ", IPC %.2f", ipc);
    }

    char text[128];
    double millions = (double)instructions / 1e6;
    snprintf(text, sizeof text, "%.1f M instructions%s, %.1f MIPS", millions, timing,
             millions / progress_seconds(progress));
    progress_show(progress, text);
}

bool simulation_add_model(struct simulation *simulation, struct variant variant)
{
    if (simulation->model_count == MOST_MODELS) {
        return message_error("at most %d combinations of core, mode and rules can be compared",
                             MOST_MODELS);
    }

    size_t index = simulation->model_count++;
    bool created = model_create(&simulation->models[index], simulation->request, variant);
    simulation->cores[index] = simulation->models[index].core;
    return created && request_spares_inputs(simulation->request,
                                            model_rule_set(&simulation->models[index]).file);
}

void simulation_warn_of_uncounted_pairs(const struct simulation *simulation)
{
    for (size_t index = 0; index < simulation->model_count; index++) {
        const struct model *model = &simulation->models[index];
        if (model_predicts_pairs(model) && model_parameter(model, "functional")) {
            message_warning("a functional run predicts no pairs, so under %s it counts only those "
                            "of %s",
                            model->mode, model_rule_set(model).name);
            return;
        }
    }
}

bool simulation_set_region(struct simulation *simulation)
{
    const struct request *request = simulation->request;
    fusesim_region region;
    if (!region_from_request(request, simulation->guest, simulation->source, &region)) {
        return false;
    }

    for (size_t index = 0; region_is_requested(request) && index < simulation->model_count;
         index++) {
        const struct model *model = &simulation->models[index];
        if (!model_check(model, fusesim_core_set_region(model->core, &region))) {
            return false;
        }
    }
    return true;
}

void simulation_begin(struct simulation *simulation)
{
    if (!simulation->request->hides_progress) {
        progress_start(&simulation->progress);
    }
}

bool simulation_goes_on(struct simulation *simulation)
{
    if (interrupt_signal() != 0) {
        simulation->ending = ENDING_INTERRUPTED;
        simulation->signal_number = interrupt_signal();
        simulation->exit_code = EXIT_SIGNAL_BASE + interrupt_signal();
        return false;
    }

    const struct model *model = &simulation->models[0];
    fusesim_coverage coverage = model_coverage(model);
    if (simulation->request->stops_early && coverage.is_over) {
        simulation->ending = ENDING_EARLY;
        return false;
    }
    if (progress_is_due(&simulation->progress)) {
        show_progress(&simulation->progress, coverage.seen_instructions,
                      model_statistic(model, "ipc"));
    }
    return true;
}

bool simulation_end(struct simulation *simulation)
{
    progress_hide(&simulation->progress);
    for (size_t index = 0; index < simulation->model_count; index++) {
        const struct model *model = &simulation->models[index];
        if (!model_check(model, fusesim_core_finish(model->core))) {
            return false;
        }

        /* A region that was never reached has no statistics, and the core says why. */
        double instructions;
        if (fusesim_core_statistic(model->core, "instructions", &instructions) != FUSESIM_OK) {
            return message_error("%s: %s", simulation->source, fusesim_core_error(model->core));
        }
    }
    return true;
}

bool simulation_is_partial(const struct simulation *simulation)
{
    return simulation->ending == ENDING_LIMIT || simulation->ending == ENDING_INTERRUPTED;
}

void simulation_release(struct simulation *simulation)
{
    fusesim_guest_destroy(simulation->guest);
    for (size_t index = 0; index < simulation->model_count; index++) {
        model_release(&simulation->models[index]);
    }
}
