#include "cc/inside.h"

#include "common/message.h"

#include <dlfcn.h>
#include <errno.h>
#include <llvm-c/ErrorHandling.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* llvm::ToolContext. A change to the function's other parameters would change its symbol. */
struct tool_context {
    const char *path;
    const char *prepended_argument;
    bool needs_prepended_argument;
};

/* The C++ functions that this file calls, with their symbols. */
typedef int entry_point(int count, char **arguments, const struct tool_context *context);
typedef void *stream_getter(void);
typedef void buffer_setter(void *stream, char *buffer, size_t size, int kind);

static const char entry_symbol[] = "_Z10clang_mainiPPcRKN4llvm11ToolContextE";
static const char stdout_symbol[] = "_ZN4llvm4outsEv";
static const char buffer_symbol[] = "_ZN4llvm11raw_ostream16SetBufferAndModeEPcmNS0_10BufferKindE";

/* These change the state of the whole process, or report on it when it ends. */
static const char *const lasting_options[] = {
    "-mllvm*",  "-load",        "-fplugin*",    "-fpass-plugin*",      "-mdebug-pass",
    "-ftime-*", "-print-stats", "-stats-file*", "-working-directory*", "-mlimit-float-precision",
    NULL,
};

static entry_point *clang_main;
static FILE *captured;    /* Takes stdout and stderr while it is open. */
static int write_failure; /* The error number of the last write that failed. */

/* LLVM does not buffer stderr, and -### would make a system call for each of 9,000 letters. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) ssize_t write(int descriptor, const void *bytes, size_t size)
{
    if (captured && (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO)) {
        fwrite(bytes, 1, size, captured); /* Closing it reports any failure. */
        return (ssize_t)size;
    }

    ssize_t written = syscall(SYS_write, descriptor, bytes, size);
    if (written < 0 && errno != EINTR && errno != EAGAIN) {
        write_failure = errno;
    }
    return written;
}

/* Clang ends the process on a fatal error, and its last words must not be lost in silence. */
static void report_early_exit(void)
{
    if (!captured) {
        return;
    }

    captured = NULL;
    if (write_failure != 0) {
        message_error("clang cannot write a temporary file: %s", strerror(write_failure));
    } else {
        message_error("clang gave up; -v shows why");
    }
}

/* Or what one command prints would come out during another, or at the end. */
static bool unbuffer_llvm_stdout(void)
{
    stream_getter *get_stdout = (stream_getter *)dlsym(RTLD_DEFAULT, stdout_symbol);
    buffer_setter *set_buffer = (buffer_setter *)dlsym(RTLD_DEFAULT, buffer_symbol);
    if (get_stdout && set_buffer) {
        set_buffer(get_stdout(), NULL, 0, 0);
    }
    return get_stdout && set_buffer;
}

bool inside_prepare(void)
{
    clang_main = (entry_point *)dlsym(RTLD_DEFAULT, entry_symbol);
    return clang_main && unbuffer_llvm_stdout() && atexit(report_early_exit) == 0;
}

static bool is_this_program(const char *path)
{
    struct stat own;
    struct stat other;
    return stat("/proc/self/exe", &own) == 0 && stat(path, &other) == 0 &&
           own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

static bool call_clang(const struct command *command)
{
    /* A stage must give its memory back, for the next one to use. */
    struct command tidy = {0};
    command_extend(&tidy, command);
    if (command_find(&tidy, "-cc1") == 1) {
        command_remove_all(&tidy, "-disable-free", 1);
    }

    /* Only now that our signal handlers are in place: LLVM's pass on to those that they find. */
    LLVMEnablePrettyStackTrace();
    fflush(NULL);
    int code =
        clang_main((int)tidy.count, tidy.words, &(struct tool_context){.path = tidy.words[0]});
    command_destroy(&tidy);
    return code == 0;
}

static bool call_clang_into(const struct command *command, const char *log)
{
    FILE *stream = fopen(log, "we");
    if (!stream) {
        return message_error("cannot write '%s': %s", log, strerror(errno));
    }

    captured = stream;
    bool succeeded = call_clang(command);
    captured = NULL;

    bool is_incomplete = ferror(stream);
    if (fclose(stream) != 0 || is_incomplete) {
        return message_error("cannot write '%s': %s", log, strerror(errno));
    }
    return succeeded;
}

bool inside_run(const struct command *command, const char *log, bool *succeeded)
{
    if (!is_this_program(command->words[0]) || command_has_any(command, lasting_options)) {
        return false;
    }
    *succeeded = log ? call_clang_into(command, log) : call_clang(command);
    return true;
}
