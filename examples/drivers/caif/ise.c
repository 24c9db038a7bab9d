/* caif ise: discovers custom instructions for one module of LLVM IR. */
#include "caif/ise_outputs.h"
#include "caif/subcommands.h"
#include "common/input.h"
#include "common/message.h"
#include "ir/module.h"
#include "ir/pipeline.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: caif ise [OPTION...] IN\n"
    "       caif ise --show-components\n"
    "       caif ise --suggest-rules [OPTION...] RUN.json...\n"
    "\n"
    "Finds the custom scalar and SIMD instructions that would serve optimised LLVM IR best, and\n"
    "estimates their gain on a single-issue core. The report goes to stdout, unless another "
    "output\n"
    "does. '-' is a standard stream.\n"
    "\n"
    "  --vector-width N      the lanes of a SIMD instruction; 1 allows none (default: 4)\n"
    "  --ports R,W           the registers that an instruction may read and write (default: 4,2)\n"
    "  --max-instructions N  how many to select (default: 10)\n"
    "  --max-area ADDERS     their area together, for one lane (default: any)\n"
    "  --level paper|full    full unrolls loops first, and allows idle lanes (default: full)\n"
    "  --components FILE     the cycles, delays and areas of operations\n"
    "  --show-components     print the default table, in the form of that file\n"
    "  --profile-use FILE    weigh blocks by a profile, not by loop depth; several files add up\n"
    "  --budget WORK         for the enumeration of the whole module, such as 500M\n"
    "  --set NAME=VALUE      set any option that 'caif options' lists\n"
    "  --json FILE           write the estimates and the instructions\n"
    "  --rewrite OUT         write IR that calls a function for each instruction; bitcode for .bc\n"
    "  --dot DIR             write a Graphviz file for each instruction\n"
    "  --suggest-rules       rank pairs to fuse instead; see 'caif ise --suggest-rules --help'\n"
    "\n"
    "Example: caif ise --vector-width 8 --json kernel.json --dot pictures kernel.ll\n";

#define MOST_ADDERS 1e9

enum {
    OPTION_VECTOR_WIDTH = FIRST_LONG_OPTION,
    OPTION_PORTS,
    OPTION_MAX_INSTRUCTIONS,
    OPTION_MAX_AREA,
    OPTION_LEVEL,
    OPTION_COMPONENTS,
    OPTION_SHOW_COMPONENTS,
    OPTION_PROFILE_USE,
    OPTION_BUDGET,
    OPTION_SET,
    OPTION_JSON,
    OPTION_REWRITE,
    OPTION_DOT,
    OPTION_VERSION,
};

static const struct option long_options[] = {
    {"vector-width", required_argument, NULL, OPTION_VECTOR_WIDTH},
    {"ports", required_argument, NULL, OPTION_PORTS},
    {"max-instructions", required_argument, NULL, OPTION_MAX_INSTRUCTIONS},
    {"max-area", required_argument, NULL, OPTION_MAX_AREA},
    {"level", required_argument, NULL, OPTION_LEVEL},
    {"components", required_argument, NULL, OPTION_COMPONENTS},
    {"show-components", no_argument, NULL, OPTION_SHOW_COMPONENTS},
    {"profile-use", required_argument, NULL, OPTION_PROFILE_USE},
    {"budget", required_argument, NULL, OPTION_BUDGET},
    {"set", required_argument, NULL, OPTION_SET},
    {"json", required_argument, NULL, OPTION_JSON},
    {"rewrite", required_argument, NULL, OPTION_REWRITE},
    {"dot", required_argument, NULL, OPTION_DOT},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"help", no_argument, NULL, 'h'},
    {0},
};

struct request {
    struct pipeline pipeline;
    const char *components_path;
    struct command input_paths;
    struct ise_outputs outputs;
};

/* Before the file is read, since stdin serves only once. */
static bool add_input(struct request *request, const char *path)
{
    for (size_t index = 0; strcmp(path, "-") == 0 && index < request->input_paths.count; index++) {
        if (strcmp(request->input_paths.words[index], "-") == 0) {
            return message_error("only one input can come from '-'");
        }
    }
    command_append(&request->input_paths, path);
    return true;
}

static bool set_ports(struct pipeline *pipeline, const char *text)
{
    const char *comma = strchr(text, ',');
    if (!comma) {
        return message_error("--ports must be READS,WRITES, such as 4,2, not '%s'", text);
    }

    char *reads = strndup(text, (size_t)(comma - text));
    bool done = reads ? pipeline_set(pipeline, "ise_read_ports", reads) &&
                            pipeline_set(pipeline, "ise_write_ports", comma + 1)
                      : message_error("out of memory");
    free(reads);
    return done;
}

static bool set_area(struct pipeline *pipeline, const char *text)
{
    char *end;
    double adders = strtod(text, &end);
    if (end == text || *end || !(adders >= 0 && adders <= MOST_ADDERS)) {
        return message_error("--max-area must be a number of adders from 0 to %.0f, not '%s'",
                             MOST_ADDERS, text);
    }

    char milliadders[32];
    snprintf(milliadders, sizeof milliadders, "%" PRIu64, (uint64_t)(2000 * adders + 1) / 2);
    return pipeline_set(pipeline, "ise_area_milliadders", milliadders);
}

static bool apply_option(struct request *request, int option, const char *word)
{
    struct pipeline *pipeline = &request->pipeline;
    switch (option) {
    case OPTION_VECTOR_WIDTH:
        return pipeline_set(pipeline, "vector_width", optarg);
    case OPTION_PORTS:
        return set_ports(pipeline, optarg);
    case OPTION_MAX_INSTRUCTIONS:
        return pipeline_set(pipeline, "ise_instructions", optarg);
    case OPTION_MAX_AREA:
        return set_area(pipeline, optarg);
    case OPTION_LEVEL:
        return pipeline_set(pipeline, "level", optarg);
    case OPTION_COMPONENTS:
        request->components_path = optarg;
        return add_input(request, optarg);
    case OPTION_PROFILE_USE:
        return add_input(request, optarg) && pipeline_use_profile(pipeline, optarg);
    case OPTION_BUDGET:
        return pipeline_set(pipeline, "ise_budget", optarg);
    case OPTION_SET:
        return pipeline_assign(pipeline, optarg);
    case OPTION_JSON:
        request->outputs.json_path = optarg;
        return true;
    case OPTION_REWRITE:
        request->outputs.module_path = optarg;
        return true;
    case OPTION_DOT:
        request->outputs.picture_directory = optarg;
        return true;
    default:
        return report_bad_option("ise", option, word);
    }
}

static bool read_components(caif_ise *ise, const char *path)
{
    char *text;
    size_t text_bytes;
    if (!input_read(path, &text, &text_bytes)) {
        return false;
    }
    caif_status status = caif_ise_set_components(ise, input_name(path), text, text_bytes);
    free(text);
    return status == CAIF_OK || message_error("%s", caif_ise_error(ise));
}

static void warn_of_budgets(const caif_ise *ise, const char *name)
{
    caif_ise_summary summary = {.size = sizeof summary};
    (void)caif_ise_get_summary(ise, &summary);
    if (summary.blocks_cut_short > 0) {
        message_warning("%s: the enumeration reached its budget of %" PRIu64
                        "; a larger --budget may find better instructions",
                        name, summary.budget);
    }
    if (summary.simd_blocks_cut_short > 0) {
        message_warning("%s: the search for circuits reached its budget; a larger "
                        "--set circuit_budget=N may find better SIMD groups",
                        name);
    }
}

static bool discover(struct request *request, caif_ise *ise, LLVMModuleRef module, const char *name)
{
    LLVMModuleRef rewritten = NULL; /* It goes with the module's context. */
    caif_status status =
        caif_ise_discover(ise, module, request->outputs.module_path ? &rewritten : NULL);
    if (status != CAIF_OK) {
        return pipeline_report_failure(status, name, caif_ise_error(ise));
    }
    if (!ise_outputs_write(&request->outputs, ise, rewritten)) {
        return false;
    }
    warn_of_budgets(ise, name);
    return true;
}

static bool run_on(struct request *request, const char *path)
{
    const char *model_path = request->pipeline.model_path;
    if (!add_input(request, path) || (model_path && !add_input(request, model_path))) {
        return false;
    }
    request->outputs.rules_source = request->pipeline.rules_source;

    caif_ise *ise;
    caif_status status = caif_ise_create(request->pipeline.options, &ise);
    if (status != CAIF_OK) {
        return message_error("%s", caif_status_text(status));
    }

    bool has_table = !request->components_path || read_components(ise, request->components_path);
    LLVMModuleRef module = has_table ? module_read(path) : NULL;
    bool done = module && ise_outputs_open(&request->outputs) &&
                pipeline_run_profile(&request->pipeline, module, input_name(path)) &&
                discover(request, ise, module, input_name(path));
    module_destroy(module);
    caif_ise_destroy(ise);
    return done;
}

static bool parse_and_run(struct request *request, int count, char **arguments)
{
    for (int option; (option = getopt_long(count, arguments, ":h", long_options, NULL)) >= 0;) {
        if (option == 'h' || option == OPTION_SHOW_COMPONENTS) {
            return fputs(option == 'h' ? help : caif_ise_default_components(), stdout) != EOF;
        }
        if (option == OPTION_VERSION) {
            return print_version();
        }
        if (!apply_option(request, option, arguments[optind - 1])) {
            return false;
        }
    }
    return has_one_input("ise", count) && run_on(request, arguments[optind]);
}

bool run_ise(int count, char **arguments)
{
    for (int index = 1; index < count && strcmp(arguments[index], "--") != 0; index++) {
        if (strcmp(arguments[index], "--suggest-rules") == 0) {
            return run_suggest_rules(count, arguments);
        }
    }

    struct request request = {.outputs.input_paths = &request.input_paths};
    bool done = parse_and_run(&request, count, arguments);
    ise_outputs_destroy(&request.outputs);
    command_destroy(&request.input_paths);
    pipeline_destroy(&request.pipeline);
    return done;
}
