/* Reads archives in the formats of GNU, thin or not, and of BSD. It writes BSD's, with no index. */
#include "cc/archive.h"

#include "common/input.h"
#include "common/output.h"

#include <ar.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define THIN_MAGIC "!<thin>\n"
#define BSD_NAME "#1/"

struct bytes {
    const char *start;
    size_t size;
};

struct archive {
    const char *path;
    bool is_thin; /* Its members stay in files of their own. */
    struct bytes file;
    struct bytes unread;
    struct bytes long_names;

    struct bytes name; /* Of the member at hand. */
    struct bytes content;
};

/* Empty unless it is a regular file. */
static struct bytes map_file(const char *path)
{
    struct stat file;
    int descriptor = stat(path, &file) == 0 && S_ISREG(file.st_mode) ? open(path, O_RDONLY) : -1;
    if (descriptor < 0) {
        return (struct bytes){0};
    }
    void *start = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return start == MAP_FAILED ? (struct bytes){0} : (struct bytes){start, (size_t)file.st_size};
}

static void unmap_file(struct bytes file)
{
    if (file.size > 0) {
        munmap((void *)file.start, file.size);
    }
}

static bool starts_with(struct bytes bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.start, prefix, strlen(prefix)) == 0;
}

/* Cuts off the first `size` bytes, or as many as there are. */
static struct bytes take(struct bytes *bytes, size_t size)
{
    struct bytes first = {bytes->start, size < bytes->size ? size : bytes->size};
    if (first.size > 0) {
        *bytes = (struct bytes){bytes->start + first.size, bytes->size - first.size};
    }
    return first;
}

static struct bytes before(struct bytes bytes, const char *mark, size_t mark_size)
{
    const char *end = bytes.size > 0 ? memmem(bytes.start, bytes.size, mark, mark_size) : NULL;
    return end ? take(&bytes, (size_t)(end - bytes.start)) : bytes;
}

/* The decimal number in a field, from its byte `first` on. */
static size_t number_in(struct bytes field, size_t first)
{
    size_t number = 0;
    for (size_t at = first; at < field.size && field.start[at] >= '0' && field.start[at] <= '9';) {
        number = number * 10 + (size_t)(field.start[at++] - '0');
    }
    return number;
}

bool file_is_bitcode(const char *path)
{
    struct bytes file = map_file(path);
    bool is_bitcode = starts_with(file, BITCODE_MAGIC);
    unmap_file(file);
    return is_bitcode;
}

/* Any other file has no members. */
static struct archive open_archive(const char *path)
{
    struct archive archive = {.path = path, .file = map_file(path)};
    archive.is_thin = starts_with(archive.file, THIN_MAGIC);
    if (archive.is_thin || starts_with(archive.file, ARMAG)) {
        archive.unread = archive.file;
        take(&archive.unread, SARMAG);
    }
    return archive;
}

static void find_name(struct archive *archive, struct bytes field)
{
    if (starts_with(field, BSD_NAME)) {
        archive->name = before(take(&archive->content, number_in(field, strlen(BSD_NAME))), "", 1);
    } else if (starts_with(field, "/")) {
        struct bytes names = archive->long_names;
        take(&names, number_in(field, 1));
        archive->name = before(names, "/\n", 2);
    } else {
        archive->name = before(field, "/", 1);
    }
}

/* A relative name starts from the archive's folder. */
static struct bytes map_thin_member(const struct archive *archive)
{
    const char *slash = starts_with(archive->name, "/") ? NULL : strrchr(archive->path, '/');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%.*s", slash ? (int)(slash + 1 - archive->path) : 0,
             archive->path, (int)archive->name.size, archive->name.start);
    return map_file(path);
}

/* Steps to the next member that is not one of the archive's own tables. False after the last. */
static bool next_member(struct archive *archive)
{
    if (archive->is_thin) {
        unmap_file(archive->content);
    }
    while (archive->unread.size >= sizeof(struct ar_hdr)) {
        const struct ar_hdr *header = (const void *)take(&archive->unread, sizeof *header).start;
        struct bytes field = {header->ar_name, sizeof header->ar_name};
        bool is_table =
            starts_with(field, "/ ") || starts_with(field, "//") || starts_with(field, "/SYM64/");

        size_t size = number_in((struct bytes){header->ar_size, sizeof header->ar_size}, 0);
        size = archive->is_thin && !is_table ? 0 : size;
        archive->content = take(&archive->unread, size);
        take(&archive->unread, size % 2);

        if (starts_with(field, "//")) {
            archive->long_names = archive->content;
        }
        find_name(archive, field);
        if (!is_table && !starts_with(archive->name, "__.SYMDEF")) {
            archive->content = archive->is_thin ? map_thin_member(archive) : archive->content;
            return true;
        }
    }
    return false;
}

bool archive_list_bitcode(const char *path, struct command *members)
{
    size_t count = members->count;
    struct archive archive = open_archive(path);
    while (next_member(&archive)) {
        if (starts_with(archive.content, BITCODE_MAGIC)) {
            command_append_format(members, "%s(%.*s)", path, (int)archive.name.size,
                                  archive.name.start);
        }
    }
    unmap_file(archive.file);
    return members->count > count;
}

bool archive_visit_bitcode(const char *path, bitcode_visitor *visit)
{
    struct archive archive = open_archive(path);
    bool goes_on = !starts_with(archive.file, BITCODE_MAGIC) ||
                   visit(path, archive.file.start, archive.file.size);
    while (next_member(&archive)) {
        if (goes_on && starts_with(archive.content, BITCODE_MAGIC)) {
            char name[PATH_MAX];
            snprintf(name, sizeof name, "%s(%.*s)", path, (int)archive.name.size,
                     archive.name.start);
            goes_on = visit(name, archive.content.start, archive.content.size);
        }
    }
    unmap_file(archive.file);
    return goes_on;
}

static void write_member(FILE *stream, struct bytes name, struct bytes content)
{
    size_t size = name.size + content.size;
    fprintf(stream, BSD_NAME "%-13zu%-12d%-6d%-6d%-8d%-10zu" ARFMAG, name.size + name.size % 2, 0,
            0, 0, 644, size + name.size % 2);
    fwrite(name.start, 1, name.size, stream);
    fwrite("", 1, name.size % 2, stream); /* Objects must start at even places. */
    fwrite(content.start, 1, content.size, stream);
    fwrite("\n", 1, content.size % 2, stream);
}

bool archive_copy_native(const char *path, const char *copy_path)
{
    struct output copy;
    if (!output_open(&copy, copy_path)) {
        return false;
    }

    fputs(ARMAG, copy.stream);
    struct archive archive = open_archive(path);
    while (next_member(&archive)) {
        if (archive.content.size > 0 && !starts_with(archive.content, BITCODE_MAGIC)) {
            write_member(copy.stream, archive.name, archive.content);
        }
    }
    unmap_file(archive.file);
    return output_commit(&copy);
}
