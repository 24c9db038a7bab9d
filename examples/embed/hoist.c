/* Use-def hoisting: makes two accesses neighbours, or says what stands in the way. */
#include <caif/hoist.h>

#include "fail.h"
#include "module.h"

/* Raises the tail, or else sinks the head. The report is an IR comment, above the module. */
static void join(caif_hoist *hoist, LLVMValueRef head, LLVMValueRef tail)
{
    caif_verdict rising = {.size = sizeof rising};
    if (caif_hoist_apply(hoist, head, tail, &rising) != CAIF_OK) {
        fail(caif_hoist_error(hoist));
    }
    if (rising.reason == CAIF_REASON_NONE) {
        printf("; %s rose\n", name_of(tail));
        return;
    }

    /* A refusal is an answer and not an error: nothing has changed. */
    caif_verdict sinking = {.size = sizeof sinking};
    if (caif_hoist_apply_sinking(hoist, head, tail, &sinking) != CAIF_OK) {
        fail(caif_hoist_error(hoist));
    }
    if (sinking.reason == CAIF_REASON_NONE) {
        printf("; %s sank\n", name_of(head));
        return;
    }

    printf("; refused: %s at %s\n", caif_reason_name(rising.reason),
           name_of(rising.blocker ? rising.blocker : tail));
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 5) {
        fail("usage: hoist FILE.ll FUNCTION HEAD_POINTER TAIL_POINTER");
    }
    LLVMModuleRef module = read_module(arguments[1]);
    LLVMValueRef function = find_function(module, arguments[2]);

    caif_hoist *hoist;
    caif_status status = caif_hoist_create(module, NULL, &hoist);
    if (status != CAIF_OK) {
        fail(caif_status_text(status));
    }
    join(hoist, find_access(function, arguments[3]), find_access(function, arguments[4]));
    print_module(module);

    caif_hoist_destroy(hoist);
    dispose_module(module);
    return finish_output();
}
