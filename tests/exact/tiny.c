#include "exact/tiny.h"
#include "harness/random.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

struct bank {
    const char *names[4];
    unsigned count;
};

/* Compressed forms want a0 to a5, and fa0 to fa5. The pools of four registers come last. */
static const struct pool {
    const char *all;
    struct bank integers;
    struct bank floats;
} pools[] = {
    {"a0 a1", .integers = {{"a0", "a1"}, 2}},
    {"a0 t1", .integers = {{"a0", "t1"}, 2}},
    {"a0 a1 a2", .integers = {{"a0", "a1", "a2"}, 3}},
    {"a0 a1 t1", .integers = {{"a0", "a1", "t1"}, 3}},
    {"a0 t1 t2", .integers = {{"a0", "t1", "t2"}, 3}},
    {"a0 fa0 ft0", {{"a0"}, 1}, {{"fa0", "ft0"}, 2}},
    {"a0 a1 t1 t2", .integers = {{"a0", "a1", "t1", "t2"}, 4}},
    {"a0 t1 fa0 ft0", {{"a0", "t1"}, 2}, {{"fa0", "ft0"}, 2}},
};

enum {
    LARGE_POOLS = 2
};

/*
 * In a pattern, R is a new result, L the latest one and O any register; F, G and H are the same for
 * floating point. B is a base, M an offset and I an immediate.
 */
static const char *const plain_patterns[] = {
    "ld R, M(B)",   "ld R, M(B)",   "ld R, M(B)",   "ld R, M(B)",  "sd L, M(B)",
    "sd L, M(B)",   "add R, O, L",  "sub R, O, L",  "and R, O, L", "mul R, O, L",
    "addi R, L, I", "slli R, L, I", "srli R, L, I",
};

/* Idioms come with any registers, so it is up to the solver to make them fuse. */
static const char *const varied_patterns[] = {
    "div R, O, L",
    "div R, O, O",
    "addw R, L, O",
    "addi R, zero, I",
    "sd zero, M(B)",
    "lw R, M(B)",
    "sw L, M(B)",
    "slli R, L, 32; srli R, L, 32",
    "slli R, L, 2; add R, O, L",
    "mul R, O, O; add R, O, L",
    "and R, O, L; xor R, O, L",
    "lui R, I; addi R, L, I",
    "add R, O, L; ld R, 0(L)",
    "add R, O, L; sd O, 0(L)",
    "addi R, B, I; ld R, M(L)",
};

static const char *const float_patterns[] = {
    "fld F, M(B)",    "fld F, M(B)",    "fsd G, M(B)",
    "fadd.d F, H, G", "fmul.d F, H, G", "fdiv.d F, H, H",
    "fcvt.d.l F, L",  "flt.d R, H, G",  "add R, O, L; fld F, 0(L)",
};

bool tiny_commutes(unsigned opcode)
{
    static const uint8_t opcodes[] = {RISCV_OP_ADD,    RISCV_OP_ADDW,  RISCV_OP_AND,
                                      RISCV_OP_XOR,    RISCV_OP_MUL,   RISCV_OP_BNE,
                                      RISCV_OP_FADD_D, RISCV_OP_FMUL_D};
    return memchr(opcodes, (int)opcode, sizeof opcodes) != NULL;
}

/* One register file. */
struct file {
    const struct bank *bank;
    const char *latest;     /* The last register written, so that most results are read. */
    unsigned written_slots; /* A mask of those that hold one of its values. */
};

struct drawing {
    uint64_t random;
    struct file integers;
    struct file floats;
    bool is_varied;
    unsigned slot_count;
    const char *pointer; /* Most accesses share it, so that some fuse. */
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

static const char *any_register(struct drawing *drawing, const struct file *file)
{
    return file->bank->names[roll(drawing, file->bank->count)];
}

static bool wants_float(struct drawing *drawing)
{
    return drawing->floats.bank->count > 0 && roll(drawing, 4) > 0;
}

static void draw_copy(struct drawing *drawing)
{
    bool is_float = wants_float(drawing);
    struct file *file = is_float ? &drawing->floats : &drawing->integers;
    unsigned slot = roll(drawing, drawing->slot_count + 1);
    const char *other = any_register(drawing, file);

    if (slot < drawing->slot_count && file->written_slots >> slot & 1) {
        put(drawing, "%s %s, %u(sp) @spill;", is_float ? "fld" : "ld", other, 8 * slot);
    } else if (slot < drawing->slot_count) {
        put(drawing, "%s %s, %u(sp) @spill;", is_float ? "fsd" : "sd", file->latest, 8 * slot);
        (is_float ? &drawing->integers : &drawing->floats)->written_slots &= ~(1U << slot);
        file->written_slots |= 1U << slot;
    } else if (other != file->latest) {
        put(drawing, "%s %s, %s, %s;", is_float ? "fsgnj.d" : "addi", other, file->latest,
            is_float ? file->latest : "0");
    }
    file->latest = other;
}

static void put_symbol(struct drawing *drawing, char symbol, const char *result)
{
    struct file *file = strchr("FGH", symbol) ? &drawing->floats : &drawing->integers;
    if (symbol == 'R' || symbol == 'F') {
        put(drawing, "%s", result);
    } else if (symbol == 'L' || symbol == 'G') {
        put(drawing, "%s", file->latest);
    } else if (symbol == 'B' && roll(drawing, 4) > 0) {
        put(drawing, "%s", drawing->pointer);
    } else if (strchr("OHB", symbol)) {
        put(drawing, "%s", any_register(drawing, file));
    } else if (symbol == 'M' || symbol == 'I') {
        unsigned number = 8 * roll(drawing, 3);
        put(drawing, "%u", symbol == 'I' && number == 0 ? 3 : number);
    } else {
        put(drawing, "%c", symbol);
    }
}

/* Writes out a pattern's first instruction, without a semicolon. Returns the rest. */
static const char *put_instruction(struct drawing *drawing, const char *pattern)
{
    size_t length = strcspn(pattern, ";");
    struct file *file = memchr(pattern, 'F', length) ? &drawing->floats : &drawing->integers;
    bool has_result = strcspn(pattern, "RF") < length;
    const char *result = has_result ? any_register(drawing, file) : file->latest;

    for (size_t index = 0; index < length; index++) {
        put_symbol(drawing, pattern[index], result);
    }
    file->latest = result;
    return pattern + length + (pattern[length] == ';');
}

static const char *draw_pattern(struct drawing *drawing)
{
    if (wants_float(drawing)) {
        return float_patterns[roll(drawing, COUNT_OF(float_patterns))];
    }
    return drawing->is_varied && roll(drawing, 4) > 0
               ? varied_patterns[roll(drawing, COUNT_OF(varied_patterns))]
               : plain_patterns[roll(drawing, COUNT_OF(plain_patterns))];
}

static void draw_body(struct drawing *drawing, unsigned operations)
{
    unsigned copies_left = MOST_COPIES_PER_BLOCK;
    const char *pattern = "";
    for (unsigned count = 0; count < operations; count++) {
        pattern = put_instruction(drawing, *pattern ? pattern : draw_pattern(drawing));
        put(drawing, roll(drawing, 10) ? ";" : " @verbatim;");
        while (copies_left > 0 && roll(drawing, 5) < 2) {
            copies_left--;
            draw_copy(drawing);
        }
    }
}

static void draw_blocks(struct drawing *drawing, unsigned block_count)
{
    static const char *const branches[] = {"bne L, O", "bne O, L", "bne L, zero", "bne zero, L"};
    if (block_count == 1) {
        draw_body(drawing, 2 + roll(drawing, 5));
    } else if (block_count == 2) {
        draw_body(drawing, 1 + roll(drawing, 3));
        put_instruction(drawing, "jalr O, 0(a0) @opaque @pinned >2|");
        draw_body(drawing, 1 + roll(drawing, 2));
    } else {
        draw_body(drawing, 1);
        drawing->text[strlen(drawing->text) - 1] = ' ';
        put(drawing, ">2|");
        draw_body(drawing, 1 + roll(drawing, 2));
        put_instruction(drawing, branches[roll(drawing, COUNT_OF(branches))]);
        put(drawing, ", 8 @pinned >23|");
        draw_body(drawing, 1);
    }

    /* It stands for a return. */
    put_instruction(drawing, wants_float(drawing) ? "fsd G, 0(a0)" : "beq a0, L, 8");
    put(drawing, " @opaque @pinned");
}

void tiny_draw(struct tiny *tiny, uint64_t seed)
{
    struct drawing drawing = {.random = seed};
    unsigned block_count = roll(&drawing, 2) ? 1 : 2 + roll(&drawing, 2);
    bool has_loop = block_count == 3;
    const struct pool *pool =
        &pools[roll(&drawing, COUNT_OF(pools) - (block_count > 1 ? LARGE_POOLS : 0))];
    unsigned register_count = pool->integers.count + pool->floats.count;

    drawing.integers.bank = &pool->integers;
    drawing.integers.latest = any_register(&drawing, &drawing.integers);
    drawing.floats = (struct file){.bank = &pool->floats, .latest = pool->floats.names[0]};
    drawing.is_varied = roll(&drawing, 2);
    drawing.slot_count = roll(&drawing, MOST_LOCATIONS - has_loop - register_count + 1);
    drawing.pointer = any_register(&drawing, &drawing.integers);
    draw_blocks(&drawing, block_count);

    tiny_parse(tiny, drawing.text, pool->all);
    tiny->routine.slot_count = drawing.slot_count;
    if (block_count == 2) {
        struct machine_instruction *call = &tiny->instructions[0][tiny->blocks[0].count - 1];
        call->writes |= shorthand_registers(any_register(&drawing, &drawing.integers));
    }
}
