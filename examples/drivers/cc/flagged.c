#include "cc/flagged.h"

#include "cc/front_end.h"
#include "jobs/job.h"

#include <llvm-c/Core.h>
#include <string.h>
#include <sys/stat.h>

static bool has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
}

static bool uses_flagged_function(LLVMModuleRef module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMGetFirstUse(function) && (has_attribute(function, "dontcall-warn") ||
                                          has_attribute(function, "dontcall-error"))) {
            return true;
        }
    }
    return false;
}

static bool can_reread(const char *source)
{
    struct stat file;
    return strcmp(source, "-") != 0 && stat(source, &file) == 0 && S_ISREG(file.st_mode);
}

/* After the user's options, so that it overrides them. */
static void add_last_option(struct command *job, const char *option)
{
    command_insert(job, command_find(job, "-x"), option);
}

/* All other warnings have been given. What the user said of this one still holds. */
static void keep_only_this_warning(struct command *stage, const struct command *job)
{
    static const char *const choices[] = {"-W*attribute-warning", "-Wno-everything", NULL};
    add_last_option(stage, "-Wno-everything");
    add_last_option(stage, "-Wattribute-warning");
    for (size_t position = JOB_FIRST_OPTION; position < job->count; position++) {
        if (is_one_of(job->words[position], choices)) {
            add_last_option(stage, job->words[position]);
        }
    }
    command_remove_all(stage, "-Rpass*", 1);
    command_remove_all(stage, "-opt-record-file", 2);
}

bool flagged_report(const struct workspace *workspace, struct command *job, LLVMModuleRef module)
{
    bool makes_code = job_product(job) == JOB_OBJECT || job_product(job) == JOB_ASSEMBLY;
    if (!makes_code || !uses_flagged_function(module) || !can_reread(job_input(job))) {
        return true;
    }

    struct command stage = {0};
    command_extend(&stage, job);
    front_end_drop_reports(&stage);
    keep_only_this_warning(&stage, job);
    bool done = job_run_into(workspace, &stage, workspace_path(workspace, "undivided").text);
    command_destroy(&stage);

    add_last_option(job, "-Wno-attribute-warning");
    return done;
}
