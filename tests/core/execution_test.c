/* Latencies, ports and widths of the default core, against hand arithmetic. */
#include "core/program.h"
#include "harness/suite.h"

static const struct {
    enum riscv_opcode opcode;
    unsigned reg;
    unsigned latency_cycles;
    const char *settings;
} chains[] = {
    {RISCV_OP_ADD, A, 1, ""},
    {RISCV_OP_MUL, A, 3, ""},
    {RISCV_OP_DIV, A, 18, ""},
    {RISCV_OP_FADD_D, FA, 3, ""},
    {RISCV_OP_FMUL_D, FA, 4, ""},
    {RISCV_OP_FMADD_D, FA, 6, ""},
    {RISCV_OP_FMIN_D, FA, 2, ""},
    {RISCV_OP_FCVT_S_D, FA, 4, ""},
    {RISCV_OP_FDIV_D, FA, 12, ""},
    {RISCV_OP_FSQRT_D, FA, 16, ""},
    {RISCV_OP_ADD, A, 2, "alu_cycles=2"},
    {RISCV_OP_MUL, A, 200, "multiply_cycles=200"},
};

static unsigned row;

static void chain_of_four(struct program *program, unsigned trip)
{
    (void)trip;
    for (unsigned link = 0; link < 4; link++) {
        emit(program, chains[row].opcode, chains[row].reg, chains[row].reg, X0);
    }
}

START_TEST(a_dependent_chain_runs_at_its_units_latency)
{
    row = _i;
    assert_rate(run_loop(chain_of_four, chains[row].settings), CYCLES,
                4 * chains[row].latency_cycles, 1);
}
END_TEST

/* Twelve independent instructions and the jump, behind a front end too wide to matter. */
#define WIDE "fetch_width=16 decode_width=16 rename_width=16 commit_width=16 fusion=none "

static const struct {
    enum riscv_opcode opcode;
    unsigned destination;
    unsigned cycles;
    const char *settings;
} throughputs[] = {
    {RISCV_OP_ADD, A, 12 / 4, WIDE},
    {RISCV_OP_ADD, A, 12 / 3, WIDE "alu_ports=3"},
    {RISCV_OP_MUL, A, 12 / 2, WIDE},
    {RISCV_OP_DIV, A, 12 * 18 / 2, WIDE},
    {RISCV_OP_FADD_D, FA, 12 / 2, WIDE},
    {RISCV_OP_FMADD_D, FA, 12 / 2, WIDE},
    {RISCV_OP_FMIN_D, FA, 12 / 3, WIDE},
    {RISCV_OP_FDIV_D, FA, 12 * 12, WIDE},
    {RISCV_OP_LD, A, 12 / 2, WIDE},
    {RISCV_OP_LD, A, 12 / 3, WIDE "load_ports=3"},
    {RISCV_OP_SD, X0, 12 / 2, WIDE},
    {RISCV_OP_SD, X0, 12 / 1, WIDE "store_address_ports=1"},
    {RISCV_OP_SD, X0, 12 / 1, WIDE "store_data_ports=1"},
    {RISCV_OP_SD, X0, 12 / 1, WIDE "l1d_write_ports=1"},
    {RISCV_OP_BEQ, X0, 13 / 1, WIDE "branch_ports=1"},
    {RISCV_OP_ADD, A, 13 / 1,
     WIDE "alu_ports=1 multiply_ports=1 branch_ports=1 branch_shares_alu=on"},
};

static void twelve_independent(struct program *program, unsigned trip)
{
    (void)trip;
    for (unsigned index = 0; index < 12; index++) {
        emit(program, throughputs[row].opcode, throughputs[row].destination, X0, X0);
    }
}

START_TEST(independent_instructions_run_as_wide_as_their_ports)
{
    row = _i;
    assert_rate(run_loop(twelve_independent, throughputs[row].settings), CYCLES,
                throughputs[row].cycles, 1);
}
END_TEST

static void divides_among_adds(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_DIV, A, X0, X0);
    for (unsigned index = 0; index < 10; index++) {
        emit(program, RISCV_OP_ADD, B, X0, X0);
    }
}

START_TEST(a_busy_divider_leaves_its_port_free)
{
    assert_rate(run_loop(divides_among_adds, "alu_ports=1 multiply_ports=1"), CYCLES, 18, 1);
}
END_TEST

/* With the jump, 30 instructions that the ports could finish in 5 cycles. */
static void mixed_thirty(struct program *program, unsigned trip)
{
    (void)trip;
    for (unsigned index = 0; index < 29; index++) {
        emit(program, index % 2 == 0 ? RISCV_OP_ADD : RISCV_OP_FMIN_D, X0, X0, X0);
    }
}

static const struct {
    const char *settings;
    unsigned cycles;
} widths[] = {
    {"", 30 / 5},
    {"rename_width=6", 30 / 6},
    {"rename_width=2", 30 / 2},
    {"fetch_width=3", 30 / 3},
    {"fetch_width=4", 8}, /* The jump ends the last group early. */
    {"decode_width=2", 30 / 2},
    {"commit_width=3", 30 / 3},
    {"decode_queue_entries=2", 30 / 2},
};

START_TEST(the_narrowest_stage_sets_the_pace)
{
    assert_rate(run_loop(mixed_thirty, widths[_i].settings), CYCLES, widths[_i].cycles, 1);
}
END_TEST

START_TEST(one_instruction_crosses_the_whole_pipeline)
{
    struct program program = {0};
    emit(&program, RISCV_OP_ADD, A, X0, X0);

    /* Its line comes from memory; then the L1I, decode, rename, execute and commit. */
    ck_assert_uint_eq(run_program(&program, "").of[COUNTER_CYCLES], (20 + 65 + 100) + 3 + 4);
}
END_TEST

static void add_then_fence(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_MUL, A, X0, X0);
    emit(program, RISCV_OP_FENCE, X0, X0, X0);
}

START_TEST(a_serializing_instruction_runs_alone)
{
    /* Each is renamed when the one before commits, which is a cycle plus its latency later. */
    assert_rate(run_loop(add_then_fence, ""), CYCLES, (1 + 3) + (1 + 1), 1);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_dependent_chain_runs_at_its_units_latency, chains);
    add_table_test(tests, independent_instructions_run_as_wide_as_their_ports, throughputs);
    add_table_test(tests, the_narrowest_stage_sets_the_pace, widths);
    tcase_add_test(tests, a_busy_divider_leaves_its_port_free);
    tcase_add_test(tests, one_instruction_crosses_the_whole_pipeline);
    tcase_add_test(tests, a_serializing_instruction_runs_alone);
}
