#include "cc/fusion.h"

#include "common/message.h"
#include "jobs/job.h"

#include <caif/rules.h>
#include <limits.h>

/* A rule file may name any feature, but must not get to change the instruction set. */
static bool is_fusion_feature(const char *name)
{
    static const char *const features[] = {LLVM_FUSION_FEATURES NULL};
    return is_one_of(name, features);
}

static void add_feature(struct command *job, const char *name)
{
    char word[NAME_MAX];
    snprintf(word, sizeof word, "+%s", name);
    command_insert(job, JOB_FIRST_OPTION, word);
    command_insert(job, JOB_FIRST_OPTION, "-target-feature");
}

bool fusion_enable_features(struct command *job, const caif_options *options)
{
    caif_rules *rules;
    caif_status status = caif_rules_create(&rules);
    if (status == CAIF_OK && options) {
        status = caif_options_get_rules(options, rules);
    }

    for (size_t index = 0; status == CAIF_OK && index < caif_rules_count(rules); index++) {
        caif_rule_info rule = {.size = sizeof rule};
        status = caif_rules_describe(rules, index, &rule);
        if (rule.is_enabled && rule.llvm_feature && is_fusion_feature(rule.llvm_feature)) {
            add_feature(job, rule.llvm_feature);
        }
    }
    caif_rules_destroy(rules);
    return status == CAIF_OK || message_error("%s", caif_status_text(status));
}
