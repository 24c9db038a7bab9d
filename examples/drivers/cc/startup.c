/*
 * lld puts the code that it generates after all native inputs, so their constructors run first.
 * Our object must come before them, for its symbols to win as they did in the first link.
 */
#include "cc/startup.h"

#include "cc/assembler.h"
#include "common/message.h"
#include "common/output.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

enum {
    FIELD_PRIORITY,
    FIELD_FUNCTION,
    FIELD_OWNER,
};

enum {
    DEFAULT_PRIORITY = 65535,
};

static bool is_defined_here(LLVMValueRef global)
{
    return !LLVMIsDeclaration(global) && LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage;
}

/* It initializes a variable that several inputs define, and a native one has won. */
static bool is_void(LLVMValueRef entry)
{
    LLVMValueRef owner = LLVMIsAGlobalValue(LLVMGetOperand(entry, FIELD_OWNER));
    return owner && !is_defined_here(owner);
}

/* Only a definition can get the alias by which another object reaches it. */
static bool can_move(LLVMValueRef entries)
{
    bool can = LLVMIsAConstantArray(entries);
    for (int index = 0; can && index < LLVMGetNumOperands(entries); index++) {
        LLVMValueRef entry = LLVMIsAConstantStruct(LLVMGetOperand(entries, index));
        LLVMValueRef function = entry ? LLVMGetOperand(entry, FIELD_FUNCTION) : NULL;
        can = LLVMIsAFunction(function) && (is_defined_here(function) || is_void(entry));
    }
    return can;
}

static void move_entry(FILE *stream, LLVMValueRef entry, const char *section, int index)
{
    char name[NAME_MAX];
    snprintf(name, sizeof name, "caif.%s.%d", section, index);
    LLVMValueRef function = LLVMGetOperand(entry, FIELD_FUNCTION);
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    LLVMValueRef alias = LLVMAddAlias2(module, LLVMGlobalGetValueType(function), 0, function, name);
    LLVMSetVisibility(alias, LLVMHiddenVisibility);

    unsigned long long priority = LLVMConstIntGetZExtValue(LLVMGetOperand(entry, FIELD_PRIORITY));
    fprintf(stream, ".section .%s", section);
    if (priority < DEFAULT_PRIORITY) {
        fprintf(stream, ".%llu", priority);
    }
    size_t length;
    fprintf(stream, ", \"aw\", @%s\n", section);
    fprintf(stream, ".balign %u\n", LLVMPointerSize(LLVMGetModuleDataLayout(module)));
    fprintf(stream, ".dc.a %s\n", LLVMGetValueName2(alias, &length));
}

/* Whether there was a list to move. */
static bool move_list(FILE *stream, LLVMModuleRef module, const char *name, const char *section)
{
    LLVMValueRef list = LLVMGetNamedGlobal(module, name);
    LLVMValueRef entries = list ? LLVMGetInitializer(list) : NULL;
    if (!can_move(entries)) {
        return false;
    }

    for (int index = 0; index < LLVMGetNumOperands(entries); index++) {
        LLVMValueRef entry = LLVMGetOperand(entries, index);
        if (!is_void(entry)) {
            move_entry(stream, entry, section, index);
        }
    }
    LLVMDeleteGlobal(list);
    return true;
}

bool startup_split_off(const struct workspace *workspace, const struct command *job,
                       LLVMModuleRef module, struct command *link)
{
    /* The aliases of two partial links would clash in the final one. */
    if (command_find(link, "-r") || command_find(link, "--relocatable")) {
        return true;
    }

    struct path text = workspace_path(workspace, "ld-startup.s");
    struct output output;
    if (!output_open(&output, text.text)) {
        return false;
    }

    bool has_constructors = move_list(output.stream, module, "llvm.global_ctors", "init_array");
    bool has_destructors = move_list(output.stream, module, "llvm.global_dtors", "fini_array");
    if (!has_constructors && !has_destructors) {
        output_abandon(&output);
        return true;
    }

    struct path object = workspace_path(workspace, "ld-startup.o");
    command_append(link, object.text);
    return output_commit(&output) && (assembler_run(workspace, job, text.text, object.text) ||
                                      message_error("cannot list the constructors; -v shows why"));
}
