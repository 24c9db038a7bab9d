/*
 * The sandbox's one gate: every path that a guest names is resolved here.
 *
 * We follow each name, `..` and symbolic link ourselves, within the guest's mounts. The host only
 * ever sees the result, which lies in a mount and has no link before its last name; callers must
 * not let the host follow that one. The host's working directory and umask are never changed.
 */
#ifndef GUEST_LINUX_PATHS_H
#define GUEST_LINUX_PATHS_H

#include <limits.h>

#include "guest/linux/descriptors.h"
#include "guest/linux/mounts.h"

struct paths {
    struct mounts mounts;
    struct descriptor working_directory; /* If it is not open, `working_text` names it. */
    char working_text[PATH_MAX];
    mode_t umask;
};

enum place_kind {
    PLACE_MISSING, /* Only the last name is missing. */
    PLACE_FILE,    /* Anything in a mount, and so on the host. */
    PLACE_PASSAGE, /* A folder on the way to a mount. It can be passed, but not opened. */
    PLACE_LINK,    /* A symbolic link of our own making. `host` is its target. */
    PLACE_STREAM,  /* A descriptor that has no path, named through /proc/self/fd. */
};

struct place {
    enum place_kind kind;
    const struct mount *mount;
    const struct descriptor *stream; /* Of a PLACE_STREAM. */
    struct stat status;              /* Zeroed if it is missing. */
    bool is_writable;
    bool is_pinned; /* A mount depends on it, so it may be neither moved nor removed. */
    char guest[PATH_MAX];
    char host[PATH_MAX];
};

/* What to do when the last name is that of a symbolic link. */
enum last_link {
    LINK_FOLLOW,
    LINK_KEEP,  /* Unless a slash comes after it. */
    LINK_ENTRY, /* Always keep it: the caller makes, moves or removes the name itself. */
};

/* `paths` must be zeroed, and needs paths_release even if memory ran out, which yields false. */
bool paths_initialize(struct paths *paths, const struct guest_setup *setup);
void paths_release(struct paths *paths);

/* All of these return 0 or -errno. */

/* Resolves `text` from a guest's descriptor, or from AT_FDCWD. */
int64_t path_walk(struct guest *guest, int directory, const char *text, enum last_link last,
                  struct place *place);

/* The same for a string in the guest's memory. */
int64_t path_resolve(struct guest *guest, uint64_t directory, uint64_t address, enum last_link last,
                     struct place *place);

/* The guest's path for what a descriptor has open now, which may have moved since. */
int64_t path_of_descriptor(const struct descriptor *descriptor, char text[PATH_MAX]);

int64_t path_of_working_directory(const struct paths *paths, char text[PATH_MAX]);

/* Gives the target of a place that is a symbolic link. */
int64_t place_read_link(const struct place *place, char target[PATH_MAX]);

static inline mode_t creation_mode(const struct paths *paths, uint64_t requested)
{
    return requested & 07777 & ~paths->umask;
}

#endif
