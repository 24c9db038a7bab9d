/* Rule files: what is shown reads back the same, and the set can be exported and scheduled for. */
#include "target.h"

#include <caif/assembly.h>
#include <caif/rules.h>
#include <string.h>

static const char code[] = "f: ld a1, 0(a0)\n lui a3, 1\n slli a4, a4, 32\n ld a2, 8(a0)\n"
                           "addi a3, a3, 1\n sd a1, 0(a5)\n srli a4, a4, 32\n add a0, a3, a4\n"
                           "sd a2, 8(a5)\n ret\n";

static void read_back(caif_rules *rules)
{
    caif_rules *copy;
    const char *shown;
    const char *shown_again;
    REQUIRE(caif_rules_show(rules, &shown) == CAIF_OK);
    REQUIRE(caif_rules_create(&copy) == CAIF_OK);
    REQUIRE(caif_rules_parse(copy, "input", shown, strlen(shown)) == CAIF_OK);
    REQUIRE(caif_rules_count(copy) == caif_rules_count(rules));
    REQUIRE(caif_rules_show(copy, &shown_again) == CAIF_OK);
    REQUIRE(strcmp(shown, shown_again) == 0);
    caif_rules_destroy(copy);
}

static void schedule(const caif_rules *rules)
{
    caif_options *options;
    caif_assembly *assembly;
    REQUIRE(caif_options_create(&options) == CAIF_OK);
    REQUIRE(caif_options_set_rules(options, rules) == CAIF_OK);
    REQUIRE(caif_assembly_create(options, &assembly) == CAIF_OK);
    REQUIRE(caif_assembly_schedule(assembly, "code", code, sizeof code - 1) == CAIF_OK);

    caif_assembly_counts counts = {.size = sizeof counts};
    REQUIRE(caif_assembly_get_counts(assembly, &counts) == CAIF_OK);
    REQUIRE(counts.blocks_rejected == 0);
    caif_assembly_destroy(assembly);
    caif_options_destroy(options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    caif_rules *rules;
    REQUIRE(caif_rules_create(&rules) == CAIF_OK);
    if (ACCEPTS(caif_rules_parse(rules, "input", (const char *)data, size_bytes),
                caif_rules_error(rules))) {
        const char *records;
        const char *notes;
        REQUIRE(caif_rules_export(rules, &records, &notes) == CAIF_OK);
        read_back(rules);
        schedule(rules);
    }
    caif_rules_destroy(rules);
    return 0;
}
