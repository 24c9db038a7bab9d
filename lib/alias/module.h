/* What the alias analyses of one module's functions share. */
#ifndef ALIAS_MODULE_H
#define ALIAS_MODULE_H

#include "alias/location.h"
#include "options/settings.h"

struct module_analysis {
    struct ir_module ir;
    const struct settings *settings;
};

static inline struct module_analysis module_analysis_for(LLVMModuleRef module,
                                                         const struct settings *settings)
{
    return (struct module_analysis){.ir = ir_module_describe(module), .settings = settings};
}

#endif
