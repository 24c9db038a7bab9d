/* What each shape of idiom gains and pays. Every loop ends in a jump, which takes a slot. */
#include "core/program.h"
#include "harness/suite.h"

#define ADD_ADD "rule r: add + add"

static void two_chains_of_two(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_ADD, A, C, D);
    emit(program, RISCV_OP_ADD, A, A, E);
    emit(program, RISCV_OP_ADD, B, C, D);
    emit(program, RISCV_OP_ADD, B, B, E);
}

START_TEST(an_idiom_takes_one_slot_and_one_port)
{
#define CHAIN RULES(ADD_ADD ", chain")
    assert_rate(run_loop(two_chains_of_two, "rename_width=1"), CYCLES, 4 + 1, 1);
    assert_rate(run_loop(two_chains_of_two, "rename_width=1" CHAIN), CYCLES, 2 + 1, 1);
    assert_rate(run_loop(two_chains_of_two, "commit_width=1" CHAIN), CYCLES, 2 + 1, 1);
    assert_rate(run_loop(two_chains_of_two, "alu_ports=1 multiply_ports=1"), CYCLES, 4, 1);

    struct tally tally = run_loop(two_chains_of_two, "alu_ports=1 multiply_ports=1" CHAIN);
    assert_rate(tally, CYCLES, 2, 1);
    assert_rate(tally, PAIRS_IDIOM, 2, 1);
    assert_rate(tally, FIRST_RULE, 2, 1);
    assert_rate(run_loop(two_chains_of_two, "fusion=none" CHAIN), PAIRS_IDIOM, 0, 1);
}
END_TEST

START_TEST(an_idiom_runs_on_the_unit_of_its_rule)
{
    assert_rate(run_loop(two_chains_of_two, "multiply_ports=1" CHAIN), CYCLES, 1, 1);
    assert_rate(
        run_loop(two_chains_of_two, "multiply_ports=1" RULES(ADD_ADD ", chain, unit multiply")),
        CYCLES, 2, 1);
}
END_TEST

static void multiply_then_add(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_MUL, A, A, B);
    emit(program, RISCV_OP_ADD, A, A, C);
}

START_TEST(a_chain_takes_the_sum_of_its_parts_unless_its_rule_says_otherwise)
{
#define MUL_ADD "rule r: mul + add, chain"
    assert_rate(run_loop(multiply_then_add, RULES(MUL_ADD)), CYCLES, 3 + 1, 1);
    assert_rate(run_loop(multiply_then_add, "multiply_cycles=7" RULES(MUL_ADD)), CYCLES, 7 + 1, 1);
    assert_rate(run_loop(multiply_then_add, RULES(MUL_ADD ", latency 2")), CYCLES, 2, 1);
    assert_rate(run_loop(multiply_then_add, RULES(MUL_ADD ", latency 9")), CYCLES, 9, 1);
}
END_TEST

/* One half chains the trips. The other, a multiply, is off that chain. */
static void add_beside_a_multiply(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_ADD, A, A, C);
    emit(program, RISCV_OP_MUL, B, D, E);
}

static void multiply_beside_an_add(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_MUL, B, D, E);
    emit(program, RISCV_OP_ADD, A, C, A);
}

START_TEST(independent_halves_answer_together_after_the_longer_latency)
{
    loop_body *body = _i == 0 ? add_beside_a_multiply : multiply_beside_an_add;
    assert_rate(run_loop(body, ""), CYCLES, 1, 1);
    assert_rate(run_loop(body, "register_read_ports=4" RULES("rule r: add | mul + add | mul")),
                CYCLES, 3, 1);
}
END_TEST

static void add_then_load(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_ADD, A, A, B);
    emit_access(program, RISCV_OP_LD, A, 0, A, DATA);
}

static void load_then_add(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_LD, A, 0, A, DATA);
    emit(program, RISCV_OP_ADD, A, A, B);
}

START_TEST(an_idiom_with_a_load_is_never_quicker_than_the_load)
{
#define WITH_LOAD(more) RULES("rule r: add + ld, chain" more "\nrule s: ld + add, chain" more)
    loop_body *body = _i == 0 ? add_then_load : load_then_add;
    struct tally tally = run_loop(body, WITH_LOAD(""));
    assert_rate(tally, CYCLES, 1 + 3, 1);
    assert_rate(tally, PAIRS_IDIOM, 1, 1);
    assert_rate(tally, LOADS, 1, 1);
    assert_rate(tally, LQ_WRITES, 1, 1);
    assert_rate(tally, L1D_READS, 1, 1);
    ck_assert_uint_eq(tally.of[COUNTER_FIRST_RULE + _i], TRIPS);

    assert_rate(run_loop(body, WITH_LOAD(", latency 3")), CYCLES, 3, 1);
    assert_rate(run_loop(body, WITH_LOAD(", latency 1")), CYCLES, 3, 1);
    assert_rate(run_loop(body, WITH_LOAD(", latency 6")), CYCLES, 6, 1);
}
END_TEST

static void chase_in_a_pair(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_LD, B, 0, A, DATA);
    emit_access(program, RISCV_OP_LD, A, 8, A, DATA);
}

/* A value goes through memory in 1 + 3 cycles. */
static void store_a_pair_and_reload(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_SD, A, 0, BASE, DATA);
    emit_access(program, RISCV_OP_SD, B, 8, BASE, DATA);
    emit_access(program, RISCV_OP_LD, A, 0, BASE, DATA);
}

START_TEST(a_memory_pair_pays_the_latency_of_its_rule_too)
{
#define LOADS_IN(cycles) RULES("rule r: ld + ld, same-base, latency " #cycles)
#define STORES_IN(cycles) RULES("rule r: sd + sd, same-base, latency " #cycles)
    assert_rate(run_loop(chase_in_a_pair, LOADS_IN(1)), CYCLES, 3, 1);
    assert_rate(run_loop(chase_in_a_pair, LOADS_IN(5)), CYCLES, 5, 1);
    assert_rate(run_loop(store_a_pair_and_reload, STORES_IN(1)), CYCLES, 1 + 3, 1);
    assert_rate(run_loop(store_a_pair_and_reload, STORES_IN(4)), CYCLES, 4 + 3, 1);
}
END_TEST

static void indexed_chase_through_memory(struct program *program, unsigned trip)
{
    emit(program, RISCV_OP_ADD, A, A, B);
    emit_access(program, RISCV_OP_LD, A, 0, A, DATA + (uint64_t)LINE * trip);
}

START_TEST(a_miss_adds_to_the_latency_of_the_rule)
{
    assert_rate(run_loop(indexed_chase_through_memory, "prefetch_degree=0" WITH_LOAD("")), CYCLES,
                1 + 188, 1);
    assert_rate(
        run_loop(indexed_chase_through_memory, "prefetch_degree=0" WITH_LOAD(", latency 3")),
        CYCLES, 188, 1);
}
END_TEST

/* A value goes through memory in 1 + 3 cycles, and is multiplied on the way. */
static void multiply_store_load(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_MUL, C, A, B);
    emit_access(program, RISCV_OP_SD, C, 0, BASE, DATA);
    emit_access(program, RISCV_OP_LD, A, 0, BASE, DATA);
}

static void store_load_multiply(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_SD, A, 0, BASE, DATA);
    emit_access(program, RISCV_OP_LD, A, 0, BASE, DATA);
    emit(program, RISCV_OP_MUL, A, A, B);
}

START_TEST(forwarding_does_not_hide_the_other_half)
{
#define MUL_STORE           \
    "register_read_ports=4" \
    "\nversion 1\nrule r: mul + sd"
    struct tally tally = run_loop(multiply_store_load, MUL_STORE);
    assert_rate(tally, PAIRS_IDIOM, 1, 1);
    assert_rate(tally, FORWARDED_LOADS, 1, 1);
    assert_rate(tally, CYCLES, 3 + 1 + 3, 1);
    assert_rate(run_loop(multiply_store_load, MUL_STORE ", latency 2"), CYCLES, 2 + 3, 1);

    tally = run_loop(store_load_multiply, RULES("rule r: ld + mul, chain"));
    assert_rate(tally, PAIRS_IDIOM, 1, 1);
    assert_rate(tally, CYCLES, 1 + 3 + 3, 1);
}
END_TEST

static void step_and_store(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_ADD, A, A, B);
    emit_access(program, RISCV_OP_SD, C, 0, A, DATA);
}

START_TEST(a_result_beside_a_store_arrives_with_the_store)
{
    assert_rate(run_loop(step_and_store, ""), CYCLES, 1, 1);
    struct tally tally = run_loop(step_and_store, RULES("rule r: add + sd, feeds"));
    assert_rate(tally, CYCLES, 1 + 1, 1);
    assert_rate(tally, STORES, 1, 1);
    assert_rate(tally, L1D_WRITES, 1, 1);
}
END_TEST

static void divide_then_multiply(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_DIV, A, B, C);
    emit(program, RISCV_OP_MUL, A, A, C);
}

static void two_divides(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_DIV, A, B, C);
    emit(program, RISCV_OP_DIV, A, A, C);
}

START_TEST(fusion_adds_no_divider)
{
#define DIVIDING "multiply_ports=1" RULES("rule r: div + mul | div, chain")
    assert_rate(run_loop(divide_then_multiply, DIVIDING), CYCLES, 18, 1);
    assert_rate(run_loop(two_divides, DIVIDING), CYCLES, 2 * 18, 1);
}
END_TEST

static void count_and_branch(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_ADDI, A, A, X0);
    emit_transfer(program, RISCV_OP_BEQ, X0, A, program->pc + 4);
}

START_TEST(an_idiom_with_a_branch_takes_a_branch_port)
{
#define TO_BRANCH "rule r: addi + beq, feeds"
    assert_rate(run_loop(count_and_branch, RULES(TO_BRANCH)), CYCLES, 1 + 1, 1);
    assert_rate(run_loop(count_and_branch, RULES(TO_BRANCH ", latency 1")), CYCLES, 1, 1);
    assert_rate(run_loop(count_and_branch, "branch_ports=1" RULES(TO_BRANCH ", latency 1")), CYCLES,
                2, 1);
}
END_TEST

/* Nothing has taught the predictor where this jump goes. */
static struct tally run_far_call(const char *settings)
{
    struct program program = {0};
    emit(&program, RISCV_OP_AUIPC, A, X0, X0);
    emit_transfer(&program, RISCV_OP_JALR, A, A, CODE + 32);
    emit(&program, RISCV_OP_ADD, B, A, X0);
    return run_program(&program, settings);
}

START_TEST(a_mispredicted_jump_fuses_and_resolves_with_its_head)
{
#define FAR_CALL        \
    "perfect_caches=on" \
    "\nversion 1\nrule r: auipc + jalr, chain"
    uint64_t apart = run_far_call("perfect_caches=on").of[COUNTER_CYCLES];
    struct tally tally = run_far_call(FAR_CALL);
    ck_assert_uint_eq(tally.of[COUNTER_BRANCH_MISPREDICTIONS], 1);
    ck_assert_uint_eq(tally.of[COUNTER_PAIRS_IDIOM], 1);
    ck_assert_uint_eq(tally.of[COUNTER_CYCLES], apart);
    ck_assert_uint_eq(run_far_call(FAR_CALL ", latency 1").of[COUNTER_CYCLES], apart - 1);
    ck_assert_uint_eq(run_far_call(FAR_CALL ", latency 7").of[COUNTER_CYCLES], apart + 5);
}
END_TEST

/* The store's address is slow, so the load runs ahead of it until it has learnt to wait. */
static void indexed_load_after_a_slow_store(struct program *program, unsigned trip)
{
    (void)trip;
    emit(program, RISCV_OP_DIV, BASE, A, X0);
    emit_access(program, RISCV_OP_SD, C, 0, BASE, DATA);
    emit(program, RISCV_OP_ADD, A, D, E);
    emit_access(program, RISCV_OP_LD, A, 0, A, DATA);
}

START_TEST(a_flush_takes_the_whole_idiom_and_teaches_its_load)
{
    struct program program = {0};
    for (unsigned trip = 0; trip < 50; trip++) {
        indexed_load_after_a_slow_store(&program, trip);
        emit_transfer(&program, RISCV_OP_JAL, X0, X0, CODE);
    }

    struct tally tally =
        run_program(&program, "check_invariants=on perfect_caches=on" WITH_LOAD(""));
    ck_assert_uint_eq(tally.of[COUNTER_ORDER_VIOLATIONS], 1);
    ck_assert_uint_eq(tally.of[COUNTER_PAIRS_IDIOM], 50);
}
END_TEST

static unsigned catalyst_source;

/* The idiom in the catalyst makes the tail's base. */
static void pair_around_an_idiom(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_LD, A, 0, BASE, DATA);
    emit(program, RISCV_OP_ADD, OTHER_BASE, C, D);
    emit(program, RISCV_OP_ADD, OTHER_BASE, OTHER_BASE, catalyst_source);
    emit_access(program, RISCV_OP_LD, B, 8, OTHER_BASE, DATA);
    emit(program, RISCV_OP_FENCE, X0, X0, X0);
}

START_TEST(helios_follows_dependences_through_an_idiom)
{
    catalyst_source = _i == 0 ? E : A;
    struct tally tally = run_loop(pair_around_an_idiom, "fusion=helios" CHAIN);
    assert_rate(tally, PAIRS_IDIOM, 1, 1);
    assert_rate(tally, PAIRS_NON_CONSECUTIVE, _i == 0, 1);
    assert_rate(tally, FUSION_UNFUSED, _i == 1, 1);
    assert_rate(tally, FUSION_MISPREDICTIONS, 0, 1);
}
END_TEST

START_TEST(a_wildcard_pairs_greedily_in_program_order)
{
    struct tally tally =
        run_loop(two_chains_of_two, "register_read_ports=5" RULES("rule r: * + add | jal"));
    assert_rate(tally, PAIRS_IDIOM, 2, 1);
}
END_TEST

static int tail_offset;

static void two_loads(struct program *program, unsigned trip)
{
    (void)trip;
    emit_access(program, RISCV_OP_LD, A, 0, BASE, DATA);
    emit_access(program, RISCV_OP_LD, B, tail_offset, BASE, DATA);
}

START_TEST(the_span_of_the_core_bounds_every_rule_and_sets_that_of_a_mode)
{
#define WIDE "line_bytes=128 pair_span_bytes=128"
#define ANY_LOADS RULES("rule r: load + load, same-base")
    tail_offset = 120;
    assert_rate(run_loop(two_loads, ANY_LOADS), PAIRS_SBR_64B, 0, 1);
    assert_rate(run_loop(two_loads, WIDE ANY_LOADS), PAIRS_SBR_64B, 1, 1);
    assert_rate(run_loop(two_loads, WIDE), PAIRS_SBR_64B, 1, 1);
    assert_rate(run_loop(two_loads, WIDE RULES("include cons-sbr64")), PAIRS_SBR_64B, 0, 1);

    tail_offset = 32;
    assert_rate(run_loop(two_loads, "pair_span_bytes=32"), PAIRS_SBR_64B, 0, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_idiom_takes_one_slot_and_one_port);
    tcase_add_test(tests, an_idiom_runs_on_the_unit_of_its_rule);
    tcase_add_test(tests, a_chain_takes_the_sum_of_its_parts_unless_its_rule_says_otherwise);
    tcase_add_loop_test(tests, independent_halves_answer_together_after_the_longer_latency, 0, 2);
    tcase_add_loop_test(tests, an_idiom_with_a_load_is_never_quicker_than_the_load, 0, 2);
    tcase_add_test(tests, a_memory_pair_pays_the_latency_of_its_rule_too);
    tcase_add_test(tests, a_miss_adds_to_the_latency_of_the_rule);
    tcase_add_test(tests, forwarding_does_not_hide_the_other_half);
    tcase_add_test(tests, a_result_beside_a_store_arrives_with_the_store);
    tcase_add_test(tests, fusion_adds_no_divider);
    tcase_add_test(tests, an_idiom_with_a_branch_takes_a_branch_port);
    tcase_add_test(tests, a_mispredicted_jump_fuses_and_resolves_with_its_head);
    tcase_add_test(tests, a_flush_takes_the_whole_idiom_and_teaches_its_load);
    tcase_add_loop_test(tests, helios_follows_dependences_through_an_idiom, 0, 2);
    tcase_add_test(tests, a_wildcard_pairs_greedily_in_program_order);
    tcase_add_test(tests, the_span_of_the_core_bounds_every_rule_and_sets_that_of_a_mode);
}
