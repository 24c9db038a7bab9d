/* Alias queries: tells whether two accesses may touch the same bytes, and what proves it. */
#include <caif/alias.h>

#include "fail.h"
#include "module.h"

static void relate(caif_alias *alias, LLVMValueRef first, LLVMValueRef second)
{
    caif_alias_result result;
    if (caif_alias_query(alias, first, second, &result) != CAIF_OK) {
        fail(caif_alias_error(alias));
    }

    if (result == CAIF_ALIAS_MAY) {
        puts("may overlap");
    } else {
        printf("%s, proved by %s\n", result == CAIF_ALIAS_NO ? "independent" : "the same bytes",
               caif_analysis_name(caif_alias_source(alias)));
    }
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 5) {
        fail("usage: alias FILE.ll FUNCTION POINTER POINTER");
    }
    LLVMModuleRef module = read_module(arguments[1]);
    LLVMValueRef function = find_function(module, arguments[2]);

    caif_alias *alias;
    caif_status status = caif_alias_create(module, NULL, &alias);
    if (status != CAIF_OK) {
        fail(caif_status_text(status));
    }
    relate(alias, find_access(function, arguments[3]), find_access(function, arguments[4]));

    caif_alias_destroy(alias);
    dispose_module(module);
    return finish_output();
}
