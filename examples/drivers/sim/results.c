#include "sim/results.h"

#include "common/message.h"
#include "sim/json.h"
#include "sim/profile.h"
#include "sim/report.h"

enum {
    KONATA_INSTRUCTIONS = 10000,
    PRINTED_PROFILE_ROWS = 15,
};

static bool options_fit(const struct request *request)
{
    if (!request->konata_path &&
        (request->konata_skip.is_given || request->konata_count.is_given)) {
        return message_error("--konata-skip and --konata-count need --konata");
    }
    if (request->konata_count.is_given && request->konata_count.value == 0) {
        return message_error("--konata-count must be at least 1");
    }
    return request->wants_profile || !request->profile_rows.is_given ||
           message_error("--profile-rows needs --profile");
}

static bool open_konata(struct output *konata, const struct request *request,
                        const struct model *model)
{
    uint64_t count = given_or(request->konata_count, KONATA_INSTRUCTIONS);
    return output_open(konata, request->konata_path) &&
           model_check(model, fusesim_core_open_pipeline_log(model->core, fileno(konata->stream),
                                                             request->konata_skip.value,
                                                             count == UINT64_MAX ? 0 : count));
}

bool results_open(struct results *results, const struct simulation *simulation)
{
    const struct request *request = simulation->request;
    const struct model *model = &simulation->models[0];
    return options_fit(request) && request_spares_inputs(request, simulation->source) &&
           (!request->wants_profile ||
            model_check(model, fusesim_core_enable_profile(model->core))) &&
           (!request->json_path || output_open(&results->json, request->json_path)) &&
           (!request->konata_path || open_konata(&results->konata, request, model)) &&
           (!output_collides(&results->json, &results->konata) ||
            message_error("--json and --konata both name '%s'", request->json_path));
}

static bool write_konata(struct output *konata, const struct model *model)
{
    uint64_t shown;
    if (fusesim_core_close_pipeline_log(model->core, &shown) != FUSESIM_OK) {
        return message_error("%s: %s", konata->path, fusesim_core_error(model->core));
    }
    if (shown == 0) {
        message_warning("%s shows no instruction: the run ended before its window", konata->path);
    }
    return output_commit(konata);
}

static bool write_json(struct results *results, const struct simulation *simulation)
{
    json_t *run = json_of_run(simulation, &simulation->models[0]);
    if (results->profile) {
        uint64_t rows = given_or(simulation->request->profile_rows, UINT64_MAX);
        run = json_with(run, "profile", json_of_profile(results->profile, rows));
    }
    return json_write(run, &results->json);
}

static void print_text(const struct results *results, const struct simulation *simulation,
                       FILE *text)
{
    const struct request *request = simulation->request;
    if (request->wants_statistics) {
        report_statistics(text, &simulation->models[0]);
    }
    if (results->profile) {
        profile_print(text, results->profile,
                      given_or(request->profile_rows, PRINTED_PROFILE_ROWS));
    }

    /* The summary comes last, where the eye is, because it says what the figures cover. */
    bool has_tables = request->wants_statistics || results->profile;
    if (has_tables || simulation->ending == ENDING_INTERRUPTED ||
        (!request->json_path && simulation->ending != ENDING_FAULT)) {
        report_summary(text, simulation);
    }
}

bool results_write(struct results *results, const struct simulation *simulation, FILE *text)
{
    const struct request *request = simulation->request;
    const struct model *model = &simulation->models[0];
    if (request->wants_profile &&
        !model_check(model,
                     fusesim_profile_create(model->core, simulation->guest, &results->profile))) {
        return false;
    }

    simulation_warn_of_uncounted_pairs(simulation);

    /* One file that cannot be written does not cost the other results. */
    bool is_written = !request->json_path || write_json(results, simulation);
    is_written &= !request->konata_path || write_konata(&results->konata, model);
    print_text(results, simulation, text);
    return is_written;
}

void results_release(struct results *results)
{
    output_abandon(&results->json);
    output_abandon(&results->konata);
    fusesim_profile_destroy(results->profile);
}
