/* libcaif reads the IR. This file adds what only the command line shows. */
#include "cc/facts.h"

#include "common/message.h"

#include <string.h>

/* Whether the back end may use registers in ways that the IR does not show. */
static bool bends_the_convention(const struct command *job)
{
    /* Any of LLVM's own options might, as -enable-ipra and -enable-machine-outliner do. */
    return command_find(job, "-mllvm") || command_find(job, "-enable-tlsdesc");
}

static caif_status reserve_fixed_registers(caif_assembly *assembly, const struct command *job)
{
    caif_status status = CAIF_OK;
    for (size_t position = 1; status == CAIF_OK && position < job->count; position++) {
        const char *name = after_prefix(job->words[position], "+reserve-");
        if (name && strcmp(job->words[position - 1], "-target-feature") == 0) {
            status = caif_assembly_reserve(assembly, name);
        }
    }
    return status;
}

bool facts_pass_down(caif_assembly *assembly, const struct command *job, LLVMModuleRef module)
{
    if (reserve_fixed_registers(assembly, job) != CAIF_OK) {
        return message_error("%s", caif_assembly_error(assembly));
    }

    unsigned wanted = CAIF_FACT_NO_VOLATILE | CAIF_FACT_PRIVATE_FRAME |
                      (bends_the_convention(job) ? 0 : CAIF_FACT_STANDARD_CONVENTION);
    caif_status status = caif_assembly_vouch_module(assembly, module, wanted);
    return status == CAIF_OK || message_error("%s", caif_status_text(status));
}
