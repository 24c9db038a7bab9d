/*
 * Random streams of instructions must leave the same registers, flags and memory as on qemu, and
 * between them execute everything that qemu can. CAIF_TEST_SEED chooses other streams.
 */
#include <inttypes.h>

#include "guest/generator.h"
#include "guest/operands.h"
#include "guest/run.h"
#include "riscv/encoding.h"

enum {
    STREAMS = 3000,
    LEAST_EXECUTIONS = 10,
    ROUNDING_FIELDS = 8,

    /* RV64C has 37 instructions. Ebreak is left out, and nop, jr and mv share with others. */
    COMPRESSED_FORMS = 33,
};

/* Counted from the guest's records, so a skipped instruction does not count. */
struct coverage {
    unsigned opcodes[RISCV_OPCODE_COUNT][ROUNDING_FIELDS];
    unsigned forms[MAX_FORMS];
};

static void count(const struct generator *generator, const struct riscv_instruction *instruction,
                  struct coverage *coverage)
{
    if (instruction->length_bytes == 2) {
        coverage->forms[find_form(generator, instruction)]++;
    } else {
        bool rounds = has_operand(instruction->opcode, RISCV_OPERAND_ROUNDING);
        unsigned field = rounds ? riscv_rounding_field(instruction->encoding) : 0;
        coverage->opcodes[instruction->opcode][field]++;
    }
}

static void run_streams(const struct generator *generator, struct run *run,
                        struct coverage *coverage)
{
    run_start(run);
    const struct guest_outcome *outcome = guest_outcome(run->guest);
    while (outcome->state == GUEST_RUNNING) {
        struct record records[500];
        size_t executed = guest_execute(run->guest, records, COUNT_OF(records));
        for (const struct record *record = records; record < records + executed; record++) {
            if (record->pc >= STREAM_CODE) {
                count(generator, &record->instruction, coverage);
            }
        }
    }
    ck_assert_msg(outcome->state == GUEST_EXITED, "%s", outcome->cause.message);
}

static void check_coverage(const struct generator *generator, const struct coverage *coverage)
{
    for (unsigned opcode = 0; opcode < RISCV_OPCODE_COUNT; opcode++) {
        bool rounds = has_operand(opcode, RISCV_OPERAND_ROUNDING);
        for (unsigned field = 0; field < (rounds ? ROUNDING_FIELDS : 1); field++) {
            bool is_reserved = field > RISCV_ROUND_NEAREST_AWAY && field < RISCV_ROUND_DYNAMIC;
            ck_assert_msg(coverage->opcodes[opcode][field] >= LEAST_EXECUTIONS || is_reserved ||
                              !is_comparable(opcode),
                          "%s, rounding %u, is hardly tried",
                          riscv_mnemonic(&(struct riscv_instruction){.opcode = opcode}), field);
        }
    }

    ck_assert_uint_eq(generator->form_count, COMPRESSED_FORMS);
    for (size_t form = 0; form < COMPRESSED_FORMS; form++) {
        ck_assert_uint_ge(coverage->forms[form], LEAST_EXECUTIONS);
    }
}

static void compare(size_t stream, FILE *expected_states, FILE *actual_states)
{
    uint64_t expected[sizeof(struct state) / sizeof(uint64_t)];
    uint64_t actual[COUNT_OF(expected)];
    ck_assert(fread(expected, sizeof expected, 1, expected_states) == 1 &&
              fread(actual, sizeof actual, 1, actual_states) == 1);
    for (size_t word = 0; word < COUNT_OF(expected); word++) {
        if (actual[word] != expected[word]) {
            ck_abort_msg("stream %zu leaves %016" PRIx64
                         " in word %zu of its state, not %016" PRIx64,
                         stream, actual[word], word, expected[word]);
        }
    }
}

START_TEST(random_streams_agree_with_qemu)
{
    static struct generator generator;
    static struct coverage coverage;
    generator_initialize(&generator, test_seed());
    FILE *streams = temporary_file();
    for (size_t index = 0; index < STREAMS; index++) {
        struct stream stream;
        generate_stream(&generator, &stream);
        ck_assert_uint_eq(fwrite(&stream, sizeof stream, 1, streams), 1);
    }

    struct run oracle = {.program = "streams", .input = streams};
    struct run run = oracle;
    ck_assert_int_eq(run_on_qemu(&oracle, ""), 0);
    run_streams(&generator, &run, &coverage);
    check_coverage(&generator, &coverage);

    ck_assert(fseek(oracle.output, 0, SEEK_SET) == 0 && fseek(run.output, 0, SEEK_SET) == 0);
    for (size_t index = 0; index < STREAMS; index++) {
        compare(index, oracle.output, run.output);
    }
    run_release(&oracle);
    run_release(&run);
    fclose(streams);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, random_streams_agree_with_qemu);
}
