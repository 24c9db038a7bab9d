/*
 * Alias and mod/ref queries within one function and one loop iteration.
 *
 * What is cached does not depend on the order of instructions, so it survives hoisting. After
 * deleting or replacing an instruction, or giving a pointer a new kind of use, call alias_forget.
 * When memory runs out, answers get weaker but stay true.
 */
#ifndef ALIAS_ALIAS_H
#define ALIAS_ALIAS_H

#include "alias/module.h"
#include "caif/alias.h"
#include "ir/address.h"

/* Holds pointers into itself: initialize it in place, and do not copy it. */
struct alias_analysis {
    struct ir_module ir;
    struct module_analysis *module;
    struct addresses addresses;
    struct arena arena;
    struct map origins;  /* Base pointer -> struct origins. */
    struct map captures; /* Local object -> bool. */
    unsigned evidence;   /* Each proof sets the bit of its caif_analysis. Readers clear them. */
};

/* Allocates nothing. */
void alias_initialize(struct alias_analysis *alias, struct module_analysis *module);

/* Frees all memory, and leaves the analysis ready for use. */
void alias_forget(struct alias_analysis *alias);

/* Whether an allocation has failed since the last alias_forget, or module_forget. */
bool alias_exhausted(const struct alias_analysis *alias);

caif_alias_result alias_query(struct alias_analysis *alias, const struct location *first,
                              const struct location *second);

/*
 * Whether two locations are apart in any two iterations of any loop. Offsets and metadata prove
 * nothing here. Memory that is freed or goes out of scope may come back as another object, so this
 * does not allow a move across a call, which alias_mod_ref must judge.
 */
bool alias_are_separate(struct alias_analysis *alias, const struct location *first,
                        const struct location *second);

/* What any instruction may do to a location. */
caif_mod_ref alias_mod_ref(struct alias_analysis *alias, LLVMValueRef instruction,
                           const struct location *location);

/* Their namesakes in ir/effects.h, helped by the summaries of the callees. */
bool alias_call_may_not_return(struct alias_analysis *alias, LLVMValueRef call);
bool alias_call_may_synchronize(struct alias_analysis *alias, LLVMValueRef call);

/* Whether a pointer can only lead to stack slots whose addresses never leave the function. */
bool alias_is_private_stack(struct alias_analysis *alias, LLVMValueRef pointer);

#endif
