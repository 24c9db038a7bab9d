/* Each preset is its differences from the table's defaults. */
#include "config/presets.h"

#include "support/spelling.h"

#define KIB UINT64_C(1024)

struct preset {
    const char *name;
    void (*adjust)(struct settings *settings); /* NULL for the defaults themselves. */
};

static void adjust_to_golden_cove(struct settings *core)
{
    core->rename_width = 6;
    core->decode_queue_entries = 144;
    core->rob_entries = 512;
    core->iq_entries = 205; /* Our choice. */
    core->lq_entries = 192;
    core->sq_entries = 114;

    core->alu_ports = 5;
    core->multiply_ports = 1; /* Our choice. */
    core->branch_shares_alu = true;
    core->float_shares_alu = true;
    core->load_ports = 3;
    core->store_data_ports = 2;

    core->divide_cycles = 14;        /* Our choice. */
    core->float_add_cycles = 2;      /* Our choice. */
    core->float_fma_cycles = 4;      /* Our choice. */
    core->forward_cycles = 5;        /* Our choice: as long as a hit. */
    core->misprediction_cycles = 14; /* Our choice. */

    core->l1i.bytes = 32 * KIB;
    core->l1d.bytes = 48 * KIB;
    core->l1d.ways = 12;
    core->l1d.latency_cycles = 5;
    core->l2.bytes = 1280 * KIB;
    core->l2.ways = 10;
    core->l2.latency_cycles = 15;

    core->l1d_read_fj = 20970;
    core->l1d_write_fj = 22780;
    core->lq_energy = (struct queue_energy){.search_fj = 7629, .read_fj = 509, .write_fj = 1501};
    core->sq_energy = (struct queue_energy){.search_fj = 4870, .read_fj = 439, .write_fj = 1025};
}

static const struct preset presets[] = {
    {"gracemont", NULL},
    {"golden-cove", adjust_to_golden_cove},
};

const struct preset *const default_preset = &presets[0];

const struct preset *preset_find(const char *name, struct diagnostic *error)
{
    struct suggestion suggestion = {.typed = name};
    for (size_t index = 0; index < COUNT_OF(presets); index++) {
        if (names_match(name, presets[index].name)) {
            return &presets[index];
        }
        suggestion_consider(&suggestion, presets[index].name);
    }

    suggestion_report(&suggestion, "core", error);
    for (size_t index = 0; !suggestion.best && index < COUNT_OF(presets); index++) {
        diagnostic_append(error, "%s%s", index == 0 ? "; the presets are " : ", ",
                          presets[index].name);
    }
    return NULL;
}

void preset_apply(const struct preset *preset, struct settings *settings)
{
    for (size_t index = 0; index < settings_table.count; index++) {
        const struct parameter *parameter = &settings_table.entries[index];
        if (describes_core(parameter)) {
            parameter_store(parameter, settings, parameter->default_value);
        }
    }
    if (preset->adjust) {
        preset->adjust(settings);
    }
}
