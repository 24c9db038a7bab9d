/* Builds the table of mounts, and looks after the private temporary folder. */
#include "guest/linux/mounts.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The empty ones hide the host's own from a guest whose folder is the root. */
static const struct mount standard_mounts[] = {
    {MOUNT_TEMPORARY, "/tmp", NULL},
    {MOUNT_EMPTY, "/sys", NULL},
    {MOUNT_EMPTY, "/proc", NULL},
    {MOUNT_EMPTY, "/proc/self/fd", NULL},
    {MOUNT_EMPTY, "/dev", NULL},
    {MOUNT_DEVICE, "/dev/null", "/dev/null"},
    {MOUNT_DEVICE, "/dev/zero", "/dev/zero"},
    {MOUNT_DEVICE, "/dev/full", "/dev/full"},
    {MOUNT_RANDOM, "/dev/random", "/dev/null"},
    {MOUNT_RANDOM, "/dev/urandom", "/dev/null"},
    {MOUNT_LINK, "/dev/fd", "/proc/self/fd"},
    {MOUNT_LINK, "/dev/stdin", "/proc/self/fd/0"},
    {MOUNT_LINK, "/dev/stdout", "/proc/self/fd/1"},
    {MOUNT_LINK, "/dev/stderr", "/proc/self/fd/2"},
};

const char *path_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    bool is_within = strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
    return is_within ? path + length : NULL;
}

static const char *keep_path(struct mounts *mounts, const char *path)
{
    return strcmp(path, "/") == 0 ? "" : arena_copy_text(&mounts->arena, path, strlen(path));
}

static void add(struct mounts *mounts, enum mount_kind kind, const char *guest, const char *host)
{
    (void)VECTOR_PUSH(&mounts->arena, &mounts->table, (struct mount){kind, guest, host});
}

/* Shows a host's path under its own name, and returns that. */
static const char *add_in_place(struct mounts *mounts, enum mount_kind kind, const char *path)
{
    const char *kept = keep_path(mounts, path);
    add(mounts, kind, kept, kept);
    return kept;
}

bool mounts_initialize(struct mounts *mounts, const struct guest_setup *setup)
{
    const char *sysroot = setup->sysroot ? keep_path(mounts, setup->sysroot) : NULL;
    add(mounts, sysroot ? MOUNT_SYSROOT : MOUNT_EMPTY, "", sysroot);
    for (size_t index = 0; index < COUNT_OF(standard_mounts); index++) {
        (void)VECTOR_PUSH(&mounts->arena, &mounts->table, standard_mounts[index]);
    }
    for (size_t index = 0; index < setup->folder_count; index++) {
        const struct guest_folder *folder = &setup->folders[index];
        add_in_place(mounts, folder->is_writable ? MOUNT_WRITABLE : MOUNT_READ_ONLY, folder->path);
    }

    /* These two stay read-only inside a writable folder. A program may also have no path. */
    char path[PATH_MAX];
    if (sysroot) {
        add(mounts, MOUNT_READ_ONLY, sysroot, sysroot);
    }
    if (realpath(setup->path, path) && stat(path, &mounts->executable) == 0) {
        add(mounts, MOUNT_LINK, "/proc/self/exe", add_in_place(mounts, MOUNT_READ_ONLY, path));
    }

    mounts->start = realpath(".", path) ? keep_path(mounts, path) : "";
    return !mounts->arena.exhausted;
}

static bool sysroot_has_top_of(const struct mount *root, const char *path)
{
    if (root->kind != MOUNT_SYSROOT || !path[0]) {
        return false;
    }

    char host[PATH_MAX];
    struct stat status;
    int top_bytes = (int)(strchrnul(path + 1, '/') - path);
    int length = snprintf(host, sizeof host, "%s%.*s", root->host, top_bytes, path);
    return length < PATH_MAX && lstat(host, &status) == 0;
}

/* Of two mounts in one place, the later one counts. */
struct mount *mounts_find(struct mounts *mounts, const char *path)
{
    struct mount *root = mounts->table.items;
    struct mount *found = root;
    for (struct mount *mount = root; mount < root + mounts->table.count; mount++) {
        if (path_within(path, mount->guest) && strlen(mount->guest) >= strlen(found->guest)) {
            found = mount;
        }
    }

    /* A guest whose folder is the host's root still needs the sysroot's /lib. */
    return found != root && !found->guest[0] && sysroot_has_top_of(root, path) ? root : found;
}

bool mounts_lie_below(const struct mounts *mounts, const char *path)
{
    for (size_t index = 0; index < mounts->table.count; index++) {
        if (path_within(mounts->table.items[index].guest, path)) {
            return true;
        }
    }
    return path_within(mounts->start, path) != NULL;
}

bool mounts_rest_on(const struct mounts *mounts, const char *host)
{
    for (size_t index = 0; index < mounts->table.count; index++) {
        const struct mount *mount = &mounts->table.items[index];
        if (mount->host && path_within(mount->host, host)) {
            return true;
        }
    }
    return false;
}

int mounts_make_temporary(struct mounts *mounts, struct mount *mount)
{
    char *host = ARENA_NEW(&mounts->arena, char, PATH_MAX);
    if (!host) {
        return -ENOMEM;
    }

    const char *chosen = secure_getenv("TMPDIR");
    if (!(chosen && realpath(chosen, host)) && !realpath(P_tmpdir, host)) {
        return -errno;
    }
    size_t length = strlen(host);
    snprintf(host + length, PATH_MAX - length, "%sfusesim-XXXXXX", length > 1 ? "/" : "");
    if (!mkdtemp(host)) {
        return -errno;
    }
    mount->host = host;
    return 0;
}

static DIR *open_folder(int parent, const char *name)
{
    /* The guest may have locked itself, and so us, out. */
    fchmodat(parent, name, S_IRWXU, 0);
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor >= 0 ? fdopendir(descriptor) : NULL;
    if (descriptor >= 0 && !folder) {
        close(descriptor);
    }
    return folder;
}

/* Removes entries until one is a folder with contents, ".." when none is left, or NULL if stuck. */
static const char *remove_entries(DIR *folder, int descriptor)
{
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        const char *name = entry->d_name;
        bool is_dots = strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
        if (!is_dots && unlinkat(descriptor, name, 0) != 0 &&
            unlinkat(descriptor, name, AT_REMOVEDIR) != 0) {
            return errno == ENOTEMPTY ? name : NULL;
        }
    }
    return "..";
}

/* Holds one folder open at a time, since the guest chose how deep they nest. */
static void remove_tree(const char *path)
{
    DIR *folder = open_folder(AT_FDCWD, path);
    for (int64_t depth = 0; folder;) {
        int descriptor = dirfd(folder);
        const char *name = descriptor >= 0 ? remove_entries(folder, descriptor) : NULL;
        depth += name && strcmp(name, "..") == 0 ? -1 : 1;
        DIR *next = name && depth >= 0 ? open_folder(descriptor, name) : NULL;
        closedir(folder);
        folder = next;
    }
    rmdir(path);
}

void mounts_release(struct mounts *mounts)
{
    for (size_t index = 0; index < mounts->table.count; index++) {
        const struct mount *mount = &mounts->table.items[index];
        if (mount->kind == MOUNT_TEMPORARY && mount->host) {
            remove_tree(mount->host);
        }
    }
    arena_release(&mounts->arena);
}
