/* The public face of the alias analysis: it checks arguments and reports failures. */
#include "alias/alias.h"

#include <stdlib.h>

#include "api/analysis.h"
#include "api/options.h"
#include "support/diagnostic.h"

struct caif_alias {
    struct settings settings;
    struct module_analysis module;
    struct alias_analysis analysis;
    caif_analysis source; /* Of the last answer. */
    struct diagnostic error;
};

caif_status caif_alias_create(LLVMModuleRef module, const caif_options *options, caif_alias **alias)
{
    if (alias) {
        *alias = NULL;
    }
    caif_status status = analysis_check_creation(module, alias);
    if (status != CAIF_OK) {
        return status;
    }

    *alias = calloc(1, sizeof **alias);
    if (!*alias) {
        return CAIF_ERROR_MEMORY;
    }
    (*alias)->settings = settings_of(options);
    (*alias)->module = module_analysis_of_all(module, &(*alias)->settings);
    alias_initialize(&(*alias)->analysis, &(*alias)->module);
    return CAIF_OK;
}

void caif_alias_destroy(caif_alias *alias)
{
    caif_alias_invalidate(alias);
    free(alias);
}

const char *caif_alias_error(const caif_alias *alias)
{
    return alias ? alias->error.message : "";
}

void caif_alias_invalidate(caif_alias *alias)
{
    if (alias) {
        alias_forget(&alias->analysis);
        module_forget(&alias->module);
    }
}

/* Starting afresh after a failure lets a later query succeed. */
static caif_status check_memory(caif_alias *alias)
{
    if (!alias_exhausted(&alias->analysis)) {
        return CAIF_OK;
    }
    caif_alias_invalidate(alias);
    return FAIL(&alias->error, CAIF_ERROR_MEMORY, "out of memory");
}

/* False without a handle. */
static bool begin_query(caif_alias *alias)
{
    if (alias) {
        alias->analysis.evidence = 0;
        alias->source = CAIF_ANALYSIS_NONE;
    }
    return alias != NULL;
}

/* The last analysis that took part in a proof. If none did, the instruction spoke for itself. */
static caif_analysis last_analysis(unsigned evidence)
{
    caif_analysis last = CAIF_ANALYSIS_EFFECTS;
    while (evidence >> (last + 1)) {
        last++;
    }
    return last;
}

static bool locate_access(const caif_alias *alias, LLVMValueRef value, struct location *location)
{
    const struct ir_module *ir = &alias->analysis.ir;
    struct access access;
    if (!analysis_owns(ir, value) || !access_describe(ir, value, &access)) {
        return false;
    }
    *location = location_of(&access);
    return true;
}

static bool is_usable_pointer(const caif_alias *alias, LLVMValueRef value)
{
    return (LLVMIsAConstant(value) || analysis_owns(&alias->analysis.ir, value)) &&
           ir_is_pointer(value);
}

/* `noalias` and captures are facts about one activation of one function. */
static caif_status check_same_function(caif_alias *alias, LLVMValueRef first, LLVMValueRef second)
{
    if (LLVMIsAConstant(first) || LLVMIsAConstant(second) ||
        ir_function_of(first) == ir_function_of(second)) {
        return CAIF_OK;
    }
    return FAIL(&alias->error, CAIF_ERROR_ARGUMENT, "the two values belong to different functions");
}

static caif_status answer(caif_alias *alias, const struct location *first,
                          const struct location *second, caif_alias_result *result)
{
    caif_alias_result relation = alias_query(&alias->analysis, first, second);
    caif_status status = check_memory(alias);
    if (status == CAIF_OK && relation != CAIF_ALIAS_MAY) {
        *result = relation;
        alias->source = last_analysis(alias->analysis.evidence);
    }
    return status;
}

caif_status caif_alias_query(caif_alias *alias, LLVMValueRef first, LLVMValueRef second,
                             caif_alias_result *result)
{
    if (result) {
        *result = CAIF_ALIAS_MAY;
    }
    if (!begin_query(alias)) {
        return CAIF_ERROR_ARGUMENT;
    }

    struct location left;
    struct location right;
    if (!result || !locate_access(alias, first, &left) || !locate_access(alias, second, &right)) {
        return FAIL(&alias->error, CAIF_ERROR_ARGUMENT,
                    "the query needs two memory accesses of the module and a place for the result");
    }
    caif_status status = check_same_function(alias, first, second);
    return status == CAIF_OK ? answer(alias, &left, &right, result) : status;
}

caif_status caif_alias_query_pointers(caif_alias *alias, LLVMValueRef first, uint64_t first_bytes,
                                      LLVMValueRef second, uint64_t second_bytes,
                                      caif_alias_result *result)
{
    if (result) {
        *result = CAIF_ALIAS_MAY;
    }
    if (!begin_query(alias)) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!result || !is_usable_pointer(alias, first) || !is_usable_pointer(alias, second)) {
        return FAIL(&alias->error, CAIF_ERROR_ARGUMENT,
                    "the query needs two pointers of the module and a place for the result");
    }

    struct location left = {.pointer = first, .size_bytes = first_bytes};
    struct location right = {.pointer = second, .size_bytes = second_bytes};
    caif_status status = check_same_function(alias, first, second);
    return status == CAIF_OK ? answer(alias, &left, &right, result) : status;
}

caif_status caif_alias_mod_ref(caif_alias *alias, LLVMValueRef instruction, LLVMValueRef access,
                               caif_mod_ref *result)
{
    if (result) {
        *result = CAIF_MOD_REF_BOTH;
    }
    if (!begin_query(alias)) {
        return CAIF_ERROR_ARGUMENT;
    }

    struct location location;
    if (!result || !LLVMIsAInstruction(instruction) || !locate_access(alias, access, &location)) {
        return FAIL(&alias->error, CAIF_ERROR_ARGUMENT,
                    "the query needs an instruction, a memory access of the module and a place for "
                    "the result");
    }
    caif_status status = check_same_function(alias, instruction, access);
    if (status != CAIF_OK) {
        return status;
    }

    caif_mod_ref effect = alias_mod_ref(&alias->analysis, instruction, &location);
    status = check_memory(alias);
    if (status == CAIF_OK && effect != CAIF_MOD_REF_BOTH) {
        *result = effect;
        alias->source = last_analysis(alias->analysis.evidence);
    }
    return status;
}

caif_analysis caif_alias_source(const caif_alias *alias)
{
    return alias ? alias->source : CAIF_ANALYSIS_NONE;
}

const char *caif_analysis_name(caif_analysis analysis)
{
    static const char *const names[] = {
        [CAIF_ANALYSIS_NONE] = "none",           [CAIF_ANALYSIS_EFFECTS] = "effects",
        [CAIF_ANALYSIS_OFFSETS] = "offsets",     [CAIF_ANALYSIS_OBJECTS] = "objects",
        [CAIF_ANALYSIS_CAPTURES] = "captures",   [CAIF_ANALYSIS_NOALIAS] = "noalias",
        [CAIF_ANALYSIS_SCOPES] = "scopes",       [CAIF_ANALYSIS_TYPES] = "types",
        [CAIF_ANALYSIS_POINTS_TO] = "points-to", [CAIF_ANALYSIS_FLOW_SENSITIVE] = "flow-sensitive",
        [CAIF_ANALYSIS_SUMMARIES] = "summaries", [CAIF_ANALYSIS_ORACLE] = "oracle",
    };
    return (size_t)analysis < COUNT_OF(names) ? names[analysis] : "unknown";
}
