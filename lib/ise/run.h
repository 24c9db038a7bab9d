/* One whole discovery: lift, select, group, check, report and rewrite. */
#ifndef ISE_RUN_H
#define ISE_RUN_H

#include "ise/report/results.h"
#include "options/settings.h"

struct ise_request {
    struct settings settings;
    struct component_table components;
};

/*
 * Fills cleared `results`. It changes the valid `module` whether or not it `rewrites`. After a
 * failure, the module is fit only to be disposed of, and the results to be cleared.
 */
caif_status ise_run(const struct ise_request *request, LLVMModuleRef module, bool rewrites,
                    struct ise_results *results, struct diagnostic *error);

#endif
