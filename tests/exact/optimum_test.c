/* The solver against exhaustive enumeration. CAIF_TEST_SEED draws other problems. */
#include <stdio.h>

#include "exact/enumerate.h"
#include "exact/lifted.h"
#include "exact/model/model.h"
#include "exact/run.h"
#include "exact/search/search.h"
#include "harness/random.h"
#include "harness/suite.h"
#include "machine/check/allocation.h"

enum {
    PROBLEMS = 60,
    AMPLE_WORK = 25000000,
};

/* What no core does: copies fuse, pairs change their unit, and clauses name registers. */
static const char odd_rules[] = "version 1\n"
                                "set odd\n"
                                "rule into-move: ld | mul | add + addi, feeds, latency 3\n"
                                "rule from-move: addi + add | and | bne, feeds commutative\n"
                                "rule one-source: and | add + sub | xor | slli\n"
                                "    first.rs1 == second.rs1, latency 1\n"
                                "rule in-a0: slli | mul + add | srli\n"
                                "    second.rd == a0, unit multiply, latency 2\n"
                                "rule floats: fmul.d | fsgnj.d + fadd.d, single-use, latency 4\n"
                                "rule loads: load + load, same-base, ascending, latency 5\n";

static const char *const rule_sets[] = {
    "cons-sbr64", "cons-sbr", "xiangshan-nanhu", "spacemit-x100", "llvm-extra", "veyron-v1", "odd"};

static void load_rules(struct rule_set *rules, const char *name)
{
    struct diagnostic why;
    if (shipped_set_find(name) != RULE_NONE) {
        rule_set_load_shipped(rules, shipped_set_find(name));
    } else if (!rule_set_parse(rules, odd_rules, strlen(odd_rules), name, name, &why)) {
        ck_abort_msg("%s", why.message);
    }
}

static void require_legal(const struct routine *routine, const struct routine *rewriting,
                          const struct cost_model *model, uint64_t cost)
{
    struct diagnostic why;
    if (check_routine(routine, rewriting, &why) != CHECK_PASSED) {
        tiny_print(routine);
        tiny_print(rewriting);
        ck_abort_msg("%s", why.message);
    }
    ck_assert_uint_eq(cost_of_routine(model, rewriting), cost);
}

static struct search_result solve(struct arena *arena, const struct routine *routine,
                                  const struct cost_model *model, uint64_t budget)
{
    struct search_result result;
    struct search_request request = {.routine = routine, .cost_model = model, .budget = budget};
    ck_assert(search_routine(arena, &request, &result));
    require_legal(routine, &result.rewriting, model, result.cost);
    return result;
}

static void compare(const struct tiny *tiny, const char *rule_set, enum objective objective)
{
    struct tiny best;
    struct rule_set rules;
    load_rules(&rules, rule_set);
    struct cost_model model = default_cost_model(&rules, objective);

    uint64_t optimum = enumerate(tiny, &model, MODEL_SPARE_COPIES, &best);
    require_legal(&tiny->routine, &best.routine, &model, optimum);

    struct arena arena = {0};
    struct search_result result = solve(&arena, &tiny->routine, &model, AMPLE_WORK);
    if (result.cost != optimum || result.lower_bound != optimum) {
        fprintf(stderr, "The input, the solver's best and the enumeration's:\n");
        tiny_print(&tiny->routine);
        tiny_print(&result.rewriting);
        tiny_print(&best.routine);
    }
    ck_assert_uint_le(result.lower_bound, optimum);
    ck_assert_uint_eq(result.cost, optimum);
    ck_assert_uint_eq(result.lower_bound, optimum);

    /* A bound must hold wherever the budget ends. */
    ck_assert_uint_le(solve(&arena, &tiny->routine, &model, 0).lower_bound, optimum);
    ck_assert_uint_le(solve(&arena, &tiny->routine, &model, result.work).lower_bound, optimum);
    arena_release(&arena);
}

static void compare_drawn(int number, enum objective objective)
{
    struct tiny tiny;
    tiny_draw(&tiny, test_seed() * PROBLEMS + (uint64_t)number);
    compare(&tiny, rule_sets[number % (int)COUNT_OF(rule_sets)], objective);
}

START_TEST(the_fastest_is_that_of_enumeration)
{
    compare_drawn(_i, OBJECTIVE_SPEED);
}
END_TEST

START_TEST(the_smallest_is_that_of_enumeration)
{
    compare_drawn(_i, OBJECTIVE_SIZE);
}
END_TEST

/* What the drawn problems seldom have. */
static const struct {
    const char *text;
    const char *allocatable;
    enum objective objective;
} crossings[] = {
    /* A loop ends with a value in two registers, and its exit gains from one that it lacks. */
    {"ld t1, 8(t2) >2|"
     "addi a0, t1, 8; sd a0, 0(t2); addi t2, a0, 0; bne t2, t1, 8 @pinned >23|"
     "sd t2, 8(t2); addi t1, t2, 0; addi a0, t1, 0; beq a0, a0, 8 @opaque @pinned",
     "a0 t1 t2", OBJECTIVE_SIZE},
    {"add a1, a0, a0 @verbatim >2|"
     "and a0, t1, a1; addi a1, a0, 0; ld a1, 0(a1); addi t1, a1, 0; bne t1, a0, 8 @pinned >23|"
     "sd t1, 16(a0); addi a0, t1, 0; addi t1, a0, 0; beq a0, t1, 8 @opaque @pinned",
     "a0 a1 t1", OBJECTIVE_SIZE},

    /* A move into a saved register can leave the loop, though only a call reads it there. */
    {"ld a1, 0(a0) >2| srli a1, a1, 3 @verbatim; addi s2, a1, 0; bne a1, zero, 8 @pinned >23|"
     "beq a0, s2, 8 @opaque @pinned",
     "a0 a1 s2", OBJECTIVE_SPEED},

    /* The store does not part the loads, since its base enters as a copy of theirs. */
    {"ld a0, 0(a0); addi t1, a0, 0 >2| ld a1, 0(a0); sd zero, 128(t1); ld a0, 8(a0);"
     "beq a0, a1, 8 @opaque @pinned",
     "a0 a1 t1", OBJECTIVE_SPEED},
};

START_TEST(values_cross_edges_as_in_enumeration)
{
    struct tiny tiny;
    tiny_parse(&tiny, crossings[_i].text, crossings[_i].allocatable);
    tiny.routine.slot_count = 0;
    compare(&tiny, rule_sets[0], crossings[_i].objective);
}
END_TEST

/* z = (a + b) * 3 + t in two registers. Loaded first, t is one value too many. */
static const char two_registers[] = "f: addi sp, sp, -16\n"
                                    "ld a0, 0(gp)\n"
                                    "sd a0, 8(sp)\n"
                                    "ld a0, 128(gp)\n"
                                    "ld a1, 256(gp)\n"
                                    "add a0, a0, a1\n"
                                    "sh1add a0, a0, a0\n"
                                    "ld a1, 8(sp)\n"
                                    "add a0, a0, a1\n"
                                    "sd a0, 384(gp)\n"
                                    "li a0, 0\n"
                                    "li a1, 0\n"
                                    "addi sp, sp, 16\n"
                                    "ret\n";

START_TEST(two_registers_need_no_spill)
{
    struct rule_set rules;
    load_rules(&rules, rule_sets[0]);
    struct promises promises = {.for_all = FREEST_FACTS, .reserved = ~shorthand_registers("a0 a1")};
    struct exact_request request = {
        .text = {"two.s", span_of(two_registers), &rules, &promises, true},
        .goal = _i ? OBJECTIVE_SIZE : OBJECTIVE_SPEED,
        .budget = AMPLE_WORK,
    };

    struct exact_report report = {0};
    struct diagnostic error;
    ck_assert_int_eq(solve_text(&request, &report, &error), CAIF_OK);
    ck_assert_int_eq(report.functions.items[0].result.outcome, CAIF_OUTCOME_OPTIMAL);
    ck_assert_msg(!strstr(report.text, "(sp)"), "%s", report.text);

    /* Nor has it found room in a third register. */
    struct sample sample;
    const struct routine *routine = lift_sample(&sample, report.text, FREEST_FACTS, 0);
    ck_assert_msg(routine, "skipped: %s", sample.reason);
    const struct routine_block *body = &routine->blocks[1];
    for (size_t index = 0; index < body->count; index++) {
        register_mask results = instruction_results(&body->instructions[index]);
        ck_assert(!(results & ~shorthand_registers("a0 a1 sp")));
    }
    sample_release(&sample);
    exact_report_clear(&report);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_fastest_is_that_of_enumeration, 0, PROBLEMS);
    tcase_add_loop_test(tests, the_smallest_is_that_of_enumeration, 0, PROBLEMS);
    add_table_test(tests, values_cross_edges_as_in_enumeration, crossings);
    tcase_add_loop_test(tests, two_registers_need_no_spill, 0, 2);
}
