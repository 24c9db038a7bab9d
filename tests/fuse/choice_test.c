/* Which pairs level full chooses, which it declines, and what it does to protect them. */
#include <stdio.h>
#include <stdlib.h>

#include "fuse/demand.h"
#include "ir/version.h"
#include "outcome.h"

#define LOAD(name, offset)                                              \
    "%at." #name " = getelementptr i8, ptr %p, i64 " #offset " %" #name \
    " = load i64, ptr %at." #name " "
#define USE_ALL "call void (...) @use(i64 %a, i64 %b, i64 %c, i64 %d) "
#define HEADER "declare void @use(...)  declare i64 @pure() nounwind willreturn memory(none) "

static LLVMModuleRef parse(const char *attributes, const char *body)
{
    return ir_parse_format(HEADER
                           "define void @f(ptr %%p, ptr %%q, i1 %%again) %s { entry: %s ret void }",
                           attributes, body);
}

/* Each case gives the option that makes the difference, and what shows only while it is on. */
static const struct {
    const char *option;
    const char *remark;
    uint64_t pairs_on;
    uint64_t pairs_off;
    const char *body;
} choices[] = {
    /* The middle two come first, and the outer two are too far apart for each other. */
    {"matching", "Matched", 2, 1, LOAD(a, 48) LOAD(b, 96) LOAD(c, 0) LOAD(d, 144) USE_ALL},
    /* The store overlaps the tail alone. */
    {"sink", "Sunk", 1, 0,
     LOAD(a, 0) "%x = getelementptr i8, ptr %p, i64 9  store i8 0, ptr %x " LOAD(
         b, 8) "call void (...) @use(i64 %a, i64 %b)"},
    /* Whichever way they meet, one of the values would have to be kept across a call. */
    {"cost_model", "'live-across-call'", 0, 1,
     LOAD(a, 0) "%x = call i64 @pure(i64 %a) nounwind willreturn memory(none) " LOAD(
         b, 8) "call void (...) @use(i64 %x, i64 %b, ptr %p)"},
    {"cost_model", "Parted", 0, 1,
     "br label %loop  loop: %node = phi ptr [%p, %entry], [%next, %loop] "
     "%at = getelementptr i8, ptr %node, i64 48  %key = load i64, ptr %at "
     "%next = load ptr, ptr %node  %found = icmp eq i64 %key, 0 "
     "br i1 %found, label %exit, label %loop  exit:"},
    {"expand_copies", "CopyExpanded", 4, 0,
     "call void @llvm.memcpy.p0.p0.i64(ptr align 8 %p, ptr align 8 %q, i64 28, i1 false)"},
};

START_TEST(each_means_makes_its_difference_and_says_so)
{
    for (int is_on = 0; is_on < 2; is_on++) {
        struct outcome outcome =
            optimize(parse("", choices[_i].body), choices[_i].option, is_on ? "on" : "off");
        ck_assert_uint_eq(outcome.counts.pairs_packed + outcome.counts.pairs_clustered,
                          is_on ? choices[_i].pairs_on : choices[_i].pairs_off);
        (is_on ? assert_contains : assert_lacks)(outcome.remarks, choices[_i].remark);
        outcome_release(&outcome);
    }
}

static const struct {
    const char *body;
    const char *expected;
} preferences[] = {
    {LOAD(a, 0) LOAD(b, 32) LOAD(c, 8) LOAD(d, 40) USE_ALL, "%p, i64 0, i64 8)"},
    /* Of three in a row, the two that cannot straddle a line if the array is aligned. */
    {LOAD(a, 8) LOAD(b, 16) LOAD(c, 24) LOAD(d, 800) USE_ALL, "%p, i64 16, i64 24)"},
    /* But not at the price of a pair. */
    {LOAD(a, 8) LOAD(b, 16) LOAD(c, 24) LOAD(d, 32) USE_ALL, "%p, i64 8, i64 16)"},
};

START_TEST(contiguous_and_aligned_pairs_are_preferred)
{
    struct outcome outcome = optimize(parse("", preferences[_i].body), NULL, NULL);
    assert_contains(outcome.after, preferences[_i].expected);
    outcome_release(&outcome);
}

static const char *const whole_copies[] = {
    "call void @llvm.memcpy.p0.p0.i64(ptr align 8 %p, ptr align 8 %q, i64 16, i1 true)",
    "call void @llvm.memcpy.p0.p0.i64(ptr align 8 %p, ptr align 8 %q, i64 72, i1 false)",
    "call void @llvm.memcpy.p0.p0.i64(ptr align 8 %p, ptr %q, i64 16, i1 false)",
    "call void @llvm.memmove.p0.p0.i64(ptr align 8 %p, ptr align 8 %q, i64 32, i1 false)",
};

START_TEST(a_volatile_long_unaligned_or_overlapping_copy_stays_whole)
{
    struct outcome outcome = optimize(parse("", whole_copies[_i]), NULL, NULL);
    ck_assert_str_eq(outcome.before, outcome.after);
    outcome_release(&outcome);
}

START_TEST(between_blocks_and_outside_loops_pairs_are_only_clustered)
{
    struct outcome outcome = optimize(
        parse("", LOAD(a, 0) LOAD(b, 8) LOAD(c, 16) LOAD(d, 24) "br label %next next: " USE_ALL),
        NULL, NULL);
    ck_assert_uint_eq(outcome.counts.pairs_clustered, 2);
    assert_contains(outcome.remarks, "'packing-needless'");
    outcome_release(&outcome);
}

/*
 * A loop of two blocks, with `weights` doubles live throughout but used only in the second. The
 * first reads `rows` rows of two, column by column, so each pair keeps one more value live.
 */
static LLVMModuleRef parse_loop(const char *attributes, int weights, int rows)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    for (int index = 0; index < weights; index++) {
        fprintf(out, "%%w%d = load volatile double, ptr %%q\n", index);
    }
    fprintf(out, "br label %%loop  loop: %%s0 = phi double [0.0, %%entry], [%%t%d, %%latch]\n",
            weights);
    for (int index = 0; index < 2 * rows; index++) {
        fprintf(out, "%%a%d = getelementptr i8, ptr %%p, i64 %d  %%x%d = load double, ptr %%a%d\n",
                index, index % rows * 128 + index / rows * 8, index, index);
        fprintf(out, "%%s%d = fadd double %%s%d, %%x%d\n", index + 1, index, index);
    }
    fprintf(out, "store volatile double %%s%d, ptr %%p  br label %%latch\n", 2 * rows);
    fprintf(out, "latch: %%t0 = fneg double %%s%d\n", 2 * rows);
    for (int index = 0; index < weights; index++) {
        fprintf(out, "%%t%d = fadd double %%t%d, %%w%d\n", index + 1, index, index);
    }
    fprintf(out, "br i1 %%again, label %%loop, label %%exit  exit:");
    fclose(out);

    LLVMModuleRef module = parse(attributes, text);
    free(text);
    return module;
}

START_TEST(a_loop_needs_its_invariants_and_the_most_that_it_has_in_hand)
{
    LLVMModuleRef module = parse_loop(WITH_FD, 20, 4);
    LLVMBasicBlockRef header = LLVMGetInstructionParent(ir_find(module, "s0"));
    LLVMBasicBlockRef blocks[] = {header, LLVMGetNextBasicBlock(header)};

    struct arena arena = {0};
    struct liveness liveness;
    struct demand demand;
    ck_assert(liveness_build(&liveness, &arena, ir_find(module, "f")));
    ck_assert(demand_measure(&demand, &liveness, blocks, 2));
    ck_assert_int_eq(demand.invariant[REGISTERS_FLOAT], 20);
    ck_assert_int_eq(demand.carried[REGISTERS_FLOAT], 1);
    ck_assert_int_eq(demand.peak[REGISTERS_FLOAT], 22);

    ck_assert(demand_measure(&demand, &liveness, blocks, 1));
    ck_assert_int_eq(demand.passing[REGISTERS_FLOAT], 20);
    arena_release(&arena);
    ir_dispose(module);
}

/* The sum and one loaded value take two of the 32 registers, and each pair takes another. */
START_TEST(pairs_are_made_until_the_registers_are_gone)
{
    int weights = 20 + 2 * _i;
    struct outcome outcome = optimize(parse_loop(WITH_FD, weights, 8), NULL, NULL);
    ck_assert_uint_eq(outcome.counts.pairs_packed, min_u64(8, 30 - weights));
    (weights > 22 ? assert_contains : assert_lacks)(outcome.remarks, "'register-pressure'");
    outcome_release(&outcome);
}

START_TEST(the_order_of_a_large_block_is_kept_unless_the_user_says_otherwise)
{
    static const char anchored[] = "\"=&f,=f,*A,i,i,f";
    struct outcome outcome = optimize(parse_loop(WITH_FD, 0, 16), NULL, NULL);
    assert_contains(outcome.after, anchored);
    (version_order_keeping_feature() ? assert_contains : assert_lacks)(outcome.remarks,
                                                                       "OrderKept");
    outcome_release(&outcome);

    outcome = optimize(parse_loop(WITH_FD " \"tune-cpu\"=\"rocket\"", 0, 16), NULL, NULL);
    assert_contains(outcome.after, WITH_FD);
    outcome_release(&outcome);

    outcome = optimize(parse_loop(WITH_FD, 0, 16), "keep_order", "off");
    assert_lacks(outcome.after, anchored);
    assert_contains(outcome.after, WITH_FD);
    outcome_release(&outcome);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, each_means_makes_its_difference_and_says_so, choices);
    add_table_test(tests, contiguous_and_aligned_pairs_are_preferred, preferences);
    add_table_test(tests, a_volatile_long_unaligned_or_overlapping_copy_stays_whole, whole_copies);
    tcase_add_test(tests, between_blocks_and_outside_loops_pairs_are_only_clustered);
    tcase_add_test(tests, a_loop_needs_its_invariants_and_the_most_that_it_has_in_hand);
    tcase_add_loop_test(tests, pairs_are_made_until_the_registers_are_gone, 0, 5);
    tcase_add_test(tests, the_order_of_a_large_block_is_kept_unless_the_user_says_otherwise);
}
