#include "profile/runtime.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <string.h>

#include "ir/walk.h"
#include "support/arena.h"

enum {
    MOST_DIGITS = 20,
};

#define SYSTEM_CALL \
    "call i64 asm sideeffect \"ecall\", \"={x10},{x17},{x10},{x11},{x12},{x13},~{memory}\""

/*
 * The destructor has the lowest priority, so it runs after the program's own. It appends the text
 * in one call, so that programs which run at the same time do not mix their lines.
 */
static const char code[] =
    "@caif.profile.path = external constant i8\n"
    "@caif.profile.template = external constant i8\n"
    "@caif.profile.complaint = external constant i8\n"
    "@caif.profile.counters = external global i64\n"
    "@caif.profile.text = external global i8\n"
    "@llvm.global_dtors = appending global [1 x {i32, ptr, ptr}]\n"
    "    [{i32, ptr, ptr} {i32 0, ptr @caif.profile.write, ptr null}]\n"

    "define internal ptr @caif.profile.print(ptr %start, i64 %number) nounwind cold {\n"
    "entry:\n"
    "  %tens = udiv i64 %number, 10\n"
    "  %has_tens = icmp ne i64 %tens, 0\n"
    "  br i1 %has_tens, label %print_tens, label %print_units\n"
    "print_tens:\n"
    "  %after_tens = call ptr @caif.profile.print(ptr %start, i64 %tens)\n"
    "  br label %print_units\n"
    "print_units:\n"
    "  %place = phi ptr [%start, %entry], [%after_tens, %print_tens]\n"
    "  %units = urem i64 %number, 10\n"
    "  %narrow = trunc i64 %units to i8\n"
    "  %digit = add i8 %narrow, 48\n"
    "  store i8 %digit, ptr %place\n"
    "  %end = getelementptr i8, ptr %place, i64 1\n"
    "  ret ptr %end\n"
    "}\n"

    /* Fills the text from a template, and writes it to a descriptor. True if all of it went. */
    "define internal i1 @caif.profile.send(i64 %file, ptr %template) nounwind cold {\n"
    "entry:\n"
    "  br label %next\n"
    "next:\n"
    "  %in = phi ptr [%template, %entry], [%in_next, %copy], [%in_next, %print]\n"
    "  %out = phi ptr [@caif.profile.text, %entry], [%copied, %copy], [%printed, %print]\n"
    "  %counter = phi ptr [@caif.profile.counters, %entry], [%counter, %copy], [%used, %print]\n"
    "  %letter = load i8, ptr %in\n"
    "  %in_next = getelementptr i8, ptr %in, i64 1\n"
    "  switch i8 %letter, label %copy [i8 0, label %write  i8 1, label %print]\n"
    "copy:\n"
    "  store i8 %letter, ptr %out\n"
    "  %copied = getelementptr i8, ptr %out, i64 1\n"
    "  br label %next\n"
    "print:\n"
    "  %count = load i64, ptr %counter\n"
    "  %printed = call ptr @caif.profile.print(ptr %out, i64 %count)\n"
    "  %used = getelementptr i64, ptr %counter, i64 1\n"
    "  br label %next\n"
    "write:\n"
    "  %start = ptrtoint ptr @caif.profile.text to i64\n"
    "  %end = ptrtoint ptr %out to i64\n"
    "  %size = sub i64 %end, %start\n"
    /* write(file, text, size) */
    "  %sent = " SYSTEM_CALL "(i64 64, i64 %file, ptr @caif.profile.text, i64 %size, i64 0)\n"
    "  %is_whole = icmp eq i64 %sent, %size\n"
    "  ret i1 %is_whole\n"
    "}\n"

    "define internal void @caif.profile.write() nounwind cold {\n"
    /* openat(AT_FDCWD, path, O_WRONLY | O_CREAT | O_APPEND, 0666) */
    "  %file = " SYSTEM_CALL "(i64 56, i64 -100, ptr @caif.profile.path, i64 1089, i64 438)\n"
    "  %is_written = call i1 @caif.profile.send(i64 %file, ptr @caif.profile.template)\n"
    /* close(file) */
    "  %closed = " SYSTEM_CALL "(i64 57, i64 %file, i64 0, i64 0, i64 0)\n"
    "  br i1 %is_written, label %done, label %complain\n"
    "complain:\n"
    "  %is_heard = call i1 @caif.profile.send(i64 2, ptr @caif.profile.complaint)\n"
    "  br label %done\n"
    "done:\n"
    "  ret void\n"
    "}\n";

caif_status runtime_check(LLVMModuleRef module, struct diagnostic *error)
{
    const char *triple = LLVMGetTarget(module);
    if (strncmp(triple, "riscv64", strlen("riscv64")) != 0 || !strstr(triple, "linux")) {
        return FAIL(error, CAIF_ERROR_REFUSED,
                    "only programs for RV64 Linux can write a profile, and the target is '%s'",
                    triple);
    }
    if (LLVMGetNamedGlobal(module, "caif.profile.counters")) {
        return FAIL(error, CAIF_ERROR_STATE, "the module is instrumented already");
    }
    return CAIF_OK;
}

static LLVMModuleRef parse_code(LLVMContextRef context)
{
    LLVMMemoryBufferRef text =
        LLVMCreateMemoryBufferWithMemoryRange(code, sizeof code - 1, "caif.profile", true);
    LLVMModuleRef parsed = NULL;

    /* LLVM reads text only into a context that keeps names. */
    bool discards_names = LLVMContextShouldDiscardValueNames(context);
    LLVMContextSetDiscardValueNames(context, false);
    (void)LLVMParseIRInContext(context, text, &parsed, NULL);
    LLVMContextSetDiscardValueNames(context, discards_names);
    return parsed;
}

static void copy_attribute(LLVMValueRef from, LLVMValueRef to, const char *name)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(from, LLVMAttributeFunctionIndex, name, strlen(name));
    if (attribute) {
        LLVMAddAttributeAtIndex(to, LLVMAttributeFunctionIndex, attribute);
    }
}

static bool link_code(LLVMModuleRef module, LLVMValueRef model)
{
    LLVMModuleRef parsed = parse_code(LLVMGetModuleContext(module));
    if (!parsed) {
        return false;
    }

    LLVMSetTarget(parsed, LLVMGetTarget(module));
    LLVMSetDataLayout(parsed, LLVMGetDataLayoutStr(module));
    FOR_EACH_FUNCTION (function, parsed) {
        copy_attribute(model, function, "target-cpu");
        copy_attribute(model, function, "target-features");
    }
    return !LLVMLinkModules2(module, parsed);
}

/* Replaces one of the code's declarations. */
static LLVMValueRef define(LLVMModuleRef module, const char *name, LLVMValueRef value)
{
    LLVMValueRef declared = LLVMGetNamedGlobal(module, name);
    LLVMValueRef defined = LLVMAddGlobal(module, LLVMTypeOf(value), "");
    LLVMSetInitializer(defined, value);
    LLVMSetLinkage(defined, LLVMInternalLinkage);
    LLVMSetGlobalConstant(defined, LLVMIsGlobalConstant(declared));

    LLVMReplaceAllUsesWith(declared, defined);
    LLVMDeleteGlobal(declared);
    LLVMSetValueName2(defined, name, strlen(name));
    return defined;
}

static void define_text(LLVMModuleRef module, const char *name, const char *text)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    define(module, name, LLVMConstStringInContext2(context, text, strlen(text), false));
}

static LLVMValueRef define_zeros(LLVMModuleRef module, const char *name, unsigned bits,
                                 size_t count)
{
    LLVMTypeRef item = LLVMIntTypeInContext(LLVMGetModuleContext(module), bits);
    return define(module, name, LLVMConstNull(LLVMArrayType2(item, count)));
}

static void put_complaint(struct writer *writer, const void *subject)
{
    const struct runtime *runtime = subject;
    put(writer, "caif: cannot write the %s ", runtime->noun);
    put_quoted(writer, runtime->path);
    put(writer, "; under fusesim, its folder may need --folder\n");
}

/* NULL when memory runs out. */
static const char *compose(struct arena *arena, void (*put_text)(struct writer *, const void *),
                           const void *subject)
{
    struct writer measure = {0};
    put_text(&measure, subject);

    struct writer writer = {ARENA_NEW(arena, char, measure.length + 1), measure.length + 1, 0};
    if (writer.text) {
        put_text(&writer, subject);
    }
    return writer.text;
}

caif_status runtime_add(LLVMModuleRef module, const struct runtime *runtime, LLVMValueRef *counters,
                        struct diagnostic *error)
{
    struct arena arena = {0};
    const char *template = compose(&arena, runtime->put_template, runtime->subject);
    const char *complaint = compose(&arena, put_complaint, runtime);

    caif_status status = CAIF_OK;
    if (!template || !complaint) {
        status = FAIL(error, CAIF_ERROR_MEMORY, "out of memory");
    } else if (!link_code(module, runtime->model)) {
        status = FAIL(error, CAIF_ERROR_REFUSED, "LLVM cannot link the profile's writer in");
    } else {
        define_text(module, "caif.profile.path", runtime->path);
        define_text(module, "caif.profile.template", template);
        define_text(module, "caif.profile.complaint", complaint);
        define_zeros(module, "caif.profile.text", 8,
                     strlen(template) + strlen(complaint) + MOST_DIGITS * runtime->counter_count);
        *counters = define_zeros(module, "caif.profile.counters", 64, runtime->counter_count + 1);
    }
    arena_release(&arena);
    return status;
}

LLVMValueRef runtime_counter(LLVMValueRef counters, size_t index)
{
    LLVMTypeRef word = LLVMGetElementType(LLVMGlobalGetValueType(counters));
    LLVMValueRef offset = LLVMConstInt(word, index, false);
    return LLVMConstInBoundsGEP2(word, counters, &offset, 1);
}

void runtime_build_increment(LLVMBuilderRef builder, LLVMValueRef counter)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(LLVMGetTypeContext(LLVMTypeOf(counter)));
    LLVMValueRef count = LLVMBuildLoad2(builder, word, counter, "");
    LLVMBuildStore(builder, LLVMBuildAdd(builder, count, LLVMConstInt(word, 1, false), ""),
                   counter);

    static const char memory[] = "memory";
    LLVMRemoveEnumAttributeAtIndex(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)),
                                   LLVMAttributeFunctionIndex,
                                   LLVMGetEnumAttributeKindForName(memory, sizeof memory - 1));
}
