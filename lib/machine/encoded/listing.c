#include "machine/encoded/listing.h"

#include <string.h>

#include "riscv/encoding.h"
#include "riscv/opcodes.h"

enum mark {
    MARK_INSTRUCTION = 1 << 0, /* One begins here. */
    MARK_PINNED = 1 << 1,
    MARK_TARGET = 1 << 2,
};

/* By the specification's scheme for all lengths. Zero for the lengths that it reserves. */
static size_t length_bytes(uint32_t half)
{
    if (riscv_is_compressed(half)) {
        return 2;
    }
    if (riscv_bits(half, 4, 2) != 7) {
        return 4;
    }
    if (riscv_bits(half, 6, 5) != 3) {
        return riscv_bits(half, 5, 5) ? 8 : 6;
    }
    return riscv_bits(half, 14, 12) == 7 ? 0 : 10 + 2 * (size_t)riscv_bits(half, 14, 12);
}

static uint32_t read_half(const uint8_t *code)
{
    return code[0] | (uint32_t)code[1] << 8;
}

/* The first four bytes of an instruction, or its two. */
static uint32_t read_encoding(const uint8_t *code)
{
    uint32_t low = read_half(code);
    return riscv_is_compressed(low) ? low : low | read_half(code + 2) << 16;
}

static bool find_instructions(struct listing *listing, const uint8_t *code, size_t code_bytes,
                              struct diagnostic *error)
{
    memset(listing->marks, 0, code_bytes / 2 + 1);
    listing->count = 0;

    for (size_t offset = 0; offset < code_bytes;) {
        size_t length = code_bytes - offset < 2 ? 2 : length_bytes(read_half(code + offset));
        if (length == 0) {
            return FAIL(error, false, "the instruction at offset %zu has no defined length",
                        offset);
        }
        if (length > code_bytes - offset) {
            return FAIL(error, false, "the code ends within the instruction at offset %zu", offset);
        }
        listing->marks[offset / 2] = MARK_INSTRUCTION;
        listing->offsets[listing->count++] = (uint32_t)offset;
        offset += length;
    }
    listing->offsets[listing->count] = (uint32_t)code_bytes;
    return true;
}

/* False if no instruction begins at `offset`. */
static bool add_mark(struct listing *listing, uint64_t offset, enum mark mark)
{
    if (offset >= listing->offsets[listing->count] || offset % 2 != 0 ||
        !listing->marks[offset / 2]) {
        return false;
    }
    listing->marks[offset / 2] |= mark;
    return true;
}

static bool has_mark(const struct listing *listing, size_t index, enum mark mark)
{
    return listing->marks[listing->offsets[index] / 2] & mark;
}

static bool transfers_control(const struct riscv_instruction *decoded)
{
    return decoded->unit == RISCV_UNIT_BRANCH || decoded->unit == RISCV_UNIT_JUMP ||
           decoded->unit == RISCV_UNIT_INDIRECT_JUMP;
}

/* Arithmetic into x0 is padding, room for a patch, or a hint such as a landing pad. */
static bool is_hint(const struct riscv_instruction *decoded)
{
    return decoded->unit == RISCV_UNIT_ALU && decoded->destination == RISCV_DISCARD;
}

/* A load into x0 is there only to trap: a null check, a stack probe or a safepoint poll. */
static bool is_probe(const struct riscv_instruction *decoded)
{
    return decoded->unit == RISCV_UNIT_LOAD && decoded->destination == RISCV_DISCARD;
}

/* The ntl hints, `add x0, x0, xN`, speak of the next instruction. */
static bool binds_next(const struct riscv_instruction *decoded)
{
    return decoded->opcode == RISCV_OP_ADD && is_hint(decoded);
}

static struct machine_instruction describe(uint32_t encoding, bool is_pinned)
{
    struct machine_instruction instruction = {0};
    struct riscv_instruction *decoded = &instruction.decoded;

    if (!riscv_decode(encoding, decoded)) {
        *decoded = (struct riscv_instruction){.unit = RISCV_UNIT_SYSTEM};
    }
    if (is_pinned || is_hint(decoded) || is_probe(decoded) || decoded->unit == RISCV_UNIT_SYSTEM ||
        decoded->unit == RISCV_UNIT_ATOMIC) {
        instruction.flags = MACHINE_PINNED | MACHINE_OPAQUE;
        instruction.reads = EVERY_REGISTER;
        instruction.writes = EVERY_REGISTER;
    } else if (transfers_control(decoded) || decoded->opcode == RISCV_OP_AUIPC) {
        instruction.flags = MACHINE_PINNED;
    }
    return instruction;
}

/* Whether an instruction branches or jumps to a place in the buffer. */
static bool find_target(const struct listing *listing, size_t index, uint64_t *target)
{
    const struct riscv_instruction *decoded = &listing->instructions[index].decoded;
    *target = listing->offsets[index] + (uint64_t)decoded->immediate;
    return (decoded->unit == RISCV_UNIT_BRANCH || decoded->unit == RISCV_UNIT_JUMP) &&
           *target < listing->offsets[listing->count];
}

bool listing_read(struct listing *listing, const caif_block_input *input, struct diagnostic *error)
{
    const uint8_t *code = input->code;
    if (!find_instructions(listing, code, input->code_bytes, error)) {
        return false;
    }
    for (size_t pin = 0; pin < input->pinned_count; pin++) {
        if (!add_mark(listing, input->pinned[pin], MARK_PINNED)) {
            return FAIL(error, false, "no instruction begins at the pinned offset %u",
                        input->pinned[pin]);
        }
    }

    for (size_t index = 0; index < listing->count; index++) {
        uint32_t offset = listing->offsets[index];
        bool is_pinned = has_mark(listing, index, MARK_PINNED) ||
                         (index > 0 && binds_next(&listing->instructions[index - 1].decoded));
        listing->instructions[index] = describe(read_encoding(code + offset), is_pinned);

        /* Until it is patched, a pinned branch may hold any offset. */
        uint64_t target;
        if (find_target(listing, index, &target) && !add_mark(listing, target, MARK_TARGET) &&
            !has_mark(listing, index, MARK_PINNED)) {
            return FAIL(error, false, "the branch at offset %u leads into an instruction", offset);
        }
    }
    return true;
}

static bool ends_run(const struct machine_instruction *instruction)
{
    return instruction->flags & MACHINE_OPAQUE || transfers_control(&instruction->decoded);
}

size_t listing_run_end(const struct listing *listing, size_t start)
{
    size_t end = start + 1;
    while (end < listing->count && !ends_run(&listing->instructions[end - 1]) &&
           !has_mark(listing, end, MARK_TARGET)) {
        end++;
    }
    return end;
}

static register_mask read_before_written(const struct listing *listing)
{
    register_mask live = 0;
    for (size_t index = listing->count; index-- > 0;) {
        const struct riscv_instruction *decoded = &listing->instructions[index].decoded;
        live &= ~register_bit(decoded->destination);
        live |= register_bit(decoded->source1) | register_bit(decoded->source2) |
                register_bit(decoded->source3);
    }
    return live;
}

register_mask listing_live_after(const struct listing *listing, size_t start, size_t end,
                                 register_mask live_out)
{
    if (end < listing->count || listing->instructions[end - 1].flags & MACHINE_OPAQUE) {
        return EVERY_REGISTER;
    }

    /* What a loop carries to its next iteration is live, whether or not the caller says so. */
    uint64_t target;
    if (!find_target(listing, end - 1, &target)) {
        return live_out;
    }
    return start == 0 && target == 0 ? live_out | read_before_written(listing) : EVERY_REGISTER;
}
