/* Which accesses discovery pairs, and at what distance. Each distance is worked out by hand. */
#include <caif/pairs.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/prelude.h"
#include "harness/suite.h"

#define UNRELATED INT64_MIN

#define LOADS(head, tail) "%head = load i32, ptr " head " %tail = load i32, ptr " tail " "
#define AT(offset) "%y = getelementptr i8, ptr %p, i64 " #offset " "
/* Loads p[%x] and p[%y], where the indices have the given type. */
#define ELEMENTS(type)                              \
    "%px = getelementptr i32, ptr %p, " type " %x " \
    "%py = getelementptr i32, ptr %p, " type " %y " LOADS("%px", "%py")
#define LOOP(body) "br label %loop loop: " body "br i1 %c, label %loop, label %exit exit:"
/* A counter %x from %first, and a %y that takes its value a round later, from `start`. */
#define FOLLOWING(type, start)                            \
    "%x = phi " type " [%first, %entry], [%next, %loop] " \
    "%y = phi " type " [" start ", %entry], [%x, %loop] "
#define STEP_INDEX(type) "%next = add " type " %x, 4 " ELEMENTS(type)
#define STEP_POINTER "%next = getelementptr i32, ptr %x, i64 4 " LOADS("%x", "%y")
/* Extends %k and %m to %x and %y. */
#define WIDENED(cast) "%x = " cast " i32 %k to i64 %y = " cast " i32 %m to i64 " ELEMENTS("i64")

static const struct {
    const char *name;
    int64_t distance_bytes;
    const char *body;
} cases[] = {
    {"the widest span", 60, AT(60) LOADS("%p", "%y")},
    {"a byte too wide", UNRELATED, AT(61) LOADS("%p", "%y")},
    {"backwards", -60, AT(-60) LOADS("%p", "%y")},
    {"a byte too far back", UNRELATED, AT(-61) LOADS("%p", "%y")},
    {"half the address space", UNRELATED, AT(9223372036854775807) LOADS("%p", "%y")},
    {"two bases", UNRELATED, LOADS("%p", "%q")},
    {"stores of two types", 8,
     AT(8) "store i8 0, ptr %p, !head !{} store double 0.0, ptr %y, !tail !{}"},
    {"a load and a store", UNRELATED, AT(4) "%head = load i32, ptr %p store i32 0, ptr %y"},
    {"volatile", UNRELATED, AT(4) "%head = load i32, ptr %p load volatile i32, ptr %y"},
    {"atomic", UNRELATED,
     AT(4) "%head = load i32, ptr %p load atomic i32, ptr %y unordered, align 4"},
    {"a vector", UNRELATED, AT(4) "%head = load i32, ptr %p load <2 x i32>, ptr %y"},

    {"padded fields", 20,
     "%y = getelementptr {i8, i64, [4 x i16]}, ptr %p, i64 0, i32 2, i64 2 " LOADS("%p", "%y")},
    {"a constant expression", 12, LOADS("@g", "getelementptr ([4 x i32], ptr @g, i64 0, i64 3)")},
    {"a scalable step", UNRELATED,
     "%y = getelementptr <vscale x 1 x i32>, ptr %p, i64 1 " LOADS("%p", "%y")},
    {"a lane", UNRELATED, "%y = getelementptr <4 x i32>, ptr %p, i64 0, i64 1 " LOADS("%p", "%y")},

    {"i+3 and i-1", -16, "%x = add i64 %i, 3 %y = sub i64 %i, 1 " ELEMENTS("i64")},
    {"i and j", UNRELATED, "%x = add i64 %i, 0 %y = add i64 %j, 1 " ELEMENTS("i64")},
    {"4i and 4(i+1)", 16,
     "%x = mul i64 %i, 4 %m = add i64 %i, 1 %y = shl i64 %m, 2 " ELEMENTS("i64")},
    {"(i+1)j and ji+j+2", 8,
     "%m = add i64 %i, 1 %x = mul i64 %m, %j %t = mul i64 %j, %i "
     "%u = add i64 %t, %j %y = add i64 %u, 2 " ELEMENTS("i64")},
    {"ij and (i+1)j", UNRELATED,
     "%x = mul i64 %i, %j %m = add i64 %i, 1 %y = mul i64 %m, %j " ELEMENTS("i64")},
    {"a polynomial too large to expand", 4,
     "%a = add i64 %i, %j %b = mul i64 %a, %a %d = mul i64 %b, %b "
     "%x = mul i64 %d, %d %y = add i64 %x, 1 " ELEMENTS("i64")},
    {"two freezes", UNRELATED,
     "%x = freeze i64 %i %m = add nsw i64 %i, 1 %y = freeze i64 %m " ELEMENTS("i64")},

    {"sext of nsw", 4, "%m = add nsw i32 %k, 1 " WIDENED("sext")},
    {"sext of nuw", UNRELATED, "%m = add nuw i32 %k, 1 " WIDENED("sext")},
    {"zext of nuw", 4, "%m = add nuw i32 %k, 1 " WIDENED("zext")},
    {"zext of nsw", UNRELATED, "%m = add nsw i32 %k, 1 " WIDENED("zext")},
    {"zext nneg of nsw", 4, "%m = add nsw i32 %k, 1 " WIDENED("zext nneg")},
    {"or disjoint", 8, "%m = or disjoint i32 %k, 2 " WIDENED("sext")},
    {"plain or", UNRELATED, "%m = or i32 %k, 2 " WIDENED("sext")},
    {"sext and zext", UNRELATED,
     "%x = sext i32 %k to i64 %y = zext i32 %k to i64 " ELEMENTS("i64")},
    {"zext of sext", UNRELATED,
     "%x = sext i32 %k to i64 %m = sext i32 %k to i48 %y = zext i48 %m to i64 " ELEMENTS("i64")},
    {"a narrow index that may wrap", UNRELATED,
     "%x = add i32 %k, 0 %y = add i32 %k, 1 " ELEMENTS("i32")},
    {"trunc nsw", 4,
     "%m = add i64 %i, 1 %x = trunc nsw i64 %i to i32 %y = trunc nsw i64 %m to i32 " ELEMENTS(
         "i32")},
    {"plain trunc", UNRELATED,
     "%m = add i64 %i, 1 %x = trunc i64 %i to i32 %y = trunc i64 %m to i32 " ELEMENTS("i32")},

    {"an even number plus one", 4, "%x = shl i32 %k, 1 %y = add i32 %x, 1 " ELEMENTS("i32")},
    {"an even number plus two", UNRELATED,
     "%x = shl i32 %k, 1 %y = add i32 %x, 2 " ELEMENTS("i32")},
    {"or into masked bits", 12, "%x = and i32 %k, -4 %y = or i32 %x, 3 " ELEMENTS("i32")},
    {"xor of a known bit", -4,
     "%m = shl i64 %i, 1 %x = add i64 %m, 1 %y = xor i64 %x, 1 " ELEMENTS("i64")},
    {"xor of an unknown bit", UNRELATED, "%x = shl i64 %i, 1 %y = xor i64 %x, 2 " ELEMENTS("i64")},
    {"zero extension by a mask", 4,
     "%e = shl i64 %i, 1 %o = add i64 %e, 1 %x = and i64 %e, 4294967294 "
     "%y = and i64 %o, 4294967295 " ELEMENTS("i64")},
    {"sign extension by shifts", 4,
     "%e = shl i64 %i, 33 %o = add i64 %e, 4294967296 %x = ashr i64 %e, 32 "
     "%y = ashr i64 %o, 32 " ELEMENTS("i64")},

    {"an even counter", 4,
     LOOP("%x = phi i32 [0, %entry], [%next, %loop] %y = or i32 %x, 1 %next = add i32 %x, "
          "2 " ELEMENTS("i32"))},
    {"a counter that may be odd", UNRELATED,
     LOOP("%x = phi i32 [%k, %entry], [%next, %loop] %y = or i32 %x, 1 %next = add i32 %x, "
          "2 " ELEMENTS("i32"))},
    {"counters in step", 12,
     LOOP("%x = phi i64 [0, %entry], [%nx, %loop] %y = phi i64 [3, %entry], [%ny, %loop] "
          "%nx = add i64 %x, %j %ny = add i64 %j, %y " ELEMENTS("i64"))},
    {"counters out of step", UNRELATED,
     LOOP("%x = phi i64 [0, %entry], [%nx, %loop] %y = phi i64 [3, %entry], [%ny, %loop] "
          "%nx = add i64 %x, 1 %ny = add i64 %y, 2 " ELEMENTS("i64"))},
    {"a counter a step behind", -16,
     "%first = add i64 %i, 4 " LOOP(FOLLOWING("i64", "%i") STEP_INDEX("i64"))},
    {"a counter that starts less than a step behind", UNRELATED,
     "%first = add i64 %i, 3 " LOOP(FOLLOWING("i64", "%i") STEP_INDEX("i64"))},
    {"a counter that starts behind another", UNRELATED,
     "%first = add i64 %i, 4 " LOOP(FOLLOWING("i64", "%j") STEP_INDEX("i64"))},
    {"a narrow counter a step behind, which may wrap", UNRELATED,
     "%first = add i32 %k, 4 " LOOP(FOLLOWING("i32", "%k") STEP_INDEX("i32"))},
    {"a pointer a step behind", -16,
     "%first = getelementptr i32, ptr %p, i64 4 " LOOP(FOLLOWING("ptr", "%p") STEP_POINTER)},
    {"a pointer that starts by smaller elements", UNRELATED,
     "%first = getelementptr i16, ptr %p, i64 4 " LOOP(FOLLOWING("ptr", "%p") STEP_POINTER)},
    {"counters of two loops", UNRELATED,
     "br label %outer outer: %x = phi i64 [0, %entry], [%nx, %latch] br label %loop "
     "loop: %y = phi i64 [1, %outer], [%ny, %loop] %ny = add i64 %y, 1 " ELEMENTS(
         "i64") "br i1 %c, label %loop, label %latch latch: %nx = add i64 %x, 1 br label %outer "
                "exit:"},
    {"a pointer and a counter in step", 8,
     LOOP("%x = phi ptr [%p, %entry], [%nx, %loop] %m = phi i64 [2, %entry], [%nm, %loop] "
          "%nx = getelementptr i8, ptr %x, i64 4 %nm = add i64 %m, 1 %y = getelementptr i32, ptr "
          "%p, i64 %m " LOADS("%x", "%y"))},
};

static caif_pairs *scan_block(LLVMModuleRef module, LLVMValueRef member)
{
    caif_pairs *pairs;
    ck_assert_int_eq(caif_pairs_create(module, NULL, &pairs), CAIF_OK);
    ck_assert_int_eq(caif_pairs_scan(pairs, LLVMGetInstructionParent(member)), CAIF_OK);
    return pairs;
}

/* The distance of the one candidate in the block of %head. Disposes of the module. */
static int64_t only_distance(LLVMModuleRef module)
{
    caif_pairs *pairs = scan_block(module, ir_find(module, "head"));
    caif_pair pair = {.size = sizeof pair, .distance_bytes = UNRELATED};
    if (caif_pairs_next(pairs, &pair)) {
        ck_assert_ptr_eq(pair.head, ir_find(module, "head"));
        ck_assert_ptr_eq(pair.tail, ir_find(module, "tail"));
        ck_assert(!caif_pairs_next(pairs, &pair));
    }
    caif_pairs_destroy(pairs);
    ir_dispose(module);
    return pair.distance_bytes;
}

START_TEST(a_pair_is_found_only_at_a_provably_constant_distance)
{
    int64_t distance_bytes = only_distance(parse_body(cases[_i].body));
    ck_assert_msg(distance_bytes == cases[_i].distance_bytes, "%s: got %lld", cases[_i].name,
                  (long long)distance_bytes);
}
END_TEST

START_TEST(addresses_wrap_at_the_width_of_a_pointer)
{
    const char *function = "define void @f(ptr %p, i32 %x) { %y = add i32 %x, 1073741823 " ELEMENTS(
        "i32") "ret void }";
    ck_assert_int_eq(only_distance(ir_parse_format("target datalayout = \"p:32:32\" %s", function)),
                     -4);
    ck_assert_int_eq(only_distance(ir_parse_format("target datalayout = \"p:64:64\" %s", function)),
                     UNRELATED);
}
END_TEST

START_TEST(pointers_with_a_narrow_index_are_left_alone)
{
    const char *function = "define void @f(ptr %p) { " AT(4) LOADS("%p", "%y") "ret void }";
    ck_assert_int_eq(
        only_distance(ir_parse_format("target datalayout = \"e-p:64:64:64:64\" %s", function)), 4);
    ck_assert_int_eq(
        only_distance(ir_parse_format("target datalayout = \"e-p:64:64:64:32\" %s", function)),
        UNRELATED);
}
END_TEST

START_TEST(every_tail_of_every_head_is_listed_with_its_catalyst)
{
    static const struct {
        const char *head;
        const char *tail;
        int64_t distance_bytes;
        const char *catalyst[4];
    } expected[] = {
        {"a", "b", 8, {"x"}},
        {"a", "d", 4, {"x", "b", "y"}},
        {"b", "d", -4, {"y"}},
    };
    LLVMModuleRef module = parse_body("%a = load i32, ptr %p %x = getelementptr i8, ptr %p, i64 8 "
                                      "%b = load i32, ptr %x " AT(4) "%d = load i32, ptr %y");
    char *before = ir_print(module);
    caif_pairs *pairs = scan_block(module, ir_find(module, "a"));

    caif_pair pair = {.size = sizeof pair};
    for (size_t index = 0; index < sizeof expected / sizeof *expected; index++) {
        ck_assert(caif_pairs_next(pairs, &pair));
        ck_assert_ptr_eq(pair.head, ir_find(module, expected[index].head));
        ck_assert_ptr_eq(pair.tail, ir_find(module, expected[index].tail));
        ck_assert_int_eq(pair.distance_bytes, expected[index].distance_bytes);
        size_t count = 0;
        for (; expected[index].catalyst[count]; count++) {
            ck_assert_ptr_eq(pair.catalyst[count],
                             ir_find(module, expected[index].catalyst[count]));
        }
        ck_assert_uint_eq(pair.catalyst_count, count);
    }
    ck_assert(!caif_pairs_next(pairs, &pair));

    char *after = ir_print(module);
    ck_assert_str_eq(before, after);
    LLVMDisposeMessage(before);
    LLVMDisposeMessage(after);
    caif_pairs_destroy(pairs);
    ir_dispose(module);
}
END_TEST

/* A block of `count` loads, each `stride_bytes` past the one before and computed from it. */
static size_t count_candidates_in_chain(int count, int stride_bytes)
{
    char *body;
    size_t length;
    FILE *text = open_memstream(&body, &length);
    ck_assert_ptr_nonnull(text);
    fputs("%p0 = getelementptr i8, ptr %p, i64 %i ", text);
    for (int index = 1; index <= count; index++) {
        fprintf(text, "%%p%d = getelementptr i8, ptr %%p%d, i64 %d load i64, ptr %%p%d\n", index,
                index - 1, stride_bytes, index);
    }
    fclose(text);
    LLVMModuleRef module = parse_body(body);
    free(body);

    size_t candidates = 0;
    caif_pairs *pairs = scan_block(module, ir_find(module, "p0"));
    for (caif_pair pair = {.size = sizeof pair}; caif_pairs_next(pairs, &pair);) {
        candidates++;
    }
    caif_pairs_destroy(pairs);
    ir_dispose(module);
    return candidates;
}

/* Each load pairs with the next n, except near the end: n * count - (1 + ... + n) in all. */
START_TEST(a_block_of_50000_instructions_loses_no_candidate)
{
    ck_assert_uint_eq(count_candidates_in_chain(25000, 8), 7 * 25000 - 7 * 8 / 2);
}
END_TEST

/* The nth load after a head has 2n - 1 instructions before it, and the window holds 256. */
START_TEST(the_window_bounds_the_tails_of_a_head)
{
    ck_assert_uint_eq(count_candidates_in_chain(1000, 0), 128 * 1000 - 128 * 129 / 2);
}
END_TEST

START_TEST(bad_arguments_leave_a_message_and_an_empty_list)
{
    LLVMModuleRef module = parse_body(LOADS("%p", "%p"));
    LLVMModuleRef other = parse_body("");
    caif_pairs *pairs = scan_block(module, ir_find(module, "head"));

    caif_pair pair = {0};
    ck_assert(!caif_pairs_next(pairs, &pair));
    ck_assert_str_eq(caif_pairs_error(pairs), "the pair is missing, or its size is not set");

    pair.size = sizeof pair;
    ck_assert_int_eq(caif_pairs_scan(pairs, LLVMGetEntryBasicBlock(ir_find(other, "f"))),
                     CAIF_ERROR_ARGUMENT);
    ck_assert_int_eq(caif_pairs_scan(pairs, NULL), CAIF_ERROR_ARGUMENT);
    ck_assert(!caif_pairs_next(pairs, &pair));
    caif_pairs_destroy(pairs);
    caif_pairs_destroy(NULL);
    ir_dispose(other);
    ir_dispose(module);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_pair_is_found_only_at_a_provably_constant_distance, cases);
    tcase_add_test(tests, addresses_wrap_at_the_width_of_a_pointer);
    tcase_add_test(tests, pointers_with_a_narrow_index_are_left_alone);
    tcase_add_test(tests, every_tail_of_every_head_is_listed_with_its_catalyst);
    tcase_add_test(tests, a_block_of_50000_instructions_loses_no_candidate);
    tcase_add_test(tests, the_window_bounds_the_tails_of_a_head);
    tcase_add_test(tests, bad_arguments_leave_a_message_and_an_empty_list);
}
