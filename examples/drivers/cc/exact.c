#include "cc/exact.h"

#include "common/message.h"
#include "common/solutions.h"
#include "common/solving.h"

#include <fnmatch.h>
#include <llvm-c/Core.h>
#include <string.h>

/* Before a name, it means that the rest is the label as it stands. */
#define VERBATIM_MARK '\1'

enum {
    GOAL_SIZE = 1, /* Among the choices of the option. */
};

bool exact_apply_option(struct exact_build *build, const char *word)
{
    static const char *const scope_words[] = {
        [EXACT_OFF] = "-fcaif-exact=off",
        [EXACT_HOT] = "-fcaif-exact=hot",
        [EXACT_ALL] = "-fcaif-exact=all",
        [EXACT_BY_GOAL] = "-fcaif-exact",
    };
    for (enum exact_scope scope = EXACT_OFF; scope <= EXACT_BY_GOAL; scope++) {
        if (strcmp(word, scope_words[scope]) == 0) {
            build->scope = scope;
            if (scope == EXACT_OFF) {
                command_destroy(&build->functions);
            }
            return true;
        }
    }

    const char *function = after_prefix(word, "-fcaif-exact-function=");
    const char *json_path = after_prefix(word, "-fcaif-exact-json=");
    const char *scope = after_prefix(word, "-fcaif-exact=");
    if (function) {
        command_append(&build->functions, function);
    } else if (json_path) {
        build->json_path = json_path;
    } else if (scope) {
        return message_error("-fcaif-exact must be off, hot or all, not '%s'", scope);
    }
    return function || json_path || message_error("unknown option '%s'; see --help", word);
}

void exact_note_assignment(struct exact_build *build, const char *assignment)
{
    build->has_goal |= fnmatch("goal=*", assignment, FNM_CASEFOLD) == 0;
}

bool exact_is_on(const struct exact_build *build)
{
    return build->scope != EXACT_OFF || build->functions.count > 0;
}

static bool has_attribute(LLVMValueRef function, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind) != NULL;
}

/* At a link, only the functions remember -Os and -Oz. A cold one is made small at any level. */
static bool is_built_for_size(LLVMModuleRef module)
{
    bool has_small = false;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function) || has_attribute(function, "cold") ||
            has_attribute(function, "optnone")) {
            continue;
        }
        if (!has_attribute(function, "optsize")) {
            return false;
        }
        has_small = true;
    }
    return has_small;
}

static uint64_t option_value(const struct pipeline *pipeline, const char *name)
{
    uint64_t value = 0;
    (void)caif_options_get(pipeline->options, name, &value);
    return value;
}

bool exact_adjust_options(const struct exact_build *build, struct pipeline *pipeline,
                          LLVMModuleRef module)
{
    return build->has_goal ||
           pipeline_set(pipeline, "goal", is_built_for_size(module) ? "size" : "speed");
}

/* By name, since only with a choice is a function that the solver skips still scheduled. */
static caif_status choose_all(caif_exact *exact, LLVMModuleRef module)
{
    caif_status status = caif_exact_choose(exact, NULL);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); status == CAIF_OK && function;
         function = LLVMGetNextFunction(function)) {
        size_t length;
        const char *name = LLVMGetValueName2(function, &length);
        status = caif_exact_choose(exact, name + (name[0] == VERBATIM_MARK));
    }
    return status;
}

static caif_status choose_functions(const struct exact_build *build,
                                    const struct pipeline *pipeline, caif_exact *exact,
                                    LLVMModuleRef module)
{
    bool is_for_size = option_value(pipeline, "goal") == GOAL_SIZE;
    caif_status status = CAIF_OK;
    if (build->scope == EXACT_ALL || (build->scope == EXACT_BY_GOAL && is_for_size)) {
        status = choose_all(exact, module);
    } else if (build->scope != EXACT_OFF) {
        status = caif_exact_choose_hot(exact, module);
    }
    for (size_t index = 0; status == CAIF_OK && index < build->functions.count; index++) {
        status = caif_exact_choose(exact, build->functions.words[index]);
    }
    return status;
}

caif_exact *exact_create(const struct exact_build *build, const struct pipeline *pipeline,
                         const caif_assembly *assembly, LLVMModuleRef module)
{
    caif_exact *exact = solving_create(assembly);
    caif_status status = exact ? choose_functions(build, pipeline, exact, module) : CAIF_OK;
    if (status != CAIF_OK) {
        message_error("%s", caif_status_text(status));
        caif_exact_destroy(exact);
        return NULL;
    }
    return exact;
}

bool exact_run(struct exact_build *build, const struct pipeline *pipeline, caif_exact *exact,
               const struct exact_files *files)
{
    struct output output = {0};
    bool done = solving_run(exact, files->name, files->input_path, true) &&
                output_open(&output, files->output_path) && solving_print(exact, &output) &&
                output_commit(&output);
    output_abandon(&output);

    if (pipeline->remarks.stream) {
        fputs(caif_exact_remarks(exact), pipeline->remarks.stream);
    }
    if (build->json.stream) {
        build->solutions = solutions_append(build->solutions, exact, files->source, true);
    }
    return done;
}

bool exact_start(struct exact_build *build, const struct pipeline *pipeline)
{
    if (!build->json_path || build->json.stream) {
        return true;
    }

    build->solutions = json_array();
    return pipeline_spares_inputs(pipeline, build->json_path) &&
           output_open(&build->json, build->json_path) &&
           (!output_collides(&build->json, &pipeline->remarks) ||
            message_error("the remarks and the JSON cannot both go to '%s'", build->json_path));
}

bool exact_commit(struct exact_build *build)
{
    return !build->json.stream ||
           json_write(solutions_document(json_incref(build->solutions)), &build->json);
}

void exact_destroy(struct exact_build *build)
{
    output_abandon(&build->json);
    json_decref(build->solutions);
    command_destroy(&build->functions);
}
