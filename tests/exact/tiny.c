#include "exact/tiny.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "guest/operands.h"

enum {
    TEXT_BYTES = 1024,
    LOOP_WEIGHT = 8,

    /* One more of either makes enumeration far slower. A loop gets one location less. */
    MOST_COPIES_PER_BLOCK = 2,
    MOST_LOCATIONS = 4,
};

static const struct routine_slot slots[] = {
    {-TINY_FRAME_BYTES, 8}, {8 - TINY_FRAME_BYTES, 8}, {16 - TINY_FRAME_BYTES, 4}};

static void complete(const struct routine *routine, struct machine_instruction *instruction,
                     uint32_t origin)
{
    struct riscv_instruction *decoded = &instruction->decoded;
    bool is_move = (decoded->opcode == RISCV_OP_ADDI && decoded->immediate == 0) ||
                   decoded->opcode == RISCV_OP_FSGNJ_D || decoded->opcode == RISCV_OP_FSGNJ_S;
    if (instruction->flags & MACHINE_SPILL) {
        instruction->flags |= MACHINE_COPY | MACHINE_PRIVATE;
        instruction->frame_offset = decoded->immediate - TINY_FRAME_BYTES;
    }
    instruction->flags |= is_move ? MACHINE_COPY : 0;
    instruction->origin = instruction->flags & MACHINE_COPY ? NO_ORIGIN : origin;
    if (!(instruction->flags & MACHINE_OPAQUE)) {
        decoded->length_bytes = (uint8_t)assembled_length(routine, instruction);
    }
}

static void parse_block(struct tiny *tiny, char *text)
{
    size_t number = tiny->routine.block_count++;
    struct routine_block *block = &tiny->blocks[number];
    *block = (struct routine_block){
        .instructions = tiny->instructions[number],
        .count = shorthand_block(strsep(&text, ">"), tiny->instructions[number]),
        .successors = tiny->successors[number],
        .stack_offset = -TINY_FRAME_BYTES,
        .reaches_slots = true,
        .weight = 1,
    };
    for (uint32_t index = 0; index < block->count; index++) {
        complete(&tiny->routine, &tiny->instructions[number][index], index);
    }

    for (; text && *text >= '1'; text++) {
        uint32_t successor = (uint32_t)(*text - '1');
        tiny->successors[number][block->successor_count++] = successor;
        block->weight = successor == number ? LOOP_WEIGHT : block->weight;
    }
}

void tiny_parse(struct tiny *tiny, const char *text, const char *allocatable)
{
    tiny->routine = (struct routine){
        .blocks = tiny->blocks,
        .slots = slots,
        .slot_count = COUNT_OF(slots),
        .allocatable = shorthand_registers(allocatable),
        .no_volatile = true,
        .has_compressed = true,
    };

    char copy[TEXT_BYTES];
    snprintf(copy, sizeof copy, "%s", text);
    for (char *rest = copy; rest;) {
        parse_block(tiny, strsep(&rest, "|"));
    }
}

void tiny_copy(struct tiny *copy, const struct tiny *tiny)
{
    *copy = *tiny;
    copy->routine.blocks = copy->blocks;
    for (size_t number = 0; number < tiny->routine.block_count; number++) {
        copy->blocks[number].instructions = copy->instructions[number];
        copy->blocks[number].successors = copy->successors[number];
    }
}

void tiny_print(const struct routine *routine)
{
    for (size_t number = 0; number < routine->block_count; number++) {
        const struct routine_block *block = &routine->blocks[number];
        fprintf(stderr, "block %zu:\n", number + 1);
        for (size_t index = 0; index < block->count; index++) {
            char text[64];
            riscv_disassemble(&block->instructions[index].decoded, 0, text, sizeof text);
            fprintf(stderr, "    %-24s flags %x\n", text, block->instructions[index].flags);
        }
    }
}

/* ---- Drawing ---- */

/* Compressed forms want a0 to a5. */
static const struct pool {
    const char *all;
    const char *names[4];
    unsigned count;
} pools[] = {
    {"a0 a1", {"a0", "a1"}, 2},          {"a0 t1", {"a0", "t1"}, 2},
    {"a0 a1 a2", {"a0", "a1", "a2"}, 3}, {"a0 a1 t1", {"a0", "a1", "t1"}, 3},
    {"a0 t1 t2", {"a0", "t1", "t2"}, 3}, {"a0 a1 t1 t2", {"a0", "a1", "t1", "t2"}, 4},
};

struct drawing {
    uint64_t random;
    const struct pool *pool;
    unsigned slot_count;
    unsigned written_slots; /* A mask. */
    const char *pointer;    /* Most accesses share it, so that some fuse. */
    const char *latest;     /* The last register written, so that most results are read. */
    char text[TEXT_BYTES];
};

static unsigned roll(struct drawing *drawing, unsigned sides)
{
    return (unsigned)random_below(&drawing->random, sides);
}

PRINTF_FORMAT(2, 3) static void put(struct drawing *drawing, const char *format, ...)
{
    size_t length = strlen(drawing->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(drawing->text + length, sizeof drawing->text - length, format, arguments);
    va_end(arguments);
}

static const char *any_register(struct drawing *drawing)
{
    return drawing->pool->names[roll(drawing, drawing->pool->count)];
}

static void draw_copy(struct drawing *drawing)
{
    unsigned slot = roll(drawing, drawing->slot_count + 1);
    const char *other = any_register(drawing);
    if (slot < drawing->slot_count && drawing->written_slots >> slot & 1) {
        put(drawing, "ld %s, %u(sp) @spill;", other, 8 * slot);
    } else if (slot < drawing->slot_count) {
        put(drawing, "sd %s, %u(sp) @spill;", drawing->latest, 8 * slot);
        drawing->written_slots |= 1U << slot;
    } else if (other != drawing->latest) {
        put(drawing, "addi %s, %s, 0;", other, drawing->latest);
    }
    drawing->latest = other;
}

static void draw_operation(struct drawing *drawing)
{
    static const char *const binary[] = {"add", "sub", "and", "mul"};
    static const char *const unary[] = {"addi", "slli", "srli"};
    const char *result = any_register(drawing);
    const char *other = any_register(drawing);
    const char *base = roll(drawing, 4) ? drawing->pointer : other;
    unsigned offset = 8 * roll(drawing, 3);

    unsigned kind = roll(drawing, 6);
    if (kind < 2) {
        put(drawing, "ld %s, %u(%s)", result, offset, base);
    } else if (kind < 3) {
        put(drawing, "sd %s, %u(%s)", drawing->latest, offset, base);
    } else if (kind < 5) {
        put(drawing, "%s %s, %s, %s", binary[roll(drawing, COUNT_OF(binary))], result, other,
            drawing->latest);
    } else {
        put(drawing, "%s %s, %s, %u", unary[roll(drawing, COUNT_OF(unary))], result,
            drawing->latest, offset ? offset : 3);
    }
    drawing->latest = kind == 2 ? drawing->latest : result;
    put(drawing, roll(drawing, 10) ? ";" : " @verbatim;");
}

static void draw_body(struct drawing *drawing, unsigned operations)
{
    unsigned copies_left = MOST_COPIES_PER_BLOCK;
    for (unsigned count = 0; count < operations; count++) {
        draw_operation(drawing);
        while (copies_left > 0 && roll(drawing, 5) < 2) {
            copies_left--;
            draw_copy(drawing);
        }
    }
}

void tiny_draw(struct tiny *tiny, uint64_t seed)
{
    struct drawing drawing = {.random = seed};
    unsigned block_count = roll(&drawing, 2) ? 1 : 2 + roll(&drawing, 2);
    bool has_loop = block_count == 3;
    drawing.pool = &pools[roll(&drawing, COUNT_OF(pools) - (block_count > 1))];
    drawing.slot_count = roll(&drawing, MOST_LOCATIONS - has_loop - drawing.pool->count + 1);
    drawing.pointer = any_register(&drawing);
    drawing.latest = any_register(&drawing);

    if (block_count == 1) {
        draw_body(&drawing, 2 + roll(&drawing, 5));
    } else if (block_count == 2) {
        draw_body(&drawing, 1 + roll(&drawing, 3));
        put(&drawing, "jalr %s, 0(a0) @opaque @pinned >2|", any_register(&drawing));
        draw_body(&drawing, 1 + roll(&drawing, 2));
    } else {
        draw_body(&drawing, 1);
        drawing.text[strlen(drawing.text) - 1] = ' ';
        put(&drawing, ">2|");
        draw_body(&drawing, 1 + roll(&drawing, 2));
        put(&drawing, "bne %s, %s, 8 @pinned >23|", drawing.latest,
            roll(&drawing, 2) ? any_register(&drawing) : "zero");
        draw_body(&drawing, 1);
    }
    put(&drawing, "beq a0, %s, 8 @opaque @pinned", drawing.latest); /* It stands for a return. */

    tiny_parse(tiny, drawing.text, drawing.pool->all);
    tiny->routine.slot_count = drawing.slot_count;
}
