/* The compiler job that does for a link's merged module what lld's own back end would. */
#ifndef CC_MERGED_H
#define CC_MERGED_H

#include "jobs/process.h"

#include <llvm-c/Types.h>

/* The level at which a link optimises, from 0 to 3. */
int merged_level(const struct command *link);

/* Appends the options for clang that the module and the link call for. */
void merged_add_options(struct command *clang, LLVMModuleRef module, const struct command *link);

/* Fills a zeroed job with clang's for those options. Messages will call its input `name`. */
bool merged_plan(struct command *job, const struct workspace *workspace,
                 const struct command *clang, const char *name, const char *object);

#endif
