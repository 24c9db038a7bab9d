/* Encoded blocks, after a header of claims: the result is a permutation that the checker accepts.
 */
#include "target.h"

#include <caif/block.h>
#include <stdlib.h>
#include <string.h>

struct claims {
    uint64_t live_out;
    uint64_t scratch;
    uint64_t reserved;
    uint32_t pinned;
    uint32_t switches;
};

enum {
    HAS_PIN = 1,
    NO_VOLATILE = 2,
    FUSES_ARITHMETIC = 4,
};

static void inspect(const caif_block_input *input, const caif_block_result *result)
{
    REQUIRE(!result->warning);
    REQUIRE(result->offsets[input->code_bytes / 2] == input->code_bytes);
    REQUIRE(result->pairs_after > result->pairs_before || input->code_bytes == 0 ||
            memcmp(result->code, input->code, input->code_bytes) == 0);

    bool *is_placed = calloc(result->instruction_count + 1, sizeof *is_placed);
    REQUIRE(is_placed);
    for (size_t index = 0; index < result->instruction_count; index++) {
        uint32_t source = result->order[index];
        REQUIRE(source < result->instruction_count && !is_placed[source]);
        is_placed[source] = true;
    }
    free(is_placed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    struct claims claims;
    if (size_bytes < sizeof claims) {
        return 0;
    }
    memcpy(&claims, data, sizeof claims);

    caif_options *options;
    caif_block *block;
    const char *rules = claims.switches & FUSES_ARITHMETIC ? "xiangshan-nanhu" : "cons-sbr64";
    REQUIRE(caif_options_create(&options) == CAIF_OK);
    REQUIRE(caif_options_set(options, "rules", rules) == CAIF_OK);
    REQUIRE(caif_block_create(options, &block) == CAIF_OK);

    caif_block_input input = {
        .size = sizeof input,
        .code = data + sizeof claims,
        .code_bytes = size_bytes - sizeof claims,
        .live_out = claims.live_out,
        .scratch = claims.scratch,
        .reserved = claims.reserved,
        .pinned = &claims.pinned,
        .pinned_count = claims.switches & HAS_PIN,
        .no_volatile = claims.switches & NO_VOLATILE,
    };
    caif_block_result result = {.size = sizeof result};
    if (ACCEPTS(caif_block_schedule(block, &input, &result), caif_block_error(block))) {
        inspect(&input, &result);
    }
    caif_block_destroy(block);
    caif_options_destroy(options);
    return 0;
}
