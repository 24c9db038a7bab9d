/* The calls that describe a file, or change its size or mode. AT_ flags are alike on every host. */
#include <fcntl.h>
#include <sys/sysmacros.h>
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

static uint32_t guest_id(uint32_t owner, uint32_t own)
{
    return owner == own ? USER_ID : owner;
}

static int64_t copy_stat_out(struct guest *guest, uint64_t address, const struct stat *host)
{
    struct guest_stat status = {
        .device = host->st_dev,
        .inode = host->st_ino,
        .mode = host->st_mode,
        .links = host->st_nlink,
        .user = guest_id(host->st_uid, geteuid()),
        .group = guest_id(host->st_gid, getegid()),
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

/* `argument` holds a directory and a path. */
static int64_t find_status(struct guest *guest, const uint64_t *argument, int flags,
                           struct stat *status)
{
    char text[PATH_MAX];
    int directory = (int)argument[0];
    int64_t error = copy_text_in(guest, text, argument[1], sizeof text);
    if (error) {
        return error;
    }

    bool is_for_directory = !text[0] && flags & AT_EMPTY_PATH;
    if (is_for_directory && directory != AT_FDCWD) {
        return host_result(fstat(descriptor_host(&guest->descriptors, directory), status));
    }

    struct place place;
    error = path_walk(guest, directory, is_for_directory ? "." : text,
                      flags & AT_SYMLINK_NOFOLLOW ? LINK_KEEP : LINK_FOLLOW, &place);
    if (error || place.kind == PLACE_MISSING) {
        return error ? error : -ENOENT;
    }
    *status = place.status;
    return 0;
}

LINUX_CALL(newfstatat)
{
    struct stat status;
    int64_t error = find_status(guest, argument, (int)argument[3], &status);
    return error ? error : copy_stat_out(guest, argument[2], &status);
}

static struct statx_timestamp timestamp(struct timespec time)
{
    return (struct statx_timestamp){.tv_sec = time.tv_sec, .tv_nsec = time.tv_nsec};
}

/* Unlike stat, statx has one layout on every architecture. */
LINUX_CALL(statx)
{
    struct stat host;
    int64_t error = find_status(guest, argument, (int)argument[2], &host);
    if (error) {
        return error;
    }

    const struct statx status = {
        .stx_mask = STATX_BASIC_STATS,
        .stx_blksize = BLOCK_BYTES,
        .stx_nlink = host.st_nlink,
        .stx_uid = guest_id(host.st_uid, geteuid()),
        .stx_gid = guest_id(host.st_gid, getegid()),
        .stx_mode = host.st_mode,
        .stx_ino = host.st_ino,
        .stx_size = host.st_size,
        .stx_blocks = host.st_blocks,
        .stx_atime = timestamp(host.st_atim),
        .stx_ctime = timestamp(host.st_ctim),
        .stx_mtime = timestamp(host.st_mtim),
        .stx_rdev_major = major(host.st_rdev),
        .stx_rdev_minor = minor(host.st_rdev),
        .stx_dev_major = major(host.st_dev),
        .stx_dev_minor = minor(host.st_dev),
    };
    return copy_out(guest, argument[4], &status, sizeof status);
}

static int64_t check_access(struct guest *guest, const uint64_t *argument, int flags)
{
    struct place place;
    int mode = (int)argument[2];
    int64_t error = path_resolve(guest, argument[0], argument[1],
                                 flags & AT_SYMLINK_NOFOLLOW ? LINK_KEEP : LINK_FOLLOW, &place);
    if (error || S_ISLNK(place.status.st_mode)) {
        return error;
    }
    if (place.kind == PLACE_PASSAGE) {
        return mode & (R_OK | W_OK) ? -ENOENT : 0;
    }

    bool is_read_only =
        place.kind == PLACE_FILE && !place.is_writable && !S_ISCHR(place.status.st_mode);
    return mode & W_OK && is_read_only ? -EROFS : host_result(access(place.host, mode));
}

LINUX_CALL(faccessat)
{
    return check_access(guest, argument, 0);
}

LINUX_CALL(faccessat2)
{
    return check_access(guest, argument, (int)argument[3]);
}

static int64_t resolve_writable(struct guest *guest, uint64_t directory, uint64_t address,
                                struct place *place)
{
    int64_t error = path_resolve(guest, directory, address, LINK_FOLLOW, place);
    if (error || place->kind == PLACE_MISSING) {
        return error ? error : -ENOENT;
    }
    return place->is_writable ? 0 : -EROFS;
}

LINUX_CALL(truncate)
{
    struct place place;
    int64_t error = resolve_writable(guest, AT_FDCWD, argument[0], &place);
    return error ? error : host_result(truncate(place.host, (off_t)argument[1]));
}

LINUX_CALL(fchmod)
{
    const struct descriptor *descriptor = descriptor_find(&guest->descriptors, argument[0]);
    if (!descriptor) {
        return -EBADF;
    }
    return descriptor->is_writable ? host_result(fchmod(descriptor->host, argument[1])) : -EROFS;
}

LINUX_CALL(fchmodat)
{
    struct place place;
    int64_t error = resolve_writable(guest, argument[0], argument[1], &place);
    return error ? error : host_result(chmod(place.host, argument[2]));
}

LINUX_CALL(umask)
{
    mode_t old = guest->paths.umask;
    guest->paths.umask = argument[0] & 0777;
    return old;
}
