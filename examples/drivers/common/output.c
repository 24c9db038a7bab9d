/* Writes a draft beside the destination and renames it, which replaces a file atomically. */
#include "common/output.h"

#include "common/message.h"
#include "common/temporary.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool report_failure(const char *path)
{
    if (strcmp(path, "-") == 0) {
        return message_error("cannot write to standard output: %s", strerror(errno));
    }
    return message_error("cannot write '%s': %s", path, strerror(errno));
}

/* Replaces the end of `path`, from `offset` on, with `text`. */
static bool overwrite(char path[PATH_MAX], size_t offset, const char *text)
{
    errno = ENAMETOOLONG;
    return (size_t)snprintf(path + offset, PATH_MAX - offset, "%s", text) < PATH_MAX - offset;
}

/* Unlike realpath, this works when the file at the end does not exist yet. */
static bool follow_links(char path[PATH_MAX])
{
    char target[PATH_MAX];
    for (ssize_t length; (length = readlink(path, target, sizeof target - 1)) > 0;) {
        target[length] = '\0';
        const char *slash = strrchr(path, '/');
        if (!overwrite(path, slash && target[0] != '/' ? (size_t)(slash + 1 - path) : 0, target)) {
            return false;
        }
    }
    return true;
}

static bool find_destination(char destination[PATH_MAX], const char *path)
{
    return overwrite(destination, 0, path) && follow_links(destination);
}

static mode_t apply_umask(mode_t mode)
{
    mode_t mask = umask(0);
    umask(mask);
    return mode & ~mask;
}

static FILE *open_draft(struct output *output, mode_t mode)
{
    if (!find_destination(output->destination, output->path)) {
        return NULL;
    }

    char directory[PATH_MAX];
    memcpy(directory, output->destination, sizeof directory);
    output->draft = temporary_create(dirname(directory), ".part");
    FILE *stream = output->draft ? fopen(temporary_path(output->draft), "we") : NULL;
    if (stream) {
        fchmod(fileno(stream), mode); /* Some file systems have no modes. */
    }
    return stream;
}

static bool is_same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static bool is_open_as(const struct stat *file, FILE *stream)
{
    struct stat other;
    return fstat(fileno(stream), &other) == 0 && is_same_file(file, &other);
}

static FILE *open_stream(struct output *output)
{
    if (strcmp(output->path, "-") == 0) {
        return stdout;
    }

    struct stat file;
    if (stat(output->path, &file) != 0) {
        bool is_new = errno == ENOENT && *output->path;
        return is_new ? open_draft(output, apply_umask(DEFFILEMODE)) : NULL;
    }

    /* /dev/stdout may lead to a regular file, which the shell still holds open. */
    if (is_open_as(&file, stdout)) {
        return stdout;
    }
    if (is_open_as(&file, stderr)) {
        return stderr;
    }
    if (!S_ISREG(file.st_mode)) {
        return fopen(output->path, "we");
    }
    return access(output->path, W_OK) == 0 ? open_draft(output, file.st_mode & ACCESSPERMS) : NULL;
}

void output_ignore_signals(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool output_open(struct output *output, const char *path)
{
    output_ignore_signals();

    *output = (struct output){.path = path};
    output->stream = open_stream(output);
    if (output->stream) {
        return true;
    }

    report_failure(path);
    output_abandon(output);
    return false;
}

void output_make_executable(struct output *output)
{
    if (output->draft) {
        fchmod(fileno(output->stream), apply_umask(ACCESSPERMS));
    }
}

static bool flush(FILE *stream)
{
    return fflush(stream) == 0 && !ferror(stream);
}

bool output_flush(struct output *output)
{
    return flush(output->stream) || report_failure(output->path);
}

static bool close_stream(struct output *output)
{
    FILE *stream = output->stream;
    output->stream = NULL;
    return !stream || stream == stdout || stream == stderr || fclose(stream) == 0;
}

static bool put_in_place(const struct output *output)
{
    return !output->draft || rename(temporary_path(output->draft), output->destination) == 0;
}

bool output_commit(struct output *output)
{
    bool committed = flush(output->stream) && close_stream(output) && put_in_place(output);
    if (!committed) {
        report_failure(output->path);
    }
    output_abandon(output);
    return committed;
}

void output_abandon(struct output *output)
{
    close_stream(output);
    temporary_destroy(output->draft);
    output->draft = NULL;
}

bool output_flush_stdout(void)
{
    return flush(stdout) || report_failure("-");
}

/* A stream or a device is not replaced by writing to it. */
static bool find_regular_file(const char *path, struct stat *file)
{
    return path && strcmp(path, "-") != 0 && stat(path, file) == 0 && S_ISREG(file->st_mode);
}

bool output_spares(const char *result_path, const char *input_path)
{
    struct stat result;
    struct stat input;
    bool is_same = find_regular_file(result_path, &result) &&
                   find_regular_file(input_path, &input) && is_same_file(&result, &input);
    return !is_same || message_error("a result would overwrite the input '%s'", input_path);
}

/* The destination need not exist yet, but its directory does. */
static bool find_directory(const char destination[PATH_MAX], struct stat *directory)
{
    char path[PATH_MAX];
    memcpy(path, destination, sizeof path);
    return stat(dirname(path), directory) == 0;
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool output_spares_rules(const char *result_path, const char *source)
{
    const char *colon = strrchr(source, ':');
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%.*s", colon ? (int)(colon - source) : 0, source);
    return output_spares(result_path, source) && output_spares(result_path, file);
}

/* A device such as /dev/null may take any number of outputs. */
static bool share_stream(FILE *first, FILE *second)
{
    struct stat file;
    return first == second || (fstat(fileno(first), &file) == 0 && S_ISFIFO(file.st_mode) &&
                               is_open_as(&file, second));
}

static bool share_destination(const char first[PATH_MAX], const char second[PATH_MAX])
{
    struct stat one;
    struct stat other;
    return find_directory(first, &one) && find_directory(second, &other) &&
           is_same_file(&one, &other) && strcmp(file_name(first), file_name(second)) == 0;
}

bool output_collides(const struct output *first, const struct output *second)
{
    if (first->draft && second->draft) {
        return share_destination(first->destination, second->destination);
    }
    return first->stream && second->stream && share_stream(first->stream, second->stream);
}

static bool find_file(const char *path, struct stat *file)
{
    return (strcmp(path, "-") == 0 ? fstat(STDOUT_FILENO, file) : stat(path, file)) == 0;
}

bool output_paths_collide(const char *first, const char *second)
{
    if (!first || !second) {
        return false;
    }

    struct stat one;
    struct stat other;
    if (find_file(first, &one) && find_file(second, &other)) {
        return is_same_file(&one, &other) && !S_ISCHR(one.st_mode);
    }

    char destinations[2][PATH_MAX];
    return find_destination(destinations[0], first) && find_destination(destinations[1], second) &&
           share_destination(destinations[0], destinations[1]);
}
