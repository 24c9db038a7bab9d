/* Recognises jobs by their words, and has them write a draft: clang deletes what it fails on. */
#include "jobs/job.h"

#include "common/message.h"
#include "common/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct action {
    const char *option;
    enum job_product product;
} actions[] = {
    {"-emit-llvm-bc", JOB_BITCODE}, {"-emit-llvm", JOB_TEXT_IR}, {"-emit-obj", JOB_OBJECT},
    {"-S", JOB_ASSEMBLY},           {NULL, JOB_OTHER},
};

static const struct action *find_action(const struct command *job)
{
    const struct action *action = actions;
    while (action->option && !command_find(job, action->option)) {
        action++;
    }
    return action;
}

enum job_product job_product(const struct command *job)
{
    return command_find(job, "-cc1") == 1 ? find_action(job)->product : JOB_OTHER;
}

bool job_is_link(const struct command *job)
{
    return command_find(job, "elf64lriscv") || command_find(job, "elf32lriscv");
}

void job_stop_at_bitcode(struct command *job)
{
    command_replace(job, command_find(job, find_action(job)->option), "-emit-llvm-bc");
}

const char *job_value(const struct command *job, const char *option)
{
    size_t position = command_find(job, option);
    return position ? job->words[position + 1] : NULL;
}

bool job_has_feature(const struct command *job, const char *name)
{
    for (size_t position = job->count; position-- > 1;) {
        const char *word = job->words[position];
        if (strcmp(job->words[position - 1], "-target-feature") == 0 && *word &&
            strcmp(word + 1, name) == 0) {
            return *word == '+';
        }
    }
    return false;
}

const char *job_input(const struct command *job)
{
    return job->words[job->count - 1];
}

bool job_run_into(const struct workspace *workspace, const struct command *job, const char *draft)
{
    struct command redirected = {0};
    command_extend(&redirected, job);
    command_replace(&redirected, command_find(job, "-o") + 1, draft);

    unlink(draft); /* An earlier job's must not pass for this one's. */
    bool done = process_run(workspace, &redirected);
    command_destroy(&redirected);
    return done;
}

static bool copy(FILE *from, FILE *to)
{
    char block[BUFSIZ];
    while (!feof(from) && !ferror(from)) {
        fwrite(block, 1, fread(block, 1, sizeof block, from), to);
    }
    return !ferror(from);
}

bool job_publish(const char *draft, const char *path)
{
    FILE *stream = fopen(draft, "re");
    if (!stream) {
        /* Some jobs succeed and write nothing, such as a link with -Wl,--version. */
        return errno == ENOENT || message_error("cannot read '%s': %s", draft, strerror(errno));
    }

    struct output output;
    bool copied = output_open(&output, path) &&
                  (copy(stream, output.stream) || message_error("cannot read '%s'", draft));
    struct stat file;
    if (copied && fstat(fileno(stream), &file) == 0 && (file.st_mode & S_IXUSR)) {
        output_make_executable(&output);
    }
    fclose(stream);

    bool published = copied && output_commit(&output);
    output_abandon(&output);
    return published;
}

/* These make a linker use its output's name for more than the output. */
static bool needs_real_name(const struct command *job)
{
    return command_find(job, "--dependency-file*") || command_find(job, "--save-temps*");
}

bool job_run(const struct workspace *workspace, const struct command *job)
{
    const char *path = job_value(job, "-o");
    if (!path || strcmp(path, "-") == 0 || needs_real_name(job)) {
        return process_run(workspace, job);
    }

    struct path draft = workspace_path(workspace, "output");
    return job_run_into(workspace, job, draft.text) && job_publish(draft.text, path);
}
