/* Each function carries its own target. Clang must be told what holds for the module as a whole. */
#include "cc/merged.h"

#include "cc/plan.h"
#include "common/message.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

/* As the module flag numbers them. */
enum {
    CODE_MODEL_MEDIUM = 3,
    CODE_MODEL_LARGE = 4,
};

enum {
    REGISTER_COUNT = 32,
    LLD_DEFAULT_LEVEL = 2,
};

int merged_level(const struct command *link)
{
    static const char *const options[] = {"-plugin-opt=O?", "--plugin-opt=O?", "--lto-O?", NULL};
    for (size_t position = link->count; position-- > 1;) {
        const char *word = link->words[position];
        if (is_one_of(word, options)) {
            return word[strlen(word) - 1] - '0';
        }
    }
    return LLD_DEFAULT_LEVEL;
}

/* A flag's value; of a list, the first item. */
static LLVMValueRef module_flag(LLVMModuleRef module, const char *name)
{
    LLVMMetadataRef flag = LLVMGetModuleFlag(module, name, strlen(name));
    if (!flag) {
        return NULL;
    }

    /* Only as an operand does a number come out as a constant. */
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef value = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &flag, 1));
    while (value && LLVMIsAMDNode(value)) {
        value = LLVMGetNumOperands(value) > 0 ? LLVMGetOperand(value, 0) : NULL;
    }
    return value;
}

static void add_text_flag(struct command *clang, const char *option, LLVMValueRef flag)
{
    unsigned length;
    const char *text = flag ? LLVMGetMDString(flag, &length) : NULL;
    if (text) {
        command_append_format(clang, "%s=%.*s", option, (int)length, text);
    }
}

static void add_code_model(struct command *clang, LLVMValueRef flag)
{
    unsigned long long model = LLVMIsAConstantInt(flag) ? LLVMConstIntGetZExtValue(flag) : 0;
    if (model == CODE_MODEL_MEDIUM || model == CODE_MODEL_LARGE) {
        command_append(clang, model == CODE_MODEL_LARGE ? "-mcmodel=large" : "-mcmodel=medany");
    }
}

/* Empty if the function names none. */
static const char *features_of(LLVMValueRef function)
{
    static const char name[] = "target-features";
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, sizeof name - 1);
    unsigned length;
    return attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";
}

/* The scheduler and the assembler take these for the whole text, so one function's word counts. */
static void add_restrictions(struct command *clang, LLVMModuleRef module)
{
    static const char reserve[] = "+reserve-x";
    bool is_reserved[REGISTER_COUNT] = {false};
    bool may_relax = true;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        const char *features = features_of(function);
        may_relax &= !strstr(features, "-relax");
        for (const char *at = strstr(features, reserve); at; at = strstr(at + 1, reserve)) {
            is_reserved[strtoul(at + strlen(reserve), NULL, 10) % REGISTER_COUNT] = true;
        }
    }

    for (int number = 1; number < REGISTER_COUNT; number++) {
        if (is_reserved[number]) {
            command_append_format(clang, "-ffixed-x%d", number);
        }
    }
    command_append(clang, may_relax ? "-mrelax" : "-mno-relax");
}

void merged_add_options(struct command *clang, LLVMModuleRef module, const struct command *link)
{
    command_append_format(clang, "--target=%s", LLVMGetTarget(module));
    add_text_flag(clang, "-march", module_flag(module, "riscv-isa"));
    add_text_flag(clang, "-mabi", module_flag(module, "target-abi"));
    add_code_model(clang, module_flag(module, "Code Model"));
    add_restrictions(clang, module);

    static const char *const movable[] = {"-shared", "--shared",      "-Bshareable",
                                          "-pie",    "--pie",         "--pic-executable",
                                          "-r",      "--relocatable", NULL};
    bool is_movable = false;
    for (size_t position = 1; position < link->count; position++) {
        is_movable |= is_one_of(link->words[position], movable);
    }
    command_append(clang, is_movable ? "-fPIC" : "-fno-pic");
    command_append(clang, merged_level(link) == 3 ? "-O3" : "-O2");
    command_parse_line(clang,
                       "-ffunction-sections -fdata-sections -menable-experimental-extensions");
}

bool merged_plan(struct command *job, const struct workspace *workspace,
                 const struct command *clang, const char *name, const char *object)
{
    struct command query = {0};
    command_extend(&query, clang);
    command_parse_line(&query, "-Qunused-arguments -c -x ir - -o");
    command_append(&query, object);

    struct plan plan = {0};
    bool done = plan_make(&plan, workspace, &query) && plan.job_count == 1;
    if (done) {
        command_extend(job, &plan.jobs[0]);
        command_replace(job, job->count - 1, name);
    } else {
        plan_print_diagnostics(&plan, false);
    }
    plan_destroy(&plan);
    command_destroy(&query);
    return done || message_error("cannot generate code for %s; -fcaif=off may do it", name);
}
