/*
 * A compiler in miniature that links LLVM's static libraries. It optimises the IR on stdin, writes
 * it to stdout, and names on stderr each shared library that it has loaded.
 */
#include <caif/optimizer.h>
#include <link.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <stdlib.h>

static void require(int condition, const char *message)
{
    if (!condition) {
        fprintf(stderr, "host: error: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

static LLVMModuleRef read_module(LLVMContextRef context)
{
    LLVMMemoryBufferRef text;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    LLVMBool failed = LLVMCreateMemoryBufferWithSTDIN(&text, &message) ||
                      LLVMParseIRInContext(context, text, &module, &message);
    require(!failed, message);
    return module;
}

static int name_library(struct dl_phdr_info *library, size_t size_bytes, void *stream)
{
    (void)size_bytes;
    fprintf(stream, "%s\n", library->dlpi_name);
    return 0;
}

int main(void)
{
    caif_optimizer *optimizer;
    caif_status status = caif_optimizer_create(NULL, &optimizer);
    require(status == CAIF_OK, caif_status_text(status));

    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = read_module(context);
    status = caif_optimizer_run(optimizer, module);
    require(status == CAIF_OK, caif_optimizer_error(optimizer));

    char *text = LLVMPrintModuleToString(module);
    fputs(text, stdout);
    dl_iterate_phdr(name_library, stderr);

    LLVMDisposeMessage(text);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
    caif_optimizer_destroy(optimizer);
    return EXIT_SUCCESS;
}
