#include "core/random_program.h"
#include "harness/random.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_BODY = 24
};

#define ONE_OF(state, array) (array)[random_choice(state, COUNT_OF(array))]

struct generator {
    struct program *program;
    uint64_t shape;  /* Repeats in every trip of a loop, and so fixes the code. */
    uint64_t chance; /* Does not repeat. */
    uint64_t upsets[RISCV_REGISTER_COUNT]; /* How far each register is from its usual value. */
};

static void emit_random_access(struct generator *generator)
{
    uint64_t *shape = &generator->shape;
    static const enum riscv_opcode opcodes[] = {RISCV_OP_LD, RISCV_OP_LD, RISCV_OP_LW, RISCV_OP_LB,
                                                RISCV_OP_SD, RISCV_OP_SD, RISCV_OP_SW, RISCV_OP_SB};
    enum riscv_opcode opcode = ONE_OF(shape, opcodes);
    unsigned data = A + random_choice(shape, 8);
    unsigned base = A + 5 + random_choice(shape, 4);
    int offset = 4 * (int)random_choice(shape, 8);

    emit_access(generator->program, opcode, data, offset, base,
                DATA + 21 * (uint64_t)base + generator->upsets[base]);
}

static void emit_random_instruction(struct generator *generator)
{
    struct program *program = generator->program;
    uint64_t *shape = &generator->shape;
    uint64_t *chance = &generator->chance;
    static const enum riscv_opcode computations[] = {RISCV_OP_ADD, RISCV_OP_ADD, RISCV_OP_ADD,
                                                     RISCV_OP_MUL, RISCV_OP_DIV, RISCV_OP_FMV_X_D};
    unsigned kind = random_choice(shape, 100);
    unsigned destination = A + random_choice(shape, 9);
    unsigned source = A + random_choice(shape, 9);

    if (kind < 55) {
        emit_random_access(generator);
    } else if (kind < 58) {
        emit_access(program, RISCV_OP_PREFETCH_R, X0, 0, source,
                    DATA + LINE * (uint64_t)random_choice(chance, 4096));
    } else if (kind < 88) {
        enum riscv_opcode opcode = ONE_OF(shape, computations);
        emit(program, opcode, destination, source, A + random_choice(shape, 9));
    } else if (kind < 99) {
        unsigned odds = 1 + random_choice(shape, 40);
        emit_transfer(program, RISCV_OP_BEQ, X0, source,
                      program->pc + (random_choice(chance, odds) == 0 ? 8 : 4));
    } else {
        emit(program, RISCV_OP_FENCE, X0, X0, X0);
    }

    unsigned written = program->records.items[program->records.count - 1].instruction.destination;
    generator->upsets[written] = random_choice(chance, 12) == 0 ? random_choice(chance, 200) : 0;
}

void emit_random_program(struct program *program, uint64_t seed, size_t instructions)
{
    struct generator generator = {.program = program, .chance = seed};
    program->pc = CODE;
    while (program->records.count < instructions) {
        uint64_t start = program->pc;
        uint64_t loop_shape = random_choice(&generator.chance, UINT32_MAX);
        unsigned length = 2 + random_choice(&generator.chance, LONGEST_BODY);

        for (unsigned trips = 1 + random_choice(&generator.chance, 80); trips > 0; trips--) {
            while (program->pc < start + 4 * (uint64_t)length) {
                generator.shape = loop_shape * program->pc;
                emit_random_instruction(&generator);
            }
            emit_transfer(program, RISCV_OP_BNE, X0, A, trips > 1 ? start : program->pc + 4);
        }
    }
}

void write_random_core(char settings[RANDOM_SETTINGS_BYTES], uint64_t seed, unsigned fusion_mode)
{
    static const char *const modes[] = {"none", "cons-sbr", "cons-sbr64", "cons", "helios"};
    static const char *const sized[] = {
        "fetch_width",         "decode_width",         "rename_width",
        "commit_width",        "decode_queue_entries", "rob_entries",
        "iq_entries",          "lq_entries",           "sq_entries",
        "l1d_latency_cycles",  "forward_cycles",       "helios_distance",
        "helios_load_history", "helios_store_history", "l1d_outstanding_misses"};
    static const char *const few[] = {"load_ports", "store_address_ports", "store_data_ports",
                                      "l1d_write_ports", "helios_overlap"};
    static const unsigned sizes[] = {1, 2, 3, 5, 8, 16, 40, 64};

    int length = sprintf(settings, "fusion=%s", modes[fusion_mode]);
    for (size_t index = 0; index < COUNT_OF(sized); index++) {
        if (random_choice(&seed, 3) == 0) {
            length += sprintf(settings + length, " %s=%u", sized[index], ONE_OF(&seed, sizes));
        }
    }
    for (size_t index = 0; index < COUNT_OF(few); index++) {
        length += sprintf(settings + length, " %s=%u", few[index], 1 + random_choice(&seed, 4));
    }
}

void append_random_rules(char settings[RANDOM_SETTINGS_BYTES], uint64_t seed)
{
    static const char *const shapes[] = {"add + add, chain",
                                         "add | mul + mul | div",
                                         "load + load, same-base, ascending",
                                         "store + store, same-base",
                                         "div + div | fmv.x.d",
                                         "add | div + ld | lb",
                                         "add + lw, feeds",
                                         "add | mul + sd | sb",
                                         "div + sw",
                                         "ld | lw + add | div",
                                         "lb + mul, chain",
                                         "add | div + beq",
                                         "* + bne",
                                         "* + fmv.x.d"};

    char *end = settings + strlen(settings);
    end += sprintf(end, " register_read_ports=6" RULES("%s"),
                   random_choice(&seed, 4) ? "include cons-sbr64" : "");
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        if (index > 0 && random_choice(&seed, 2) == 0) {
            continue;
        }
        end += sprintf(end, "rule r%zu: %s", index, shapes[index]);
        end += random_choice(&seed, 2)
                   ? sprintf(end, "\n")
                   : sprintf(end, ", latency %u\n", 1 + random_choice(&seed, 8));
    }
}
