/* Hands down what is known of each function, under the label that the back end will give it. */
#include "caif/facts.h"

#include <stdio.h>
#include <stdlib.h>

#include "api/analysis.h"
#include "api/assembly.h"
#include "api/exact.h"
#include "ir/facts.h"
#include "ir/hot.h"
#include "ir/walk.h"

/* Before a name, it means that the rest is the label as it stands. */
#define VERBATIM_MARK '\1'

/* Leaves the message for a status, where a missing module is the only bad argument. */
static caif_status report(struct diagnostic *error, caif_status status)
{
    if (status == CAIF_ERROR_ARGUMENT) {
        return FAIL(error, status, "no module was given");
    }
    return status == CAIF_OK ? CAIF_OK : FAIL(error, status, "%s", caif_status_text(status));
}

/* NULL when memory runs out. */
static char *label_of(LLVMValueRef function, const char *name)
{
    bool is_verbatim = name[0] == VERBATIM_MARK;
    bool is_local = !is_verbatim && LLVMGetLinkage(function) == LLVMPrivateLinkage;

    char *label;
    return asprintf(&label, "%s%s", is_local ? ".L" : "", name + is_verbatim) < 0 ? NULL : label;
}

static caif_status vouch(caif_assembly *assembly, const struct ir_module *ir, LLVMValueRef function,
                         unsigned wanted)
{
    size_t length;
    const char *name = LLVMGetValueName2(function, &length);
    unsigned facts = length > 0 ? facts_of(ir, function) & wanted : 0;
    if (facts == 0) {
        return CAIF_OK;
    }

    char *label = label_of(function, name);
    caif_status status = label ? caif_assembly_vouch(assembly, label, facts) : CAIF_ERROR_MEMORY;
    free(label);
    return status;
}

static caif_status vouch_each(caif_assembly *assembly, LLVMModuleRef module, unsigned wanted)
{
    caif_status status = analysis_check_module(module);
    if (status != CAIF_OK) {
        return status;
    }

    struct ir_module ir = ir_module_describe(module);
    FOR_EACH_FUNCTION (function, module) {
        status = status == CAIF_OK ? vouch(assembly, &ir, function, wanted) : status;
    }
    return status;
}

caif_status caif_assembly_vouch_module(caif_assembly *assembly, LLVMModuleRef module,
                                       unsigned wanted)
{
    return assembly ? report(&assembly->error, vouch_each(assembly, module, wanted))
                    : CAIF_ERROR_ARGUMENT;
}

typedef caif_status frequency_user(caif_exact *exact, const struct frequencies *frequencies,
                                   LLVMValueRef function);

static caif_status use_frequencies(caif_exact *exact, LLVMModuleRef module, frequency_user *use)
{
    caif_status status = analysis_check_module(module);
    if (status != CAIF_OK) {
        return status;
    }

    struct ir_module ir = ir_module_describe(module);
    FOR_EACH_FUNCTION (function, module) {
        if (status == CAIF_OK && !LLVMIsDeclaration(function)) {
            struct arena arena = {0};
            struct frequencies frequencies;
            status = frequencies_find(&frequencies, &arena, &ir, function)
                         ? use(exact, &frequencies, function)
                         : CAIF_ERROR_MEMORY;
            arena_release(&arena);
        }
    }
    return status;
}

static caif_status choose_if_hot(caif_exact *exact, const struct frequencies *frequencies,
                                 LLVMValueRef function)
{
    size_t length;
    const char *name = LLVMGetValueName2(function, &length);
    if (length == 0 || !is_hot_function(frequencies, function)) {
        return CAIF_OK;
    }

    char *label = label_of(function, name);
    caif_status status = label ? caif_exact_choose(exact, label) : CAIF_ERROR_MEMORY;
    free(label);
    return status;
}

caif_status caif_exact_choose_hot(caif_exact *exact, LLVMModuleRef module)
{
    if (!exact) {
        return CAIF_ERROR_ARGUMENT;
    }
    caif_status status = module ? caif_exact_choose(exact, NULL) : CAIF_ERROR_ARGUMENT;
    if (status == CAIF_OK) {
        status = use_frequencies(exact, module, choose_if_hot);
    }
    return report(exact_diagnostic(exact), status);
}

static caif_status mark_counts(caif_exact *exact, const struct frequencies *frequencies,
                               LLVMValueRef function)
{
    (void)exact;
    (void)function;
    name_blocks_by_count(frequencies);
    return CAIF_OK;
}

caif_status caif_exact_mark_counts(LLVMModuleRef module)
{
    return use_frequencies(NULL, module, mark_counts);
}
