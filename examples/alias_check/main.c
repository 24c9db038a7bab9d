/* caif-alias-check: makes a program test libcaif's alias answers while it runs. */
#include "common/message.h"
#include "instrument.h"
#include "ir/module.h"

#include <caif/oracle.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: caif-alias-check [--lie] IN OUT\n"
    "\n"
    "Instruments a module of 64-bit LLVM IR. Compiled at -O0 and linked with runtime.c, it tests\n"
    "every \"no\" that libcaif gives within a block, and writes alias-check.txt when it exits.\n"
    "\n"
    "  --lie  add an oracle that always says \"no\", to see the check fail\n"
    "\n"
    "Example: caif-alias-check kernel.bc checked.bc\n";

static caif_alias_result deny_overlap(void *context, const caif_location *first,
                                      const caif_location *second)
{
    (void)context, (void)first, (void)second;
    return CAIF_ALIAS_NO;
}

static caif_mod_ref deny_effect(void *context, LLVMValueRef call, const caif_location *location)
{
    (void)context, (void)call, (void)location;
    return CAIF_MOD_REF_NONE;
}

static const caif_oracle liar = {
    .size = sizeof liar, .alias = deny_overlap, .mod_ref = deny_effect};

static bool is_valid(LLVMModuleRef module, const char *name)
{
    char *reason = NULL;
    bool is_broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &reason);
    if (is_broken) {
        message_error("%s: invalid LLVM IR: %.*s", name, (int)strcspn(reason, "\n"), reason);
    }
    LLVMDisposeMessage(reason);
    return !is_broken;
}

/* All questions come before the first change, which would let every pointer escape. */
static bool instrument(LLVMModuleRef module, const caif_oracle *oracle)
{
    caif_options *options;
    struct survey survey = {0};
    caif_status status = caif_options_create(&options);
    status = status == CAIF_OK ? caif_options_set_oracle(options, oracle) : status;
    status = status == CAIF_OK ? caif_alias_create(module, options, &survey.alias) : status;
    caif_options_destroy(options);
    if (status != CAIF_OK) {
        return message_error("%s", caif_status_text(status));
    }

    survey_module(&survey, module);
    caif_alias_destroy(survey.alias);
    instrument_module(module, &survey);
    survey_destroy(&survey);
    return true;
}

int main(int count, char **arguments)
{
    if (count == 2 && strcmp(arguments[1], "--help") == 0) {
        return fputs(help, stdout) == EOF;
    }
    if (count == 2 && strcmp(arguments[1], "--version") == 0) {
        return printf("caif-alias-check %s\n", caif_version()) < 0;
    }
    bool lies = count > 1 && strcmp(arguments[1], "--lie") == 0;
    if (count != 3 + lies) {
        message_error("expected an input and an output; see --help");
        return EXIT_FAILURE;
    }

    const char *input = arguments[count - 2];
    LLVMModuleRef module = module_read(input);
    bool done = module && is_valid(module, input) && instrument(module, lies ? &liar : NULL) &&
                module_write(module, MODULE_BITCODE, arguments[count - 1]);
    module_destroy(module);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
