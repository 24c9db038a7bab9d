/* The public face of the probabilities: a snapshot of one function, and the questions about it. */
#include <caif/probability.h>
#include <stdlib.h>

#include "api/analysis.h"
#include "api/options.h"
#include "api/verify.h"
#include "speculate/odds/need.h"
#include "support/sized.h"

enum {
    MOST_WAYS = 16384, /* A caller who asks one question can afford more than the optimiser. */
};

struct caif_probability {
    struct ir_module ir;
    struct settings settings;
    LLVMValueRef function; /* That the following describe; or NULL. */
    struct arena arena;
    struct odds odds;
    struct needs needs;
    struct diagnostic error;
};

const char *caif_odds_source_name(caif_odds_source source)
{
    static const char *const names[] = {
        [CAIF_ODDS_NONE] = "none",
        [CAIF_ODDS_HEURISTIC] = "heuristic",
        [CAIF_ODDS_HINT] = "hint",
        [CAIF_ODDS_WEIGHTS] = "weights",
    };
    return (size_t)source < COUNT_OF(names) ? names[source] : "unknown";
}

caif_status caif_probability_create(LLVMModuleRef module, const caif_options *options,
                                    caif_probability **probability)
{
    if (probability) {
        *probability = NULL;
    }
    caif_status status = analysis_check_creation(module, probability);
    if (status != CAIF_OK) {
        return status;
    }

    *probability = calloc(1, sizeof **probability);
    if (!*probability) {
        return CAIF_ERROR_MEMORY;
    }
    (*probability)->ir = ir_module_describe(module);
    (*probability)->settings = settings_of(options);
    return CAIF_OK;
}

void caif_probability_destroy(caif_probability *probability)
{
    if (probability) {
        arena_release(&probability->arena);
        free(probability);
    }
}

const char *caif_probability_error(const caif_probability *probability)
{
    return probability ? probability->error.message : "";
}

caif_status caif_probability_analyze(caif_probability *probability, LLVMValueRef function)
{
    if (!probability) {
        return CAIF_ERROR_ARGUMENT;
    }
    probability->function = NULL;
    arena_release(&probability->arena);
    if (!LLVMIsAFunction(function) || LLVMGetGlobalParent(function) != probability->ir.module ||
        LLVMIsDeclaration(function)) {
        return FAIL(&probability->error, CAIF_ERROR_ARGUMENT,
                    "the analysis needs a function of the module, with a body");
    }
    caif_status status = verify_function(function, &probability->error);
    if (status != CAIF_OK) {
        return status;
    }

    if (!odds_find(&probability->odds, &probability->arena, &probability->ir,
                   settings_hint_model(&probability->settings), function) ||
        !needs_find(&probability->needs, &probability->arena, &probability->odds)) {
        return FAIL(&probability->error, CAIF_ERROR_MEMORY, "out of memory");
    }
    probability->needs.most_ways = MOST_WAYS;
    probability->function = function;
    return CAIF_OK;
}

static caif_status check_block(caif_probability *probability, LLVMBasicBlockRef block)
{
    if (!probability) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!probability->function) {
        return FAIL(&probability->error, CAIF_ERROR_STATE, "no function has been analysed");
    }
    if (!block || LLVMGetBasicBlockParent(block) != probability->function) {
        return FAIL(&probability->error, CAIF_ERROR_ARGUMENT,
                    "the block is not one of the analysed function");
    }
    return CAIF_OK;
}

caif_status caif_probability_branch(caif_probability *probability, LLVMBasicBlockRef block,
                                    caif_branch *branch)
{
    caif_status status = check_block(probability, block);
    if (status != CAIF_OK) {
        return status;
    }
    if (!sized_is_usable(branch)) {
        return FAIL(&probability->error, CAIF_ERROR_ARGUMENT,
                    "the branch is missing, or its size is not set");
    }

    const struct fork *fork = odds_fork(&probability->odds, block);
    caif_branch filled = {
        .probabilities = fork->probabilities,
        .edge_count = fork->edge_count,
        .source = fork->source,
        .words = fork->words.words,
        .word_count = fork->words.count,
        .frequency = odds_frequency(&probability->odds, block),
    };
    sized_write(branch, &filled, sizeof filled);
    return CAIF_OK;
}

caif_status caif_probability_need(caif_probability *probability, LLVMValueRef load,
                                  LLVMBasicBlockRef block, caif_horizon horizon, double *need)
{
    caif_status status = check_block(probability, block);
    if (status != CAIF_OK) {
        return status;
    }
    if (!LLVMIsALoadInst(load) || ir_function_of(load) != probability->function) {
        return FAIL(&probability->error, CAIF_ERROR_ARGUMENT,
                    "the value is not a load of the analysed function");
    }
    if (!need || (horizon != CAIF_HORIZON_CALL && horizon != CAIF_HORIZON_VISIT)) {
        return FAIL(&probability->error, CAIF_ERROR_ARGUMENT,
                    "the horizon is unknown, or the place for the answer is missing");
    }

    probability->arena.exhausted = false; /* An earlier failure is not this call's. */
    double answer = need_of(&probability->needs, load, block,
                            horizon == CAIF_HORIZON_CALL ? HORIZON_CALL : HORIZON_VISIT);
    if (probability->arena.exhausted) {
        return FAIL(&probability->error, CAIF_ERROR_MEMORY, "out of memory");
    }
    *need = answer;
    return CAIF_OK;
}
