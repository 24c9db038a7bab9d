/* Schedules one file of assembly, from text to text. */
#ifndef MACHINE_TEXT_RUN_H
#define MACHINE_TEXT_RUN_H

#include <caif/assembly.h>

#include "machine/text/passes.h"
#include "rules/rules.h"
#include "support/vector.h"

struct text_request {
    const char *name;
    struct span text;
    const struct rule_set *rules;
    const struct promises *promises;
    bool may_rename;
};

/* A zeroed report is empty. */
struct text_report {
    char *text;
    size_t text_bytes;
    caif_assembly_counts counts;
    uint64_t pairs_before[RULE_LIMIT];
    uint64_t pairs_after[RULE_LIMIT];
    VECTOR(const char *) warnings;
    struct arena arena;
};

/* Fills an empty report. After a failure it is still empty, and `error` says why. */
caif_status schedule_text(const struct text_request *request, struct text_report *report,
                          struct diagnostic *error);

void text_report_clear(struct text_report *report);

#endif
