/* Calls libcaif and passes its messages on. */
#include "ir/pipeline.h"

#include "common/message.h"

#include <stdlib.h>
#include <string.h>

static bool check(caif_status status)
{
    return status == CAIF_OK || message_error("%s", caif_status_text(status));
}

bool pipeline_set(struct pipeline *pipeline, const char *name, const char *value)
{
    if (!pipeline->options && !check(caif_options_create(&pipeline->options))) {
        return false;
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

static bool start_remarks(struct pipeline *pipeline)
{
    return pipeline_set(pipeline, "remarks", "on") &&
           output_open(&pipeline->remarks, pipeline->remarks_path);
}

bool pipeline_start(struct pipeline *pipeline)
{
    return (!pipeline->remarks_path || start_remarks(pipeline)) &&
           check(caif_optimizer_create(pipeline->options, &pipeline->optimizer));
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

bool pipeline_run(struct pipeline *pipeline, LLVMModuleRef module, const char *name)
{
    caif_status status = caif_optimizer_run(pipeline->optimizer, module);
    if (status == CAIF_ERROR_INVALID_IR) {
        return report_invalid(name, caif_optimizer_error(pipeline->optimizer));
    }
    if (status != CAIF_OK) {
        return message_error("%s: %s", name, caif_optimizer_error(pipeline->optimizer));
    }

    if (pipeline->remarks.stream) {
        fputs(caif_optimizer_remarks(pipeline->optimizer), pipeline->remarks.stream);
    }
    return true;
}

bool pipeline_commit(struct pipeline *pipeline)
{
    return !pipeline->remarks.stream || output_commit(&pipeline->remarks);
}

void pipeline_destroy(struct pipeline *pipeline)
{
    output_abandon(&pipeline->remarks);
    caif_optimizer_destroy(pipeline->optimizer);
    caif_options_destroy(pipeline->options);
}

bool is_riscv_triple(const char *triple)
{
    return strncmp(triple, "riscv", strlen("riscv")) == 0;
}
