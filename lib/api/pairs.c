/* The public face of pair discovery: one scan, and a cursor over its candidates. */
#include "fuse/pairs.h"

#include <caif/pairs.h>
#include <stdlib.h>

#include "api/analysis.h"
#include "support/diagnostic.h"
#include "support/sized.h"

struct caif_pairs {
    struct ir_module ir;
    struct arena arena;
    struct pair_scan scan;
    size_t head_index;
    const struct scanned_access *last_tail; /* Of that head; NULL before its first. */
    struct diagnostic error;
};

caif_status caif_pairs_create(LLVMModuleRef module, const caif_options *options, caif_pairs **pairs)
{
    (void)options;
    if (pairs) {
        *pairs = NULL;
    }
    caif_status status = analysis_check_creation(module, pairs);
    if (status != CAIF_OK) {
        return status;
    }

    *pairs = calloc(1, sizeof **pairs);
    if (!*pairs) {
        return CAIF_ERROR_MEMORY;
    }
    (*pairs)->ir = ir_module_describe(module);
    return CAIF_OK;
}

void caif_pairs_destroy(caif_pairs *pairs)
{
    if (pairs) {
        arena_release(&pairs->arena);
        free(pairs);
    }
}

const char *caif_pairs_error(const caif_pairs *pairs)
{
    return pairs ? pairs->error.message : "";
}

static void drop_scan(caif_pairs *pairs)
{
    arena_release(&pairs->arena);
    pairs->scan = (struct pair_scan){0};
    pairs->head_index = 0;
    pairs->last_tail = NULL;
}

caif_status caif_pairs_scan(caif_pairs *pairs, LLVMBasicBlockRef block)
{
    if (!pairs) {
        return CAIF_ERROR_ARGUMENT;
    }
    drop_scan(pairs);
    if (!block || !analysis_owns(&pairs->ir, LLVMGetFirstInstruction(block))) {
        return FAIL(&pairs->error, CAIF_ERROR_ARGUMENT, "the scan needs a block of the module");
    }

    /* Nothing is kept from scan to scan, so the caller may change the module freely. */
    struct addresses addresses = {.ir = &pairs->ir};
    struct pair_limits limits = {PAIR_SPAN_BYTES, PAIR_WINDOW_INSTRUCTIONS};
    bool scanned = pairs_scan(&pairs->scan, &pairs->arena, &addresses, block, limits);
    addresses_forget(&addresses);
    return scanned ? CAIF_OK : FAIL(&pairs->error, CAIF_ERROR_MEMORY, "out of memory");
}

static bool advance(caif_pairs *pairs, struct candidate *found)
{
    for (; pairs->head_index < pairs->scan.accesses.count; pairs->head_index++) {
        *found = (struct candidate){.head = &pairs->scan.accesses.items[pairs->head_index],
                                    .tail = pairs->last_tail};
        bool has_tail = pairs_next_tail(&pairs->scan, found);
        pairs->last_tail = has_tail ? found->tail : NULL;
        if (has_tail) {
            return true;
        }
    }
    return false;
}

bool caif_pairs_next(caif_pairs *pairs, caif_pair *pair)
{
    if (!pairs) {
        return false;
    }
    if (!sized_is_usable(pair)) {
        return FAIL(&pairs->error, false, "the pair is missing, or its size is not set");
    }

    struct candidate found;
    if (!advance(pairs, &found)) {
        return false;
    }
    caif_pair filled = {
        .head = found.head->access.instruction,
        .tail = found.tail->access.instruction,
        .distance_bytes = found.distance_bytes,
        .catalyst = &pairs->scan.instructions.items[found.head->position + 1],
        .catalyst_count = found.tail->position - found.head->position - 1,
    };
    sized_write(pair, &filled, sizeof filled);
    return true;
}
