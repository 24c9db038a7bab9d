/* The calls that open, copy, adjust and close descriptors. */
#include "guest/linux/descriptors.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "guest/linux/calls.h"

enum {
    GUEST_O_CLOEXEC = 02000000,
    GUEST_TCGETS = 0x5401,
    GUEST_TIOCGWINSZ = 0x5413,
    GUEST_TERMIOS_BYTES = 36,
};

/* Hosts number these differently. O_TMPFILE and O_SYNC each include another flag. */
static const struct {
    uint32_t guest;
    int host;
} open_flags[] = {
    {01, O_WRONLY},         {02, O_RDWR},          {0100, O_CREAT},     {0200, O_EXCL},
    {01000, O_TRUNC},       {02000, O_APPEND},     {04000, O_NONBLOCK}, {010000, O_DSYNC},
    {0200000, O_DIRECTORY}, {0400000, O_NOFOLLOW}, {04010000, O_SYNC},  {010000000, O_PATH},
    {020200000, O_TMPFILE},
};

static int host_open_flags(uint64_t flags)
{
    int host = 0;
    for (size_t index = 0; index < COUNT_OF(open_flags); index++) {
        if ((flags & open_flags[index].guest) == open_flags[index].guest) {
            host |= open_flags[index].host;
        }
    }
    return host;
}

static int64_t guest_open_flags(int host)
{
    int64_t flags = 0;
    for (size_t index = 0; index < COUNT_OF(open_flags); index++) {
        if ((host & open_flags[index].host) == open_flags[index].host) {
            flags |= open_flags[index].guest;
        }
    }
    return flags;
}

void descriptors_initialize(struct descriptors *descriptors, const int streams[3])
{
    for (size_t number = 0; number < 3; number++) {
        descriptors->items[number] = (struct descriptor){
            .host = streams[number], .is_open = streams[number] >= 0, .is_borrowed = true};
    }
}

int64_t descriptor_close(struct descriptor *descriptor)
{
    bool is_ours = descriptor->is_open && !descriptor->is_borrowed;
    descriptor->is_open = false;
    return is_ours ? host_result(close(descriptor->host)) : 0;
}

void descriptors_release(struct descriptors *descriptors)
{
    for (size_t number = 0; number < MAX_DESCRIPTORS; number++) {
        descriptor_close(&descriptors->items[number]);
    }
}

struct descriptor *descriptor_find(struct descriptors *descriptors, uint32_t number)
{
    bool is_open = number < MAX_DESCRIPTORS && descriptors->items[number].is_open;
    return is_open ? &descriptors->items[number] : NULL;
}

int descriptor_host(struct descriptors *descriptors, uint32_t number)
{
    const struct descriptor *descriptor = descriptor_find(descriptors, number);
    return descriptor ? descriptor->host : -1;
}

/* Gives a new host descriptor the lowest free number from `lowest` on, or closes it. */
static int64_t install(struct guest *guest, struct descriptor descriptor, uint32_t lowest)
{
    descriptor.is_open = true;
    for (uint32_t number = lowest; number < guest->limits[RLIMIT_NOFILE].soft; number++) {
        if (!guest->descriptors.items[number].is_open) {
            guest->descriptors.items[number] = descriptor;
            return number;
        }
    }
    descriptor_close(&descriptor);
    return -EMFILE;
}

/* Opening a stream by name grants nothing that the stream did not. */
static int64_t check_reopening(const struct descriptor *stream, int flags)
{
    int held = fcntl(stream->host, F_GETFL) & O_ACCMODE;
    bool truncates_input = held == O_RDONLY && flags & O_TRUNC;
    return held == O_RDWR || (held == (flags & O_ACCMODE) && !truncates_input) ? 0 : -EACCES;
}

static int64_t check_opening(const struct place *place, int flags)
{
    bool writes = (flags & O_ACCMODE) != O_RDONLY || flags & O_TRUNC;
    bool is_device = place->mount->kind == MOUNT_DEVICE || place->mount->kind == MOUNT_RANDOM;
    switch (place->kind) {
    case PLACE_MISSING:
        return !(flags & O_CREAT) ? -ENOENT : place->is_writable ? 0 : -EROFS;
    case PLACE_FILE:
        return !writes || place->is_writable || is_device ? 0 : -EROFS;
    case PLACE_STREAM:
        return check_reopening(place->stream, flags);
    case PLACE_LINK:
        return -ELOOP;
    default:
        return -ENOENT;
    }
}

LINUX_CALL(openat)
{
    int flags = host_open_flags(argument[2]) | O_CLOEXEC | O_NOCTTY;
    bool keeps_link = flags & O_NOFOLLOW || (flags & O_CREAT && flags & O_EXCL);
    struct place place;
    int64_t error =
        path_resolve(guest, argument[0], argument[1], keeps_link ? LINK_KEEP : LINK_FOLLOW, &place);
    error = error ? error : check_opening(&place, flags);
    if (error) {
        return error;
    }

    bool is_stream = place.kind == PLACE_STREAM;
    mode_t mode = creation_mode(&guest->paths, argument[3]);
    struct descriptor descriptor = {
        .mount = is_stream ? NULL : place.mount,
        .host = TEMP_FAILURE_RETRY(open(place.host, flags | (is_stream ? 0 : O_NOFOLLOW), mode)),
        .is_writable = place.is_writable,
        .is_random = place.mount->kind == MOUNT_RANDOM,
        .closes_on_exec = argument[2] & GUEST_O_CLOEXEC,
    };
    return descriptor.host < 0 ? -errno : install(guest, descriptor, 0);
}

LINUX_CALL(close)
{
    struct descriptor *descriptor = descriptor_find(&guest->descriptors, argument[0]);
    return descriptor ? descriptor_close(descriptor) : -EBADF;
}

LINUX_CALL(pipe2)
{
    int hosts[2];
    if (pipe2(hosts, host_open_flags(argument[1]) | O_CLOEXEC) != 0) {
        return -errno;
    }

    int32_t numbers[2];
    for (size_t end = 0; end < 2; end++) {
        struct descriptor descriptor = {.host = hosts[end],
                                        .closes_on_exec = argument[1] & GUEST_O_CLOEXEC};
        numbers[end] = (int32_t)install(guest, descriptor, 0);
    }

    int64_t error =
        numbers[1] < 0 ? numbers[1] : copy_out(guest, argument[0], numbers, sizeof numbers);
    for (size_t end = 0; error && end < 2; end++) {
        if (numbers[end] >= 0) {
            descriptor_close(&guest->descriptors.items[numbers[end]]);
        }
    }
    return error;
}

static int64_t duplicate(struct guest *guest, uint32_t number, uint32_t lowest, bool closes_on_exec)
{
    const struct descriptor *original = descriptor_find(&guest->descriptors, number);
    if (!original) {
        return -EBADF;
    }

    struct descriptor copy = *original;
    copy.host = fcntl(original->host, F_DUPFD_CLOEXEC, 0);
    copy.is_borrowed = false;
    copy.closes_on_exec = closes_on_exec;
    return copy.host < 0 ? -errno : install(guest, copy, lowest);
}

LINUX_CALL(dup)
{
    return duplicate(guest, argument[0], 0, false);
}

LINUX_CALL(dup3)
{
    uint32_t from = argument[0];
    uint32_t to = argument[1];
    if (from == to || (uint32_t)argument[2] & ~(uint32_t)GUEST_O_CLOEXEC) {
        return -EINVAL;
    }
    if (to >= guest->limits[RLIMIT_NOFILE].soft || !descriptor_find(&guest->descriptors, from)) {
        return -EBADF;
    }

    descriptor_close(&guest->descriptors.items[to]);
    return duplicate(guest, from, to, argument[2] & GUEST_O_CLOEXEC);
}

/* The commands that are simulated have the same numbers on every architecture. */
LINUX_CALL(fcntl)
{
    struct descriptor *descriptor = descriptor_find(&guest->descriptors, argument[0]);
    if (!descriptor) {
        return -EBADF;
    }

    int command = (int)argument[1];
    switch (command) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
        return (uint32_t)argument[2] < MAX_DESCRIPTORS
                   ? duplicate(guest, argument[0], argument[2], command == F_DUPFD_CLOEXEC)
                   : -EINVAL;
    case F_GETFD:
        return descriptor->closes_on_exec;
    case F_SETFD:
        descriptor->closes_on_exec = argument[2] & FD_CLOEXEC;
        return 0;
    case F_GETFL: {
        int flags = fcntl(descriptor->host, F_GETFL);
        return flags < 0 ? -errno : guest_open_flags(flags & ~O_NOFOLLOW);
    }
    case F_SETFL:
        return host_result(fcntl(descriptor->host, F_SETFL, host_open_flags(argument[2])));
    default:
        process_warn(guest, "fcntl command %d is not simulated; it fails with EINVAL", command);
        return -EINVAL;
    }
}

LINUX_CALL(flock)
{
    int host = descriptor_host(&guest->descriptors, argument[0]);
    return host_result(TEMP_FAILURE_RETRY(flock(host, (int)argument[1])));
}

/* A guest may ask about a terminal, but not change it. */
LINUX_CALL(ioctl)
{
    int host = descriptor_host(&guest->descriptors, argument[0]);
    uint32_t request = argument[1];
    if (request != GUEST_TCGETS && request != GUEST_TIOCGWINSZ) {
        return host < 0 ? -EBADF : -ENOTTY;
    }

    uint64_t answer[8] = {0};
    if (ioctl(host, request == GUEST_TCGETS ? TCGETS : TIOCGWINSZ, answer) != 0) {
        return -errno;
    }
    size_t bytes = request == GUEST_TCGETS ? GUEST_TERMIOS_BYTES : sizeof(struct winsize);
    return copy_out(guest, argument[2], answer, bytes);
}
