#include "common/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define QUIET_SECONDS 1.0
#define REFRESH_SECONDS 0.25

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"
#define ERASE_RIGHT "\033[K"

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool is_in_background(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

void progress_start(struct progress *progress)
{
    const char *terminal = getenv("TERM");
    double now = now_seconds();
    *progress = (struct progress){
        .is_enabled = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
        .start_seconds = now,
        .due_seconds = now + QUIET_SECONDS,
    };
}

double progress_seconds(const struct progress *progress)
{
    return now_seconds() - progress->start_seconds;
}

bool progress_is_due(const struct progress *progress)
{
    return progress->is_enabled && now_seconds() >= progress->due_seconds && !is_in_background();
}

void progress_show(struct progress *progress, const char *text)
{
    fprintf(stderr, SAVE_CURSOR WRAP_OFF ERASE_RIGHT "  [%s, %.0f s]" WRAP_ON RESTORE_CURSOR, text,
            progress_seconds(progress));
    progress->is_shown = true;
    progress->due_seconds = now_seconds() + REFRESH_SECONDS;
}

void progress_hide(struct progress *progress)
{
    if (progress->is_shown && !is_in_background()) {
        fputs(ERASE_RIGHT, stderr);
    }
    progress->is_shown = false;
    progress->due_seconds = now_seconds() + QUIET_SECONDS;
}

/* What goes into a pipe may come out on the terminal, as with `| tee`. */
static bool is_pipe(int descriptor)
{
    struct stat file;
    return fstat(descriptor, &file) == 0 && (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode));
}

void progress_make_way(struct progress *progress, int descriptor, bool is_write)
{
    if (progress->is_enabled && (isatty(descriptor) || (is_write && is_pipe(descriptor)))) {
        progress_hide(progress);
    }
}
