/* A branch's probabilities and their source, as docs/speculation.md lists them. */
#include "odds/rig.h"

#define BRANCH " br i1 %c, label %b, label %z "
#define ENDS " b: ret void  z: ret void"
#define IF(condition) "a: %c = " condition BRANCH ENDS
#define COMBINED(p, q) ((p) * (q) / ((p) * (q) + (1 - (p)) * (1 - (q))))

#define EXPECT_SEVEN "a: %e = call i32 @llvm.expect.i32(i32 %n, i32 7) "
#define CASES " label %z [i32 1, label %b  i32 7, label %d] "
#define CAN_OPEN "a: %e = call i32 @can_open() "
#define TWO_TESTS "a: %d = icmp ne ptr %p, null  %e = icmp sgt i32 %n, 0 "

/* The model gives 0.9 to a name with the word "can", and knows no other. */
static const struct {
    const char *body;
    const char *source;
    double first; /* The chance of the first edge of block `a`. */
} branches[] = {
    {"a: br i1 %x, label %b, label %z" ENDS, "none", 0.5},
    {"a: br label %b" ENDS, "none", 1},

    {CAN_OPEN "%c = icmp ne i32 %e, 0" BRANCH WEIGHTS(1, 4) ENDS, "weights", 0.2},
    {"a: %c = icmp ne ptr %p, null" BRANCH WEIGHTS(0, 0) ENDS, "heuristic", 0.625},
    {IF("call i1 @llvm.expect.i1(i1 %x, i1 false)"), "weights", 1.0 / 2001},
    {IF("call i1 @llvm.expect.with.probability.i1(i1 %x, i1 true, double 0.75)"), "weights", 0.75},
    {EXPECT_SEVEN "%c = icmp ne i32 %e, 0" BRANCH ENDS, "weights", 2000.0 / 2001},
    {EXPECT_SEVEN "%d = icmp eq i32 %e, 7  %c = xor i1 %d, true" BRANCH ENDS, "weights",
     1.0 / 2001},
    {EXPECT_SEVEN "%c = trunc i32 %e to i1" BRANCH ENDS, "weights", 2000.0 / 2001},
    {EXPECT_SEVEN "switch i32 %e," CASES "d: ret void" ENDS, "weights", 0.5 / 2001},
    {EXPECT_SEVEN "switch i32 %e, label %z [i32 1, label %b]" ENDS, "weights", 2000.0 / 2001},
    {IF("call i1 @llvm.expect.i1(i1 %x, i1 %x)"), "none", 0.5},

    {CAN_OPEN "%c = icmp ne i32 %e, 0" BRANCH ENDS, "hint", 0.9},
    {CAN_OPEN "%1 = icmp eq i32 %e, 0  br i1 %1, label %b, label %z" ENDS, "hint", 0.1},
    {CAN_OPEN "%c = icmp ne i32 %e, 0" BRANCH "b: call i32 @other()  ret void  z: ret void", "hint",
     COMBINED(0.9, 0.3)},
    {"a: %e = call i32 @other()  %c = icmp ne i32 %e, 0" BRANCH ENDS, "none", 0.5},

    {IF("icmp eq ptr %p, null"), "heuristic", 0.375},
    {IF("icmp ne ptr %p, %q"), "heuristic", 0.625},
    {IF("icmp ult ptr %p, %q"), "none", 0.5},
    {"a: %e = call ptr @source()  %c = icmp eq ptr %e, null" BRANCH ENDS, "heuristic", 0.15},
    {IF("icmp eq i32 %n, 0"), "heuristic", 0.375},
    {IF("icmp ne i32 %n, 42"), "heuristic", 0.625},
    {"a: %e = and i32 %n, 4  %c = icmp eq i32 %e, 0" BRANCH ENDS, "none", 0.5},
    {IF("icmp sgt i32 %n, -1"), "heuristic", 0.7},
    {IF("icmp slt i32 %n, 1"), "heuristic", 0.3},
    {IF("icmp sgt i32 %n, 1"), "none", 0.5},
    {"a: %e = zext i32 %n to i128  %c = icmp sgt i128 %e, 36893488147419103232" BRANCH ENDS, "none",
     0.5},
    {IF("fcmp oeq double %r, 1.0"), "heuristic", 0.375},
    {IF("fcmp uno double %r, 0.0"), "heuristic", 0.001},
    {IF("fcmp olt double %r, 0.0"), "none", 0.5},
    {TWO_TESTS "%c = xor i1 %d, true" BRANCH ENDS, "heuristic", 0.375},
    {TWO_TESTS "%c = select i1 %d, i1 %e, i1 false" BRANCH ENDS, "heuristic", 0.625 * 0.7},
    {TWO_TESTS "%c = select i1 %d, i1 true, i1 %e" BRANCH ENDS, "heuristic", 1 - 0.375 * 0.3},
    {TWO_TESTS "%c = or i1 %d, %x" BRANCH ENDS, "heuristic", 1 - 0.375 * 0.5},

    /* These silence the condition. */
    {TWO_TESTS "br i1 %d, label %b, label %z  b: unreachable  z: ret void", "heuristic",
     1.0 / 2001},
    {TWO_TESTS "br i1 %d, label %b, label %z  b: call void @complain()  br label %z  z: ret void",
     "heuristic", 1.0 / 2001},
    {"s: br label %a " TWO_TESTS "br i1 %d, label %z, label %a  z: ret void", "heuristic", 0.1},
    {"s: br label %a " TWO_TESTS "br i1 %d, label %b, label %z  b: br label %a  z: ret void",
     "heuristic", 0.8},
    /* These add to it. */
    {TWO_TESTS "br i1 %e, label %g, label %z  g: br label %b  b: br i1 %x, label %b, label %z "
               "z: ret void",
     "heuristic", COMBINED(COMBINED(0.7, 0.7), 0.67)},
    {TWO_TESTS "br i1 %d, label %b, label %z  b: call i32 @other()  br label %z  z: ret void",
     "heuristic", COMBINED(0.625, 0.3)},

    {"a: switch i32 %n," CASES "d: ret void" ENDS, "none", 1.0 / 3},
    {"a: switch i32 %n," CASES "d: unreachable" ENDS, "heuristic", 2000.0 / 4001},
    {"a: invoke i32 @other() to label %b unwind label %z  b: ret void "
     "z: landingpad i32 cleanup  ret void",
     "heuristic", 2000.0 / 2001},
};

START_TEST(a_branch_follows_its_best_source)
{
    struct rig rig = rig_create(branches[_i].body, "named.model");
    caif_branch branch = rig_branch(&rig, "a");
    ck_assert_str_eq(caif_odds_source_name(branch.source), branches[_i].source);
    ck_assert_double_eq_tol(branch.probabilities[0], branches[_i].first, 1e-12);

    double total = 0;
    for (size_t edge = 0; edge < branch.edge_count; edge++) {
        total += branch.probabilities[edge];
    }
    ck_assert_double_eq_tol(total, 1, 1e-12);
    rig_destroy(&rig);
}

START_TEST(names_count_only_while_hints_are_on)
{
    struct rig rig = rig_create(CAN_OPEN "%c = icmp ne i32 %e, 0" BRANCH ENDS, "off");
    ck_assert_int_eq(rig_branch(&rig, "a").source, CAIF_ODDS_NONE);
    ck_assert_uint_eq(rig_branch(&rig, "a").word_count, 0);
    rig_destroy(&rig);
}

START_TEST(frequencies_follow_the_probabilities)
{
    struct rig rig = rig_create("s: br label %g  g: br label %a " CAN_OPEN
                                "%c = icmp ne i32 %e, 0  br i1 %c, label %b, label %d "
                                "b: br label %d  d: br i1 %x, label %g, label %z  z: ret void",
                                "named.model");
    ck_assert_double_eq_tol(rig_branch(&rig, "a").frequency, 10, 1e-9);
    ck_assert_double_eq_tol(rig_branch(&rig, "b").frequency, 9, 1e-9);
    ck_assert_double_eq_tol(rig_branch(&rig, "z").frequency, 1, 1e-9);
    rig_destroy(&rig);
}

START_TEST(a_wrong_argument_is_an_error)
{
    struct rig rig = rig_create("a: %load = load i8, ptr %p  ret void", "off");
    struct rig other = rig_create("a: %load = load i8, ptr %p  ret void", "off");
    caif_probability *handle = rig.probability;
    LLVMBasicBlockRef block = rig_block(&rig, "a");
    LLVMValueRef load = ir_find(rig.module, "load");
    caif_branch branch = {.size = sizeof branch};
    double need;

    const caif_status statuses[] = {
        caif_probability_branch(NULL, block, &branch),
        caif_probability_branch(handle, NULL, &branch),
        caif_probability_branch(handle, rig_block(&other, "a"), &branch),
        caif_probability_branch(handle, block, &(caif_branch){0}),
        caif_probability_need(handle, NULL, block, CAIF_HORIZON_CALL, &need),
        caif_probability_need(handle, ir_find(rig.module, "p"), block, CAIF_HORIZON_CALL, &need),
        caif_probability_need(other.probability, load, block, CAIF_HORIZON_CALL, &need),
        caif_probability_need(handle, load, block, CAIF_HORIZON_CALL, NULL),
        caif_probability_analyze(other.probability, NULL),
        caif_probability_analyze(other.probability, ir_find(rig.module, "f")),
    };
    for (size_t index = 0; index < sizeof statuses / sizeof *statuses; index++) {
        ck_assert_int_eq(statuses[index], CAIF_ERROR_ARGUMENT);
    }

    ck_assert_int_eq(caif_probability_analyze(handle, ir_find(rig.module, "source")),
                     CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_probability_branch(handle, block, &branch), CAIF_ERROR_STATE);
    ck_assert_str_eq(caif_probability_error(handle), "no function has been analysed");

    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    ck_assert_int_eq(caif_probability_analyze(handle, ir_find(rig.module, "f")),
                     CAIF_ERROR_INVALID_IR);
    rig_destroy(&other);
    rig_destroy(&rig);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_branch_follows_its_best_source, branches);
    tcase_add_test(tests, names_count_only_while_hints_are_on);
    tcase_add_test(tests, frequencies_follow_the_probabilities);
    tcase_add_test(tests, a_wrong_argument_is_an_error);
}
