/* lld writes the target, a line for each file, and then an empty rule for each file. */
#include "cc/dependencies.h"

#include "common/input.h"
#include "common/output.h"
#include "common/temporary.h"
#include "jobs/job.h"

#include <stdlib.h>
#include <string.h>

static void write_names(FILE *stream, const struct command *paths, const char *before,
                        const char *after)
{
    for (size_t index = 0; index < paths->count; index++) {
        fputs(before, stream);
        for (const char *letter = paths->words[index]; *letter; letter++) {
            if (strchr(" #$", *letter)) {
                fputc(*letter == '$' ? '$' : '\\', stream);
            }
            fputc(*letter, stream);
        }
        fputs(after, stream);
    }
}

static void rewrite(FILE *stream, char *text, const char *folder, const struct command *originals)
{
    fprintf(stream, "%s\n", strsep(&text, "\n"));
    write_names(stream, originals, " ", " \\\n");
    while (text && *text) {
        const char *line = strsep(&text, "\n");
        if (!strstr(line, folder) && !after_prefix(line + (*line == ' '), "/dev/null")) {
            fprintf(stream, "%s\n", line);
        }
    }
    write_names(stream, originals, "\n", ":\n");
}

bool dependencies_restore(const struct workspace *workspace, const struct command *link,
                          const struct command *originals)
{
    size_t joined = command_find(link, "--dependency-file=*");
    const char *path =
        joined ? strchr(link->words[joined], '=') + 1 : job_value(link, "--dependency-file");
    if (!path || strcmp(path, "-") == 0) {
        return true;
    }

    char *text;
    size_t size_bytes;
    struct output output;
    bool is_open = input_read(path, &text, &size_bytes) && output_open(&output, path);
    if (is_open) {
        rewrite(output.stream, text, basename(temporary_path(workspace->directory)), originals);
    }
    free(text);
    return is_open && output_commit(&output);
}
