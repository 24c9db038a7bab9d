/* Reads and writes modules, and turns each way in which LLVM rejects a file into one message. */
#include "ir/module.h"

#include "common/message.h"
#include "common/output.h"

#include <errno.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define BITCODE_MAGIC "BC\xC0\xDE"
#define WRAPPED_BITCODE_MAGIC "\xDE\xC0\x17\x0B"

static void exit_on_fatal_error(const char *reason)
{
    message_error("LLVM gave up: %s", reason);
    exit(EXIT_FAILURE);
}

/*
 * Process-wide settings are the program's to make: libcaif never touches them. They are made for
 * each module, because a clang in this process resets them.
 */
static void configure_llvm(void)
{
    static const char *const arguments[] = {
        "caif",
        /* The upgrade aborts on invalid IR that has debug information, before we can report it. */
        "-disable-auto-upgrade-debug-info",
#if LLVM_VERSION_MAJOR >= 22
        /* The back end breaks ties by the order of uses. Older versions cannot be told to keep it.
         */
        "-preserve-bc-uselistorder",
#endif
    };
    LLVMParseCommandLineOptions(sizeof arguments / sizeof *arguments, arguments, NULL);
    LLVMInstallFatalErrorHandler(exit_on_fatal_error);
}

static LLVMMemoryBufferRef read_bytes(const char *path)
{
    LLVMMemoryBufferRef bytes = NULL;
    char *reason = NULL;
    if (strcmp(path, "-") == 0 ? LLVMCreateMemoryBufferWithSTDIN(&bytes, &reason)
                               : LLVMCreateMemoryBufferWithContentsOfFile(path, &bytes, &reason)) {
        message_error("cannot read '%s': %s", path, reason);
        LLVMDisposeMessage(reason);
    }
    return bytes;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* LLVM's message is "PLACE: error: REASON", and then the line in question, which may be junk. */
static void report_parse_error(const char *message, bool is_bitcode)
{
    static const char separator[] = ": error: ";
    const char *place_end = strstr(message, separator);
    const char *reason = place_end ? place_end + strlen(separator) : message;

    message_error("%.*s: %s: %.*s", place_end ? (int)(place_end - message) : 0, message,
                  is_bitcode ? "truncated or damaged bitcode" : "invalid LLVM IR",
                  (int)strcspn(reason, "\n"), reason);
}

static void exit_on_reader_crash(int number)
{
    static const char text[] = ": error: the input is damaged: LLVM's reader crashed on it\n";
    (void)number;
    if (write(STDERR_FILENO, program_invocation_short_name,
              strlen(program_invocation_short_name))) {
        (void)!write(STDERR_FILENO, text, sizeof text - 1);
    }
    _exit(EXIT_FAILURE);
}

/* Takes the buffer. The bitcode reader trusts its input, and some damage makes it crash. */
static LLVMModuleRef parse(LLVMMemoryBufferRef buffer, bool is_bitcode)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = NULL;
    char *message = NULL;

    struct sigaction before;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = exit_on_reader_crash}, &before);
    bool failed = LLVMParseIRInContext(context, buffer, &module, &message);
    sigaction(SIGSEGV, &before, NULL);

    if (failed) {
        report_parse_error(message, is_bitcode);
        LLVMDisposeMessage(message);
        LLVMContextDispose(context);
    }
    return module;
}

/* The layout that a module lacks and its RISC-V triple implies, as a new message; or NULL. */
static char *missing_layout(LLVMModuleRef module)
{
    const char *triple = LLVMGetTarget(module);
    if (*LLVMGetDataLayoutStr(module) || !starts_with(triple, "riscv")) {
        return NULL;
    }

    LLVMInitializeRISCVTargetInfo();
    LLVMInitializeRISCVTarget();
    LLVMInitializeRISCVTargetMC();
    LLVMTargetRef target;
    if (LLVMGetTargetFromTriple(triple, &target, NULL)) {
        return NULL;
    }
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
        target, triple, "", "", LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    char *text = LLVMCopyStringRepOfTargetData(layout);
    LLVMDisposeTargetData(layout);
    LLVMDisposeTargetMachine(machine);
    return text;
}

/* The parser aligns an access without `align` by the layout, so a missing one takes a second go. */
static LLVMModuleRef parse_text(const char *text, const char *name)
{
    LLVMModuleRef module =
        parse(LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), name, true), false);
    char *layout = module ? missing_layout(module) : NULL;
    if (!layout) {
        return module;
    }
    LLVMContextDispose(LLVMGetModuleContext(module));

    char *completed;
    int length = asprintf(&completed, "target datalayout = \"%s\" %s", layout, text);
    LLVMDisposeMessage(layout);
    if (length < 0) {
        message_error("out of memory");
        return NULL;
    }
    module = parse(LLVMCreateMemoryBufferWithMemoryRange(completed, length, name, true), false);
    free(completed);
    return module;
}

/* `start[size]` is NUL. */
static LLVMModuleRef decode(const char *start, size_t size, const char *name)
{
    if (starts_with(start, BYTE_ORDER_MARK)) {
        start += strlen(BYTE_ORDER_MARK);
        size -= strlen(BYTE_ORDER_MARK);
    }
    if (strspn(start, " \t\r\n") == size) {
        message_error("%s: the input is empty", name);
        return NULL;
    }

    bool is_bitcode =
        starts_with(start, BITCODE_MAGIC) || starts_with(start, WRAPPED_BITCODE_MAGIC);
    if (!is_bitcode && strlen(start) != size) {
        message_error("%s: neither LLVM bitcode nor LLVM IR in UTF-8", name);
        return NULL;
    }
    return is_bitcode ? parse(LLVMCreateMemoryBufferWithMemoryRange(start, size, name, true), true)
                      : parse_text(start, name);
}

LLVMModuleRef module_read(const char *path)
{
    configure_llvm();
    LLVMMemoryBufferRef bytes = read_bytes(path);
    if (!bytes) {
        return NULL;
    }

    const char *name = strcmp(path, "-") == 0 ? "<stdin>" : path;
    LLVMModuleRef module = decode(LLVMGetBufferStart(bytes), LLVMGetBufferSize(bytes), name);
    LLVMDisposeMemoryBuffer(bytes);
    return module;
}

static void write_text(LLVMModuleRef module, FILE *stream)
{
    char *text = LLVMPrintModuleToString(module);
    fputs(text, stream);
    LLVMDisposeMessage(text);
}

static void write_bitcode(LLVMModuleRef module, FILE *stream)
{
    LLVMMemoryBufferRef bytes = LLVMWriteBitcodeToMemoryBuffer(module);
    fwrite(LLVMGetBufferStart(bytes), 1, LLVMGetBufferSize(bytes), stream);
    LLVMDisposeMemoryBuffer(bytes);
}

void module_print(LLVMModuleRef module, enum module_format format, FILE *stream)
{
    if (format == MODULE_TEXT) {
        write_text(module, stream);
    } else {
        write_bitcode(module, stream);
    }
}

bool module_write(LLVMModuleRef module, enum module_format format, const char *path)
{
    struct output output;
    if (!output_open(&output, path)) {
        return false;
    }

    module_print(module, format, output.stream);
    return output_commit(&output);
}

void module_destroy(LLVMModuleRef module)
{
    LLVMResetFatalErrorHandler();
    if (module) {
        LLVMContextDispose(LLVMGetModuleContext(module)); /* A context owns its modules. */
    }
}
