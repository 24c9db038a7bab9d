/* Path resolution, and the calls that give paths back or move the working directory. */
#include "guest/linux/paths.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "guest/linux/calls.h"

#define DIRECTORY_FLAGS (O_PATH | O_DIRECTORY | O_CLOEXEC)

int paths_initialize(struct paths *paths, const char *executable)
{
    /* A program that is only an open file, such as /dev/fd/3, has no better name. */
    if (!realpath(executable, paths->executable)) {
        snprintf(paths->executable, sizeof paths->executable, "%s", executable);
    }

    paths->umask = 022;
    paths->working_directory = open(".", DIRECTORY_FLAGS);
    return paths->working_directory >= 0 ? 0 : errno;
}

void paths_release(struct paths *paths)
{
    if (paths->working_directory >= 0) {
        close(paths->working_directory);
    }
}

/* What follows `prefix` in `text`; NULL if it does not start so. */
static const char *after_prefix(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* Whether a path such as /dev/stdout or /dev/fd/3 names one of the guest's own descriptors. */
static bool names_descriptor(const char *text, uint32_t *number)
{
    static const char *const streams[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (*number = 0; *number < COUNT_OF(streams); ++*number) {
        if (strcmp(text, streams[*number]) == 0) {
            return true;
        }
    }

    const char *digits = after_prefix(text, "/dev/fd/");
    digits = digits ? digits : after_prefix(text, "/proc/self/fd/");
    if (!digits) {
        return false;
    }

    char *end;
    uint64_t value = strtoull(digits, &end, 10);
    *number = end > digits && *end == '\0' ? min_u64(value, MAX_DESCRIPTORS) : MAX_DESCRIPTORS;
    return true;
}

static void name_host_descriptor(struct host_path *path, int host)
{
    snprintf(path->text, sizeof path->text, "/proc/self/fd/%d", host);
}

/* Some names would reach the simulator's own process, or describe the host, or vary by chance. */
static int64_t redirect(struct guest *guest, struct host_path *path)
{
    path->is_executable_link = strcmp(path->text, "/proc/self/exe") == 0;
    path->is_random =
        strcmp(path->text, "/dev/urandom") == 0 || strcmp(path->text, "/dev/random") == 0;

    uint32_t number;
    if (path->is_executable_link) {
        memcpy(path->text, guest->paths.executable, sizeof path->text);
    } else if (names_descriptor(path->text, &number)) {
        name_host_descriptor(path, descriptor_host(&guest->descriptors, number));
    } else if (after_prefix(path->text, "/proc/") || after_prefix(path->text, "/sys/")) {
        return -ENOENT;
    }
    return 0;
}

int64_t path_resolve(struct guest *guest, uint64_t directory, uint64_t address,
                     struct host_path *path)
{
    path->directory = (int)directory == AT_FDCWD ? guest->paths.working_directory
                                                 : descriptor_host(&guest->descriptors, directory);
    int64_t error = copy_text_in(guest, path->text, address, sizeof path->text);
    return error ? error : redirect(guest, path);
}

LINUX_CALL(readlinkat)
{
    struct host_path path;
    int capacity = (int)argument[3];
    int64_t error = capacity > 0 ? path_resolve(guest, argument[0], argument[1], &path) : -EINVAL;
    if (error) {
        return error;
    }

    char buffer[PATH_MAX];
    const char *target = path.is_executable_link ? path.text : buffer;
    ssize_t length = path.is_executable_link
                         ? (ssize_t)strlen(target)
                         : readlinkat(path.directory, path.text, buffer, sizeof buffer);
    if (length < 0) {
        return -errno;
    }

    length = length < capacity ? length : capacity;
    error = copy_out(guest, argument[2], target, length);
    return error ? error : length;
}

LINUX_CALL(getcwd)
{
    struct host_path link;
    char text[PATH_MAX + 1];
    name_host_descriptor(&link, guest->paths.working_directory);
    ssize_t length = readlink(link.text, text, PATH_MAX);
    if (length < 0) {
        return -errno;
    }

    text[length++] = '\0';
    int64_t error =
        (uint64_t)length > argument[1] ? -ERANGE : copy_out(guest, argument[0], text, length);
    return error ? error : length;
}

static int64_t change_directory(struct paths *paths, int directory, const char *text)
{
    int opened = openat(directory, text, DIRECTORY_FLAGS);
    if (opened < 0) {
        return -errno;
    }
    close(paths->working_directory);
    paths->working_directory = opened;
    return 0;
}

LINUX_CALL(chdir)
{
    struct host_path path;
    int64_t error = path_resolve(guest, AT_FDCWD, argument[0], &path);
    return error ? error : change_directory(&guest->paths, path.directory, path.text);
}

LINUX_CALL(fchdir)
{
    return change_directory(&guest->paths, descriptor_host(&guest->descriptors, argument[0]), ".");
}
