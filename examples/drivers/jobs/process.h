/*
 * Runs programs, without a shell, in a workspace: a private directory that takes every
 * intermediate file and goes when this program ends, in whatever way.
 */
#ifndef JOBS_PROCESS_H
#define JOBS_PROCESS_H

#include "jobs/command.h"

#include <limits.h>

/*
 * Runs a command without starting a process, with its output in the file `log` unless that is NULL.
 * False if it is not a command that it can run; else `*succeeded` tells how that went.
 */
typedef bool process_shortcut(const struct command *command, const char *log, bool *succeeded);

struct workspace {
    process_shortcut *shortcut; /* May be NULL. */
    struct temporary *directory;
    bool verbose; /* Print each command before it runs. */
};

struct path {
    char text[PATH_MAX];
};

/* Creates the directory under TMPDIR, and makes it the TMPDIR of every child. */
bool workspace_open(struct workspace *workspace);

struct path workspace_path(const struct workspace *workspace, const char *name);

/* Accepts a workspace that is not open. */
void workspace_close(struct workspace *workspace);

/* Runs a command to its end. If it fails, either it or this function has said why. */
bool process_run(const struct workspace *workspace, const struct command *command);

/* Likewise, but unannounced, and with its stdout and stderr in the file `log`. */
bool process_capture(const struct workspace *workspace, const struct command *command,
                     const char *log);

/*
 * Makes a limit on file size an error of the write, here and in the tools that are started.
 * Ignoring the signal would not do: clang installs a handler that takes it for a crash.
 */
void process_hold_size_signal(void);

#endif
