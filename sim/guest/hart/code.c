/* Decodes blocks and chooses each instruction's handler. */
#include "guest/hart/code.h"

#include <stdlib.h>
#include <string.h>

#include "guest/hart/step.h"
#include "riscv/encoding.h"

enum {
    MAX_STEPS = 1 << 19,
    MAX_BLOCK_STEPS = MAX_BLOCK_INSTRUCTIONS + 1,
    MAX_BLOCKS = CODE_BUCKETS / 2,
};

bool code_initialize(struct code *code)
{
    code->steps = calloc(MAX_STEPS + MAX_BLOCK_INSTRUCTIONS, sizeof *code->steps);
    return code->steps != NULL;
}

void code_release(struct code *code)
{
    free(code->steps);
}

bool code_is_full(const struct code *code)
{
    return code->step_count + MAX_BLOCK_STEPS > MAX_STEPS || code->block_count == MAX_BLOCKS;
}

void code_flush(struct code *code)
{
    if (code->block_count > 0) {
        memset(code->blocks, 0, sizeof code->blocks);
    }
    code->step_count = 0;
    code->block_count = 0;
}

static step_handler *choose_handler(const struct riscv_instruction *instruction)
{
    static step_handler *const *const tables[] = {
        integer_handlers, load_store_handlers, control_handlers,
        bit_handlers,     system_handlers,     float_simple_handlers,
    };
    step_handler *quick = instruction->unit == RISCV_UNIT_SYSTEM ? float_status_handler(instruction)
                                                                 : host_float_handler(instruction);
    if (quick) {
        return quick;
    }

    for (size_t index = 0; index < COUNT_OF(tables); index++) {
        if (tables[index][instruction->opcode]) {
            return tables[index][instruction->opcode];
        }
    }

    /* What else remains is floating point that rounds. */
    return instruction->unit == RISCV_UNIT_ATOMIC ? execute_atomic : execute_float_exactly;
}

/* Reads by halves: a compressed instruction may be the last thing on the last page. */
static bool fetch(struct memory *memory, uint64_t pc, uint32_t *encoding)
{
    uint16_t low = 0;
    uint16_t high = 0;
    bool fetched = memory_read(memory, pc, &low, sizeof low, MAY_EXECUTE) &&
                   (riscv_is_compressed(low) ||
                    memory_read(memory, pc + sizeof low, &high, sizeof high, MAY_EXECUTE));
    *encoding = (uint32_t)high << 16 | low;
    return fetched;
}

static enum trap decode_step(struct hart *hart, uint64_t pc, struct step *step)
{
    uint32_t encoding;
    if (!fetch(&hart->memory, pc, &encoding)) {
        return TRAP_FETCH;
    }

    *step = (struct step){.record.pc = pc};
    if (!riscv_decode(encoding, &step->record.instruction)) {
        hart->trap_value = encoding;
        return TRAP_ILLEGAL_INSTRUCTION;
    }
    step->handler = choose_handler(&step->record.instruction);
    return TRAP_NONE;
}

static bool ends_block(const struct riscv_instruction *instruction)
{
    return instruction->unit == RISCV_UNIT_JUMP || instruction->unit == RISCV_UNIT_INDIRECT_JUMP ||
           instruction->opcode == RISCV_OP_ECALL;
}

/*
 * Decodes what follows a block's first step, and returns the block's length in steps. A bad
 * instruction only ends the block, for the program may never reach it.
 */
static size_t extend_block(struct hart *hart, struct step *block)
{
    size_t count = 1;
    for (; !ends_block(&block[count - 1].record.instruction); count++) {
        uint64_t pc = following_pc(&block[count - 1]);
        if (count == MAX_BLOCK_INSTRUCTIONS || decode_step(hart, pc, &block[count]) != TRAP_NONE) {
            block[count] = (struct step){.record.pc = pc, .handler = continue_in_next_block};
            return count + 1;
        }
    }
    return count;
}

static struct step *decode_block(struct hart *hart)
{
    struct code *code = &hart->code;
    struct step *block = &code->steps[code->step_count];
    hart->trap = decode_step(hart, hart->pc, block);
    if (hart->trap != TRAP_NONE) {
        return NULL;
    }

    code->step_count += extend_block(hart, block);
    code->block_count++;
    return block;
}

struct step *code_block_at(struct hart *hart)
{
    struct step **blocks = hart->code.blocks;
    size_t home = code_bucket(hart->pc);
    size_t bucket = home;
    while (blocks[bucket] && blocks[bucket]->record.pc != hart->pc) {
        bucket = (bucket + 1) % CODE_BUCKETS;
    }

    /* Indirect jumps look only in the home bucket, so the block trades places with its tenant. */
    struct step *block = blocks[bucket] ? blocks[bucket] : decode_block(hart);
    if (block) {
        blocks[bucket] = blocks[home];
        blocks[home] = block;
    }
    return block;
}
