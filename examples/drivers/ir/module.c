/* Reads and writes modules, and turns each way in which LLVM rejects a file into one message. */
#include "ir/module.h"

#include "common/input.h"
#include "common/message.h"
#include "common/output.h"
#include "ir/trial.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>
#include <stdlib.h>
#include <string.h>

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
        /* The back end breaks ties by the order of uses. Older versions cannot keep it. */
        "-preserve-bc-uselistorder",
#endif
    };
    LLVMParseCommandLineOptions(sizeof arguments / sizeof *arguments, arguments, NULL);
    LLVMInstallFatalErrorHandler(exit_on_fatal_error);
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

/* Takes the buffer. */
static LLVMModuleRef parse(LLVMMemoryBufferRef buffer, bool is_bitcode)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = NULL;
    char *message = NULL;

    if (LLVMParseIRInContext(context, buffer, &module, &message)) {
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

/* Does what a command may do with a module. Returns the verifier's complaint, or NULL. */
static char *exercise(LLVMModuleRef module)
{
    char *complaint = NULL;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &complaint)) {
        return complaint;
    }
    LLVMDisposeMessage(complaint);
    LLVMDisposeMemoryBuffer(LLVMWriteBitcodeToMemoryBuffer(module));
    return NULL;
}

/* An orderly refusal passes: the real reading will report it. */
static void try_reading(const struct trial_input *input)
{
    LLVMResetFatalErrorHandler();
    LLVMInstallFatalErrorHandler(trial_fail);
    LLVMModuleRef module = decode(input->bytes, input->size_bytes, input->name);
    if (module) {
        LLVMDisposeMessage(exercise(module));
    }
    module_destroy(module);
}

static LLVMModuleRef read_file(const char *path, bool is_trusted)
{
    char *bytes;
    struct trial_input input = {.name = input_name(path)};
    if (!input_read(path, &bytes, &input.size_bytes)) {
        return NULL;
    }
    input.bytes = bytes;

    configure_llvm();
    bool is_safe = is_trusted || trial_run(try_reading, &input);
    LLVMModuleRef module = is_safe ? decode(bytes, input.size_bytes, input.name) : NULL;
    free(bytes);
    return module;
}

LLVMModuleRef module_read(const char *path)
{
    return read_file(path, false);
}

LLVMModuleRef module_read_trusted(const char *path)
{
    return read_file(path, true);
}

/* Invalid IR fails here, since lld and some versions of clang crash on it. */
static void try_for_others(const struct trial_input *input)
{
    LLVMResetFatalErrorHandler();
    configure_llvm();
    LLVMResetFatalErrorHandler();
    LLVMInstallFatalErrorHandler(trial_fail);

    LLVMMemoryBufferRef copy =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(input->bytes, input->size_bytes, input->name);
    LLVMModuleRef module = parse(copy, false);
    char *complaint = module ? exercise(module) : NULL;
    if (complaint) {
        char reason[256];
        snprintf(reason, sizeof reason, "invalid LLVM IR: %s", complaint);
        trial_fail(reason);
    }
    module_destroy(module);
}

bool module_screen(const char *name, const char *bytes, size_t size_bytes)
{
    return trial_run(try_for_others, &(struct trial_input){name, bytes, size_bytes});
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
