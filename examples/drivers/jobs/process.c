/* Starts child processes and waits for them. */
#include "jobs/process.h"

#include "common/message.h"
#include "common/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool workspace_open(struct workspace *workspace)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) {
        parent = P_tmpdir;
    }

    workspace->directory = temporary_create_directory(parent);
    if (!workspace->directory) {
        return message_error("cannot make a temporary directory in '%s': %s", parent,
                             strerror(errno));
    }

    signal(SIGCHLD, SIG_DFL); /* If our parent ignores it, we would never learn an exit code. */
    return setenv("TMPDIR", temporary_path(workspace->directory), 1) == 0 ||
           message_error("out of memory");
}

struct path workspace_path(const struct workspace *workspace, const char *name)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", temporary_path(workspace->directory), name);
    return path;
}

void workspace_close(struct workspace *workspace)
{
    temporary_destroy(workspace->directory);
    workspace->directory = NULL;
}

void process_hold_size_signal(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &signals, NULL);
}

/* Returns 0 or an errno value. */
static int spawn(pid_t *child, char *const *words, const char *log)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (log) {
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
                                         0600);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    }

    /* Opening an output makes us ignore these, which is no wish of the user's. */
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    int error = posix_spawnp(child, words[0], &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* For a command that is too long for the kernel. Compilers and linkers all take "@FILE". */
static int spawn_with_response_file(pid_t *child, const struct workspace *workspace,
                                    const struct command *command, const char *log)
{
    struct path path = workspace_path(workspace, "arguments");
    FILE *stream = fopen(path.text, "we");
    if (!stream) {
        return errno;
    }
    command_print(command, 1, stream);
    bool incomplete = ferror(stream);
    if (fclose(stream) != 0 || incomplete) {
        return E2BIG;
    }

    char reference[sizeof path.text + 1];
    snprintf(reference, sizeof reference, "@%s", path.text);
    return spawn(child, (char *[]){command->words[0], reference, NULL}, log);
}

static bool wait_for(pid_t child, const char *program)
{
    int status;
    temporary_set_writer(child);
    bool ended = waitpid(child, &status, 0) == child;
    temporary_set_writer(0);

    if (!ended) {
        return message_error("cannot wait for '%s': %s", program, strerror(errno));
    }
    if (WIFSIGNALED(status)) {
        return message_error("'%s' died: %s", program, strsignal(WTERMSIG(status)));
    }
    return WEXITSTATUS(status) == 0;
}

/* A tool that cannot write its messages has no way to say so. Adding a terminator finds out. */
static void report_if_full(const char *log)
{
    int descriptor = open(log, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor < 0) {
        return;
    }

    if (write(descriptor, "", 1) < 0) {
        message_error("cannot write '%s': %s", log, strerror(errno));
    }
    close(descriptor);
}

bool process_capture(const struct workspace *workspace, const struct command *command,
                     const char *log)
{
    bool succeeded;
    if (workspace->shortcut && workspace->shortcut(command, log, &succeeded)) {
        return succeeded;
    }

    pid_t child = 0;
    int error = spawn(&child, command->words, log);
    if (error == E2BIG) {
        error = spawn_with_response_file(&child, workspace, command, log);
    }

    if (error) {
        return message_error("cannot run '%s': %s", command->words[0], strerror(error));
    }

    succeeded = wait_for(child, command->words[0]);
    if (!succeeded && log) {
        report_if_full(log);
    }
    return succeeded;
}

bool process_run(const struct workspace *workspace, const struct command *command)
{
    if (workspace->verbose) {
        command_print(command, 0, stderr);
    }
    return process_capture(workspace, command, NULL);
}
