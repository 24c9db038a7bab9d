#include "cc/screen.h"

#include "cc/archive.h"
#include "common/input.h"
#include "ir/module.h"
#include "jobs/job.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A pipe can be read only once, and clang has the last say on a missing file. */
static bool screen_source(const char *path)
{
    struct stat file;
    if (strcmp(path, "-") == 0 || stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return true;
    }

    char *bytes;
    size_t size_bytes;
    bool is_safe = input_read(path, &bytes, &size_bytes) && module_screen(path, bytes, size_bytes);
    free(bytes);
    return is_safe;
}

static bool screen_link(const struct command *job)
{
    bool is_safe = true;
    for (size_t position = 1; is_safe && position < job->count; position++) {
        is_safe = strcmp(job->words[position - 1], "-o") == 0 ||
                  archive_visit_bitcode(job->words[position], module_screen);
    }
    return is_safe;
}

bool screen_job(const struct command *job)
{
    if (job_product(job) != JOB_OTHER) {
        const char *language = job_value(job, "-x");
        return !language || strcmp(language, "ir") != 0 || screen_source(job_input(job));
    }
    return !job_is_link(job) || screen_link(job);
}
