/*
 * Splits a link in two:
 *
 *     all inputs --lld, up to code generation--> one module --compile.c--> object
 *     that object and the native inputs, then startup.c's object --lld--> program
 *
 * The first link decides which symbols native code can see, and makes the others internal. So the
 * module shows libcaif exactly how open its world is.
 */
#include "cc/link.h"

#include "cc/archive.h"
#include "cc/compile.h"
#include "cc/merged.h"
#include "cc/relink.h"
#include "cc/startup.h"
#include "common/message.h"
#include "ir/module.h"
#include "jobs/job.h"

#include <llvm-c/Core.h>
#include <string.h>
#include <unistd.h>

static const char *const lto_options[] = {
    "-plugin-opt*", "--plugin-opt*",     "--lto-*",          "-mllvm*",
    "--mllvm*",     "--fat-lto-objects", "--thinlto-index*", NULL,
};

/* Those of them that leave lld's back end as merged.c takes it to be. */
static const char *const known_options[] = {
    "*-plugin-opt=O?",
    "*-plugin-opt=mcpu=*",
    "*-plugin-opt=thinlto",
    "*-plugin-opt=jobs=*",
    "*-plugin-opt=-*-sections=[01]",
    "*-plugin-opt=-debugger-tune=*",
    "*-plugin-opt=-pass-remarks*",
    "*-plugin-opt=opt-remarks-*",
    "--lto-O?",
    "--lto-partitions=*",
    "--lto-whole-program-visibility",
    NULL,
};

static bool names_bitcode(const struct command *job)
{
    struct command members = {0};
    bool has_bitcode = false;
    for (size_t position = 1; !has_bitcode && position < job->count; position++) {
        const char *word = job->words[position];
        has_bitcode = strcmp(job->words[position - 1], "-o") != 0 &&
                      (file_is_bitcode(word) || archive_list_bitcode(word, &members));
    }
    command_destroy(&members);
    return has_bitcode;
}

bool link_may_optimize(const struct command *job)
{
    return job_is_link(job) && job_value(job, "-o") && merged_level(job) > 0 &&
           (command_find(job, "-plugin-opt=*") || names_bitcode(job));
}

static const char *unknown_option(const struct command *job)
{
    for (size_t position = 1; position < job->count; position++) {
        const char *word = job->words[position];
        if (is_one_of(word, lto_options) && !is_one_of(word, known_options)) {
            return word;
        }
    }
    return NULL;
}

static bool link_alone(const struct workspace *workspace, const struct command *job,
                       const char *reason, const char *detail)
{
    if (!job_run(workspace, job)) {
        return false;
    }
    message_warning("%s is linked without CAIF: %s%s", job_value(job, "-o"), reason, detail);
    return true;
}

/* Each module of ThinLTO takes the place of the merged one, which has this name. */
static bool is_whole_program(LLVMModuleRef module)
{
    size_t length;
    return strcmp(LLVMGetSourceFileName(module, &length), "ld-temp.o") == 0;
}

static bool merge(const struct workspace *workspace, const struct command *job,
                  const struct pipeline *pipeline, const char *bitcode)
{
    struct command stage = {0};
    command_extend(&stage, job);
    command_replace(&stage, command_find(job, "-o") + 1, bitcode);
    command_parse_line(&stage, "--plugin-opt=emit-llvm --lto-partitions=1 --thinlto-jobs=1 "
                               "--thinlto-cache-dir=");
    if (pipeline_needs_names(pipeline)) {
        command_append(&stage, "--save-temps=resolution"); /* Only so does lld keep the names. */
    }
    bool done = relink_observe(workspace, &stage);
    command_destroy(&stage);
    return done;
}

/* Takes the module. */
static bool compile_and_link(const struct workspace *workspace, const struct command *link,
                             struct request *request, LLVMModuleRef module)
{
    struct path object = workspace_path(workspace, "ld-temp.o");
    struct command clang = {0};
    command_append(&clang, request->clang.words[0]);
    merged_add_options(&clang, module, link);

    struct command job = {0};
    struct command relink = {0};
    command_extend(&relink, link);
    bool done = request_start(request) &&
                merged_plan(&job, workspace, &clang, job_value(link, "-o"), object.text) &&
                startup_split_off(workspace, &job, module, &relink);
    command_destroy(&clang);

    if (!done) {
        module_destroy(module);
    }
    done = done && compile_module(workspace, &job, request, module) &&
           relink_run(workspace, &relink, object.text);
    command_destroy(&relink);
    command_destroy(&job);
    return done;
}

bool link_with_caif(const struct workspace *workspace, const struct command *job,
                    struct request *request)
{
    if (!strstr(basename(job->words[0]), "lld")) {
        return link_alone(workspace, job, "the linker is not lld", "");
    }
    const char *option = unknown_option(job);
    if (option) {
        return link_alone(workspace, job, "it cannot follow the linker's option ", option);
    }

    /* If the fault is the user's, the linker on its own says what it is. */
    struct path bitcode = workspace_path(workspace, "ld-temp.bc");
    if (!merge(workspace, job, &request->pipeline, bitcode.text)) {
        return link_alone(workspace, job, "lld cannot hand over the program", "");
    }
    if (access(bitcode.text, F_OK) != 0) {
        return job_run(workspace, job); /* No bitcode took part. */
    }

    LLVMModuleRef module = module_read_trusted(bitcode.text);
    if (module && !is_whole_program(module)) {
        module_destroy(module);
        return link_alone(workspace, job, "another compiler made an input for ThinLTO", "");
    }
    return module && compile_and_link(workspace, job, request, module);
}
