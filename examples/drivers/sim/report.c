#include "sim/report.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char top_down_prefix[] = "top_down.";

static void print_coverage(FILE *stream, const struct model *model)
{
    fusesim_coverage coverage = model_coverage(model);
    if (coverage.region_instructions != coverage.seen_instructions) {
        fprintf(stream, "fusesim: that is the region alone, out of %" PRIu64 " instructions\n",
                coverage.seen_instructions);
    }
    if (!coverage.is_estimate) {
        return;
    }

    fprintf(stream, "fusesim: that is an estimate from %" PRIu64 " sample%s", coverage.samples,
            coverage.samples == 1 ? "" : "s");
    if (isfinite(coverage.cycles_error)) {
        fprintf(stream, ": cycles +/- %.2f%% at 95%% confidence, not counting warm-up bias\n",
                100 * coverage.cycles_error / model_statistic(model, "cycles"));
    } else {
        fputs(", too few to tell its error\n", stream);
    }
}

void report_summary(FILE *stream, const struct simulation *simulation)
{
    const struct model *model = &simulation->models[0];
    fprintf(stream, "fusesim: %.0f instructions", model_statistic(model, "instructions"));
    if (!isnan(model_statistic(model, "cycles"))) {
        fprintf(stream, " in %.0f cycles (IPC %.2f)", model_statistic(model, "cycles"),
                model_statistic(model, "ipc"));
    }
    fprintf(stream, "; %.1f%% of %.0f memory accesses paired",
            model_statistic(model, "paired_share"), model_statistic(model, "mem_ops"));
    if (model_has_idioms(model)) {
        fprintf(stream, " and %.0f idioms fused", model_statistic(model, "pairs.idiom"));
    }
    fprintf(stream, " under %s\n", model->fusion_label);

    print_coverage(stream, model);
    if (simulation_is_partial(simulation)) {
        fprintf(stream, "fusesim: these statistics are partial: the run %s\n",
                simulation->ending == ENDING_LIMIT ? "reached a limit" : "was interrupted");
    }
}

static void print_top_down(FILE *stream, const struct model *model)
{
    double cycles = model_statistic(model, "cycles");
    if (!(cycles > 0)) {
        return;
    }

    fputs("Where the cycles went\n", stream);
    fusesim_statistic_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_statistic_describe(index, &info) == FUSESIM_OK; index++) {
        if (strncmp(info.name, top_down_prefix, strlen(top_down_prefix)) == 0) {
            fprintf(stream, "  %-16s %5.1f%%  %s\n", info.name + strlen(top_down_prefix),
                    100 * model_statistic(model, info.name) / cycles, info.meaning);
        }
    }
    fputc('\n', stream);
}

/* A group is the names with the same start before a dot, or those without any. */
static bool share_group(const char *name, const char *other)
{
    const char *dot = strchr(name, '.');
    return dot ? strncmp(name, other, dot + 1 - name) == 0 : !strchr(other, '.');
}

static size_t first_of_group(const char *name)
{
    size_t index = 0;
    fusesim_statistic_info info = {.size = sizeof info};
    while (fusesim_statistic_describe(index, &info) == FUSESIM_OK &&
           !share_group(name, info.name)) {
        index++;
    }
    return index;
}

static void print_group(FILE *stream, const struct model *model, const char *member)
{
    bool has_printed = false;
    fusesim_statistic_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_statistic_describe(index, &info) == FUSESIM_OK; index++) {
        double value = share_group(member, info.name) ? model_statistic(model, info.name) : NAN;
        if (!isnan(value)) {
            fprintf(stream, "%-34s %16.*f  %s\n", info.name, info.is_whole ? 0 : 3, value,
                    info.unit);
            has_printed = true;
        }
    }
    fputs(has_printed ? "\n" : "", stream);
}

static void print_rules(FILE *stream, const struct model *model)
{
    fusesim_rule_info rule;
    for (size_t index = 0; model_rule(model, index, &rule); index++) {
        fprintf(stream, "rules.%-28s %16" PRIu64 "  pairs%s\n", rule.name,
                model_rule_pairs(model, rule.name), rule.is_enabled ? "" : " (switched off)");
    }
    fputc('\n', stream);
}

void report_statistics(FILE *stream, const struct model *model)
{
    fusesim_statistic_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_statistic_describe(index, &info) == FUSESIM_OK; index++) {
        if (first_of_group(info.name) == index) {
            print_group(stream, model, info.name);
        }
    }
    print_rules(stream, model);
    print_top_down(stream, model);
}
