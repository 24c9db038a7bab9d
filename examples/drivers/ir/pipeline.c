/* Calls libcaif and passes its messages on. */
#include "ir/pipeline.h"

#include "common/input.h"
#include "common/message.h"
#include "ir/baseline.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define COLLECTS_WITH_PROFILE "a build that collects branches cannot generate or use a profile"

static bool check(caif_status status)
{
    return status == CAIF_OK || message_error("%s", caif_status_text(status));
}

bool pipeline_set(struct pipeline *pipeline, const char *name, const char *value)
{
    if (!pipeline->options && !check(caif_options_create(&pipeline->options))) {
        return false;
    }
    if (strcasecmp(name, "hints") == 0) {
        bool is_file = strcasecmp(value, "off") != 0 && strcasecmp(value, "default") != 0;
        pipeline->model_path = is_file ? value : NULL;
    } else if (strcasecmp(name, "rules") == 0) {
        pipeline->rules_source = value;
    }
    return caif_options_set(pipeline->options, name, value) == CAIF_OK ||
           message_error("%s", caif_options_error(pipeline->options));
}

bool pipeline_assign(struct pipeline *pipeline, const char *assignment)
{
    const char *equals = strchr(assignment, '=');
    if (!equals) {
        return message_error("expected NAME=VALUE, not '%s'; 'caif options' lists the names",
                             assignment);
    }

    char *name = strndup(assignment, (size_t)(equals - assignment));
    bool done = name ? pipeline_set(pipeline, name, equals + 1) : check(CAIF_ERROR_MEMORY);
    free(name);
    return done;
}

static bool start_profile(struct pipeline *pipeline, const char *path)
{
    if (!*path) {
        return message_error("the profile's file name is empty");
    }
    if (pipeline->collects) {
        return message_error(COLLECTS_WITH_PROFILE);
    }
    if (pipeline->counts_path && pipeline->is_guided) {
        return message_error("one build cannot both generate and use a profile");
    }
    return pipeline->profile || check(caif_profile_create(&pipeline->profile));
}

bool pipeline_generate_profile(struct pipeline *pipeline, const char *path)
{
    pipeline->counts_path = path;
    return start_profile(pipeline, path);
}

bool pipeline_use_profile(struct pipeline *pipeline, const char *path)
{
    pipeline->is_guided = true;
    char *text;
    size_t size_bytes;
    if (!start_profile(pipeline, path) || !input_read(path, &text, &size_bytes)) {
        return false;
    }

    caif_status status = caif_profile_add(pipeline->profile, path, text, size_bytes);
    free(text);
    return status == CAIF_OK || message_error("%s", caif_profile_error(pipeline->profile));
}

bool pipeline_collect_branches(struct pipeline *pipeline, const char *path)
{
    if (!*basename(path)) {
        return message_error("the training file's name is empty");
    }
    if (pipeline->profile && !pipeline->collects) {
        return message_error(COLLECTS_WITH_PROFILE);
    }
    pipeline->counts_path = path;
    pipeline->collects = true;
    return pipeline->profile || check(caif_profile_create(&pipeline->profile));
}

bool pipeline_needs_names(const struct pipeline *pipeline)
{
    caif_options *defaults = NULL;
    if (!pipeline->options) {
        (void)caif_options_create(&defaults);
    }
    uint64_t hints = 0;
    (void)caif_options_get(defaults ? defaults : pipeline->options, "hints", &hints);
    caif_options_destroy(defaults);
    return pipeline->collects || hints != 0;
}

bool pipeline_spares_inputs(const struct pipeline *pipeline, const char *result_path)
{
    return output_spares(result_path, pipeline->model_path) &&
           (!pipeline->rules_source || output_spares_rules(result_path, pipeline->rules_source));
}

static bool start_remarks(struct pipeline *pipeline)
{
    return pipeline_spares_inputs(pipeline, pipeline->remarks_path) &&
           pipeline_set(pipeline, "remarks", "on") &&
           output_open(&pipeline->remarks, pipeline->remarks_path);
}

bool pipeline_start(struct pipeline *pipeline)
{
    return pipeline->optimizer ||
           ((!pipeline->remarks_path || start_remarks(pipeline)) &&
            check(caif_optimizer_create(pipeline->options, &pipeline->optimizer)));
}

/* The verifier lists every fault, each with its instructions. The first of both is enough. */
static bool report_invalid(const char *name, const char *report)
{
    int fault_length = (int)strcspn(report, "\n");
    const char *culprit = report + fault_length + strspn(report + fault_length, "\n ");
    int culprit_length = (int)strcspn(culprit, "\n");
    return message_error("%s: invalid LLVM IR: %.*s%s%.*s", name, fault_length, report,
                         culprit_length ? " See: " : "", culprit_length, culprit);
}

bool pipeline_report_failure(caif_status status, const char *name, const char *message)
{
    return status == CAIF_ERROR_INVALID_IR ? report_invalid(name, message)
                                           : message_error("%s: %s", name, message);
}

static caif_status instrument(const struct pipeline *pipeline, LLVMModuleRef module)
{
    const char *path = pipeline->counts_path;
    if (!pipeline->collects) {
        return caif_profile_instrument(pipeline->profile, module, path);
    }

    char program[NAME_MAX + 1];
    snprintf(program, sizeof program, "%s", basename(path));
    char *suffix = strrchr(program + 1, '.');
    if (suffix) {
        *suffix = '\0';
    }
    return caif_profile_instrument_branches(pipeline->profile, module, path, program);
}

bool pipeline_run_profile(const struct pipeline *pipeline, LLVMModuleRef module, const char *name)
{
    caif_profile *profile = pipeline->profile;
    if (!profile) {
        return true;
    }

    caif_status status =
        pipeline->is_guided ? caif_profile_apply(profile, module) : instrument(pipeline, module);
    if (status != CAIF_OK) {
        return pipeline_report_failure(status, name, caif_profile_error(profile));
    }

    const char *warning;
    for (size_t index = 0; (warning = caif_profile_warning(profile, index)); index++) {
        message_warning("%s: %s", name, warning);
    }
    return true;
}

bool pipeline_run(struct pipeline *pipeline, LLVMModuleRef module, const char *name)
{
    if (pipeline->collects && !baseline_annotate(module)) {
        return false;
    }
    if (!pipeline_run_profile(pipeline, module, name)) {
        return false;
    }

    caif_status status = caif_optimizer_run(pipeline->optimizer, module);
    if (status != CAIF_OK) {
        return pipeline_report_failure(status, name, caif_optimizer_error(pipeline->optimizer));
    }

    if (!pipeline->remarks.stream) {
        return true;
    }
    fputs(caif_optimizer_remarks(pipeline->optimizer), pipeline->remarks.stream);
    return output_flush(&pipeline->remarks);
}

bool pipeline_commit(struct pipeline *pipeline)
{
    return !pipeline->remarks.stream || output_commit(&pipeline->remarks);
}

void pipeline_destroy(struct pipeline *pipeline)
{
    output_abandon(&pipeline->remarks);
    caif_optimizer_destroy(pipeline->optimizer);
    caif_profile_destroy(pipeline->profile);
    caif_options_destroy(pipeline->options);
}

bool is_riscv_triple(const char *triple)
{
    return strncmp(triple, "riscv", strlen("riscv")) == 0;
}
