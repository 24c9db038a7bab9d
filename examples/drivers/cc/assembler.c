/* Runs clang -cc1as with those of a compiler job's options that clang itself would give it. */
#include "cc/assembler.h"

#include "jobs/job.h"

#include <fnmatch.h>

static const struct assembler_option {
    const char *name;
    const char *value; /* For the word that follows; NULL if there is none. */
} assembler_options[] = {
    {"--compress-debug-sections*", NULL},
    {"--crel", NULL},
    {"--gsframe", NULL},
    {"-dwarf-version=*", NULL},
    {"-fdebug-compilation-dir=*", NULL},
    {"-femit-dwarf-unwind=*", NULL},
    {"-gdwarf64", NULL},
    {"-main-file-name", "*"},
    {"-mllvm", "-riscv-*"}, /* Others may belong to a plugin, which the assembler lacks. */
    {"-mnoexecstack", NULL},
    {"-mrelax-all", NULL},
    {"-mrelocation-model", "*"},
    {"-msave-temp-labels", NULL},
    {"-split-dwarf-output", "*"},
    {"-target-abi", "*"},
    {"-target-cpu", "*"},
    {"-target-feature", "*"},
    {"-triple", "*"},
    {0},
};

const char *assembler_obstacle(const struct command *job)
{
    /* LLVM knows which distances the linker may change only if it writes the object itself. */
    if (command_find(job, "-split-dwarf-file") && job_has_feature(job, "relax")) {
        return "-gsplit-dwarf needs -mno-relax for that";
    }
    return NULL;
}

void assembler_split_off(struct command *job)
{
    command_replace(job, command_find(job, "-emit-obj"), "-S");
    command_remove_all(job, "-fno-verbose-asm", 1);
    command_remove_all(job, "-split-dwarf-output", 2);
}

/* How many words, from the first of `words` on, are an option of the assembler. */
static size_t option_length(char *const *words)
{
    for (const struct assembler_option *option = assembler_options; option->name; option++) {
        if (fnmatch(option->name, words[0], 0) != 0) {
            continue;
        }
        if (!option->value) {
            return 1;
        }
        return words[1] && fnmatch(option->value, words[1], 0) == 0 ? 2 : 0;
    }
    return 0;
}

bool assembler_run(const struct workspace *workspace, const struct command *job, const char *text,
                   const char *object)
{
    struct command stage = {0};
    command_append(&stage, job->words[0]);
    command_parse_line(&stage, "-cc1as -filetype obj -o");
    command_append(&stage, object);

    for (size_t position = JOB_FIRST_OPTION; position < job->count;) {
        size_t length = option_length(&job->words[position]);
        for (size_t index = 0; index < length; index++) {
            command_append(&stage, job->words[position + index]);
        }
        position += length ? length : 1;
    }
    command_append(&stage, text);

    if (workspace->verbose) {
        command_print(&stage, 0, stderr);
    }
    bool done = process_capture(workspace, &stage, workspace->verbose ? NULL : "/dev/null");
    command_destroy(&stage);
    return done;
}
