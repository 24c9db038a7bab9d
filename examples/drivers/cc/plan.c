/* Reads the output of clang -###: a banner, diagnostics, and a line of quoted words per job. */
#include "cc/plan.h"

#include "common/message.h"

#include <stdlib.h>
#include <string.h>

static const char *const banner_marks[] = {
    "clang version ", "Target: ",
    "Thread model: ", "InstalledDir: ",
    "Build config: ", "Configuration file: ",
    " (in-process)",  NULL,
};

static bool is_job(const char *line)
{
    return after_prefix(line, " \"") != NULL;
}

static bool is_banner(const char *line, size_t length)
{
    const char *const *mark = banner_marks;
    while (*mark && !memmem(line, length, *mark, strlen(*mark))) {
        mark++;
    }
    return *mark != NULL;
}

/* A job's line goes on past a newline within quotes. */
static const char *next_line(const char *line)
{
    if (is_job(line)) {
        struct command job = {0};
        line = command_parse_line(&job, line);
        command_destroy(&job);
        return line;
    }

    line = strchrnul(line, '\n');
    return *line ? line + 1 : line;
}

static bool read_log(struct plan *plan, const char *path)
{
    FILE *stream = fopen(path, "re");
    if (!stream) {
        return false;
    }

    size_t capacity = 0;
    if (getdelim(&plan->log, &capacity, '\0', stream) < 0) {
        free(plan->log);
        plan->log = NULL;
    }
    fclose(stream);
    return plan->log != NULL;
}

static bool add_job(struct plan *plan, const char *line)
{
    struct command *jobs = reallocarray(plan->jobs, plan->job_count + 1, sizeof *jobs);
    if (!jobs) {
        return message_error("out of memory");
    }

    plan->jobs = jobs;
    jobs[plan->job_count] = (struct command){0};
    command_parse_line(&jobs[plan->job_count++], line);
    return true;
}

static bool parse_jobs(struct plan *plan)
{
    for (const char *line = plan->log; *line; line = next_line(line)) {
        if (is_job(line) && !add_job(plan, line)) {
            return false;
        }
    }
    return true;
}

bool plan_make(struct plan *plan, const struct workspace *workspace, const struct command *clang)
{
    struct command query = {0};
    command_extend(&query, clang);
    command_insert(&query, 1, "-###");

    struct path log = workspace_path(workspace, "plan");
    bool accepted = process_capture(workspace, &query, log.text);
    command_destroy(&query);

    if (!read_log(plan, log.text)) {
        return accepted && message_error("cannot read clang's plan from '%s'", log.text);
    }
    return accepted && parse_jobs(plan);
}

void plan_print_diagnostics(const struct plan *plan, bool verbose)
{
    for (const char *line = plan->log, *end; line && *line; line = end) {
        end = next_line(line);
        size_t length = (size_t)(end - line);
        if (!is_job(line) && (verbose || !is_banner(line, length))) {
            fwrite(line, 1, length, stderr);
        }
    }
}

void plan_destroy(struct plan *plan)
{
    for (size_t index = 0; index < plan->job_count; index++) {
        command_destroy(&plan->jobs[index]);
    }
    free(plan->jobs);
    free(plan->log);
}
