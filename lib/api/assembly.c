/* The assembly scheduler's handle: keeps the caller's promises and the last run's report. */
#include "api/assembly.h"

#include <stdlib.h>

#include "api/options.h"
#include "support/sized.h"

enum {
    ALL_FACTS = CAIF_FACT_NO_VOLATILE | CAIF_FACT_STANDARD_CONVENTION | CAIF_FACT_PRIVATE_FRAME
};

caif_status caif_assembly_create(const caif_options *options, caif_assembly **assembly)
{
    if (!assembly) {
        return CAIF_ERROR_ARGUMENT;
    }
    caif_assembly *created = *assembly = calloc(1, sizeof *created);
    if (!created) {
        return CAIF_ERROR_MEMORY;
    }
    created->settings = settings_of(options);
    created->promises.for_all = created->settings.no_volatile ? CAIF_FACT_NO_VOLATILE : 0;
    return CAIF_OK;
}

void caif_assembly_destroy(caif_assembly *assembly)
{
    if (assembly) {
        text_report_clear(&assembly->report);
        arena_release(&assembly->arena);
        free(assembly);
    }
}

const char *caif_assembly_error(const caif_assembly *assembly)
{
    return assembly ? assembly->error.message : "";
}

void *assembly_intern(struct arena *arena, struct names *names, const char *symbol,
                      size_t record_bytes)
{
    void *record = names_find(names, span_of(symbol));
    const char *copy = record ? NULL : arena_copy_text(arena, symbol, strlen(symbol));
    return copy ? names_intern(arena, names, span_of(copy), record_bytes) : record;
}

caif_status caif_assembly_vouch(caif_assembly *assembly, const char *symbol, unsigned facts)
{
    if (!assembly) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (facts & ~(unsigned)ALL_FACTS) {
        return FAIL(&assembly->error, CAIF_ERROR_ARGUMENT, "0x%x is not a set of facts", facts);
    }

    struct promises *promises = &assembly->promises;
    unsigned *known =
        symbol ? assembly_intern(&assembly->arena, &promises->by_symbol, symbol, sizeof *known)
               : &promises->for_all;
    if (!known) {
        return FAIL(&assembly->error, CAIF_ERROR_MEMORY, "out of memory");
    }
    *known |= facts;
    return CAIF_OK;
}

caif_status caif_assembly_reserve(caif_assembly *assembly, const char *name)
{
    if (!assembly) {
        return CAIF_ERROR_ARGUMENT;
    }
    char buffer[sizeof "zero"];
    int number =
        name ? register_number(lower_case(span_of(name), buffer, sizeof buffer)) : NO_REGISTER;
    if (number == NO_REGISTER) {
        return FAIL(&assembly->error, CAIF_ERROR_ARGUMENT, "'%s' is not a RISC-V register",
                    name ? name : "");
    }
    assembly->promises.reserved |= register_bit((unsigned)number);
    return CAIF_OK;
}

caif_status assembly_make_request(const caif_assembly *assembly, struct assembly_input input,
                                  struct text_request *request, struct diagnostic *error)
{
    if (input.is_own_text) {
        return FAIL(error, CAIF_ERROR_ARGUMENT, "the text is the handle's own");
    }
    if (!input.name || (!input.text && input.text_bytes > 0)) {
        return FAIL(error, CAIF_ERROR_ARGUMENT, "the name or the text is NULL");
    }
    if (input.text_bytes > INT32_MAX) {
        return FAIL(error, CAIF_ERROR_ARGUMENT, "%s: the text is 2 GiB or more", input.name);
    }

    const char *text = input.text ? input.text : "";
    *request = (struct text_request){
        .name = input.name,
        .text = {text, text + input.text_bytes},
        .rules = &assembly->settings.rule_set,
        .promises = &assembly->promises,
        .may_rename = assembly->settings.rename,
    };
    return CAIF_OK;
}

caif_status caif_assembly_schedule(caif_assembly *assembly, const char *name, const char *text,
                                   size_t text_bytes)
{
    if (!assembly) {
        return CAIF_ERROR_ARGUMENT;
    }
    struct assembly_input input = {name, text, text_bytes, text && text == assembly->report.text};
    text_report_clear(&assembly->report);

    struct text_request request;
    caif_status status = assembly_make_request(assembly, input, &request, &assembly->error);
    return status == CAIF_OK ? schedule_text(&request, &assembly->report, &assembly->error)
                             : status;
}

const char *caif_assembly_text(const caif_assembly *assembly, size_t *text_bytes)
{
    if (text_bytes) {
        *text_bytes = assembly ? assembly->report.text_bytes : 0;
    }
    return assembly && assembly->report.text ? assembly->report.text : "";
}

const char *caif_assembly_warning(const caif_assembly *assembly, size_t index)
{
    return assembly && index < assembly->report.warnings.count
               ? assembly->report.warnings.items[index]
               : NULL;
}

caif_status caif_assembly_get_counts(const caif_assembly *assembly, caif_assembly_counts *counts)
{
    if (!assembly || !sized_is_usable(counts)) {
        return CAIF_ERROR_ARGUMENT;
    }
    sized_write(counts, &assembly->report.counts, sizeof *counts);
    return CAIF_OK;
}

caif_status caif_assembly_get_rule_counts(const caif_assembly *assembly, size_t index,
                                          caif_rule_counts *counts)
{
    if (!assembly || !sized_is_usable(counts) || index >= assembly->settings.rule_set.count) {
        return CAIF_ERROR_ARGUMENT;
    }
    caif_rule_counts filled = {
        .name = assembly->settings.rule_set.rules[index].name,
        .pairs_before = assembly->report.pairs_before[index],
        .pairs_after = assembly->report.pairs_after[index],
    };
    sized_write(counts, &filled, sizeof filled);
    return CAIF_OK;
}
