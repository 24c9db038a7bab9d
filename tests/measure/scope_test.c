/* Visits to a function and to markers, in compiled code. The counts come from its source. */
#include "measure/rig.h"

struct marks {
    unsigned inside;
    unsigned outside;
};

static void count_marks(void *context, const fusesim_event *event)
{
    enum {
        T5 = 30,
        T6 = 31
    };
    struct marks *marks = context;
    struct riscv_instruction instruction;
    if (!event->is_flushed && riscv_decode(event->encoding, &instruction) &&
        instruction.opcode == RISCV_OP_SB) {
        marks->inside += instruction.source2 == T5;
        marks->outside += instruction.source2 == T6;
    }
}

static fusesim_coverage visit(const char *way, const char *settings, fusesim_region region,
                              size_t pause, struct marks *marks)
{
    fusesim_guest *guest = load_visitor(way);
    fusesim_core *core = create_core(settings);
    if (region.scope == FUSESIM_SCOPE_FUNCTION) {
        region.function_address = address_of(guest, "target");
    }
    set_region(core, region);
    assert_ok(fusesim_core_add_listener(core, count_marks, marks));

    fusesim_guest_result result = {.size = sizeof result};
    while (fusesim_guest_run(guest, &core, 1, pause) == FUSESIM_OK &&
           fusesim_guest_get_result(guest, &result) == FUSESIM_OK &&
           result.state == FUSESIM_GUEST_RUNNING) {
    }
    ck_assert_int_eq(result.state, FUSESIM_GUEST_EXITED);

    fusesim_coverage coverage = coverage_of(core);
    fusesim_core_destroy(core);
    fusesim_guest_destroy(guest);
    return coverage;
}

static const struct way {
    const char *name;
    fusesim_scope scope;
    unsigned visits;
    unsigned marks;
} ways[] = {
    {"call", FUSESIM_SCOPE_FUNCTION, 3, 3 * 3},
    {"tail-call", FUSESIM_SCOPE_FUNCTION, 3, 3 * 3},
    {"recursion", FUSESIM_SCOPE_FUNCTION, 3, 3 * 4 * 2},
    {"jump-within", FUSESIM_SCOPE_FUNCTION, 3, 3 * 3},
    {"catch-within", FUSESIM_SCOPE_FUNCTION, 3, 3 * 3},
    {"signal", FUSESIM_SCOPE_FUNCTION, 3, 3 * 3},
    {"jump-out", FUSESIM_SCOPE_FUNCTION, 3, 3 * 1},
    {"jump-out-and-call", FUSESIM_SCOPE_FUNCTION, 6, 3 * (1 + 3)},
    {"throw-out", FUSESIM_SCOPE_FUNCTION, 3, 3 * 1},
    {"markers", FUSESIM_SCOPE_MARKERS, 3, 3 * 2},
};

START_TEST(a_visit_holds_what_runs_inside_and_nothing_else)
{
    const struct way *way = &ways[_i];
    struct marks marks = {0};
    fusesim_region region = {.scope = way->scope};
    fusesim_coverage coverage = visit(way->name, "functional=on", region, SIZE_MAX, &marks);

    ck_assert_uint_eq(coverage.visits, way->visits);
    ck_assert_uint_eq(marks.inside, way->marks);
    ck_assert_uint_eq(marks.outside, 0);
    ck_assert(!coverage.is_over);
}
END_TEST

START_TEST(pausing_after_every_instruction_changes_nothing)
{
    const struct way *way = &ways[_i];
    struct marks marks = {0};
    fusesim_region region = {.scope = way->scope, .warmup_instructions = 100};
    fusesim_coverage whole = visit(way->name, "fusion=helios", region, SIZE_MAX, &marks);
    fusesim_coverage paused = visit(way->name, "fusion=helios", region, 1, &marks);

    ck_assert_uint_eq(marks.inside, way->marks + way->marks);
    ck_assert_uint_eq(whole.measured_instructions, whole.region_instructions);
    ck_assert_uint_eq(paused.measured_instructions, whole.measured_instructions);
    ck_assert_uint_eq(paused.timed_instructions, whole.timed_instructions);
    ck_assert_uint_eq(paused.measured_cycles, whole.measured_cycles);
}
END_TEST

START_TEST(one_visit_can_be_chosen)
{
    const struct way *way = &ways[_i];
    struct marks marks = {0};
    fusesim_region region = {
        .scope = way->scope, .skip_visits = way->visits / 3, .most_visits = way->visits / 3};

    ck_assert(visit(way->name, "", region, SIZE_MAX, &marks).is_over);
    ck_assert_uint_eq(marks.inside, way->marks / 3);
}
END_TEST

START_TEST(the_outermost_markers_are_not_counted)
{
    struct program program = {0};
    for (size_t index = 0; index < 5; index++) {
        emit(&program, RISCV_OP_SLTI, X0, X0, X0);
    }
    program.records.items[0].instruction.encoding = FUSESIM_BEGIN_ENCODING;
    program.records.items[3].instruction.encoding = FUSESIM_END_ENCODING;

    fusesim_core *core = create_core("");
    set_region(core, (fusesim_region){.scope = FUSESIM_SCOPE_MARKERS});
    feed(core, &program);
    ck_assert_uint_eq(count_of(core, "instructions"), 2);
    fusesim_core_destroy(core);
}
END_TEST

START_TEST(a_bad_list_of_cores_is_refused_before_anything_runs)
{
    fusesim_guest *guest = load_visitor(ways[0].name);
    fusesim_core *core = create_core("");
    fusesim_core *twice[] = {core, core};
    fusesim_core *with_null[] = {core, NULL};
    ck_assert_int_eq(fusesim_guest_run(guest, twice, 2, 1), FUSESIM_ERROR_ARGUMENT);
    ck_assert_int_eq(fusesim_guest_run(guest, with_null, 2, 1), FUSESIM_ERROR_ARGUMENT);

    fusesim_guest_result result = {.size = sizeof result};
    assert_ok(fusesim_guest_get_result(guest, &result));
    ck_assert_uint_eq(result.instructions, 0);
    ck_assert_uint_eq(coverage_of(core).seen_instructions, 0);
    fusesim_core_destroy(core);
    fusesim_guest_destroy(guest);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_visit_holds_what_runs_inside_and_nothing_else, ways);
    add_table_test(tests, pausing_after_every_instruction_changes_nothing, ways);
    add_table_test(tests, one_visit_can_be_chosen, ways);
    tcase_add_test(tests, the_outermost_markers_are_not_counted);
    tcase_add_test(tests, a_bad_list_of_cores_is_refused_before_anything_runs);
}
