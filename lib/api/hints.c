/* The handle for name hints: checks the caller's input, and keeps the model, sites and scores. */
#include "caif/hints.h"

#include <stdlib.h>

#include "api/options.h"
#include "speculate/hints/evaluate.h"
#include "speculate/hints/learn.h"
#include "support/sized.h"

struct caif_hints {
    struct hint_file file;
    struct sites sites;
    struct training training;
    struct evaluation evaluation;
    char *text;
    struct diagnostic error;
};

static caif_status refuse_arguments(caif_hints *hints, const char *missing)
{
    return hints ? FAIL(&hints->error, CAIF_ERROR_ARGUMENT, "no %s was given", missing)
                 : CAIF_ERROR_ARGUMENT;
}

static caif_status out_of_memory(caif_hints *hints)
{
    return FAIL(&hints->error, CAIF_ERROR_MEMORY, "out of memory");
}

/* Takes the file over if the status is good, and releases it otherwise. */
static caif_status adopt(caif_hints *hints, struct hint_file *file, caif_status status)
{
    arena_release(status == CAIF_OK ? &hints->file.arena : &file->arena);
    if (status == CAIF_OK) {
        hints->file = *file;
    }
    return status;
}

caif_status caif_hints_create(caif_hints **hints)
{
    if (!hints) {
        return CAIF_ERROR_ARGUMENT;
    }
    *hints = calloc(1, sizeof **hints);
    if (!*hints) {
        return CAIF_ERROR_MEMORY;
    }

    parameters_reset(&training_table, &(*hints)->training);
    caif_status status = hint_file_load(&(*hints)->file, "default", &(*hints)->error);
    if (status != CAIF_OK) {
        caif_hints_destroy(*hints);
        *hints = NULL;
    }
    return status;
}

void caif_hints_destroy(caif_hints *hints)
{
    if (hints) {
        arena_release(&hints->file.arena);
        arena_release(&hints->sites.arena);
        arena_release(&hints->evaluation.arena);
        free(hints->text);
        free(hints);
    }
}

const char *caif_hints_error(const caif_hints *hints)
{
    return hints ? hints->error.message : "";
}

caif_status caif_hints_parse(caif_hints *hints, const char *name, const char *text,
                             size_t text_bytes)
{
    if (!hints || !name || !text) {
        return refuse_arguments(hints, "name or text");
    }
    struct hint_file file = {0};
    return adopt(hints, &file, hint_file_parse(&file, name, text, text_bytes, &hints->error));
}

caif_status caif_hints_show(caif_hints *hints, const char **text)
{
    if (!hints || !text) {
        return refuse_arguments(hints, "place for the text");
    }

    struct writer counter = {0};
    hint_file_write(&counter, &hints->file);
    struct writer out = {.text = calloc(counter.length + 1, 1), .text_bytes = counter.length + 1};
    if (!out.text) {
        return out_of_memory(hints);
    }

    hint_file_write(&out, &hints->file);
    free(hints->text);
    *text = hints->text = out.text;
    return CAIF_OK;
}

caif_status caif_hints_add(caif_hints *hints, const char *name, const char *text, size_t text_bytes)
{
    if (!hints || !name || !text) {
        return refuse_arguments(hints, "name or text");
    }
    return sites_read(&hints->sites, name, text, text_bytes, &hints->error);
}

caif_status caif_hints_set(caif_hints *hints, const char *name, const char *text)
{
    if (!hints || !name || !text) {
        return refuse_arguments(hints, "name or value");
    }
    bool accepted = parameters_set(&training_table, &hints->training, name, text, &hints->error);
    return accepted ? CAIF_OK : CAIF_ERROR_OPTION;
}

static caif_status require_sites(caif_hints *hints)
{
    if (!hints) {
        return CAIF_ERROR_ARGUMENT;
    }
    return hints->sites.all.count > 0 ? CAIF_OK
                                      : FAIL(&hints->error, CAIF_ERROR_STATE,
                                             "the training files have no branch that ran");
}

caif_status caif_hints_train(caif_hints *hints)
{
    caif_status status = require_sites(hints);
    if (status != CAIF_OK) {
        return status;
    }
    struct hint_file file = {0};
    bool is_learnt = learn_model(&file, &hints->sites, NULL, &hints->training);
    return adopt(hints, &file, is_learnt ? CAIF_OK : out_of_memory(hints));
}

caif_status caif_hints_evaluate(caif_hints *hints, bool cross_validate)
{
    caif_status status = require_sites(hints);
    if (status != CAIF_OK) {
        return status;
    }
    if (cross_validate && sites_program_end(&hints->sites, 0) == hints->sites.all.count) {
        return FAIL(&hints->error, CAIF_ERROR_STATE,
                    "cross-validation needs at least two programs");
    }

    struct evaluation evaluation = {0};
    if (!evaluate(&evaluation, &hints->sites, cross_validate ? NULL : &hints->file,
                  &hints->training)) {
        arena_release(&evaluation.arena);
        return out_of_memory(hints);
    }
    arena_release(&hints->evaluation.arena);
    hints->evaluation = evaluation;
    return CAIF_OK;
}

caif_status caif_hints_get_score(const caif_hints *hints, size_t index, caif_hint_score *score)
{
    caif_hint_score filled;
    if (!hints || !sized_is_usable(score) ||
        !evaluation_score(&hints->evaluation, index, &filled)) {
        return CAIF_ERROR_ARGUMENT;
    }
    sized_write(score, &filled, sizeof filled);
    return CAIF_OK;
}

caif_status caif_options_set_hints(caif_options *options, const caif_hints *hints)
{
    if (!options) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!hints) {
        return FAIL(&options->error, CAIF_ERROR_ARGUMENT, "no model was given");
    }
    options->settings.hint_model = hints->file.model;
    options->settings.hints = HINTS_CUSTOM;
    return CAIF_OK;
}
