/* caif opt: runs libcaif on one module of LLVM IR. */
#include "caif/subcommands.h"
#include "common/input.h"
#include "common/message.h"
#include "ir/module.h"
#include "ir/pipeline.h"
#include "jobs/command.h"

#include <getopt.h>
#include <llvm-c/Core.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "usage: caif opt [OPTION...] IN [-o OUT]\n"
    "\n"
    "Rearranges optimised RISC-V LLVM IR, as bitcode or text, so that its loads and stores fuse.\n"
    "'-' is a standard stream.\n"
    "\n"
    "  -o OUT            where to write (default: stdout)\n"
    "  -S                write text instead of bitcode\n"
    "  --level LEVEL     how much to do (default: the best there is)\n"
    "  --rules NAME|FILE the pairs that the core fuses (default: cons-sbr64)\n"
    "  --hints MODEL     guess branches from names: off, default, or a file of 'caif hints train'\n"
    "  --set NAME=VALUE  set any option that 'caif options' lists\n"
    "  --remarks FILE    write each pair made or missed, as YAML\n"
    "  --profile-generate[=FILE]\n"
    "                    make the program append its block counts to FILE (" DEFAULT_PROFILE_PATH
    ")\n"
    "  --profile-use FILE\n"
    "                    let those counts guide the work; several files add up\n"
    "\n"
    "Example: caif opt --rules cons-sbr --remarks kernel.yaml -S kernel.ll -o fused.ll\n";

enum {
    OPTION_LEVEL = FIRST_LONG_OPTION,
    OPTION_RULES,
    OPTION_HINTS,
    OPTION_SET,
    OPTION_REMARKS,
    OPTION_PROFILE_GENERATE,
    OPTION_PROFILE_USE,
    OPTION_VERSION,
};

static const struct option long_options[] = {
    {"level", required_argument, NULL, OPTION_LEVEL},
    {"rules", required_argument, NULL, OPTION_RULES},
    {"hints", required_argument, NULL, OPTION_HINTS},
    {"set", required_argument, NULL, OPTION_SET},
    {"remarks", required_argument, NULL, OPTION_REMARKS},
    {"profile-generate", optional_argument, NULL, OPTION_PROFILE_GENERATE},
    {"profile-use", required_argument, NULL, OPTION_PROFILE_USE},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"help", no_argument, NULL, 'h'},
    {0},
};

struct request {
    const char *output_path;
    enum module_format format;
    struct pipeline pipeline;
    struct command profile_paths;
};

static bool apply_option(struct request *request, int option, const char *word)
{
    switch (option) {
    case 'o':
        request->output_path = optarg;
        return true;
    case 'S':
        request->format = MODULE_TEXT;
        return true;
    case OPTION_LEVEL:
        return pipeline_set(&request->pipeline, "level", optarg);
    case OPTION_RULES:
        return pipeline_set(&request->pipeline, "rules", optarg);
    case OPTION_HINTS:
        return pipeline_set(&request->pipeline, "hints", optarg);
    case OPTION_SET:
        return pipeline_assign(&request->pipeline, optarg);
    case OPTION_REMARKS:
        request->pipeline.remarks_path = optarg;
        return true;
    case OPTION_PROFILE_GENERATE:
        return pipeline_generate_profile(&request->pipeline,
                                         optarg ? optarg : DEFAULT_PROFILE_PATH);
    case OPTION_PROFILE_USE:
        command_append(&request->profile_paths, optarg);
        return pipeline_use_profile(&request->pipeline, optarg);
    default:
        return report_bad_option("opt", option, word);
    }
}

/* The IR may replace its own input. */
static bool spares_inputs(const struct request *request, const char *module_path)
{
    const char *remarks_path = request->pipeline.remarks_path;
    bool spares = pipeline_spares_inputs(&request->pipeline, request->output_path) &&
                  output_spares(remarks_path, module_path);
    for (size_t index = 0; spares && index < request->profile_paths.count; index++) {
        const char *profile_path = request->profile_paths.words[index];
        spares = output_spares(request->output_path, profile_path) &&
                 output_spares(remarks_path, profile_path);
    }
    return spares;
}

static bool open_outputs(struct request *request, struct output *result)
{
    if (!pipeline_start(&request->pipeline) || !output_open(result, request->output_path)) {
        return false;
    }
    if (output_collides(result, &request->pipeline.remarks)) {
        return message_error("the IR and the remarks cannot both go to '%s'", request->output_path);
    }
    if (request->format == MODULE_BITCODE && strcmp(request->output_path, "-") == 0 &&
        isatty(STDOUT_FILENO)) {
        return message_error("will not write bitcode to a terminal; use -S or -o");
    }
    return true;
}

static bool check_target(LLVMModuleRef module, const char *name)
{
    const char *triple = LLVMGetTarget(module);
    if (!*triple) {
        return message_error("%s: the module names no target; add "
                             "'target triple = \"riscv64-unknown-linux-gnu\"'",
                             name);
    }
    return is_riscv_triple(triple) ||
           message_error("%s: the module is for %s, not for RISC-V", name, triple);
}

static bool optimize(struct request *request, const char *path)
{
    const char *name = input_name(path);
    LLVMModuleRef module = module_read(path);

    struct output result = {0};
    bool done = module && check_target(module, name) && spares_inputs(request, path) &&
                open_outputs(request, &result) && pipeline_run(&request->pipeline, module, name);
    if (done) {
        module_print(module, request->format, result.stream);
        done = output_commit(&result) && pipeline_commit(&request->pipeline);
    }
    output_abandon(&result);
    module_destroy(module);
    return done;
}

static bool parse_and_run(struct request *request, int count, char **arguments)
{
    for (int option; (option = getopt_long(count, arguments, ":o:Sh", long_options, NULL)) >= 0;) {
        if (option == 'h') {
            return fputs(help, stdout) != EOF;
        }
        if (option == OPTION_VERSION) {
            return print_version();
        }
        if (!apply_option(request, option, arguments[optind - 1])) {
            return false;
        }
    }
    return has_one_input("opt", count) && optimize(request, arguments[optind]);
}

bool run_opt(int count, char **arguments)
{
    struct request request = {.output_path = "-", .format = MODULE_BITCODE};
    bool done = parse_and_run(&request, count, arguments);
    command_destroy(&request.profile_paths);
    pipeline_destroy(&request.pipeline);
    return done;
}
