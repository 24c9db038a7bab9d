/* caif hints collect: builds a program that counts its branches, runs it, and keeps the counts. */
#include "caif/subcommands.h"
#include "common/input.h"
#include "common/message.h"
#include "common/output.h"
#include "jobs/process.h"

#include <caif/hints.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "usage: caif hints collect -o FILE [OPTION...] CLANG_ARG... [-- PROGRAM_ARG...]\n"
    "\n"
    "Builds a program from C or C++ sources, by default at -O3, runs it in this folder, and\n"
    "writes the words and the counts of its branches to a file for 'caif hints train' or 'eval'.\n"
    "\n"
    "  -o FILE           where to write\n"
    "  --name NAME       what the file calls the program (default: FILE without its suffix)\n"
    "  --runner COMMAND  what runs it, such as qemu-riscv64 (default: fusesim run --functional)\n"
    "  --any-exit-code   keep the counts even if the program's exit code is not 0\n"
    "\n"
    "For a program with its own build system, use 'caif-cc -fcaif-hints-collect=FILE'.\n"
    "\n"
    "Example: caif hints collect -o zip.branches zip.c util.c -Iinclude -- input.txt\n";

static const char *const cxx_sources[] = {"[!-]*.cc", "[!-]*.cpp", "[!-]*.cxx", "[!-]*.c++",
                                          "[!-]*.C",  "[!-]*.ii",  NULL};

struct request {
    const char *output_path;
    const char *name;
    const char *runner;
    bool takes_any_exit_code;
    bool wants_help;
    bool wants_version;
    struct command compiler_words;
    char **program_words; /* They end in NULL. */
};

struct collection {
    const struct request *request;
    struct workspace workspace;
    struct path program;
    struct path counts;
};

/* Takes "OPTION VALUE", "OPTION=VALUE" or "-oVALUE". A missing value is an empty one. */
static bool take_value(char ***words, const char *option, const char **value)
{
    const char *rest = after_prefix(**words, option);
    bool is_letter = option[1] != '-';
    if (rest && *rest && (*rest == '=' || is_letter)) {
        *value = rest + (*rest == '=');
        return true;
    }
    if (rest && !*rest) {
        *value = (*words)[1] ? *++*words : "";
        return true;
    }
    return false;
}

/* Any word that is not ours is the compiler's, so getopt is of no use. */
static void sort_words(struct request *request, char **words)
{
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0) {
            request->wants_help = true;
        } else if (strcmp(*words, "--version") == 0) {
            request->wants_version = true;
        } else if (strcmp(*words, "--any-exit-code") == 0) {
            request->takes_any_exit_code = true;
        } else if (!take_value(&words, "-o", &request->output_path) &&
                   !take_value(&words, "--name", &request->name) &&
                   !take_value(&words, "--runner", &request->runner)) {
            command_append(&request->compiler_words, *words);
        }
    }
    request->program_words = *words ? words + 1 : words;
}

static bool check_request(const struct request *request)
{
    const char *path = request->output_path;
    if (!path || !*path || strcmp(path, "-") == 0) {
        return message_error("expected -o and a file, since stdout is the program's");
    }
    if (request->compiler_words.count == 0) {
        return message_error("expected a source file; see 'caif hints collect --help'");
    }
    if (request->name && (!*request->name || strchr(request->name, '/'))) {
        return message_error("--name needs a name without a '/'");
    }
    if (request->runner && !request->runner[strspn(request->runner, " \t\r\n")]) {
        return message_error("--runner needs a command");
    }

    bool spares = true;
    for (size_t index = 0; spares && index < request->compiler_words.count; index++) {
        spares = output_spares(path, request->compiler_words.words[index]);
    }
    for (char **word = request->program_words; spares && *word; word++) {
        spares = output_spares(path, *word);
    }
    return spares;
}

/* The toolkit's commands share a folder. */
static void append_sibling(struct command *command, const char *name)
{
    char self[PATH_MAX];
    if (realpath("/proc/self/exe", self)) {
        command_append_format(command, "%.*s%s", (int)(basename(self) - self), self, name);
    } else {
        command_append(command, name);
    }
}

static bool has_cxx_source(const struct command *words)
{
    size_t index = 0;
    while (index < words->count && !is_one_of(words->words[index], cxx_sources)) {
        index++;
    }
    return index < words->count;
}

/* The branches are counted before libcaif's own passes, so those would only take time. */
static bool build_program(const struct collection *self)
{
    const struct command *words = &self->request->compiler_words;
    struct command compiler = {0};
    append_sibling(&compiler, has_cxx_source(words) ? "caif-c++" : "caif-cc");
    command_parse_line(&compiler, "-O3 -fcaif-set=level=off -fcaif-no-schedule -o");
    command_append(&compiler, self->program.text);
    command_append_format(&compiler, "-fcaif-hints-collect=%s", self->counts.text);
    command_extend(&compiler, words);
    command_append(&compiler, "-lm");

    bool is_built = process_run(&self->workspace, &compiler);
    command_destroy(&compiler);
    return is_built || message_error("cannot build the program");
}

static bool run_program(const struct collection *self)
{
    const struct request *request = self->request;
    struct command runner = {0};
    if (request->runner) {
        command_parse_line(&runner, request->runner + strspn(request->runner, " \t\r\n"));
    } else {
        append_sibling(&runner, "fusesim");
        command_parse_line(&runner, "run --functional --json /dev/null --folder . --folder");
        command_append(&runner, workspace_path(&self->workspace, "").text);
    }
    command_append(&runner, self->program.text);
    for (char **word = request->program_words; *word; word++) {
        command_append(&runner, *word);
    }

    bool succeeded = process_run(&self->workspace, &runner);
    command_destroy(&runner);
    if (access(self->counts.text, F_OK) != 0) {
        return succeeded ? message_error("the program wrote no counts: it needs a branch compiled "
                                         "at -O1 or above, and must return from main or call exit")
                         : message_error("the run failed, and left no counts");
    }
    return succeeded || request->takes_any_exit_code ||
           message_error("the program's exit code is not 0; --any-exit-code keeps its counts");
}

/* A full disk may have cut the file short. */
static bool is_whole(const char *text, size_t size_bytes)
{
    caif_hints *hints;
    caif_status status = caif_hints_create(&hints);
    if (status != CAIF_OK) {
        return message_error("%s", caif_status_text(status));
    }
    bool is_read = caif_hints_add(hints, "the program's counts", text, size_bytes) == CAIF_OK ||
                   message_error("%s", caif_hints_error(hints));
    caif_hints_destroy(hints);
    return is_read;
}

static bool keep_counts(const struct collection *self, struct output *output)
{
    char *text;
    size_t size_bytes;
    bool is_read = input_read(self->counts.text, &text, &size_bytes) && is_whole(text, size_bytes);
    if (is_read) {
        fwrite(text, 1, size_bytes, output->stream);
    }
    free(text);
    return is_read && output_commit(output);
}

/* The compiler names the program after the file of counts, without its last suffix. */
static bool choose_paths(struct collection *self)
{
    const char *name = self->request->name;
    const char *suffix = NULL;
    if (!name) {
        name = basename(self->request->output_path);
        suffix = strrchr(name, '.');
    }
    size_t length = suffix && suffix > name ? (size_t)(suffix - name) : strlen(name);

    char file[NAME_MAX + 1];
    if (snprintf(file, sizeof file, "%.*s.branches", (int)length, name) > NAME_MAX) {
        return message_error("the program's name is too long; give a shorter one with --name");
    }
    self->counts = workspace_path(&self->workspace, file);
    self->program = workspace_path(&self->workspace, "program");
    return true;
}

static bool collect(const struct request *request)
{
    struct collection self = {.request = request};
    struct output output = {0};
    bool done = output_open(&output, request->output_path) && workspace_open(&self.workspace) &&
                choose_paths(&self) && build_program(&self) && run_program(&self) &&
                keep_counts(&self, &output);
    output_abandon(&output);
    workspace_close(&self.workspace);
    return done;
}

static bool answer(const struct request *request)
{
    if (request->wants_help) {
        return fputs(help, stdout) != EOF;
    }
    return request->wants_version ? print_version() : check_request(request) && collect(request);
}

bool run_hints_collect(char **words)
{
    struct request request = {0};
    sort_words(&request, words);
    bool done = answer(&request);
    command_destroy(&request.compiler_words);
    return done;
}
