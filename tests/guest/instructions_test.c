/*
 * Every instruction, on edge and random operands and in every rounding mode, must leave the same
 * registers, flags and memory as on qemu. CAIF_TEST_SEED chooses other operands.
 */
#include <inttypes.h>

#include "guest/operands.h"
#include "guest/programs/trial.h"
#include "guest/run.h"
#include "riscv/encoding.h"
#include "riscv/opcodes.h"

enum {
    BATCHES_PER_OPCODE = 8,
    BATCHES_PER_ROUNDED_OPCODE = 48,
    NOP = 0x00000013,
    SET_T0 = 0x00100293,
    RETURN = 0x00008067,
    LR_W_A1 = 0x1005a02f,
    UNDER_TEST = 1, /* Its index in a batch's code. A jump skips SET_T0. */
    TARGET_ADDRESS = CODE_ADDRESS + 12,
};

/* The destination is a0 or fa0, and the sources follow it. */
static uint32_t operand_bits(uint64_t *state, enum riscv_operand operand, unsigned batch)
{
    static const uint32_t roundings[] = {0, 1, 2, 3, 4, 7, 7, 7};
    uint32_t noise = (uint32_t)random_integer(state);
    uint32_t first_source = (RISCV_A0 + 1) << 15;
    const uint32_t bits[] = {
        [RISCV_OPERAND_RD] = RISCV_A0 << 7,
        [RISCV_OPERAND_FD] = RISCV_A0 << 7,
        [RISCV_OPERAND_RS1] = first_source,
        [RISCV_OPERAND_FS1] = first_source,
        [RISCV_OPERAND_RS2] = (RISCV_A0 + 2) << 20,
        [RISCV_OPERAND_FS2] = (RISCV_A0 + 2) << 20,
        [RISCV_OPERAND_FS3] = (RISCV_A0 + 3) << 27,
        [RISCV_OPERAND_IMMEDIATE] = noise << 20,
        [RISCV_OPERAND_SHIFT_AMOUNT] = noise % 64 << 20,
        [RISCV_OPERAND_UPPER_IMMEDIATE] = noise & 0xfffff000,
        [RISCV_OPERAND_BRANCH_TARGET] = 8 << 7,
        [RISCV_OPERAND_JUMP_TARGET] = 8 << 20,
        [RISCV_OPERAND_LOAD_ADDRESS] = first_source | noise << 20,
        [RISCV_OPERAND_STORE_ADDRESS] = first_source | (noise & 0xfe000f80),
        [RISCV_OPERAND_BASE_ADDRESS] = first_source,
        [RISCV_OPERAND_PREFETCH_ADDRESS] = first_source | (noise & 0xfe000000),
        [RISCV_OPERAND_CSR] = (RISCV_CSR_FFLAGS + batch % 3) << 20,
        [RISCV_OPERAND_CSR_IMMEDIATE] = noise % 32 << 15,
        [RISCV_OPERAND_ROUNDING] = roundings[batch % COUNT_OF(roundings)] << 12,
        [RISCV_OPERAND_PREDECESSORS] = noise % 16 << 24,
        [RISCV_OPERAND_SUCCESSORS] = noise % 16 << 20,
    };
    return bits[operand];
}

static uint32_t make_encoding(uint64_t *state, enum riscv_opcode opcode, unsigned batch)
{
    uint32_t bits = 0;
    for (const enum riscv_operand *operand = riscv_operands(opcode); *operand; operand++) {
        bits |= operand_bits(state, *operand, batch);
    }
    return riscv_opcodes[opcode].match | (bits & ~riscv_opcodes[opcode].mask);
}

static bool reads_doubles(const struct riscv_instruction *instruction)
{
    bool changes_format =
        instruction->opcode == RISCV_OP_FCVT_S_D || instruction->opcode == RISCV_OP_FCVT_D_S;
    return riscv_bits(instruction->encoding, 25, 25) != changes_format;
}

static struct trial make_trial(uint64_t *state, const struct riscv_instruction *instruction)
{
    uint64_t frm = random_below(state, 2) ? RISCV_ROUND_NEAREST_EVEN : random_below(state, 5);
    uint64_t fflags = random_below(state, 8) ? 0 : random_below(state, 32);
    struct trial trial = {.fcsr = frm << 5 | fflags};
    for (size_t index = 0; index < COUNT_OF(trial.operands); index++) {
        trial.operands[index] = random_integer(state);
    }

    if (instruction->source1 >= RISCV_FIRST_FLOAT) {
        random_floats(state, reads_doubles(instruction), trial.operands);
    } else if (instruction->opcode == RISCV_OP_JALR) {
        trial.operands[0] = TARGET_ADDRESS + random_below(state, 2) - instruction->immediate;
    } else if (instruction->unit == RISCV_UNIT_ATOMIC) {
        trial.operands[0] = DATA_ADDRESS + random_below(state, 2) * instruction->access_bytes;
    } else if (instruction->access_bytes > 0) {
        trial.operands[0] = DATA_ADDRESS + random_below(state, 9) - instruction->immediate;
    }
    return trial;
}

static void write_batches(uint64_t *state, enum riscv_opcode opcode, FILE *file)
{
    bool rounds = has_operand(opcode, RISCV_OPERAND_ROUNDING);
    for (unsigned number = 0; number < (rounds ? BATCHES_PER_ROUNDED_OPCODE : BATCHES_PER_OPCODE);
         number++) {
        struct batch batch = {.code = {NOP, make_encoding(state, opcode, number), SET_T0, RETURN}};
        if ((opcode == RISCV_OP_SC_W || opcode == RISCV_OP_SC_D) && number % 2 == 1) {
            batch.code[0] = LR_W_A1 | (riscv_opcodes[opcode].match & 0x7000);
        }

        struct riscv_instruction instruction;
        ck_assert(riscv_decode(batch.code[UNDER_TEST], &instruction));
        ck_assert_int_eq(instruction.opcode, opcode);
        for (size_t index = 0; index < TRIALS_PER_BATCH; index++) {
            batch.trials[index] = make_trial(state, &instruction);
        }
        ck_assert_uint_eq(fwrite(&batch, sizeof batch, 1, file), 1);
    }
}

static void describe(struct diagnostic *text, const char *name, const void *words, size_t bytes)
{
    diagnostic_append(text, "\n%s", name);
    for (size_t index = 0; index < bytes / sizeof(uint64_t); index++) {
        diagnostic_append(text, " %016" PRIx64, ((const uint64_t *)words)[index]);
    }
}

static void compare(const struct batch *batch, const struct result *expected,
                    const struct result *actual)
{
    for (size_t index = 0; index < TRIALS_PER_BATCH; index++) {
        if (memcmp(&expected[index], &actual[index], sizeof *actual) != 0) {
            struct riscv_instruction instruction;
            struct diagnostic text;
            riscv_decode(batch->code[UNDER_TEST], &instruction);
            riscv_disassemble(&instruction, 0, text.message, sizeof text.message);
            describe(&text, "trial   ", &batch->trials[index], sizeof *batch->trials);
            describe(&text, "expected", &expected[index], sizeof *expected);
            describe(&text, "actual  ", &actual[index], sizeof *actual);
            ck_abort_msg("%s", text.message);
        }
    }
}

static void read_results(FILE *file, struct result *results)
{
    ck_assert_uint_eq(fread(results, sizeof *results, TRIALS_PER_BATCH, file), TRIALS_PER_BATCH);
}

static void start_over(FILE *file)
{
    ck_assert_int_eq(fseek(file, 0, SEEK_SET), 0);
}

static void run_trials(struct run *run, FILE *batches)
{
    *run = (struct run){.program = "trials", .input = batches};
    const struct guest_outcome *outcome = run_to_end(run);
    ck_assert_msg(outcome->state == GUEST_EXITED, "%s", outcome->cause.message);
    ck_assert_int_eq(outcome->exit_code, 0);
    start_over(run->output);
    start_over(batches);
}

START_TEST(every_instruction_agrees_with_qemu)
{
    uint64_t state = test_seed();
    FILE *batches = temporary_file();
    for (unsigned opcode = 0; opcode < RISCV_OPCODE_COUNT; opcode++) {
        if (is_comparable(opcode)) {
            write_batches(&state, opcode, batches);
        }
    }

    struct run oracle = {.program = "trials", .input = batches};
    struct run run;
    ck_assert_int_eq(run_on_qemu(&oracle, ""), 0);
    start_over(oracle.output);
    run_trials(&run, batches);

    size_t count = 0;
    for (struct batch batch; fread(&batch, sizeof batch, 1, batches) == 1; count++) {
        struct result expected[TRIALS_PER_BATCH];
        struct result actual[TRIALS_PER_BATCH];
        read_results(oracle.output, expected);
        read_results(run.output, actual);
        compare(&batch, expected, actual);
    }
    ck_assert_uint_gt(count, (size_t)RISCV_OPCODE_COUNT * BATCHES_PER_OPCODE);
    run_release(&oracle);
    run_release(&run);
    fclose(batches);
}
END_TEST

static uint64_t specified_result(enum riscv_opcode opcode, const uint64_t *operands)
{
    if (opcode != RISCV_OP_CTZW) {
        return (operands[1] == 0) == (opcode == RISCV_OP_CZERO_EQZ) ? 0 : operands[0];
    }

    uint64_t zeros = 0;
    while (zeros < 32 && (operands[0] >> zeros & 1) == 0) {
        zeros++;
    }
    return zeros;
}

START_TEST(what_qemu_lacks_follows_the_specification)
{
    uint64_t state = 1;
    FILE *batches = temporary_file();
    write_batches(&state, beyond_qemu[_i], batches);
    struct run run;
    run_trials(&run, batches);

    struct batch batch;
    struct result results[TRIALS_PER_BATCH];
    ck_assert_uint_eq(fread(&batch, sizeof batch, 1, batches), 1);
    read_results(run.output, results);
    for (size_t index = 0; index < TRIALS_PER_BATCH; index++) {
        const uint64_t *operands = batch.trials[index].operands;
        ck_assert_uint_eq(results[index].a0, specified_result(beyond_qemu[_i], operands));
    }
    run_release(&run);
    fclose(batches);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_instruction_agrees_with_qemu);
    add_table_test(tests, what_qemu_lacks_follows_the_specification, beyond_qemu);
}
