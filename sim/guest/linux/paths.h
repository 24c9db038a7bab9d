/*
 * The guest's view of the file system. Every path that a guest names passes through here on its
 * way to the host. The host's own working directory and umask are never changed.
 */
#ifndef GUEST_LINUX_PATHS_H
#define GUEST_LINUX_PATHS_H

#include <limits.h>
#include <sys/types.h>

#include "support/common.h"

struct guest;

struct paths {
    int working_directory; /* A host descriptor. */
    mode_t umask;
    char executable[PATH_MAX]; /* Absolute, and free of symbolic links. */
};

/* The first two arguments of one of the host's *at calls. */
struct host_path {
    int directory;
    char text[PATH_MAX];
    bool is_executable_link; /* The guest said /proc/self/exe. */
    bool is_random;          /* The guest said /dev/random or /dev/urandom. */
};

/* Returns 0 or the host's error number. Either way, `paths` needs paths_release. */
int paths_initialize(struct paths *paths, const char *executable);
void paths_release(struct paths *paths);

/* Resolves the string at `address` from a guest descriptor or AT_FDCWD. Returns 0 or -errno. */
int64_t path_resolve(struct guest *guest, uint64_t directory, uint64_t address,
                     struct host_path *path);

static inline mode_t creation_mode(const struct paths *paths, uint64_t requested)
{
    return requested & 07777 & ~paths->umask;
}

#endif
