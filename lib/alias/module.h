/*
 * What the alias analyses of one module's functions share: the points-to solution, found once, when
 * it is first needed.
 *
 * The solution knows values by their addresses, which a rewrite frees and reuses. So before a
 * function is rewritten, each of its accesses and calls is given its answer as metadata. A copy
 * inherits that, and an instruction that lacks it may do anything. The answers are about what the
 * program does, so they stay true under any rewrite that keeps its meaning.
 */
#ifndef ALIAS_MODULE_H
#define ALIAS_MODULE_H

#include "alias/location.h"
#include "options/settings.h"
#include "support/map.h"

struct module_analysis {
    struct ir_module ir;
    const struct settings *settings;
    bool is_complete; /* No code will be added, so there may be a solution. */

    struct points *points;
    bool is_exhausted;
    bool is_limit_reported;

    unsigned tag_kind; /* Of the metadata, while a function is rewritten; otherwise zero. */
    struct arena arena;
    struct map rewritten; /* Each function that the solution no longer knows -> itself. */
};

/* For a module that may still grow. It allocates nothing, and never will. */
static inline struct module_analysis module_analysis_for(LLVMModuleRef module,
                                                         const struct settings *settings)
{
    return (struct module_analysis){.ir = ir_module_describe(module), .settings = settings};
}

/* For a complete and valid module. It needs module_forget. */
struct module_analysis module_analysis_of_all(LLVMModuleRef module,
                                              const struct settings *settings);

/* Frees all memory. The next question solves the module again. */
void module_forget(struct module_analysis *module);

/* Solves now, if it is to be done and has not been. False when memory runs out. */
bool module_solve(struct module_analysis *module);

/* Which analysis ran out of budget, if any did. */
caif_analysis module_unfinished_analysis(const struct module_analysis *module);

/* False, with nothing to end, when memory runs out. */
bool module_begin_rewrite(struct module_analysis *module, LLVMValueRef function);

/* Takes the metadata off again. Nothing more is known of the function afterwards. */
void module_end_rewrite(struct module_analysis *module, LLVMValueRef function);

/* What proves, if anything does, that two locations never share a byte. */
caif_analysis module_separate(struct module_analysis *module, const struct location *first,
                              const struct location *second);

/* What a call may do by its callees' summaries. Other threads are left out. */
caif_mod_ref module_mod_ref(struct module_analysis *module, LLVMValueRef call,
                            const struct location *location);

bool module_call_returns(struct module_analysis *module, LLVMValueRef call);

bool module_call_is_unsynchronized(struct module_analysis *module, LLVMValueRef call);

#endif
