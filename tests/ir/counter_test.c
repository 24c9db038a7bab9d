/* Trip counts of 8-bit counters, against running them. */
#include "ir/counter.h"

#include "harness/ir.h"
#include "harness/suite.h"
#include "ir/trips.h"

static const struct kind {
    const char *predicate;
    const char *flags;
    int step;
    bool is_counted; /* Whatever the bound. */
} kinds[] = {
    {"ne", "", 1, true},     {"ne", "", -1, true},     {"ne", "", 3, true},
    {"ne", "", -6, true},    {"ne", "nuw", 4, true},   {"ult", "", 1, true},
    {"ugt", "", -1, true},   {"slt", "", 1, true},     {"slt", "nsw", 5, true},
    {"sle", "nsw", 1, true}, {"sge", "nsw", -3, true}, {"ule", "nuw", 2, true},
    {"ult", "", 3, false},   {"ugt", "", -4, false},   {"sle", "", 1, false},
    {"sgt", "", -7, false},  {"uge", "", -1, false},
};

static const int values[] = {0, 1, 2, 3, 12, 100, 125, 127, 128, 130, 252, 254, 255};

static bool passes(const char *predicate, uint8_t value, uint8_t bound)
{
    int difference = predicate[0] == 's' ? (int8_t)value - (int8_t)bound : value - bound;
    if (predicate[0] == 'n' || difference == 0) {
        return predicate[0] == 'n' ? difference != 0 : predicate[2] == 'e';
    }
    return (difference < 0) == (predicate[1] == 'l');
}

/* Zero if the loop never ends, or breaks its promise not to wrap. */
static uint64_t run(const struct kind *kind, bool tests_next, uint8_t value, uint8_t bound)
{
    bool is_signed = kind->flags[0] && kind->flags[1] == 's';
    bool is_poison = false;
    for (uint64_t trips = 1; trips <= 256 && !is_poison; trips++) {
        int next = (is_signed ? (int8_t)value : value) + kind->step;
        is_poison = kind->flags[0] && next != (is_signed ? (int8_t)next : (uint8_t)next);
        if (!passes(kind->predicate, tests_next ? (uint8_t)next : value, bound)) {
            return tests_next && is_poison ? 0 : trips;
        }
        value = (uint8_t)next;
    }
    return 0;
}

static void compare(const struct ir_module *ir, const struct loops *loops, const struct kind *kind,
                    uint64_t expected)
{
    const struct loop *loop = loops->all.items[0];
    struct counter counter;
    if (!counter_find(ir, loop, &counter)) {
        ck_assert(!kind->is_counted);
        return;
    }
    if (expected == 0) {
        ck_assert(kind->is_counted);
        return;
    }
    ck_assert_uint_eq(counter_constant_trips(ir, &counter), expected);

    struct nest nest = nest_open(ir, loops, loop);
    struct trips trips;
    uint64_t back_edges;
    ck_assert(trips_describe(&nest, loop, &trips));
    if (trips_constant(&trips, &back_edges)) {
        ck_assert(back_edges + 1 == expected || expected == 1);
    } else {
        ck_assert(trips.may_miss_bound);
    }
    nest_close(&nest);
}

static LLVMModuleRef parse_loop(const char *entry, const char *increment, const char *test)
{
    return ir_parse_format("define void @f(i8 %%n) { entry: %s br label %%loop "
                           "loop: %%i = phi i8 [%%start, %%entry], [%%next, %%loop] "
                           "%%next = add %s %%go = icmp %s br i1 %%go, label %%loop, label %%end "
                           "end: ret void }",
                           entry, increment, test);
}

START_TEST(a_constant_count_is_what_running_the_loop_gives)
{
    const struct kind *kind = &kinds[_i / 2];
    bool tests_next = _i % 2;
    LLVMModuleRef module = ir_parse_format(
        "define void @f() { entry: br label %%loop "
        "loop: %%i = phi i8 [0, %%entry], [%%next, %%loop] %%next = add %s i8 %%i, %d "
        "%%go = icmp %s i8 %s, 0 br i1 %%go, label %%loop, label %%end end: ret void }",
        kind->flags, kind->step, kind->predicate, tests_next ? "%next" : "%i");
    struct ir_module ir = ir_module_describe(module);
    struct arena arena = {0};
    struct loops loops;
    ck_assert(loops_find(&loops, &arena, ir_find(module, "f")));

    LLVMTypeRef byte = LLVMInt8TypeInContext(ir.context);
    for (size_t index = 0; index < COUNT_OF(values) * COUNT_OF(values); index++) {
        int start = values[index / COUNT_OF(values)];
        int bound = values[index % COUNT_OF(values)];
        LLVMSetOperand(ir_find(module, "i"), 0, LLVMConstInt(byte, start, false));
        LLVMSetOperand(ir_find(module, "go"), 1, LLVMConstInt(byte, bound, false));
        compare(&ir, &loops, kind, run(kind, tests_next, start, bound));
    }
    arena_release(&arena);
    ir_dispose(module);
}

static const struct {
    const char *entry, *increment, *test;
    uint64_t most; /* The true maximum. */
} bounded[] = {
    {"%start = and i8 %n, 7", "nsw i8 %i, -1", "ne i8 %next, 0", 7},
    {"%start = and i8 %n, 7", "i8 %i, -1", "ne i8 %next, 0", 256},
    {"%start = and i8 %n, 7", "i8 %i, -1", "sgt i8 %i, 0", 8},
    {"%start = urem i8 %n, 12", "nsw i8 %i, -2", "sgt i8 %next, 0", 6},
    {"%odd = trunc i8 %n to i1 %start = select i1 %odd, i8 3, i8 9", "nsw i8 %i, -1",
     "ne i8 %next, 0", 9},
    {"%low = and i8 %n, 1 %start = or i8 %low, 2", "nsw i8 %i, -1", "ne i8 %next, 0", 3},
};

START_TEST(masks_and_remainders_bound_a_count)
{
    LLVMModuleRef module = parse_loop(bounded[_i].entry, bounded[_i].increment, bounded[_i].test);
    struct ir_module ir = ir_module_describe(module);
    struct arena arena = {0};
    struct loops loops;
    struct counter counter;
    ck_assert(loops_find(&loops, &arena, ir_find(module, "f")));
    ck_assert(counter_find(&ir, loops.all.items[0], &counter));
    ck_assert_uint_eq(counter_constant_trips(&ir, &counter), 0);
    ck_assert_uint_eq(counter_most_trips(&ir, &counter), bounded[_i].most);
    arena_release(&arena);
    ir_dispose(module);
}

/* As in `i + 4 <= n`. The sum has the step's promise not to wrap. */
START_TEST(a_test_that_looks_ahead_counts_as_running_the_loop_does)
{
    const int ahead = 4;
    const struct kind *kind = &kinds[_i];
    LLVMModuleRef module = ir_parse_format(
        "define void @f() { entry: br label %%loop "
        "loop: %%i = phi i8 [20, %%entry], [%%next, %%loop] %%next = add %s i8 %%i, %d "
        "%%sum = add %s i8 %%next, %d %%go = icmp %s i8 %%sum, %d "
        "br i1 %%go, label %%loop, label %%end end: ret void }",
        kind->flags, kind->step, kind->flags, ahead, kind->predicate, kind->step > 0 ? 100 : 10);
    struct ir_module ir = ir_module_describe(module);
    struct arena arena = {0};
    struct loops loops;
    struct counter counter;
    ck_assert(loops_find(&loops, &arena, ir_find(module, "f")));

    bool is_ordering = kind->predicate[0] != 'n';
    ck_assert_int_eq(counter_find(&ir, loops.all.items[0], &counter), is_ordering);
    if (is_ordering) {
        ck_assert_uint_eq(counter_constant_trips(&ir, &counter),
                          run(kind, true, 20 + ahead, kind->step > 0 ? 100 : 10));
    }
    arena_release(&arena);
    ir_dispose(module);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_constant_count_is_what_running_the_loop_gives, 0,
                        2 * COUNT_OF(kinds));
    add_table_test(tests, a_test_that_looks_ahead_counts_as_running_the_loop_does, kinds);
    add_table_test(tests, masks_and_remainders_bound_a_count, bounded);
}
