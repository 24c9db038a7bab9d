#include "sim/comparison.h"

#include <math.h>
#include <string.h>

#include "common/message.h"

static const struct {
    const char *name;
    const char *statistic;
} energies[] = {
    {"l1d", "energy.l1d"},
    {"l1d_fills", "energy.l1d_fills"},
    {"lq", "energy.lq"},
    {"sq", "energy.sq"},
};

enum {
    ENERGY_COUNT = sizeof energies / sizeof *energies
};

struct row {
    const struct simulation *simulation;
    const struct model *model;
    const struct model *baseline; /* NULL if a ratio to it would mean nothing. */
    bool disagrees;
};

/* Why the regions of two programs need not be the same work; NULL if they are. */
static const char *region_mismatch(const struct simulation *own, const struct simulation *first)
{
    if (own->request->skip.value > 0 || own->request->measure.value > 0) {
        return "the same count of instructions is not the same work; use --function or --markers";
    }
    if (model_coverage(&own->models[0]).visits != model_coverage(&first->models[0]).visits) {
        return "it visits the region a different number of times; some calls may be inlined";
    }
    return NULL;
}

void comparison_warn_of_unequal_work(const struct contestant *contestants, size_t count)
{
    const struct simulation *first = &contestants[0].simulation;
    for (size_t index = 1; index < count; index++) {
        const struct simulation *own = &contestants[index].simulation;
        const char *mismatch = region_mismatch(own, first);
        if (mismatch && contestants_both_ended(&contestants[index], &contestants[0])) {
            message_warning("%s is not measured against %s: %s", own->source, first->source,
                            mismatch);
        }
    }
}

/* However a run ended, and whatever its region, it did the same work for each of its cores. */
static struct row row_at(const struct contestant *contestants, size_t index)
{
    const struct simulation *first = &contestants[0].simulation;
    const struct contestant *contestant = &contestants[index / first->model_count];
    const struct simulation *own = &contestant->simulation;
    bool is_comparable = own == first || (contestants_both_ended(contestant, &contestants[0]) &&
                                          !region_mismatch(own, first));
    return (struct row){
        .simulation = own,
        .model = &own->models[index % first->model_count],
        .baseline = is_comparable ? &first->models[0] : NULL,
        .disagrees = contestant->disagrees,
    };
}

static double ratio(double value, double baseline)
{
    return baseline > 0 ? value / baseline : NAN;
}

static double normalised(struct row row, const char *name)
{
    return row.baseline
               ? ratio(model_statistic(row.model, name), model_statistic(row.baseline, name))
               : NAN;
}

static double time_saved_percent(struct row row)
{
    return 100 * (1 - normalised(row, "cycles"));
}

static double total_energy(const struct model *model)
{
    double total = 0;
    for (size_t index = 0; index < ENERGY_COUNT; index++) {
        total += model_statistic(model, energies[index].statistic);
    }
    return total;
}

static double normalised_energy(struct row row)
{
    return row.baseline ? ratio(total_energy(row.model), total_energy(row.baseline)) : NAN;
}

static void print_timing(struct row row)
{
    printf(" %14.0f %5.2f", model_statistic(row.model, "cycles"),
           model_statistic(row.model, "ipc"));

    double saved = time_saved_percent(row);
    double energy = normalised_energy(row);
    printf(isnan(saved) ? "       -" : " %+6.1f%%", saved);
    printf(isnan(energy) ? "      -" : " %6.3f", energy);
}

/* These stand in the table, which is often read without the messages on stderr. */
static void print_caveats(struct row row)
{
    fusesim_coverage coverage = model_coverage(row.model);
    if (coverage.is_estimate && isfinite(coverage.cycles_error)) {
        printf(" (sampled: cycles +/- %.1f%%)",
               100 * ratio(coverage.cycles_error, model_statistic(row.model, "cycles")));
    } else if (coverage.is_estimate) {
        fputs(" (sampled: error unknown)", stdout);
    }

    if (simulation_is_partial(row.simulation)) {
        fputs(" (partial)", stdout);
    } else if (row.simulation->ending == ENDING_FAULT) {
        fputs(" (killed)", stdout);
    } else if (row.disagrees) {
        fputs(" (different result)", stdout);
    }
}

struct columns {
    int fusion_width;
    bool has_idioms;
    bool is_timed;
};

static struct columns choose_columns(const struct simulation *simulation)
{
    struct columns columns = {
        .fusion_width = (int)strlen("cons-sbr64"),
        .is_timed = !isnan(model_statistic(&simulation->models[0], "cycles")),
    };
    for (size_t index = 0; index < simulation->model_count; index++) {
        const struct model *model = &simulation->models[index];
        int width = (int)strlen(model->fusion_label);
        columns.fusion_width = width > columns.fusion_width ? width : columns.fusion_width;
        columns.has_idioms |= model_has_idioms(model);
    }
    return columns;
}

static void print_row(struct row row, struct columns columns)
{
    printf("%-*s %14.0f %6.1f%%", columns.fusion_width, row.model->fusion_label,
           model_statistic(row.model, "instructions"), model_statistic(row.model, "paired_share"));
    if (columns.has_idioms) {
        printf(" %12.0f", model_statistic(row.model, "pairs.idiom"));
    }
    if (columns.is_timed) {
        print_timing(row);
    }

    fputs("  ", stdout);
    message_quote(stdout, row.simulation->source);
    if (row.simulation->request->cores.count > 1) {
        fputs(" on ", stdout);
        message_quote(stdout, row.model->name);
    }
    print_caveats(row);
    putchar('\n');
}

void comparison_print(const struct contestant *contestants, size_t count)
{
    const struct simulation *first = &contestants[0].simulation;
    struct columns columns = choose_columns(first);
    printf("%-*s %14s %7s", columns.fusion_width, "fusion", "instructions", "paired");
    if (columns.has_idioms) {
        printf(" %12s", "idioms");
    }
    if (columns.is_timed) {
        printf(" %14s %5s %7s %6s", "cycles", "IPC", "saved", "energy");
    }
    puts("  program");

    for (size_t index = 0; index < count * first->model_count; index++) {
        print_row(row_at(contestants, index), columns);
    }
}

static json_t *with_number(json_t *object, const char *name, double value)
{
    return isnan(value) ? object : json_with(object, name, json_real(value));
}

static json_t *json_of_row(struct row row)
{
    json_t *run =
        with_number(json_of_run(row.simulation, row.model), "time_saved", time_saved_percent(row));
    if (isnan(normalised_energy(row))) {
        return run;
    }

    json_t *energy = with_number(json_object(), "total", normalised_energy(row));
    for (size_t index = 0; index < ENERGY_COUNT; index++) {
        energy =
            with_number(energy, energies[index].name, normalised(row, energies[index].statistic));
    }
    return json_with(run, "relative_energy", energy);
}

json_t *json_of_rows(const struct contestant *contestants, size_t count)
{
    json_t *rows = json_array();
    for (size_t index = 0; index < count * contestants[0].simulation.model_count; index++) {
        rows = json_followed_by(rows, json_of_row(row_at(contestants, index)));
    }
    return rows;
}
