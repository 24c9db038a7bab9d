/* A host of libcaif, in C that is also C++: optimize INPUT OUTPUT, both bitcode. */
#include <caif/caif.h>

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef bitcode;
    LLVMModuleRef module;
    char *message;
    if (count != 3 || LLVMCreateMemoryBufferWithContentsOfFile(arguments[1], &bitcode, &message) ||
        LLVMParseBitcodeInContext2(context, bitcode, &module)) {
        fputs("cannot read the input\n", stderr);
        return 1;
    }

    caif_optimizer *optimizer;
    caif_status status = caif_optimizer_create(NULL, &optimizer);
    if (status == CAIF_OK) {
        status = caif_optimizer_run(optimizer, module);
    }
    if (status != CAIF_OK) {
        fprintf(stderr, "%s\n", caif_status_text(status));
        return 1;
    }
    return LLVMWriteBitcodeToFile(module, arguments[2]) != 0;
}
