#include "machine/shorthand.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "riscv/encode.h"
#include "riscv/encoding.h"
#include "riscv/opcodes.h"

enum {
    TEXT_BYTES = 1024
};

static const char separators[] = " ,():";

/* Check's own assertions allocate, and cost a system call even when they hold. */
static void require(bool condition, const char *word)
{
    if (!condition) {
        fprintf(stderr, "bad shorthand at '%s'\n", word);
        abort();
    }
}

static char *next_word(char **rest)
{
    return strtok_r(NULL, separators, rest);
}

static int32_t number_of(const char *word)
{
    require(word, "the end");
    return (int32_t)strtol(word, NULL, 0);
}

static uint8_t register_of(const char *word)
{
    require(word, "the end");
    uint8_t number = 0;
    while (strcmp(riscv_register_name(number), word) != 0) {
        require(++number < RISCV_DISCARD, word);
    }
    return number;
}

static uint8_t opcode_of(const char *word)
{
    uint8_t opcode = 0;
    while (strcmp(riscv_opcodes[opcode].mnemonic, word) != 0) {
        require(++opcode < RISCV_OPCODE_COUNT, word);
    }
    return opcode;
}

static void read_operand(enum riscv_operand operand, char **rest, struct riscv_instruction *decoded)
{
    switch (operand) {
    case RISCV_OPERAND_RD:
    case RISCV_OPERAND_FD:
        decoded->destination = register_of(next_word(rest));
        decoded->destination = decoded->destination ? decoded->destination : RISCV_DISCARD;
        break;
    case RISCV_OPERAND_LOAD_ADDRESS:
    case RISCV_OPERAND_STORE_ADDRESS:
    case RISCV_OPERAND_PREFETCH_ADDRESS:
        decoded->immediate = number_of(next_word(rest));
        /* fall through */
    case RISCV_OPERAND_RS1:
    case RISCV_OPERAND_FS1:
    case RISCV_OPERAND_BASE_ADDRESS:
        decoded->source1 = register_of(next_word(rest));
        break;
    case RISCV_OPERAND_RS2:
    case RISCV_OPERAND_FS2:
        decoded->source2 = register_of(next_word(rest));
        break;
    case RISCV_OPERAND_FS3:
        decoded->source3 = register_of(next_word(rest));
        break;
    case RISCV_OPERAND_UPPER_IMMEDIATE:
        decoded->immediate = number_of(next_word(rest)) * 4096;
        break;
    case RISCV_OPERAND_ROUNDING:
        decoded->encoding = RISCV_ROUND_DYNAMIC << 12;
        break;
    case RISCV_OPERAND_PREDECESSORS:
    case RISCV_OPERAND_SUCCESSORS:
        break;
    default:
        decoded->immediate = number_of(next_word(rest));
    }
}

static void read_annotation(const char *word, struct machine_instruction *instruction)
{
    static const struct {
        const char *word;
        uint32_t flag;
        uint32_t relocation;
    } annotations[] = {
        {"@verbatim", MACHINE_VERBATIM, 0},
        {"@pinned", MACHINE_PINNED, 0},
        {"@opaque", MACHINE_OPAQUE, 0},
        {"@glued", MACHINE_GLUED, 0},
        {"@ordered", MACHINE_ORDERED, 0},
        {"@private", MACHINE_PRIVATE, 0},
        {"@spill", MACHINE_SPILL, 0},
        {"@low", 0, 1},
        {"@high", 0, 2},
    };

    if (strcmp(word, "@rtz") == 0) {
        instruction->decoded.encoding = RISCV_ROUND_TOWARD_ZERO << 12;
        return;
    }
    size_t index = 0;
    while (strcmp(annotations[index].word, word) != 0) {
        require(++index < COUNT_OF(annotations), word);
    }
    instruction->flags |= annotations[index].flag;
    instruction->relocation |= annotations[index].relocation;
}

static struct machine_instruction read_instruction(const char *mnemonic, char **rest)
{
    bool is_compressed = strncmp(mnemonic, "c.", 2) == 0;
    uint8_t opcode = opcode_of(mnemonic + (is_compressed ? 2 : 0));
    struct machine_instruction instruction = {
        .decoded = {.opcode = opcode,
                    .unit = riscv_opcodes[opcode].unit,
                    .length_bytes = is_compressed ? 2 : 4,
                    .access_bytes = riscv_opcodes[opcode].access_bytes,
                    .destination = RISCV_DISCARD}};
    struct riscv_instruction *decoded = &instruction.decoded;

    for (const enum riscv_operand *operand = riscv_operands(opcode); *operand; operand++) {
        read_operand(*operand, rest, decoded);
    }
    for (const char *word; (word = next_word(rest));) {
        read_annotation(word, &instruction);
    }

    /* A broken schedule may have no encoding. */
    (void)riscv_encode(decoded, &decoded->encoding);
    instruction.frame_offset = decoded->immediate;
    instruction.reads = register_bit(decoded->source1) | register_bit(decoded->source2);
    instruction.writes = register_bit(decoded->destination);
    return instruction;
}

/* `block` is NULL unless the text is a schedule. */
static size_t read_list(const char *text, const struct machine_instruction *block,
                        struct machine_instruction *list)
{
    char copy[TEXT_BYTES];
    require(snprintf(copy, sizeof copy, "%s", text) < TEXT_BYTES, text);

    size_t count = 0;
    for (char *items = copy; items; count++) {
        require(count < SHORTHAND_MOST, text);
        char *rest;
        char *word = strtok_r(strsep(&items, ";"), separators, &rest);
        require(word, text);

        if (block) {
            uint32_t origin = (uint32_t)number_of(word) - 1;
            word = next_word(&rest);
            list[count] = word ? read_instruction(word, &rest) : block[origin];
            list[count].origin = origin;
        } else {
            list[count] = read_instruction(word, &rest);
        }
    }
    return count;
}

size_t shorthand_block(const char *text, struct machine_instruction *instructions)
{
    return read_list(text, NULL, instructions);
}

struct machine_block shorthand_block_in(struct surroundings surroundings, const char *text,
                                        struct machine_instruction *instructions)
{
    return (struct machine_block){
        .instructions = instructions,
        .count = shorthand_block(text, instructions),
        .live_out = ~shorthand_registers(surroundings.dead),
        .scratch = shorthand_registers(surroundings.scratch),
        .fixed = shorthand_registers(surroundings.fixed),
        .no_volatile = !surroundings.is_volatile,
        .keep_lengths = surroundings.keep_lengths,
    };
}

size_t shorthand_schedule(const char *text, const struct machine_instruction *block,
                          struct machine_instruction *schedule)
{
    return read_list(text, block, schedule);
}

register_mask shorthand_registers(const char *names)
{
    char copy[TEXT_BYTES];
    snprintf(copy, sizeof copy, "%s", names ? names : "");

    register_mask mask = 0;
    char *rest;
    for (char *name = strtok_r(copy, separators, &rest); name; name = next_word(&rest)) {
        mask |= register_bit(register_of(name));
    }
    return mask;
}
