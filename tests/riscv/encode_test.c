/* The encoder against the decoder, which decode_test.c holds to llvm-mc, and both assemblers. */
#include <stdio.h>
#include <stdlib.h>

#include "harness/suite.h"
#include "riscv/encode.h"
#include "riscv/encoding.h"
#include "riscv/opcodes.h"

START_TEST(every_compressed_instruction_compresses_again)
{
    unsigned decoded = 0;
    unsigned kept = 0;
    for (uint32_t half = 0; half <= UINT16_MAX; half++) {
        struct riscv_instruction instruction;
        uint32_t again;
        if (riscv_is_compressed(half) && riscv_decode(half, &instruction)) {
            decoded++;
            kept += riscv_encode(&instruction, &again) && again <= UINT16_MAX &&
                    riscv_expand((uint16_t)again) == riscv_expand((uint16_t)half);
        }
    }
    ck_assert_uint_gt(decoded, 40000);
    ck_assert_uint_eq(kept, decoded);
}
END_TEST

START_TEST(every_opcode_keeps_its_operands)
{
    uint32_t noise = 1;
    for (unsigned trial = 0; trial < 16 * RISCV_OPCODE_COUNT; trial++) {
        const struct riscv_opcode_description *row = &riscv_opcodes[trial % RISCV_OPCODE_COUNT];
        noise = noise * 1664525 + 1013904223;
        uint32_t word = row->match | (noise & ~row->mask);

        /* A fence has reserved fields, which no operand covers. */
        bool is_fence = row->format == RISCV_FORMAT_FENCE || row->format == RISCV_FORMAT_FENCE_I;
        struct riscv_instruction instruction;
        uint32_t again;
        if (!is_fence && riscv_decode(word, &instruction)) {
            ck_assert(riscv_encode(&instruction, &again));
            ck_assert_uint_eq(again, word);
        }
    }
}
END_TEST

static const struct {
    uint32_t encoding;
    int32_t immediate;
    uint8_t destination;
} misfits[] = {
    {0x00053503, 2048, RISCV_A0},       /* ld a0, 0(a0) */
    {0x00053503, 0, RISCV_FIRST_FLOAT}, /* The other register file. */
    {0x0005151b, 32, RISCV_A0},         /* slliw a0, a0, 0 */
    {0x6108, -8, RISCV_A0},             /* c.ld a0, 0(a0) */
    {0x6108, 4, RISCV_A0},
    {0x6108, 256, RISCV_A0},
    {0x6108, 0, RISCV_T0},
    {0x0505, 1, RISCV_A7}, /* c.addi a0, 1 */
};

START_TEST(an_operand_that_does_not_fit_is_refused)
{
    struct riscv_instruction instruction;
    ck_assert(riscv_decode(misfits[_i].encoding, &instruction));
    instruction.immediate = misfits[_i].immediate;
    instruction.destination = misfits[_i].destination;

    uint32_t encoding;
    ck_assert(!riscv_encode(&instruction, &encoding));
}
END_TEST

/* Each side of each limit of the compressed forms. */
static const uint8_t sample_registers[] = {2, 7, 8, 15, 16};
static const int32_t sample_immediates[] = {
    -528, -512, -33, -32, 0,   1,   4,    8,    16,         31,         32,        124,      128,
    248,  252,  256, 496, 504, 512, 1020, 1024, -33 * 4096, -32 * 4096, 31 * 4096, 32 * 4096};

static uint8_t take_sample_register(unsigned *number, uint8_t old)
{
    uint8_t chosen = sample_registers[*number % COUNT_OF(sample_registers)];
    *number /= COUNT_OF(sample_registers);
    return (old & RISCV_FIRST_FLOAT) + chosen;
}

/* Counts through an opcode's operands, which the decoder shows. False after the last. */
static bool make_sample(enum riscv_opcode opcode, unsigned number, struct riscv_instruction *sample)
{
    const struct riscv_opcode_description *row = &riscv_opcodes[opcode];
    ck_assert(riscv_decode(row->match | (0x00108080 & ~row->mask), sample));

    uint8_t *fields[] = {&sample->destination, &sample->source1, &sample->source2};
    for (size_t index = 0; index < COUNT_OF(fields); index++) {
        if (*fields[index] != RISCV_ZERO && *fields[index] != RISCV_DISCARD) {
            *fields[index] = take_sample_register(&number, *fields[index]);
        }
    }
    if (sample->immediate != 0) {
        sample->immediate = sample_immediates[number % COUNT_OF(sample_immediates)];
        number /= COUNT_OF(sample_immediates);
    }
    return number == 0;
}

/* The assembler itself compares each length with the one predicted, and names a wrong one. */
static unsigned write_samples(FILE *source, enum riscv_opcode opcode)
{
    unsigned short_count = 0;
    struct riscv_instruction sample;
    for (unsigned number = 0; make_sample(opcode, number, &sample); number++) {
        char text[64];
        if (riscv_encode(&sample, &sample.encoding)) {
            unsigned bytes = riscv_assembled_bytes(&sample);
            riscv_disassemble(&sample, 0, text, sizeof text);
            fprintf(source, "1: %s\n.if . - 1b - %u\n.error \"%s\"\n.endif\n", text, bytes, text);
            short_count += bytes == 2;
        }
    }
    return short_count;
}

static const char *const assemblers[] = {
    "'" LLVM_MC "' -triple=riscv64 -mattr=+m,+d,+c,+zba,+zbb,+zbs -filetype=obj",
    "riscv64-linux-gnu-as -march=rv64gc_zba_zbb_zbs -mno-relax",
};

START_TEST(lengths_are_those_of_the_assemblers)
{
    FILE *source = tmpfile();
    ck_assert_ptr_nonnull(source);
    unsigned short_count = 0;
    for (unsigned opcode = 0; opcode < RISCV_OPCODE_COUNT; opcode++) {
        bool is_zicond = opcode == RISCV_OP_CZERO_EQZ || opcode == RISCV_OP_CZERO_NEZ;
        if (riscv_opcodes[opcode].unit <= RISCV_UNIT_ALU && !is_zicond) {
            short_count += write_samples(source, opcode);
        }
    }
    ck_assert_uint_gt(short_count, 500);

    char command[1024];
    fflush(source);
    snprintf(command, sizeof command, "%s -o /dev/null </dev/fd/%d", assemblers[_i],
             fileno(source));
    ck_assert_int_eq(system(command), 0); /* NOLINT(bugprone-command-processor) */
    fclose(source);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, lengths_are_those_of_the_assemblers, assemblers);
    tcase_add_test(tests, every_compressed_instruction_compresses_again);
    tcase_add_test(tests, every_opcode_keeps_its_operands);
    add_table_test(tests, an_operand_that_does_not_fit_is_refused, misfits);
}
