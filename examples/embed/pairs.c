/* Pair discovery: lists the accesses of a function that lie close enough together to fuse. */
#include <inttypes.h>

#include <caif/pairs.h>

#include "fail.h"
#include "module.h"

static void list_pairs(caif_pairs *pairs, LLVMBasicBlockRef block)
{
    if (caif_pairs_scan(pairs, block) != CAIF_OK) {
        fail(caif_pairs_error(pairs));
    }

    caif_pair pair = {.size = sizeof pair};
    while (caif_pairs_next(pairs, &pair)) {
        printf("%s and %s: %" PRId64 " bytes apart, with %zu between\n", name_of(pair.head),
               name_of(pair.tail), pair.distance_bytes, pair.catalyst_count);
    }
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 3) {
        fail("usage: pairs FILE.ll FUNCTION");
    }
    LLVMModuleRef module = read_module(arguments[1]);
    LLVMValueRef function = find_function(module, arguments[2]);

    caif_pairs *pairs;
    caif_status status = caif_pairs_create(module, NULL, &pairs);
    if (status != CAIF_OK) {
        fail(caif_status_text(status)); /* There is no handle to ask. */
    }
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        list_pairs(pairs, block);
    }

    caif_pairs_destroy(pairs);
    dispose_module(module);
    return finish_output();
}
