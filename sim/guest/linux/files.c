/* The calls that describe, create, rename and remove files. AT_ flags are alike on every host. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "guest/linux/calls.h"

struct guest_stat {
    uint64_t device;
    uint64_t inode;
    uint32_t mode;
    uint32_t links;
    uint32_t user;
    uint32_t group;
    uint64_t represented_device;
    uint64_t padding;
    int64_t size_bytes;
    int32_t block_bytes;
    int32_t more_padding;
    int64_t blocks;
    int64_t accessed[2]; /* Seconds and nanoseconds. */
    int64_t modified[2];
    int64_t changed[2];
    uint64_t unused;
};

_Static_assert(sizeof(struct guest_stat) == 128, "RV64's struct stat");

/* The C library sizes its buffers by the block, which must not depend on the host's disks. */
enum {
    BLOCK_BYTES = 4096
};

static int64_t copy_stat_out(struct guest *guest, uint64_t address, const struct stat *host)
{
    struct guest_stat status = {
        .device = host->st_dev,
        .inode = host->st_ino,
        .mode = host->st_mode,
        .links = host->st_nlink,
        .user = host->st_uid == geteuid() ? USER_ID : host->st_uid,
        .group = host->st_gid == getegid() ? USER_ID : host->st_gid,
        .represented_device = host->st_rdev,
        .size_bytes = host->st_size,
        .block_bytes = BLOCK_BYTES,
        .blocks = host->st_blocks,
        .accessed = {host->st_atim.tv_sec, host->st_atim.tv_nsec},
        .modified = {host->st_mtim.tv_sec, host->st_mtim.tv_nsec},
        .changed = {host->st_ctim.tv_sec, host->st_ctim.tv_nsec},
    };
    return copy_out(guest, address, &status, sizeof status);
}

LINUX_CALL(fstat)
{
    struct stat status;
    int64_t error = host_result(fstat(descriptor_host(&guest->descriptors, argument[0]), &status));
    return error ? error : copy_stat_out(guest, argument[1], &status);
}

LINUX_CALL(newfstatat)
{
    struct host_path path;
    struct stat status;
    int64_t error = path_resolve(guest, argument[0], argument[1], &path);
    if (error) {
        return error;
    }
    if (fstatat(path.directory, path.text, &status, (int)argument[3]) != 0) {
        return -errno;
    }
    return copy_stat_out(guest, argument[2], &status);
}

/* Unlike stat, statx has one layout on every architecture. */
LINUX_CALL(statx)
{
    struct host_path path;
    struct statx status = {0};
    int64_t error = path_resolve(guest, argument[0], argument[1], &path);
    if (error) {
        return error;
    }
    if (statx(path.directory, path.text, (int)argument[2], argument[3], &status) != 0) {
        return -errno;
    }

    status.stx_uid = status.stx_uid == geteuid() ? USER_ID : status.stx_uid;
    status.stx_gid = status.stx_gid == getegid() ? USER_ID : status.stx_gid;
    status.stx_blksize = BLOCK_BYTES;
    return copy_out(guest, argument[4], &status, sizeof status);
}

static int64_t check_access(struct guest *guest, const uint64_t *argument, int flags)
{
    struct host_path path;
    int64_t error = path_resolve(guest, argument[0], argument[1], &path);
    return error ? error
                 : host_result(faccessat(path.directory, path.text, (int)argument[2], flags));
}

LINUX_CALL(faccessat)
{
    return check_access(guest, argument, 0);
}

LINUX_CALL(faccessat2)
{
    return check_access(guest, argument, (int)argument[3]);
}

LINUX_CALL(mkdirat)
{
    struct host_path path;
    mode_t mode = creation_mode(&guest->paths, argument[2]);
    int64_t error = path_resolve(guest, argument[0], argument[1], &path);
    return error ? error : host_result(mkdirat(path.directory, path.text, mode));
}

/* /proc/self/exe stands for the program, but removing or renaming the link must not reach it. */
static int64_t resolve_entry(struct guest *guest, const uint64_t *argument, struct host_path *path)
{
    int64_t error = path_resolve(guest, argument[0], argument[1], path);
    return !error && path->is_executable_link ? -EPERM : error;
}

LINUX_CALL(unlinkat)
{
    struct host_path path;
    int64_t error = resolve_entry(guest, argument, &path);
    return error ? error : host_result(unlinkat(path.directory, path.text, (int)argument[2]));
}

static int64_t resolve_both(struct guest *guest, const uint64_t *argument, struct host_path *from,
                            struct host_path *to)
{
    int64_t error = resolve_entry(guest, &argument[0], from);
    return error ? error : resolve_entry(guest, &argument[2], to);
}

LINUX_CALL(renameat2)
{
    struct host_path from;
    struct host_path to;
    int64_t error = resolve_both(guest, argument, &from, &to);
    if (error) {
        return error;
    }
    return host_result(renameat2(from.directory, from.text, to.directory, to.text, argument[4]));
}

LINUX_CALL(linkat)
{
    struct host_path from;
    struct host_path to;
    int64_t error = resolve_both(guest, argument, &from, &to);
    if (error) {
        return error;
    }
    return host_result(linkat(from.directory, from.text, to.directory, to.text, (int)argument[4]));
}

/* The target is only text until someone follows the link. */
LINUX_CALL(symlinkat)
{
    char target[PATH_MAX];
    struct host_path path;
    int64_t error = copy_text_in(guest, target, argument[0], sizeof target);
    if (error) {
        return error;
    }
    error = path_resolve(guest, argument[1], argument[2], &path);
    return error ? error : host_result(symlinkat(target, path.directory, path.text));
}

LINUX_CALL(truncate)
{
    struct host_path path;
    int64_t error = path_resolve(guest, AT_FDCWD, argument[0], &path);
    if (error) {
        return error;
    }

    int host = openat(path.directory, path.text, O_WRONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (host < 0) {
        return -errno;
    }
    error = host_result(ftruncate(host, (off_t)argument[1]));
    close(host);
    return error;
}

LINUX_CALL(fchmod)
{
    return host_result(fchmod(descriptor_host(&guest->descriptors, argument[0]), argument[1]));
}

LINUX_CALL(fchmodat)
{
    struct host_path path;
    int64_t error = path_resolve(guest, argument[0], argument[1], &path);
    return error ? error : host_result(fchmodat(path.directory, path.text, argument[2], 0));
}

LINUX_CALL(umask)
{
    mode_t old = guest->paths.umask;
    guest->paths.umask = argument[0] & 0777;
    return old;
}
