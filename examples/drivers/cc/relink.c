/*
 * Inputs may come from -l, a response file or a script, so only lld knows them all. It names them
 * in the first link, and is told to read other files in their place in the second.
 */
#include "cc/relink.h"

#include "cc/archive.h"
#include "cc/dependencies.h"
#include "common/input.h"
#include "jobs/job.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char loaded_notes[] = "loaded";
static const char extracted_notes[] = "extracted";

struct relink {
    const struct workspace *workspace;
    struct command link;
    struct command seen;     /* The archives. */
    struct command bitcode;  /* The files and members, as lld names them. */
    struct command remapped; /* The files that the second link does not read. */
};

bool relink_observe(const struct workspace *workspace, const struct command *link)
{
    struct command stage = {0};
    command_extend(&stage, link);
    command_parse_line(&stage, "--trace --no-demangle");
    command_append_format(&stage, "--why-extract=%s",
                          workspace_path(workspace, extracted_notes).text);

    if (workspace->verbose) {
        command_print(&stage, 0, stderr);
    }
    bool done = process_capture(workspace, &stage, workspace_path(workspace, loaded_notes).text);
    command_destroy(&stage);
    return done;
}

static bool contains(const struct command *list, const char *word)
{
    size_t index = 0;
    while (index < list->count && strcmp(list->words[index], word) != 0) {
        index++;
    }
    return index < list->count;
}

static void remap(struct relink *relink, const char *path, const char *replacement)
{
    /* The path is read as a pattern, which ends at '='. */
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s", path);
    for (char *special; (special = strpbrk(pattern, "=*[{\\"));) {
        *special = '?';
    }
    command_append_format(&relink->link, "--remap-inputs=%s=%s", pattern, replacement);
    command_append(&relink->remapped, path);
}

static bool drop_from_archive(struct relink *relink, const char *path)
{
    if (contains(&relink->seen, path)) {
        return true;
    }
    command_append(&relink->seen, path);
    if (!archive_list_bitcode(path, &relink->bitcode)) {
        return true;
    }

    char name[NAME_MAX];
    snprintf(name, sizeof name, "%zu-%.200s", relink->seen.count, basename(path));
    *strchrnul(name, '=') = '\0';
    struct path copy = workspace_path(relink->workspace, name);
    remap(relink, path, copy.text);
    return archive_copy_native(path, copy.text);
}

/* A line of the trace is "FILE" or "ARCHIVE(MEMBER)". Any other is a message for the user. */
static bool drop_bitcode(struct relink *relink, char *line)
{
    if (access(line, F_OK) == 0) {
        if (file_is_bitcode(line)) {
            command_append(&relink->bitcode, line);
            remap(relink, line, "/dev/null");
        }
        return true;
    }

    for (char *bracket = strchr(line, '('); bracket; bracket = strchr(bracket + 1, '(')) {
        *bracket = '\0';
        struct stat file;
        if (stat(line, &file) == 0 && S_ISREG(file.st_mode)) {
            return drop_from_archive(relink, line);
        }
        *bracket = '(';
    }
    fprintf(stderr, "%s\n", line);
    return true;
}

/*
 * A line reads "USER<tab>MEMBER<tab>SYMBOL". Native members that bitcode drew in must stay, even if
 * the optimiser has removed that use: they may have constructors.
 */
static bool keep_member(struct relink *relink, char *line)
{
    const char *user = strsep(&line, "\t");
    const char *member = strsep(&line, "\t");
    if (line && contains(&relink->bitcode, user) && !contains(&relink->bitcode, member)) {
        command_append_format(&relink->link, "--undefined=%s", line);
    }
    return true;
}

static bool for_each_line(struct relink *relink, const char *notes,
                          bool (*visit)(struct relink *relink, char *line))
{
    char *text;
    size_t size_bytes;
    bool done = input_read(workspace_path(relink->workspace, notes).text, &text, &size_bytes);
    for (char *rest = text; done && rest && *rest;) {
        done = visit(relink, strsep(&rest, "\n"));
    }
    free(text);
    return done;
}

/* Before every library, so that none is searched for what the object defines. */
static size_t place_of_object(const struct command *link)
{
    for (size_t position = 1; position < link->count; position++) {
        if (is_one_of(link->words[position], (const char *[]){"/*crtbegin*.o", NULL})) {
            return position + 1;
        }
    }
    return 1;
}

bool relink_run(const struct workspace *workspace, const struct command *link, const char *object)
{
    struct relink relink = {.workspace = workspace};
    command_extend(&relink.link, link);
    command_insert(&relink.link, place_of_object(link), object);

    bool done = for_each_line(&relink, loaded_notes, drop_bitcode) &&
                for_each_line(&relink, extracted_notes, keep_member) &&
                job_run(workspace, &relink.link) &&
                dependencies_restore(workspace, link, &relink.remapped);
    command_destroy(&relink.link);
    command_destroy(&relink.seen);
    command_destroy(&relink.bitcode);
    command_destroy(&relink.remapped);
    return done;
}
