/* caif sched: runs the machine-code scheduler on one file of assembly. */
#include "caif/subcommands.h"
#include "common/message.h"
#include "common/scheduling.h"
#include "ir/pipeline.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: caif sched [OPTION...] IN.s [-o OUT.s]\n"
    "\n"
    "Reorders RISC-V assembly from any compiler, so that more neighbours fuse. Every changed\n"
    "block is checked. '-' is a standard stream.\n"
    "\n"
    "  -o OUT.s           where to write (default: stdout)\n"
    "  --rules NAME|FILE  the pairs that the core fuses (default: cons-sbr64)\n"
    "  --no-volatile      promise that no plain load or store is volatile or atomic\n"
    "  --no-rename        keep every value in its register, as a debugger expects\n"
    "  --reserve REGISTER leave a register alone, as -ffixed-REGISTER does; may be repeated\n"
    "  --standard-calls   promise that no temporary survives a call; false under -fipa-ra\n"
    "  --set NAME=VALUE   set any option that 'caif options' lists\n"
    "  --stats            print each rule's pairs, before and after, on stderr\n"
    "\n"
    "Example: caif sched --no-volatile --stats kernel.s -o fused.s\n";

enum {
    OPTION_RULES = FIRST_LONG_OPTION,
    OPTION_NO_VOLATILE,
    OPTION_NO_RENAME,
    OPTION_RESERVE,
    OPTION_STANDARD_CALLS,
    OPTION_SET,
    OPTION_STATS,
    OPTION_VERSION,
};

static const struct option long_options[] = {
    {"rules", required_argument, NULL, OPTION_RULES},
    {"no-volatile", no_argument, NULL, OPTION_NO_VOLATILE},
    {"no-rename", no_argument, NULL, OPTION_NO_RENAME},
    {"reserve", required_argument, NULL, OPTION_RESERVE},
    {"standard-calls", no_argument, NULL, OPTION_STANDARD_CALLS},
    {"set", required_argument, NULL, OPTION_SET},
    {"stats", no_argument, NULL, OPTION_STATS},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"help", no_argument, NULL, 'h'},
    {0},
};

struct request {
    const char *output_path;
    bool wants_stats;
    unsigned facts;        /* enum caif_fact, of every function. */
    const char **reserved; /* Ends in NULL, and has room for every argument. */
    size_t reserved_count;
    struct pipeline pipeline; /* Only for its options. */
};

static bool apply_option(struct request *request, int option, const char *word)
{
    switch (option) {
    case 'o':
        request->output_path = optarg;
        return true;
    case OPTION_RULES:
        return pipeline_set(&request->pipeline, "rules", optarg);
    case OPTION_NO_VOLATILE:
        return pipeline_set(&request->pipeline, "no_volatile", "on");
    case OPTION_NO_RENAME:
        return pipeline_set(&request->pipeline, "rename", "off");
    case OPTION_RESERVE:
        request->reserved[request->reserved_count++] = optarg;
        return true;
    case OPTION_STANDARD_CALLS:
        request->facts |= CAIF_FACT_STANDARD_CONVENTION;
        return true;
    case OPTION_SET:
        return pipeline_assign(&request->pipeline, optarg);
    case OPTION_STATS:
        request->wants_stats = true;
        return true;
    default:
        return report_bad_option("sched", option, word);
    }
}

static void print_stats(const caif_assembly *assembly)
{
    caif_assembly_counts totals = {.size = sizeof totals};
    caif_assembly_totals(assembly, &totals);
    (void)fprintf(stderr, "%-24s %9s %9s\n", "pairs in the text", "before", "after");

    caif_rule_counts rule = {.size = sizeof rule};
    for (size_t index = 0; caif_assembly_rule_counts(assembly, index, &rule) == CAIF_OK; index++) {
        (void)fprintf(stderr, "%-24s %9" PRIu64 " %9" PRIu64 "\n", rule.name, rule.pairs_before,
                      rule.pairs_after);
    }
    (void)fprintf(stderr, "%-24s %9" PRIu64 " %9" PRIu64 "\n", "total", totals.pairs_before,
                  totals.pairs_after);
    (void)fprintf(stderr,
                  "%" PRIu64 " instructions in %" PRIu64 " blocks: %" PRIu64 " changed, %" PRIu64
                  " rejected by the checker\n",
                  totals.instructions, totals.blocks, totals.blocks_changed,
                  totals.blocks_rejected);
}

static bool pass_promises(caif_assembly *assembly, const struct request *request)
{
    caif_status status = caif_assembly_vouch(assembly, NULL, request->facts);
    for (const char **name = request->reserved; status == CAIF_OK && *name; name++) {
        status = caif_assembly_reserve(assembly, *name);
    }
    return status == CAIF_OK || message_error("%s", caif_assembly_error(assembly));
}

static bool schedule(const struct request *request, const char *path)
{
    const char *name = strcmp(path, "-") == 0 ? "<stdin>" : path;
    caif_assembly *assembly = scheduling_create(request->pipeline.options);
    bool done = assembly && pass_promises(assembly, request) &&
                scheduling_run(assembly, name, path, request->output_path);
    if (done && request->wants_stats) {
        print_stats(assembly);
    }
    caif_assembly_destroy(assembly);
    return done;
}

static bool parse_and_run(struct request *request, int count, char **arguments)
{
    for (int option; (option = getopt_long(count, arguments, ":o:h", long_options, NULL)) >= 0;) {
        if (option == 'h' || option == OPTION_VERSION) {
            return option == 'h' ? fputs(help, stdout) != EOF : print_version();
        }
        if (!apply_option(request, option, arguments[optind - 1])) {
            return false;
        }
    }
    return has_one_input("sched", count) && schedule(request, arguments[optind]);
}

bool run_sched(int count, char **arguments)
{
    struct request request = {.output_path = "-",
                              .reserved = (const char **)calloc((size_t)count, sizeof(char *))};
    bool done = request.reserved ? parse_and_run(&request, count, arguments)
                                 : message_error("out of memory");
    pipeline_destroy(&request.pipeline);
    free((void *)request.reserved);
    return done;
}
