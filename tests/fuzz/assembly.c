/* Assembly: the checker accepts every schedule, and the result is assembly again. */
#include "target.h"

#include <caif/assembly.h>
#include <string.h>

static caif_assembly *create_scheduler(const char *rules)
{
    caif_options *options;
    caif_assembly *assembly;
    REQUIRE(caif_options_create(&options) == CAIF_OK);
    REQUIRE(caif_options_set(options, "rules", rules) == CAIF_OK);
    REQUIRE(caif_assembly_create(options, &assembly) == CAIF_OK);
    caif_options_destroy(options);
    return assembly;
}

static void inspect(const caif_assembly *assembly, const uint8_t *data, size_t size_bytes)
{
    caif_assembly_counts counts = {.size = sizeof counts};
    REQUIRE(caif_assembly_get_counts(assembly, &counts) == CAIF_OK);
    REQUIRE(counts.blocks_rejected == 0);

    size_t text_bytes;
    const char *text = caif_assembly_text(assembly, &text_bytes);
    if (counts.blocks_changed == 0) {
        REQUIRE(text_bytes == size_bytes && memcmp(text, data, size_bytes) == 0);
        return;
    }

    caif_assembly *again;
    REQUIRE(caif_assembly_create(NULL, &again) == CAIF_OK);
    REQUIRE(caif_assembly_schedule(again, "output", text, text_bytes) == CAIF_OK);
    caif_assembly_destroy(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    /* One set pairs accesses, and the other arithmetic. */
    caif_assembly *assembly = create_scheduler(size_bytes % 4 ? "cons-sbr64" : "xiangshan-nanhu");
    if (ACCEPTS(caif_assembly_schedule(assembly, "input", (const char *)data, size_bytes),
                caif_assembly_error(assembly))) {
        inspect(assembly, data, size_bytes);
    }
    caif_assembly_destroy(assembly);
    return 0;
}
