/*
 * Keeps a list of the live temporary files for the exit and signal handlers. Signals are blocked
 * while the list changes, so a handler never sees it half done or misses a file.
 */
#include "common/temporary.h"

#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct temporary {
    struct temporary *next;
    char path[PATH_MAX];
};

static struct temporary *live_files;
static volatile sig_atomic_t writer;

static void remove_live_files(void)
{
    for (const struct temporary *file = live_files; file; file = file->next) {
        unlink(file->path);
    }
}

static void clean_up_and_die(int number)
{
    if (writer && kill(writer, SIGTERM) == 0) {
        waitpid(writer, NULL, 0);
    }
    remove_live_files();
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that is ignored, as under nohup, or that has a handler, is left as it is. */
static void catch_if_fatal(int number)
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
        action.sa_handler = clean_up_and_die;
        sigfillset(&action.sa_mask);
        sigaction(number, &action, NULL);
    }
}

static void install_handlers(void)
{
    static const int signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGALRM,
                                  SIGXCPU, SIGXFSZ, SIGABRT, SIGSEGV, SIGBUS,  SIGILL};
    static bool installed;
    if (installed) {
        return;
    }

    for (size_t index = 0; index < sizeof signals / sizeof *signals; index++) {
        catch_if_fatal(signals[index]);
    }
    installed = atexit(remove_live_files) == 0;
}

static sigset_t block_signals(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static bool create_and_list(struct temporary *file, const char *directory, const char *suffix)
{
    snprintf(file->path, sizeof file->path, "%s/caif-XXXXXX%s", directory, suffix);
    int descriptor = mkstemps(file->path, (int)strlen(suffix));
    if (descriptor < 0) {
        return false;
    }

    close(descriptor);
    file->next = live_files;
    live_files = file;
    return true;
}

struct temporary *temporary_create(const char *directory, const char *suffix)
{
    struct temporary *file = malloc(sizeof *file);
    if (!file) {
        return NULL;
    }

    install_handlers();
    sigset_t before = block_signals();
    if (!create_and_list(file, directory, suffix)) {
        free(file);
        file = NULL;
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return file;
}

const char *temporary_path(const struct temporary *file)
{
    return file->path;
}

void temporary_destroy(struct temporary *file)
{
    if (!file) {
        return;
    }

    sigset_t before = block_signals();
    struct temporary **link = &live_files;
    while (*link != file) {
        link = &(*link)->next;
    }
    *link = file->next;
    unlink(file->path);
    sigprocmask(SIG_SETMASK, &before, NULL);
    free(file);
}

void temporary_set_writer(pid_t child)
{
    writer = child;
}
