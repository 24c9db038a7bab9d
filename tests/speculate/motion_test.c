/* Which loads move above a branch, where to, and what the remarks say. Safety has its own tests. */
#include <stdio.h>

#include "fuse/outcome.h"
#include "harness/allocation.h"

#define LOAD(name, offset)                                              \
    "%at." #name " = getelementptr i8, ptr %p, i64 " #offset " %" #name \
    " = load i64, ptr %at." #name " "
#define USE(name) "call void (...) @use(i64 %" #name ") "
#define IF(condition, then, weights) \
    "br i1 " condition ", label %" then ", label %exit, !prof !" #weights " " then ": "
#define LIKELY_THEN IF("%c", "then", 0)
#define END "br label %exit"
#define LOOK_UP(table)                                                                  \
    "%index = and i64 %n, 262143  %at = getelementptr i64, ptr " table ", i64 %index  " \
    "%moved = load i64, ptr %at "
#define WORK                                                                                     \
    "%w1 = mul i64 %n, %n  %w2 = mul i64 %w1, %n  %w3 = mul i64 %w2, %n  %w4 = mul i64 %w3, %n " \
    "%w5 = mul i64 %w4, %n  %w6 = mul i64 %w5, %n  %w7 = mul i64 %w6, %n  %w = mul i64 %w7, %n "
#define ZICBOP "\"target-features\"=\"+zicbop\""
#define PREFETCH "call void @llvm.prefetch"

/* Only %p is known to be dereferenceable. */
static LLVMModuleRef parse(const char *attributes, const char *body)
{
    return ir_parse_format(
        "@large = global [262144 x i64] zeroinitializer  @small = global [4 x i64] zeroinitializer "
        "declare void @use(...)  declare i1 @check(i64) nounwind willreturn nosync memory(none) "
        "define void @f(ptr align 8 dereferenceable(256) %%p, ptr %%q, i64 noundef %%n, i1 %%c, "
        "i1 %%d) %s { entry: %s  exit: ret void } "
        "!0 = !{!\"branch_weights\", i32 9, i32 1}  !1 = !{!\"branch_weights\", i32 1, i32 9}",
        attributes, body);
}

/* Like optimize, with the motion as the only pass. */
static struct outcome speculate(LLVMModuleRef module, const char *name, const char *value)
{
    return run_passes(caif_optimizer_speculate, module, options_with(name, value));
}

static const char *block_of(LLVMModuleRef module, const char *name)
{
    return LLVMGetBasicBlockName(LLVMGetInstructionParent(ir_find(module, name)));
}

/* Each case gives the block in which %moved ends up, and a part of the remarks, if any. */
static const struct {
    const char *block;
    const char *remark;
    const char *body;
    const char *option;
    const char *value;
} cases[] = {
    {"entry", "'90.0'", .body = LOAD(a, 0) LIKELY_THEN LOAD(moved, 8) USE(a) USE(moved) END},
    {"then", "'unlikely'",
     .body = LOAD(a, 0) IF("%c", "then", 1) LOAD(moved, 8) USE(a) USE(moved) END},
    {"entry", "'10.0'", LOAD(a, 0) IF("%c", "then", 1) LOAD(moved, 8) USE(a) USE(moved) END,
     "speculate", "always"},
    {"then", "'unlikely'", LOAD(a, 0) LIKELY_THEN LOAD(moved, 8) USE(a) USE(moved) END,
     "speculate_threshold", "91"},
    {"then", NULL, LOAD(a, 0) LIKELY_THEN LOAD(moved, 8) USE(a) USE(moved) END, "speculate", "off"},
    {"then", NULL, LOAD(a, 0) LIKELY_THEN LOAD(moved, 8) USE(a) USE(moved) END, "level", "paper"},

    /* The partner feeds a branch that only the heuristics make likely. */
    {"entry", "to pair",
     .body = LOAD(a, 0) "%t = icmp ne i64 %a, 0  br i1 %t, label %then, label %exit "
                        "then: " LOAD(moved, 8) USE(moved) END},

    /* Two likely branches make 81%, but the default distance is one. */
    {"inner", NULL,
     .body = LOAD(a, 0) LIKELY_THEN IF("%d", "inner", 0) LOAD(moved, 8) USE(a) USE(moved) END},
    {"entry", "'81.0'",
     LOAD(a, 0) LIKELY_THEN IF("%d", "inner", 0) LOAD(moved, 8) USE(a) USE(moved) END,
     "speculate_distance", "2"},

    /* The rules decide what a partner is. */
    {"then", "'no-gain'", .body = LOAD(a, 0) LIKELY_THEN LOAD(moved, 128) USE(a) USE(moved) END},

    /* No pair is broken to make another, but the odd one of three is free, whichever it is. */
    {"then", "'already-paired'",
     .body = LOAD(a, 0) LOAD(b, 8) LIKELY_THEN LOAD(moved, 16) USE(a) USE(b) USE(moved) END},
    {"then", "'already-paired'",
     .body = LOAD(a, 0) LIKELY_THEN LOAD(moved, 8) LOAD(b, 16) USE(a) USE(b) USE(moved) END},
    {"entry", "to pair",
     .body = LOAD(a, 0) LIKELY_THEN LOAD(moved, 56) LOAD(b, 64) LOAD(e, 72) USE(a) USE(b) USE(e)
         USE(moved) END},

    /* A value may outlive a call only in the place of its base. */
    {"entry", "to pair",
     .body = LOAD(a, 0) "%t = call i1 @check(i64 %a) " IF("%t", "then", 0) LOAD(moved, 8) USE(moved)
         END},
    {"then", "'live-across-call'",
     .body = LOAD(a, 0) "%t = call i1 @check(i64 %a) " IF("%t", "then", 0)
         LOAD(moved, 8) "call void (...) @use(i64 %moved, ptr %p) " END},

    /* It is sure to be needed after the loop, but would run in every iteration. */
    {"after", "'other-loop'",
     .body = "br label %loop  loop: " LOAD(a, 0) "br i1 %c, label %after, label %loop, !prof !0 "
                                                 "after: " LOAD(moved, 8) USE(a) USE(moved) END},

    /* Without a partner, it takes a table that the cache cannot hold, and work to overlap. */
    {"entry", "to start early", .body = WORK LIKELY_THEN LOOK_UP("@large") USE(w) USE(moved) END},
    {"then", "'no-gain'", .body = LIKELY_THEN LOOK_UP("@large") USE(moved) END},
    {"then", "'may-fault'", .body = WORK LIKELY_THEN LOOK_UP("%q") USE(w) USE(moved) END},

    /* A load that the address needs comes along. */
    {"entry", "to start early",
     .body = WORK LIKELY_THEN LOAD(a, 0) "%index = and i64 %a, 262143 "
                                         "%at = getelementptr i64, ptr @large, i64 %index "
                                         "%moved = load i64, ptr %at " USE(w) USE(moved) END},
};

START_TEST(a_load_moves_where_it_is_likely_and_gains)
{
    struct outcome outcome =
        speculate(parse("", cases[_i].body), cases[_i].option, cases[_i].value);
    ck_assert_str_eq(block_of(outcome.module, "moved"), cases[_i].block);
    if (cases[_i].remark) {
        assert_contains(outcome.remarks, cases[_i].remark);
    } else {
        ck_assert_str_eq(outcome.remarks, "");
    }
    ck_assert_uint_eq(outcome.counts.loads_moved, strcmp(cases[_i].block, "entry") == 0);
    assert_lacks(outcome.after, "caif.speculated");
    outcome_release(&outcome);
}

START_TEST(a_function_that_is_optimised_for_size_is_left_alone)
{
    struct outcome outcome = speculate(parse("optsize", cases[0].body), NULL, NULL);
    ck_assert_str_eq(outcome.after, outcome.before);
    assert_contains(outcome.remarks, "'optsize'");
    outcome_release(&outcome);
}

START_TEST(a_moved_load_follows_its_partner_and_is_held_there)
{
    struct outcome outcome = speculate(parse("", cases[0].body), NULL, NULL);
    LLVMValueRef next = LLVMGetNextInstruction(ir_find(outcome.module, "a"));
    while (LLVMIsAGetElementPtrInst(next)) {
        next = LLVMGetNextInstruction(next);
    }
    ck_assert_ptr_eq(next, ir_find(outcome.module, "moved"));
    assert_contains(outcome.after, "\"# caif.hold\", \"r\"(i64 %moved)");
    assert_contains(outcome.after, "\"# caif.hold\", \"r\"(i64 %a)");
    outcome_release(&outcome);
}

#define ARMS(before_twin)                                                                      \
    "br i1 %c, label %left, label %right  left: " LOAD(x, 8) USE(x) END " right: " before_twin \
    LOAD(y, 8) USE(y) END

static const struct {
    uint64_t loads_moved;
    const char *body;
} twins[] = {
    {2, LOAD(a, 0) "store i64 %a, ptr @small " ARMS("")},
    {2, ARMS("")},
    {0, ARMS("store i64 0, ptr %q ")}, /* Half the need is for a value that may have changed. */
    {0, ARMS(LOAD(a, 0) "store i64 %a, ptr %at.a ")}, /* The twin would leave a pair. */
};

START_TEST(the_same_load_in_both_arms_becomes_one)
{
    struct outcome outcome = speculate(parse("", twins[_i].body), NULL, NULL);
    bool has_both =
        ir_find_instruction(outcome.module, "x") && ir_find_instruction(outcome.module, "y");
    ck_assert_uint_eq(outcome.counts.loads_moved, twins[_i].loads_moved);
    ck_assert(has_both == (twins[_i].loads_moved == 0));
    outcome_release(&outcome);
}

#define GUARDED(weights) "%t = icmp ne ptr %q, null " IF("%t", "then", weights)
#define GUESSED "br i1 %t, label %then, label %exit  then: "
#define FIELD(name, offset)                                             \
    "%at." #name " = getelementptr i8, ptr %q, i64 " #offset " %" #name \
    " = load i64, ptr %at." #name " "

static const struct {
    uint64_t count;
    const char *attributes;
    const char *body;
    const char *prefetch;
} prefetches[] = {
    {1, ZICBOP, GUARDED(0) FIELD(a, 8) USE(a) END, "on"},
    {0, ZICBOP, GUARDED(0) FIELD(a, 8) USE(a) END, "off"},
    {0, "", GUARDED(0) FIELD(a, 8) USE(a) END, "on"},
    {0, ZICBOP, GUARDED(1) FIELD(a, 8) USE(a) END, "on"},
    {1, ZICBOP, GUARDED(0) USE(n) FIELD(a, 8) USE(a) END, "on"},
    {1, ZICBOP, "%t = call i1 @check(i64 %n) " IF("%t", "then", 0) LOOK_UP("%q") USE(moved) END,
     "on"},
    /* A guess is enough for a pointer that is tested, but not for any other. */
    {1, ZICBOP, "%t = icmp ne ptr %q, null " GUESSED FIELD(a, 8) USE(a) END, "on"},
    {0, ZICBOP, "%t = icmp ne i64 %n, 0 " GUESSED FIELD(a, 8) USE(a) END, "on"},
    {1, ZICBOP, LIKELY_THEN FIELD(a, 8) USE(a) END, "on"},
    /* One for each line, and none for a line that is in use, or for a small table. */
    {2, ZICBOP, GUARDED(0) FIELD(a, 0) FIELD(b, 8) FIELD(e, 128) USE(a) USE(b) USE(e) END, "on"},
    {0, ZICBOP, FIELD(a, 0) LIKELY_THEN FIELD(b, 8) USE(a) USE(b) END, "on"},
    {0, ZICBOP, LIKELY_THEN LOOK_UP("@small") USE(moved) END, "on"},
};

START_TEST(a_load_that_might_fault_is_prefetched)
{
    struct outcome outcome = speculate(parse(prefetches[_i].attributes, prefetches[_i].body),
                                       "prefetch", prefetches[_i].prefetch);
    const char *prefetch = strstr(outcome.after, PREFETCH);
    ck_assert_uint_eq(outcome.counts.loads_prefetched, prefetches[_i].count);
    ck_assert_uint_eq(outcome.counts.loads_moved, 0);
    ck_assert(prefetches[_i].count > 0 ? prefetch && prefetch < strstr(outcome.after, "then:")
                                       : !prefetch);
    outcome_release(&outcome);
}

/* So many values pass the branch, besides the base and the partner. */
static LLVMModuleRef parse_crowded(int count)
{
    char body[4096] = "";
    char uses[1024] = "";
    for (int index = 0; index < count; index++) {
        (void)snprintf(body + strlen(body), 64, "%%v%d = mul i64 %%n, %d ", index, index + 3);
        (void)snprintf(uses + strlen(uses), 16, ", i64 %%v%d", index);
    }
    (void)snprintf(body + strlen(body), 2048, "%s%s) br label %%exit",
                   LOAD(a, 0) LIKELY_THEN LOAD(moved, 8) "call void (...) @use(ptr %p, i64 %a, "
                                                         "i64 %moved",
                   uses);
    return parse("", body);
}

START_TEST(a_load_stays_when_the_registers_are_gone)
{
    struct outcome outcome = speculate(parse_crowded(_i ? 28 : 8), NULL, NULL);
    ck_assert_str_eq(block_of(outcome.module, "moved"), _i ? "then" : "entry");
    assert_contains(outcome.remarks, _i ? "'register-pressure'" : "to pair");
    outcome_release(&outcome);
}

/* Left to itself, the planner would not pair the chased load with one 48 bytes away. */
START_TEST(the_planner_keeps_a_pair_whose_head_is_critical)
{
    struct outcome outcome = optimize(
        parse("",
              "br label %loop  loop: %node = phi ptr [%p, %entry], [%next, %then] "
              "%far = getelementptr i8, ptr %node, i64 48  store i64 0, ptr %far "
              "store i64 0, ptr %q  %next = load ptr, ptr %node  %t = icmp ne ptr %next, null " IF(
                  "%t", "then", 0) "%key = load i64, ptr %far  store i64 %key, ptr %q "
                                   "br label %loop"),
        NULL, NULL);
    ck_assert_uint_eq(outcome.counts.loads_moved, 1);
    assert_contains(outcome.after, "ld $0, $3+$2 # caif.pair");
    assert_lacks(outcome.after, "caif.hold");
    outcome_release(&outcome);
}

START_TEST(one_function_can_be_taken_alone)
{
    LLVMModuleRef module = parse("", cases[0].body);
    caif_optimizer *optimizer;
    ck_assert_int_eq(caif_optimizer_create(NULL, &optimizer), CAIF_OK);
    ck_assert_int_eq(caif_optimizer_speculate(optimizer, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_optimizer_speculate_function(optimizer, ir_find(module, "a")),
                     CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_optimizer_speculate_function(optimizer, ir_find(module, "f")), CAIF_OK);
    ck_assert_str_eq(block_of(module, "moved"), "entry");
    caif_optimizer_destroy(optimizer);
    ir_dispose(module);
}

START_TEST(a_failed_allocation_is_an_error_and_leaves_a_valid_module)
{
    caif_optimizer *optimizer;
    ck_assert_int_eq(caif_optimizer_create(NULL, &optimizer), CAIF_OK);
    size_t failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        LLVMModuleRef module = parse(ZICBOP, LOAD(a, 0) LIKELY_THEN LOAD(moved, 8) FIELD(b, 0)
                                                 USE(a) USE(b) USE(moved) END);
        allocation_fail_at(failures + 1);
        caif_status status = caif_optimizer_speculate_function(optimizer, ir_find(module, "f"));
        has_failed = allocation_stop_failing();

        ck_assert_int_eq(status, has_failed ? CAIF_ERROR_MEMORY : CAIF_OK);
        ir_verify(module);
        ir_dispose(module);
    }
    ck_assert_uint_ge(failures, 2);
    caif_optimizer_destroy(optimizer);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_load_moves_where_it_is_likely_and_gains, cases);
    tcase_add_test(tests, a_function_that_is_optimised_for_size_is_left_alone);
    tcase_add_test(tests, a_moved_load_follows_its_partner_and_is_held_there);
    add_table_test(tests, the_same_load_in_both_arms_becomes_one, twins);
    add_table_test(tests, a_load_that_might_fault_is_prefetched, prefetches);
    tcase_add_loop_test(tests, a_load_stays_when_the_registers_are_gone, 0, 2);
    tcase_add_test(tests, the_planner_keeps_a_pair_whose_head_is_critical);
    tcase_add_test(tests, one_function_can_be_taken_alone);
    tcase_add_test(tests, a_failed_allocation_is_an_error_and_leaves_a_valid_module);
}
