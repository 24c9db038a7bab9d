/* The encoder against the decoder, which decode_test.c holds to llvm-mc. */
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

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_compressed_instruction_compresses_again);
    tcase_add_test(tests, every_opcode_keeps_its_operands);
    add_table_test(tests, an_operand_that_does_not_fit_is_refused, misfits);
}
