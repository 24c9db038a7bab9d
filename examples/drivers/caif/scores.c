#include "caif/scores.h"

#include <inttypes.h>
#include <string.h>

#include "common/json.h"
#include "common/message.h"

enum {
    SCORES_SCHEMA = 1
};

static const char legend[] =
    "\n"
    "majority: the commoner way in training     llvm: LLVM's static heuristics\n"
    "heuristics: CAIF with hints off            hints: the model alone\n"
    "combined: CAIF with this model             best: each site's commoner way, in hindsight\n"
    "Where a predictor prefers neither way it counts as half right; coverage is the rest.\n"
    "Brier is the mean squared error of its probability: 0.25 is a coin's, and less is better.\n";

static bool starts_table(const caif_hint_score *score)
{
    return strcmp(score->predictor, "majority") == 0;
}

static void print_heading(FILE *stream, const caif_hint_score *score)
{
    fputc('\n', stream);
    message_quote(stream, score->program ? score->program : "all programs");
    fprintf(stream, "%s: %" PRIu64 " site%s, %" PRIu64 " execution%s\n",
            score->only_hinted ? ", where the model has an opinion" : "", score->sites,
            score->sites == 1 ? "" : "s", score->executions, score->executions == 1 ? "" : "s");
    if (score->was_trained_on) {
        fprintf(stream, "  NOT HELD OUT: the model was trained on %s, which flatters it\n",
                score->program ? "this program" : "some or all of them");
    }
    if (score->sites > 0) {
        fputs("                       per site                  per execution\n"
              "              accuracy  coverage  Brier    accuracy  coverage  Brier\n",
              stream);
    }
}

static void print_row(FILE *stream, const caif_hint_score *score)
{
    fprintf(stream, "  %-10s  %7.1f%%  %7.1f%%  %.3f    %7.1f%%  %7.1f%%  %.3f\n", score->predictor,
            100 * score->site_accuracy, 100 * score->site_coverage, score->site_brier,
            100 * score->execution_accuracy, 100 * score->execution_coverage,
            score->execution_brier);
}

bool scores_write_tables(const caif_hints *hints, bool is_cross_validated, struct output *output)
{
    fputs(is_cross_validated ? "Each program is measured on a model learnt from the others.\n"
                             : "Every program is measured on the same model.\n",
          output->stream);

    caif_hint_score score = {.size = sizeof score};
    for (size_t index = 0; caif_hints_get_score(hints, index, &score) == CAIF_OK; index++) {
        if (score.only_hinted && score.program) {
            continue;
        }
        if (starts_table(&score)) {
            print_heading(output->stream, &score);
        }
        if (score.sites > 0) {
            print_row(output->stream, &score);
        }
    }
    fputs(legend, output->stream);
    return output_commit(output);
}

/* A share of nothing is null. */
static json_t *json_of_share(const caif_hint_score *score, double share)
{
    return score->sites > 0 ? json_real(share) : json_null();
}

static json_t *json_of_score(const caif_hint_score *score)
{
    json_t *row = json_object();
    row = json_with(row, "program", score->program ? json_of_name(score->program) : json_null());
    row = json_with(row, "predictor", json_string(score->predictor));
    row = json_with(row, "only_hinted", json_boolean(score->only_hinted));
    row = json_with(row, "was_trained_on", json_boolean(score->was_trained_on));
    row = json_with(row, "sites", json_integer((json_int_t)score->sites));
    row = json_with(row, "executions",
                    score->executions <= INT64_MAX ? json_integer((json_int_t)score->executions)
                                                   : json_real((double)score->executions));
    row = json_with(row, "site_accuracy", json_of_share(score, score->site_accuracy));
    row = json_with(row, "site_coverage", json_of_share(score, score->site_coverage));
    row = json_with(row, "site_brier", json_of_share(score, score->site_brier));
    row = json_with(row, "execution_accuracy", json_of_share(score, score->execution_accuracy));
    row = json_with(row, "execution_coverage", json_of_share(score, score->execution_coverage));
    return json_with(row, "execution_brier", json_of_share(score, score->execution_brier));
}

bool scores_write_json(const caif_hints *hints, bool is_cross_validated, struct output *output)
{
    json_t *rows = json_array();
    caif_hint_score score = {.size = sizeof score};
    for (size_t index = 0; caif_hints_get_score(hints, index, &score) == CAIF_OK; index++) {
        rows = json_followed_by(rows, json_of_score(&score));
    }

    json_t *document = json_with(json_object(), "schema", json_integer(SCORES_SCHEMA));
    document = json_with(document, "cross_validated", json_boolean(is_cross_validated));
    bool is_written = json_write(json_with(document, "scores", rows), output);
    output_abandon(output);
    return is_written;
}
