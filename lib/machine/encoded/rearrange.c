#include "machine/encoded/rearrange.h"

#include <string.h>

#include "riscv/encode.h"

/* sp, gp and tp. */
static const register_mask always_reserved = 0x1c;

static bool reserve(struct rearranger *rearranger, size_t code_bytes)
{
    size_t room = round_up_to_power_of_two(code_bytes / 2 + 1);
    if (room <= rearranger->capacity_halfwords) {
        return true;
    }

    struct arena *arena = &rearranger->arena;
    arena_release(arena);
    rearranger->listing.instructions = ARENA_NEW(arena, struct machine_instruction, room);
    rearranger->listing.offsets = ARENA_NEW(arena, uint32_t, room);
    rearranger->listing.marks = ARENA_NEW(arena, uint8_t, room);
    rearranger->schedule = ARENA_NEW(arena, struct machine_instruction, room);
    rearranger->code = ARENA_NEW(arena, uint8_t, 2 * room);
    rearranger->order = ARENA_NEW(arena, uint32_t, room);
    rearranger->offsets = ARENA_NEW(arena, uint32_t, room);

    rearranger->capacity_halfwords = arena->exhausted ? 0 : room;
    return !arena->exhausted;
}

void rearranger_release(struct rearranger *rearranger)
{
    checker_release(&rearranger->checker);
    arena_release(&rearranger->arena);
    rearranger->capacity_halfwords = 0;
}

/*
 * Gives each instruction that the scheduler rewrote its new encoding, and makes all of them what
 * their encodings say, so that the checker judges the bytes and not the intention.
 */
static enum check_fault encode_schedule(const struct machine_block *block,
                                        struct machine_instruction *schedule,
                                        struct diagnostic *why)
{
    for (size_t position = 0; position < block->count; position++) {
        struct riscv_instruction *now = &schedule[position].decoded;
        uint32_t origin = schedule[position].origin;
        if (origin >= block->count ||
            memcmp(now, &block->instructions[origin].decoded, sizeof *now) == 0) {
            continue;
        }

        uint32_t encoding;
        if (!riscv_encode(now, &encoding) || !riscv_decode(encoding, now)) {
            return FAIL(why, CHECK_DOES_NOT_ENCODE, "instruction %u has no encoding", origin + 1);
        }
    }
    return CHECK_PASSED;
}

/* Puts the instruction `index` of the input at `offset`, and returns the offset after it. */
static uint32_t emit(struct rearranger *rearranger, const uint8_t *input, size_t index,
                     const struct machine_instruction *instruction, uint32_t offset)
{
    uint32_t old_offset = rearranger->listing.offsets[index];
    uint32_t length = rearranger->listing.offsets[index + 1] - old_offset;
    bool is_opaque = rearranger->listing.instructions[index].flags & MACHINE_OPAQUE;

    for (uint32_t byte = 0; byte < length; byte++) {
        rearranger->code[offset + byte] =
            is_opaque ? input[old_offset + byte]
                      : (uint8_t)(instruction->decoded.encoding >> 8 * byte);
    }
    for (uint32_t byte = 0; byte < length; byte += 2) {
        rearranger->offsets[(old_offset + byte) / 2] = offset + byte;
    }
    return offset + length;
}

/* `schedule` is NULL for a run that stays as it was. */
static void emit_run(struct rearranger *rearranger, const uint8_t *input, size_t start, size_t end,
                     const struct machine_instruction *schedule)
{
    uint32_t offset = rearranger->listing.offsets[start];
    for (size_t position = start; position < end; position++) {
        const struct machine_instruction *instruction =
            schedule ? &schedule[position - start] : &rearranger->listing.instructions[position];
        size_t index = schedule ? start + instruction->origin : position;

        rearranger->order[position] = (uint32_t)index;
        offset = emit(rearranger, input, index, instruction, offset);
    }
}

static enum check_fault verify(struct rearranger *rearranger, const struct machine_block *block,
                               uint32_t offset, caif_block_result *result)
{
    struct diagnostic why;
    enum check_fault fault = encode_schedule(block, rearranger->schedule, &why);
    if (fault == CHECK_PASSED) {
        fault = check_schedule(&rearranger->checker, block, rearranger->schedule, &why);
    }

    if (fault != CHECK_PASSED && !result->warning) {
        diagnostic_set(&rearranger->warning, "the code from offset %u is left as it was: %s",
                       offset, why.message);
        result->warning = rearranger->warning.message;
    }
    return fault;
}

/* False when out of memory. */
static bool rearrange_run(struct rearranger *rearranger, const caif_block_input *input,
                          size_t start, size_t end, caif_block_result *result)
{
    const struct listing *listing = &rearranger->listing;
    struct machine_block block = {
        .instructions = listing->instructions + start,
        .count = end - start,
        .live_out = listing_live_after(listing, start, end, input->live_out),
        .scratch = input->scratch,
        .fixed = input->reserved | always_reserved,
        .no_volatile = input->no_volatile,
        .keep_lengths = true,
    };

    const struct machine_instruction *schedule = NULL;
    if (schedule_block(rearranger->scheduler, &block, rearranger->schedule)) {
        enum check_fault fault = verify(rearranger, &block, listing->offsets[start], result);
        if (fault == CHECK_OUT_OF_MEMORY) {
            return false;
        }
        schedule = fault == CHECK_PASSED ? rearranger->schedule : NULL;
    }
    emit_run(rearranger, input->code, start, end, schedule);

    size_t pairs = count_fused_pairs(rearranger->rules, block.instructions, block.count, NULL);
    result->pairs_before += pairs;
    result->pairs_after +=
        schedule ? count_fused_pairs(rearranger->rules, schedule, block.count, NULL) : pairs;
    return true;
}

caif_status rearrange(struct rearranger *rearranger, const caif_block_input *input,
                      caif_block_result *result, struct diagnostic *error)
{
    struct listing *listing = &rearranger->listing;
    if (!reserve(rearranger, input->code_bytes)) {
        return FAIL(error, CAIF_ERROR_MEMORY, "out of memory");
    }
    if (!listing_read(listing, input, error)) {
        return CAIF_ERROR_ARGUMENT;
    }

    caif_block_result draft = {
        .size = sizeof draft,
        .code = rearranger->code,
        .instruction_count = listing->count,
        .order = rearranger->order,
        .offsets = rearranger->offsets,
    };
    for (size_t start = 0, end; start < listing->count; start = end) {
        end = listing_run_end(listing, start);
        if (!rearrange_run(rearranger, input, start, end, &draft)) {
            return FAIL(error, CAIF_ERROR_MEMORY, "out of memory");
        }
    }

    rearranger->offsets[input->code_bytes / 2] = (uint32_t)input->code_bytes;
    *result = draft;
    return CAIF_OK;
}
