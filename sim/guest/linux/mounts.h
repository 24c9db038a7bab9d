/*
 * All that exists for a guest: a table of the host's files and folders, and where it sees each.
 *
 * Every path here is absolute and has no symbolic link, dot or final slash; so the root is "".
 */
#ifndef GUEST_LINUX_MOUNTS_H
#define GUEST_LINUX_MOUNTS_H

#include <sys/stat.h>

#include "guest/guest.h"
#include "support/vector.h"

enum mount_kind {
    MOUNT_READ_ONLY,
    MOUNT_WRITABLE,
    MOUNT_SYSROOT,   /* Read-only, and beneath all the others. */
    MOUNT_TEMPORARY, /* Writable. Its host folder is made when it is first needed. */
    MOUNT_DEVICE,    /* May be opened for writing, but not otherwise changed. */
    MOUNT_RANDOM,    /* A device that is read from the guest's generator. */
    MOUNT_LINK,      /* A symbolic link, whose `host` is its target. */
    MOUNT_EMPTY,     /* Holds nothing but other mounts. */
};

struct mount {
    enum mount_kind kind;
    const char *guest;
    const char *host;
};

struct mounts {
    struct arena arena;
    VECTOR(struct mount) table; /* It does not grow once it is built. The root comes first. */
    const char *start;          /* The first working directory. It need not be in any mount. */
    struct stat executable;
};

/* `mounts` must be zeroed, and needs mounts_release even if memory ran out, which yields false. */
bool mounts_initialize(struct mounts *mounts, const struct guest_setup *setup);

/* Also removes the temporary folder. */
void mounts_release(struct mounts *mounts);

/* The innermost mount that holds a guest's path. There always is one. */
struct mount *mounts_find(struct mounts *mounts, const char *path);

/* Whether a guest's path is that of a mount or of the start, or lies on the way to one. */
bool mounts_lie_below(const struct mounts *mounts, const char *path);

/* Whether moving or removing a host's path would take a mount's files with it. */
bool mounts_rest_on(const struct mounts *mounts, const char *host);

/* Makes the host's folder behind a MOUNT_TEMPORARY. Returns 0 or -errno. */
int mounts_make_temporary(struct mounts *mounts, struct mount *mount);

/* What follows `folder` in `path`: nothing, or a slash and more. NULL if it lies elsewhere. */
const char *path_within(const char *path, const char *folder);

#endif
