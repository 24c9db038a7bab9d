/* The handle that schedules encoded blocks. */
#include <stdlib.h>

#include "api/options.h"
#include "machine/encoded/rearrange.h"
#include "support/sized.h"

enum {
    CODE_BYTES_LIMIT = 1 << 30
};

struct caif_block {
    struct settings settings;
    struct rearranger rearranger;
    struct diagnostic error;
};

caif_status caif_block_create(const caif_options *options, caif_block **block)
{
    if (!block) {
        return CAIF_ERROR_ARGUMENT;
    }
    *block = calloc(1, sizeof **block);
    if (!*block) {
        return CAIF_ERROR_MEMORY;
    }

    struct rearranger *rearranger = &(*block)->rearranger;
    (*block)->settings = settings_of(options);
    rearranger->rules = &(*block)->settings.rule_set;
    rearranger->scheduler = scheduler_create(rearranger->rules);
    if (!rearranger->scheduler) {
        free(*block);
        *block = NULL;
        return CAIF_ERROR_MEMORY;
    }
    return CAIF_OK;
}

void caif_block_destroy(caif_block *block)
{
    if (block) {
        scheduler_destroy(block->rearranger.scheduler);
        rearranger_release(&block->rearranger);
        free(block);
    }
}

const char *caif_block_error(const caif_block *block)
{
    return block ? block->error.message : "";
}

/* NULL if nothing is wrong. */
static const char *find_misuse(const caif_block *block, const caif_block_input *input)
{
    if ((!input->code && input->code_bytes > 0) || (!input->pinned && input->pinned_count > 0)) {
        return "the code or the pinned offsets are NULL, but not empty";
    }
    if (input->code_bytes >= CODE_BYTES_LIMIT) {
        return "a block must be shorter than 1 GiB";
    }

    uintptr_t distance = (uintptr_t)input->code - (uintptr_t)block->rearranger.code;
    if (distance < 2 * block->rearranger.capacity_halfwords) {
        return "the code is this handle's last result; copy it first";
    }
    return NULL;
}

caif_status caif_block_schedule(caif_block *block, const caif_block_input *input,
                                caif_block_result *result)
{
    if (!block) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (!sized_is_usable(result)) {
        return FAIL(&block->error, CAIF_ERROR_ARGUMENT, "the result is NULL or lacks its size");
    }

    /* Zero is a safe value for every field after `live_out`, but not for that one. */
    caif_block_input request;
    if (!sized_read(&request, sizeof request, input) ||
        input->size <= offsetof(caif_block_input, live_out)) {
        return FAIL(&block->error, CAIF_ERROR_ARGUMENT, "the input " SIZED_READ_FAULT);
    }
    const char *misuse = find_misuse(block, &request);
    if (misuse) {
        return FAIL(&block->error, CAIF_ERROR_ARGUMENT, "%s", misuse);
    }

    request.no_volatile = request.no_volatile || block->settings.no_volatile;
    request.reserved = block->settings.rename ? request.reserved : EVERY_REGISTER;
    caif_block_result filled;
    caif_status status = rearrange(&block->rearranger, &request, &filled, &block->error);
    if (status == CAIF_OK) {
        sized_write(result, &filled, sizeof filled);
    }
    return status;
}
