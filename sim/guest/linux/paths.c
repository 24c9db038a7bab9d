/* Path resolution, one name at a time. */
#include "guest/linux/paths.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "guest/linux/calls.h"

enum {
    MAX_LINKS = 40, /* As in Linux. */
    DEFAULT_UMASK = 022,
};

struct walk {
    struct guest *guest;
    struct place *place; /* How far it has come. */
    enum last_link last;
    unsigned links;
    const char *rest; /* What is left of `text`. */
    char text[PATH_MAX];
};

static int64_t join(char text[PATH_MAX], const char *first, const char *second)
{
    return snprintf(text, PATH_MAX, "%s%s", first, second) < PATH_MAX ? 0 : -ENAMETOOLONG;
}

static int64_t append(char text[PATH_MAX], const char *more, size_t bytes)
{
    size_t length = strlen(text);
    if (length + bytes >= PATH_MAX) {
        return -ENAMETOOLONG;
    }
    memcpy(text + length, more, bytes);
    text[length + bytes] = '\0';
    return 0;
}

bool paths_initialize(struct paths *paths, const struct guest_setup *setup)
{
    paths->umask = DEFAULT_UMASK;
    return mounts_initialize(&paths->mounts, setup) &&
           join(paths->working_text, paths->mounts.start, "") == 0;
}

void paths_release(struct paths *paths)
{
    descriptor_close(&paths->working_directory);
    mounts_release(&paths->mounts);
}

static void name_on_host(const struct descriptor *descriptor, char text[PATH_MAX])
{
    snprintf(text, PATH_MAX, "/proc/self/fd/%d", descriptor->host);
}

static int64_t read_host_link(const char *link, char target[PATH_MAX])
{
    int64_t length = host_result(readlink(link, target, PATH_MAX - 1));
    target[length < 0 ? 0 : length] = '\0';
    return length < 0 ? length : 0;
}

int64_t path_of_descriptor(const struct descriptor *descriptor, char text[PATH_MAX])
{
    char host[PATH_MAX];
    struct stat status;
    name_on_host(descriptor, text);
    if (!descriptor->mount || fstat(descriptor->host, &status) != 0 || status.st_nlink == 0 ||
        read_host_link(text, host) != 0) {
        return -ENOENT;
    }

    const char *rest = path_within(host, descriptor->mount->host);
    return rest ? join(text, descriptor->mount->guest, strcmp(rest, "/") == 0 ? "" : rest)
                : -ENOENT;
}

int64_t path_of_working_directory(const struct paths *paths, char text[PATH_MAX])
{
    return paths->working_directory.is_open ? path_of_descriptor(&paths->working_directory, text)
                                            : join(text, paths->working_text, "");
}

int64_t place_read_link(const struct place *place, char target[PATH_MAX])
{
    if (!S_ISLNK(place->status.st_mode)) {
        return place->kind == PLACE_MISSING ? -ENOENT : -EINVAL;
    }
    return place->kind == PLACE_LINK ? join(target, place->host[0] ? place->host : "/", "")
                                     : read_host_link(place->host, target);
}

static int64_t invent(struct place *place, enum place_kind kind)
{
    place->kind = kind;
    place->status.st_mode = kind == PLACE_LINK ? S_IFLNK | 0777 : S_IFDIR | 0111;
    place->status.st_nlink = 1;
    return 0;
}

/* An entry of /proc/self/fd is a link to the descriptor's path, if it has one. */
static int64_t look_at_descriptor(struct guest *guest, const char *digits, struct place *place)
{
    char *end;
    uint32_t number = min_u64(strtoull(digits, &end, 10), MAX_DESCRIPTORS);
    const struct descriptor *descriptor = descriptor_find(&guest->descriptors, number);
    if (*end || !descriptor) {
        return -ENOENT;
    }
    if (descriptor->mount) {
        invent(place, PLACE_LINK);
        return path_of_descriptor(descriptor, place->host);
    }

    place->kind = PLACE_STREAM;
    place->stream = descriptor;
    name_on_host(descriptor, place->host);
    bool is_usable = fstat(descriptor->host, &place->status) == 0;
    return is_usable && !S_ISDIR(place->status.st_mode) ? 0 : -ENOENT;
}

static int64_t look_on_host(struct mounts *mounts, struct mount *mount, struct place *place)
{
    const char *rest = path_within(place->guest, mount->guest);
    int64_t error = mount->host ? 0 : mounts_make_temporary(mounts, mount);
    error = error ? error : join(place->host, mount->host, mount->host[0] || rest[0] ? rest : "/");
    if (error) {
        return error;
    }

    error = host_result(lstat(place->host, &place->status));
    if (error && mounts_lie_below(mounts, place->guest)) {
        return invent(place, PLACE_PASSAGE);
    }

    bool is_executable = !error && place->status.st_ino == mounts->executable.st_ino &&
                         place->status.st_dev == mounts->executable.st_dev;
    place->kind = error ? PLACE_MISSING : PLACE_FILE;
    place->is_pinned =
        mounts_rest_on(mounts, place->host) || mounts_lie_below(mounts, place->guest);
    place->is_writable =
        (mount->kind == MOUNT_WRITABLE || mount->kind == MOUNT_TEMPORARY) && !is_executable;

    /* What the sysroot lacks is outside every mount, so it cannot be made either. */
    return error == -ENOENT && mount->kind != MOUNT_SYSROOT ? 0 : error;
}

/* Fills in a place from its guest path. */
static int64_t look(struct guest *guest, struct place *place, bool is_last)
{
    struct mounts *mounts = &guest->paths.mounts;
    struct mount *mount = mounts_find(mounts, place->guest);
    place->mount = mount;
    place->status = (struct stat){0};
    place->is_writable = false;
    place->is_pinned = true;

    const char *number = path_within(place->guest, "/proc/self/fd");
    if (number && number[0]) {
        return look_at_descriptor(guest, number + 1, place);
    }
    if (mount->kind == MOUNT_LINK) {
        invent(place, PLACE_LINK);
        return join(place->host, mount->host, "");
    }

    bool is_on_the_way = mounts_lie_below(mounts, place->guest);
    if (mount->kind == MOUNT_EMPTY) {
        return is_on_the_way ? invent(place, PLACE_PASSAGE) : -ENOENT;
    }

    /* Passing through /tmp to a folder is no reason to make the private one. */
    bool only_passes = mount->kind == MOUNT_TEMPORARY && is_on_the_way && !is_last;
    return only_passes ? invent(place, PLACE_PASSAGE) : look_on_host(mounts, mount, place);
}

static void go_up(struct place *place)
{
    char *slash = strrchr(place->guest, '/');
    if (slash) {
        *slash = '\0';
    }
}

/* Puts a link's target in the place of its name. */
static int64_t follow_link(struct walk *walk)
{
    char target[PATH_MAX];
    int64_t error = ++walk->links > MAX_LINKS ? -ELOOP : place_read_link(walk->place, target);
    error = error ? error : append(target, walk->rest, strlen(walk->rest));
    if (error) {
        return error;
    }

    go_up(walk->place);
    if (target[0] == '/') {
        walk->place->guest[0] = '\0';
    }
    walk->rest = walk->text;
    return join(walk->text, target, "");
}

/* The host knows best what a final dot or slash means to each call, so it gets to see them. */
static int64_t finish(const struct walk *walk, bool ends_in_dots)
{
    struct place *place = walk->place;
    if (walk->last == LINK_ENTRY && ends_in_dots) {
        return append(place->host, "/.", 2);
    }
    if (!walk->rest[0] || S_ISDIR(place->status.st_mode)) {
        return 0;
    }
    bool is_for_host = walk->last == LINK_ENTRY || place->kind == PLACE_MISSING;
    return is_for_host ? append(place->host, "/", 1) : -ENOTDIR;
}

/* Moves on by one name; an empty one, as in "/", counts as a dot. At the end `rest` is NULL. */
static int64_t take_name(struct walk *walk)
{
    struct place *place = walk->place;
    const char *name = walk->rest + strspn(walk->rest, "/");
    size_t bytes = strcspn(name, "/");
    walk->rest = name + bytes;
    bool is_last = !walk->rest[strspn(walk->rest, "/")];
    bool is_dots = bytes <= 2 && strspn(name, ".") == bytes;

    int64_t error = 0;
    if (!is_dots) {
        error = append(place->guest, "/", 1);
        error = error ? error : append(place->guest, name, bytes);
    } else if (bytes == 2) {
        go_up(place);
    }
    error = error ? error : look(walk->guest, place, is_last);
    if (error) {
        return error;
    }

    bool follows =
        !is_last || walk->last == LINK_FOLLOW || (walk->last == LINK_KEEP && *walk->rest);
    if (S_ISLNK(place->status.st_mode) && follows) {
        return follow_link(walk);
    }
    if (is_last) {
        error = finish(walk, is_dots);
        walk->rest = NULL;
    } else if (!S_ISDIR(place->status.st_mode)) {
        error = place->kind == PLACE_MISSING ? -ENOENT : -ENOTDIR;
    }
    return error;
}

static int64_t path_of_directory(struct guest *guest, int directory, char text[PATH_MAX])
{
    if (directory == AT_FDCWD) {
        return path_of_working_directory(&guest->paths, text);
    }
    const struct descriptor *descriptor = descriptor_find(&guest->descriptors, directory);
    return descriptor ? path_of_descriptor(descriptor, text) : -EBADF;
}

int64_t path_walk(struct guest *guest, int directory, const char *text, enum last_link last,
                  struct place *place)
{
    if (!text[0]) {
        return -ENOENT;
    }

    /* Even a relative path is walked from the root: its start may have become a link since. */
    struct walk walk = {.guest = guest, .place = place, .last = last};
    int64_t error = text[0] == '/' ? 0 : path_of_directory(guest, directory, walk.text);
    error = error ? error : append(walk.text, "/", 1);
    error = error ? error : append(walk.text, text, strlen(text));

    place->guest[0] = '\0';
    for (walk.rest = walk.text; !error && walk.rest;) {
        error = take_name(&walk);
    }
    return error;
}

int64_t path_resolve(struct guest *guest, uint64_t directory, uint64_t address, enum last_link last,
                     struct place *place)
{
    char text[PATH_MAX];
    int64_t error = copy_text_in(guest, text, address, sizeof text);
    return error ? error : path_walk(guest, (int)directory, text, last, place);
}
