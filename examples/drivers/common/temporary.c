/*
 * Keeps a list of the live temporary files for the exit and signal handlers. Signals are blocked
 * while the list changes, so a handler never sees it half done or misses a file.
 */
#include "common/temporary.h"

#include <dirent.h>
#include <fcntl.h>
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

/* Uses system calls alone: readdir allocates, which a signal handler must not. */
static void empty_directory(int directory)
{
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t length; (length = getdents64(directory, entries, sizeof entries)) > 0;) {
        for (ssize_t offset = 0; offset < length;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + offset);
            unlinkat(directory, entry->d_name, 0);
            offset += entry->d_reclen;
        }
    }
}

static void remove_path(const char *path)
{
    int directory = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (directory < 0) {
        unlink(path);
        return;
    }

    empty_directory(directory);
    close(directory);
    rmdir(path);
}

static void remove_live_files(void)
{
    for (const struct temporary *file = live_files; file; file = file->next) {
        remove_path(file->path);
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

static bool make_file(char *pattern, const char *suffix)
{
    int descriptor = mkstemps(pattern, (int)strlen(suffix));
    return descriptor >= 0 && close(descriptor) == 0;
}

/* Without a suffix, it makes a directory. */
static struct temporary *create(const char *parent, const char *suffix)
{
    struct temporary *file = malloc(sizeof *file);
    if (!file) {
        return NULL;
    }
    snprintf(file->path, sizeof file->path, "%s/caif-XXXXXX%s", parent, suffix ? suffix : "");

    install_handlers();
    sigset_t before = block_signals();
    if (suffix ? make_file(file->path, suffix) : mkdtemp(file->path) != NULL) {
        file->next = live_files;
        live_files = file;
    } else {
        free(file);
        file = NULL;
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return file;
}

struct temporary *temporary_create(const char *directory, const char *suffix)
{
    return create(directory, suffix);
}

struct temporary *temporary_create_directory(const char *parent)
{
    return create(parent, NULL);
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
    remove_path(file->path);
    sigprocmask(SIG_SETMASK, &before, NULL);
    free(file);
}

void temporary_set_writer(pid_t child)
{
    writer = child;
}
