/* caif sched: runs the machine-code scheduler on one file of assembly. */
#include "caif/assembly_options.h"
#include "common/input.h"
#include "common/scheduling.h"

#include <inttypes.h>

static const char help[] =
    "usage: caif sched [OPTION...] IN.s [-o OUT.s]\n"
    "\n"
    "Reorders RISC-V assembly from any compiler, so that more neighbours fuse. Every changed\n"
    "block is checked. '-' is a standard stream.\n"
    "\n" ASSEMBLY_OPTIONS_HELP
    "  --no-rename        keep every value in its register, as a debugger expects\n"
    "  --stats            print each rule's pairs, before and after, on stderr\n"
    "\n"
    "Example: caif sched --no-volatile --stats kernel.s -o fused.s\n";

enum {
    OPTION_NO_RENAME = FIRST_OWN_OPTION
};

static const struct option long_options[] = {
    ASSEMBLY_LONG_OPTIONS,
    {"no-rename", no_argument, NULL, OPTION_NO_RENAME},
    {0},
};

static bool apply_option(struct assembly_options *options, int option, const char *word)
{
    return option == OPTION_NO_RENAME ? pipeline_set(&options->pipeline, "rename", "off")
                                      : assembly_options_apply(options, "sched", option, word);
}

static void print_stats(const caif_assembly *assembly)
{
    caif_assembly_counts totals = {.size = sizeof totals};
    caif_assembly_get_counts(assembly, &totals);
    (void)fprintf(stderr, "%-24s %9s %9s\n", "pairs in the text", "before", "after");

    caif_rule_counts rule = {.size = sizeof rule};
    for (size_t index = 0; caif_assembly_get_rule_counts(assembly, index, &rule) == CAIF_OK;
         index++) {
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

static bool schedule(const struct assembly_options *options, const char *path)
{
    const char *output_path = options->output_path ? options->output_path : "-";
    caif_assembly *assembly = assembly_options_create(options);
    bool done = assembly && pipeline_spares_inputs(&options->pipeline, output_path) &&
                scheduling_run(assembly, input_name(path), path, output_path);
    if (done && options->wants_stats) {
        print_stats(assembly);
    }
    caif_assembly_destroy(assembly);
    return done;
}

static bool parse_and_run(struct assembly_options *options, int count, char **arguments)
{
    for (int option; (option = getopt_long(count, arguments, ":o:h", long_options, NULL)) >= 0;) {
        if (option == 'h' || option == OPTION_VERSION) {
            return option == 'h' ? fputs(help, stdout) != EOF : print_version();
        }
        if (!apply_option(options, option, arguments[optind - 1])) {
            return false;
        }
    }
    return has_one_input("sched", count) && schedule(options, arguments[optind]);
}

bool run_sched(int count, char **arguments)
{
    struct assembly_options options = {0};
    bool done = parse_and_run(&options, count, arguments);
    assembly_options_destroy(&options);
    return done;
}
