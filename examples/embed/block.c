/* Schedules a block as a JIT would, and prints where each instruction went. */
#include <stdio.h>
#include <string.h>

#include <caif/block.h>

int main(void)
{
    uint32_t code[] = {
        0x00053583, /* ld   a1, 0(a0)                       */
        0x00850513, /* addi a0, a0, 8                       */
        0x00053603, /* ld   a2, 0(a0)   becomes half a pair */
        0x00000013, /* nop              to be patched later */
        0x00008067, /* ret                                  */
    };
    const uint32_t pinned[] = {12};

    caif_block *block; /* One per compiler thread, for all of its blocks. */
    if (caif_block_create(NULL, &block) != CAIF_OK) {
        return 1;
    }

    caif_block_input input = {
        .size = sizeof input,
        .code = code,
        .code_bytes = sizeof code,
        .live_out = UINT64_MAX,
        .pinned = pinned,
        .pinned_count = 1,
    };
    caif_block_result result = {.size = sizeof result};
    caif_status status = caif_block_schedule(block, &input, &result);

    if (status == CAIF_OK) {
        memcpy(code, result.code, sizeof code);
        printf("pairs: %zu before, %zu after\n", result.pairs_before, result.pairs_after);
        for (uint32_t old = 0; old < input.code_bytes; old += 4) {
            uint32_t now = result.offsets[old / 2];
            printf("%2u -> %2u  %08x\n", old, now, code[now / 4]);
        }
    } else {
        fprintf(stderr, "%s\n", caif_block_error(block));
    }
    caif_block_destroy(block);
    return status != CAIF_OK;
}
