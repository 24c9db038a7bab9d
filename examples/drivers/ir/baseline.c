/*
 * The C API reaches that analysis only through the pass that prints it on stderr, which is why a
 * command does this and not the library. The pass writes a line for each edge, in the IR's order:
 *
 *   edge %b -> %b1 probability is 0x50000000 / 0x80000000 = 62.50%
 */
#include "ir/baseline.h"

#include "common/message.h"

#include <errno.h>
#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static unsigned metadata_kind(LLVMModuleRef module, const char *name)
{
    return LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), name, strlen(name));
}

/* The first block of this function or of a later one; NULL if none has a body. */
static LLVMBasicBlockRef first_block_from(LLVMValueRef function)
{
    while (function && LLVMIsDeclaration(function)) {
        function = LLVMGetNextFunction(function);
    }
    return function ? LLVMGetFirstBasicBlock(function) : NULL;
}

static LLVMBasicBlockRef next_block(LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef next = LLVMGetNextBasicBlock(block);
    return next ? next : first_block_from(LLVMGetNextFunction(LLVMGetBasicBlockParent(block)));
}

/* Each block gets a name, since to print a nameless one LLVM numbers the whole function. */
static LLVMModuleRef copy_without_weights(LLVMModuleRef module)
{
    LLVMModuleRef copy = LLVMCloneModule(module);
    LLVMContextRef context = LLVMGetModuleContext(module);
    unsigned weights = metadata_kind(module, "prof");
    LLVMBool discards_names = LLVMContextShouldDiscardValueNames(context);

    LLVMContextSetDiscardValueNames(context, false);
    for (LLVMBasicBlockRef block = first_block_from(LLVMGetFirstFunction(copy)); block;
         block = next_block(block)) {
        LLVMSetValueName2(LLVMBasicBlockAsValue(block), "b", 1);
        LLVMSetMetadata(LLVMGetBasicBlockTerminator(block), weights, NULL);
    }
    LLVMContextSetDiscardValueNames(context, discards_names);
    return copy;
}

static bool print_probabilities(LLVMModuleRef module)
{
    LLVMModuleRef copy = copy_without_weights(module);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(copy, "function(print<branch-prob>)", NULL, options);
    LLVMDisposePassBuilderOptions(options);
    LLVMDisposeModule(copy);
    if (error) {
        LLVMConsumeError(error);
    }
    return !error;
}

static bool capture_probabilities(LLVMModuleRef module, FILE *listing)
{
    int saved = dup(STDERR_FILENO);
    if (saved < 0) {
        return false;
    }
    bool succeeded = dup2(fileno(listing), STDERR_FILENO) >= 0 && print_probabilities(module);
    succeeded &= dup2(saved, STDERR_FILENO) >= 0;
    close(saved);
    return succeeded && fseek(listing, 0, SEEK_SET) == 0;
}

/* False at the end of the listing. */
static bool read_edge(FILE *listing, unsigned long *numerator)
{
    static const char start[] = "  edge %b";
    static const char lead[] = " probability is ";

    char line[256];
    while (fgets(line, sizeof line, listing)) {
        const char *number = strstr(line, lead);
        if (number && strncmp(line, start, strlen(start)) == 0) {
            *numerator = strtoul(number + strlen(lead), NULL, 16);
            return true;
        }
    }
    return false;
}

static void annotate_branch(LLVMModuleRef module, LLVMValueRef branch, unsigned long numerator)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMMetadataRef number =
        LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), numerator, false));
    LLVMSetMetadata(branch, metadata_kind(module, "caif.baseline"),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &number, 1)));
}

/* False unless the listing has exactly the module's edges. */
static bool annotate_branches(LLVMModuleRef module, FILE *listing)
{
    unsigned long numerator;
    for (LLVMBasicBlockRef block = first_block_from(LLVMGetFirstFunction(module)); block;
         block = next_block(block)) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned edge = 0; edge < LLVMGetNumSuccessors(terminator); edge++) {
            if (!read_edge(listing, &numerator)) {
                return false;
            }
            if (edge == 0 && LLVMIsABranchInst(terminator) && LLVMIsConditional(terminator)) {
                annotate_branch(module, terminator, numerator);
            }
        }
    }
    return !read_edge(listing, &numerator);
}

bool baseline_annotate(LLVMModuleRef module)
{
    FILE *listing = tmpfile();
    if (!listing) {
        return message_error("cannot create a temporary file: %s", strerror(errno));
    }
    bool succeeded = capture_probabilities(module, listing) && annotate_branches(module, listing);
    (void)fclose(listing);
    return succeeded || message_error("cannot get LLVM's branch probabilities");
}
