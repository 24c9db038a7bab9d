/* Block frequencies and heat, on graphs small enough to work out with pencil and paper. */
#include "harness/ir.h"
#include "harness/suite.h"
#include "ir/frequency.h"
#include "ir/walk.h"

#define WEIGHTS(list) ", !prof !{!\"branch_weights\", " list "} "
#define ENTERED(count) "!prof !{!\"function_entry_count\", i64 " #count "}"

/* Blocks have one-letter names. The summary makes a count of 500 hot, and one below 3 cold. */
static const struct {
    const char *attributes;
    const char *body;
    double frequencies[6];
    const char *heats; /* Cold, ordinary or hot, for each block. */
} graphs[] = {
    {"", "a: br i1 %x, label %b, label %c  b: br label %c  c: ret void", {1, 0.5, 1}, "ooo"},
    /* Nested loops. */
    {"",
     "a: br label %b  b: br label %c  c: br i1 %x, label %c, label %d "
     "d: br i1 %x, label %b, label %e  e: ret void",
     {1, 32, 1024, 32, 1},
     "ooooo"},
    /* What follows a loop may come before its body in reverse postorder. */
    {"",
     "a: br label %b  b: br i1 %x, label %c, label %d  c: br label %b "
     "d: br i1 %x, label %d, label %e  e: ret void",
     {1, 32, 31, 32, 1},
     "ooooo"},
    /* A loop behind __builtin_expect is cold, although it goes round. */
    {"",
     "a: br i1 %x, label %b, label %c" WEIGHTS(
         "!\"expected\", i32 1, i32 1999") "b: br i1 %x, label %b, label %c  c: ret void",
     {1, 32.0 / 2000, 1},
     "oco"},
    /* The only exit is taken, whatever its weight. */
    {"",
     "a: br label %b  b: br i1 %x, label %b, label %c" WEIGHTS("i32 1999, i32 1") "c: ret void",
     {1, 2000, 1},
     "ooo"},
    {"",
     "a: br i1 %x, label %b, label %d  b: br label %c  c: unreachable  d: ret void",
     {1, 1.0 / 2001, 1.0 / 2001, 2000.0 / 2001},
     "occo"},
    {"",
     "a: br i1 %x, label %b, label %c  b: call void @complain()  br label %c  c: ret void",
     {1, 1.0 / 2001, 1},
     "oco"},
    /* A cold call that nothing can avoid says nothing of what follows. */
    {"",
     "a: call void @complain()  br label %b  b: br i1 %x, label %b, label %c  c: ret void",
     {1, 32, 1},
     "ooo"},
    {"cold", "a: br label %b  b: br i1 %x, label %b, label %c  c: ret void", {1, 32, 1}, "ccc"},
    /* No flow is lost in a cycle with two entrances. */
    {"",
     "a: br i1 %x, label %b, label %c  b: br label %c  c: br i1 %x, label %b, label %d "
     "d: ret void",
     {1, 32, 32, 1},
     "oooo"},
    {ENTERED(10),
     "a: br i1 %x, label %b, label %c" WEIGHTS(
         "i32 8, i32 2") "b: br i1 %x, label %b, label %d" WEIGHTS("i32 492, i32 8") //
     "c: br label %d  d: ret void",
     {1, 50, 0.2, 1},
     "ohco"},
    {ENTERED(0), "a: br label %b  b: br i1 %x, label %b, label %c  c: ret void", {1, 32, 1}, "ccc"},
    /* The program ended inside the loop. */
    {ENTERED(1),
     "a: br label %b  b: br i1 %x, label %b, label %c" WEIGHTS("i32 900, i32 0") "c: ret void",
     {1, 1e9, 0},
     "chc"},
};

START_TEST(blocks_get_their_frequency_and_heat)
{
    LLVMModuleRef module =
        ir_parse_format("declare void @complain() cold\n"
                        "define void @graph(i1 %%x) %s { %s }\n"
                        "!llvm.module.flags = !{!0}\n"
                        "!0 = !{i32 1, !\"ProfileSummary\", !{!{!\"DetailedSummary\", "
                        "!{!{i32 990000, i64 500, i32 1}, !{i32 999999, i64 3, i32 4}}}}}",
                        graphs[_i].attributes, graphs[_i].body);
    struct ir_module ir = ir_module_describe(module);
    struct arena arena = {0};
    struct frequencies frequencies;
    ck_assert(frequencies_find(&frequencies, &arena, &ir, ir_find(module, "graph")));

    char heats[8] = {0};
    size_t index = 0;
    FOR_EACH_BLOCK (block, ir_find(module, "graph")) {
        ck_assert_double_eq_tol(frequency_of(&frequencies, block), graphs[_i].frequencies[index],
                                1e-6);
        heats[index++] = "coh"[frequency_heat(&frequencies, block)];
    }
    ck_assert_str_eq(heats, graphs[_i].heats);

    arena_release(&arena);
    ir_dispose(module);
}

START_TEST(trips_and_probabilities_follow_the_weights)
{
    LLVMModuleRef module = ir_parse("define void @graph(i1 %x) { a: br label %b "
                                    "b: br i1 %x, label %b, label %c, !prof !0  c: ret void }\n"
                                    "!0 = !{!\"branch_weights\", i32 30, i32 10}");
    struct ir_module ir = ir_module_describe(module);
    struct arena arena = {0};
    struct frequencies frequencies;
    ck_assert(frequencies_find(&frequencies, &arena, &ir, ir_find(module, "graph")));

    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(ir_find(module, "graph"));
    LLVMBasicBlockRef header = LLVMGetNextBasicBlock(entry);
    ck_assert(!frequencies.is_measured);
    ck_assert_double_eq(frequency_trips(&frequencies, entry), 1);
    ck_assert_double_eq(frequency_trips(&frequencies, header), 4);
    ck_assert_double_eq(frequency_probability(&frequencies, header, 1), 0.25);

    arena_release(&arena);
    ir_dispose(module);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, blocks_get_their_frequency_and_heat, graphs);
    tcase_add_test(tests, trips_and_probabilities_follow_the_weights);
}
