/* The calls that make, move, read and remove names, and those of the working directory. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "guest/linux/calls.h"

/* `argument` holds a directory and a path. */
static int64_t resolve_new(struct guest *guest, const uint64_t *argument, struct place *place)
{
    int64_t error = path_resolve(guest, argument[0], argument[1], LINK_ENTRY, place);
    if (error || place->kind != PLACE_MISSING) {
        return error ? error : -EEXIST;
    }
    return place->is_writable ? 0 : -EROFS;
}

static int64_t resolve_movable(struct guest *guest, const uint64_t *argument, struct place *place)
{
    int64_t error = path_resolve(guest, argument[0], argument[1], LINK_ENTRY, place);
    if (error || !place->is_writable) {
        return error ? error : -EROFS;
    }
    return place->is_pinned ? -EBUSY : 0;
}

LINUX_CALL(mkdirat)
{
    struct place place;
    int64_t error = resolve_new(guest, argument, &place);
    return error ? error
                 : host_result(mkdir(place.host, creation_mode(&guest->paths, argument[2])));
}

LINUX_CALL(unlinkat)
{
    struct place place;
    int64_t error = resolve_movable(guest, argument, &place);
    return error ? error : host_result(unlinkat(AT_FDCWD, place.host, (int)argument[2]));
}

LINUX_CALL(renameat2)
{
    struct place from;
    struct place to;
    int64_t error = resolve_movable(guest, &argument[0], &from);
    error = error ? error : resolve_movable(guest, &argument[2], &to);
    return error ? error
                 : host_result(renameat2(AT_FDCWD, from.host, AT_FDCWD, to.host, argument[4]));
}

/* A second name would make a read-only file writable, so it gets none. */
LINUX_CALL(linkat)
{
    struct place from;
    struct place to;
    enum last_link last = argument[4] & AT_SYMLINK_FOLLOW ? LINK_FOLLOW : LINK_KEEP;
    int64_t error = path_resolve(guest, argument[0], argument[1], last, &from);
    error = error ? error : resolve_new(guest, &argument[2], &to);
    if (error || from.kind == PLACE_MISSING) {
        return error ? error : -ENOENT;
    }
    return from.is_writable ? host_result(linkat(AT_FDCWD, from.host, AT_FDCWD, to.host, 0))
                            : -EXDEV;
}

/* The target is only text until someone follows the link. */
LINUX_CALL(symlinkat)
{
    char target[PATH_MAX];
    struct place place;
    int64_t error = copy_text_in(guest, target, argument[0], sizeof target);
    error = error ? error : resolve_new(guest, &argument[1], &place);
    return error ? error : host_result(symlink(target, place.host));
}

LINUX_CALL(readlinkat)
{
    int capacity = (int)argument[3];
    if (capacity <= 0) {
        return -EINVAL;
    }

    struct place place;
    char target[PATH_MAX];
    int64_t error = path_resolve(guest, argument[0], argument[1], LINK_KEEP, &place);
    error = error ? error : place_read_link(&place, target);
    if (error) {
        return error;
    }

    size_t length = strnlen(target, capacity);
    error = copy_out(guest, argument[2], target, length);
    return error ? error : (int64_t)length;
}

LINUX_CALL(getcwd)
{
    char text[PATH_MAX];
    int64_t error = path_of_working_directory(&guest->paths, text);
    if (error) {
        return error;
    }

    const char *path = text[0] ? text : "/";
    size_t bytes = strlen(path) + 1;
    error = bytes > argument[1] ? -ERANGE : copy_out(guest, argument[0], path, bytes);
    return error ? error : (int64_t)bytes;
}

static int64_t change_directory(struct paths *paths, const struct place *place)
{
    if (!S_ISDIR(place->status.st_mode)) {
        return place->kind == PLACE_MISSING ? -ENOENT : -ENOTDIR;
    }

    struct descriptor opened = {.is_open = place->kind == PLACE_FILE, .mount = place->mount};
    if (opened.is_open) {
        opened.host = open(place->host, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    }
    if (opened.host < 0) {
        return -errno;
    }

    descriptor_close(&paths->working_directory);
    paths->working_directory = opened;
    memcpy(paths->working_text, place->guest, strlen(place->guest) + 1);
    return 0;
}

LINUX_CALL(chdir)
{
    struct place place;
    int64_t error = path_resolve(guest, AT_FDCWD, argument[0], LINK_FOLLOW, &place);
    return error ? error : change_directory(&guest->paths, &place);
}

LINUX_CALL(fchdir)
{
    struct place place;
    int directory = (int)argument[0];
    int64_t error = directory < 0 ? -EBADF : path_walk(guest, directory, ".", LINK_FOLLOW, &place);
    return error ? error : change_directory(&guest->paths, &place);
}
