/* Has LLVM's own schedulers keep together those pairs of the rule set that they know. */
#ifndef CC_FUSION_H
#define CC_FUSION_H

#include "jobs/command.h"

#include <caif/options.h>

/* Adds a feature to the job for each enabled rule that names one. `options` may be NULL. */
bool fusion_enable_features(struct command *job, const caif_options *options);

#endif
