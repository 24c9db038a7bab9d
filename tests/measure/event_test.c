/* What listeners hear. */
#include "measure/rig.h"

struct recording {
    struct arena arena;
    VECTOR(fusesim_event) commits;
    uint64_t flushes;
};

static void record_event(void *context, const fusesim_event *event)
{
    struct recording *recording = context;
    if (event->is_flushed) {
        recording->flushes++;
    } else {
        (void)VECTOR_PUSH(&recording->arena, &recording->commits, *event);
    }
}

static const char *const cores[] = {"functional=on", "fusion=cons-sbr64", "fusion=helios"};

static bool is_faithful(const fusesim_event *event, const struct program *program)
{
    const struct record *record = &program->records.items[event->number - 1];
    return event->size == sizeof *event && event->pc == record->pc &&
           event->address == record->address && event->encoding == record->instruction.encoding;
}

START_TEST(every_listener_hears_each_commit_and_changes_nothing)
{
    struct program program = {0};
    struct recording first = {0};
    struct recording second = {0};
    emit_medley(&program, 500);
    fusesim_core *unwatched = create_core(cores[_i]);
    fusesim_core *core = create_core(cores[_i]);
    assert_ok(fusesim_core_add_listener(core, record_event, &first));
    assert_ok(fusesim_core_add_listener(core, record_event, &second));
    feed_in_batches(unwatched, &program, 512);
    feed_in_batches(core, &program, 3);

    uint64_t halves = 0;
    ck_assert_uint_eq(first.commits.count, program.records.count);
    ck_assert_uint_eq(second.commits.count, program.records.count);
    for (size_t index = 0; index < first.commits.count; index++) {
        const fusesim_event *event = &first.commits.items[index];
        ck_assert(event->number == index + 1 && is_faithful(event, &program));
        ck_assert((event->end_cycle == FUSESIM_NEVER) == (_i == 0));
        if (event->pair_kind != FUSESIM_PAIR_NONE) {
            ck_assert(first.commits.items[event->partner_number - 1].partner_number == index + 1);
            halves++;
        }
    }

    uint64_t pairs = count_of(core, "pairs.sbr_contiguous") + count_of(core, "pairs.sbr_64b") +
                     count_of(core, "pairs.dbr") + count_of(core, "pairs.non_consecutive");
    ck_assert_uint_eq(halves, 2 * pairs);
    ck_assert((first.flushes > 0) == (_i > 0));
    ck_assert_uint_eq(coverage_of(core).measured_cycles, coverage_of(unwatched).measured_cycles);

    fusesim_core_destroy(core);
    fusesim_core_destroy(unwatched);
    arena_release(&first.arena);
    arena_release(&second.arena);
    arena_release(&program.arena);
}
END_TEST

START_TEST(a_listener_hears_only_the_region_under_the_runs_own_numbers)
{
    struct program program = {0};
    struct recording recording = {0};
    emit_medley(&program, 500);
    fusesim_core *core = create_core(cores[_i]);
    set_region(core, (fusesim_region){.skip_instructions = 2000,
                                      .most_instructions = 50,
                                      .warmup_instructions = 300});
    assert_ok(fusesim_core_add_listener(core, record_event, &recording));
    feed_in_batches(core, &program, 512);

    ck_assert_uint_eq(recording.commits.count, 50);
    for (size_t index = 0; index < 50; index++) {
        const fusesim_event *event = &recording.commits.items[index];
        ck_assert(event->number == 2001 + index && is_faithful(event, &program));
        ck_assert(event->partner_number == 0 || event->partner_number > 2000 - 64);
    }
    fusesim_core_destroy(core);
    arena_release(&recording.arena);
    arena_release(&program.arena);
}
END_TEST

START_TEST(every_reason_has_its_own_text)
{
    for (fusesim_reason reason = 1; reason <= FUSESIM_REASON_FLUSHED + 1; reason++) {
        for (fusesim_reason other = 0; other < reason; other++) {
            ck_assert_str_ne(fusesim_reason_text(reason), fusesim_reason_text(other));
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, every_listener_hears_each_commit_and_changes_nothing, cores);
    add_table_test(tests, a_listener_hears_only_the_region_under_the_runs_own_numbers, cores);
    tcase_add_test(tests, every_reason_has_its_own_text);
}
