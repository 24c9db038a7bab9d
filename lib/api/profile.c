/* The profile's handle: checks the caller's input, and keeps the counts and the last warnings. */
#include "caif/profile.h"

#include <stdlib.h>

#include "api/verify.h"
#include "ir/version.h"
#include "profile/annotate.h"
#include "profile/instrument.h"
#include "profile/reader.h"
#include "speculate/collect.h"

struct caif_profile {
    struct records records;
    struct warnings warnings;
    struct diagnostic error;
};

caif_status caif_profile_create(caif_profile **profile)
{
    if (!profile) {
        return CAIF_ERROR_ARGUMENT;
    }
    *profile = NULL;
    if (!version_matches()) {
        return CAIF_ERROR_VERSION;
    }
    *profile = calloc(1, sizeof **profile);
    return *profile ? CAIF_OK : CAIF_ERROR_MEMORY;
}

void caif_profile_destroy(caif_profile *profile)
{
    if (profile) {
        arena_release(&profile->records.arena);
        arena_release(&profile->warnings.arena);
        free(profile);
    }
}

const char *caif_profile_error(const caif_profile *profile)
{
    return profile ? profile->error.message : "";
}

static caif_status check_module(caif_profile *profile, LLVMModuleRef module)
{
    if (!profile) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!module) {
        return FAIL(&profile->error, CAIF_ERROR_ARGUMENT, "the module is NULL");
    }
    return verify_module(module, &profile->error);
}

caif_status caif_profile_instrument(caif_profile *profile, LLVMModuleRef module, const char *path)
{
    caif_status status = check_module(profile, module);
    if (status != CAIF_OK) {
        return status;
    }
    if (!path || !*path) {
        return FAIL(&profile->error, CAIF_ERROR_ARGUMENT, "the profile's path is empty");
    }
    struct ir_module ir = ir_module_describe(module);
    return instrument_module(&ir, path, &profile->error);
}

caif_status caif_profile_instrument_branches(caif_profile *profile, LLVMModuleRef module,
                                             const char *path, const char *program)
{
    caif_status status = check_module(profile, module);
    if (status != CAIF_OK) {
        return status;
    }
    if (!path || !*path || !program || !*program) {
        return FAIL(&profile->error, CAIF_ERROR_ARGUMENT,
                    "the training file's path or the program's name is empty");
    }
    struct ir_module ir = ir_module_describe(module);
    return collect_instrument(&ir, path, program, &profile->error);
}

caif_status caif_profile_add(caif_profile *profile, const char *name, const char *text,
                             size_t text_bytes)
{
    if (!profile) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!name || !text) {
        return FAIL(&profile->error, CAIF_ERROR_ARGUMENT, "the name or the text is NULL");
    }
    profile->records.arena.exhausted = false; /* An earlier failure is not this call's. */
    return profile_read(&profile->records, name, text, text_bytes, &profile->error);
}

caif_status caif_profile_apply(caif_profile *profile, LLVMModuleRef module)
{
    if (profile) {
        arena_release(&profile->warnings.arena);
        profile->warnings = (struct warnings){0};
    }
    caif_status status = check_module(profile, module);
    if (status != CAIF_OK) {
        return status;
    }

    struct ir_module ir = ir_module_describe(module);
    if (!annotate_module(&ir, &profile->records, &profile->warnings)) {
        return FAIL(&profile->error, CAIF_ERROR_MEMORY, "out of memory");
    }
    return CAIF_OK;
}

const char *caif_profile_warning(const caif_profile *profile, size_t index)
{
    bool exists = profile && index < profile->warnings.messages.count;
    return exists ? profile->warnings.messages.items[index] : NULL;
}
