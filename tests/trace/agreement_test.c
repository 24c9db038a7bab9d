/* One run of a real program gives the same statistics through every front end. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "riscv/instruction.h"
#include "trace/rig.h"

enum {
    RUN_INSTRUCTIONS = 150000,
    ECALL = 0x73,
    HELIOS = MODE_COUNT - 1,
};

static struct {
    uint64_t pcs[RUN_INSTRUCTIONS];
    uint32_t encodings[RUN_INSTRUCTIONS];
    uint64_t addresses[RUN_INSTRUCTIONS];
    size_t count;
} run;

static void record_event(void *context, const fusesim_event *event)
{
    (void)context;
    if (!event->is_flushed) {
        run.pcs[run.count] = event->pc;
        run.encodings[run.count] = event->encoding;
        run.addresses[run.count++] = event->address;
    }
}

static void run_guest(struct rig *rig)
{
    fusesim_config *config;
    fusesim_guest *guest;
    int sink = open("/dev/null", O_WRONLY);
    run.count = 0;
    ck_assert_int_eq(fusesim_core_add_listener(rig->cores[0], record_event, NULL), FUSESIM_OK);
    ck_assert_int_eq(fusesim_config_create(&config), FUSESIM_OK);
    ck_assert_int_eq(fusesim_guest_create(config, &guest), FUSESIM_OK);
    ck_assert_int_eq(fusesim_guest_set_stream(guest, STDOUT_FILENO, sink), FUSESIM_OK);
    ck_assert_int_eq(fusesim_guest_load(guest, PROGRAMS "library", NULL, NULL), FUSESIM_OK);
    ck_assert_int_eq(fusesim_guest_run(guest, rig->cores, MODE_COUNT, RUN_INSTRUCTIONS),
                     FUSESIM_OK);
    assert_accepted(rig, fusesim_trace_finish(rig->trace));
    fusesim_guest_destroy(guest);
    fusesim_config_destroy(config);
    close(sink);
}

/* Values are of no account to timing, so all are zero. */
static void write_commit(FILE *log, size_t index)
{
    struct riscv_instruction instruction;
    riscv_decode(run.encodings[index], &instruction);
    fprintf(log, "core   0: 0 0x%016" PRIx64 " (0x%0*" PRIx32 ")", run.pcs[index],
            2 * instruction.length_bytes, run.encodings[index]);
    if (instruction.destination != RISCV_DISCARD) {
        fprintf(log, " %c%-2d 0x%016d", instruction.destination < RISCV_FIRST_FLOAT ? 'x' : 'f',
                instruction.destination % RISCV_FIRST_FLOAT, 0);
    }

    const char *mnemonic = riscv_mnemonic(&instruction);
    bool is_atomic = instruction.unit == RISCV_UNIT_ATOMIC;
    if (instruction.unit == RISCV_UNIT_LOAD || (is_atomic && mnemonic[0] != 's')) {
        fprintf(log, " mem 0x%016" PRIx64, run.addresses[index]);
    }
    if (instruction.unit == RISCV_UNIT_STORE || (is_atomic && mnemonic[0] != 'l')) {
        fprintf(log, " mem 0x%016" PRIx64 " 0x%0*d", run.addresses[index],
                2 * instruction.access_bytes, 0);
    }
    fputc('\n', log);
}

static void feed_log(struct rig *rig)
{
    FILE *log = tmpfile();
    ck_assert_ptr_nonnull(log);
    for (size_t index = 0; index < run.count; index++) {
        write_commit(log, index);
    }
    ck_assert_int_eq(fseek(log, 0, SEEK_SET), 0);
    assert_accepted(rig, fusesim_trace_read_spike(rig->trace, fileno(log)));
    fclose(log);
}

static void feed_batch(struct rig *rig)
{
    assert_accepted(rig, fusesim_trace_push_batch(rig->trace, run.pcs, run.encodings, run.addresses,
                                                  run.count));
    assert_accepted(rig, fusesim_trace_finish(rig->trace));
}

static void feed_singly(struct rig *rig)
{
    for (size_t index = 0; index < run.count; index++) {
        fusesim_trace_push(rig->trace, run.pcs[index], run.encodings[index], run.addresses[index]);
    }
    assert_accepted(rig, fusesim_trace_finish(rig->trace));
}

static const struct {
    const char *core;
    bool is_functional;
} setups[] = {{"gracemont", false}, {"golden-cove", false}, {"gracemont", true}};

START_TEST(the_guest_the_push_api_and_a_log_agree)
{
    struct rig guest = rig_create(setups[_i].core, setups[_i].is_functional);
    run_guest(&guest);
    ck_assert_uint_gt(run.count, RUN_INSTRUCTIONS / 2);
    ck_assert(rig_statistic(&guest, HELIOS, "pairs.sbr_contiguous") > 0);
    ck_assert(setups[_i].is_functional ||
              rig_statistic(&guest, HELIOS, "pairs.non_consecutive") > 0);

    void (*const feeds[])(struct rig *) = {feed_batch, feed_singly, feed_log};
    for (size_t index = 0; index < COUNT_OF(feeds); index++) {
        struct rig other = rig_create(setups[_i].core, setups[_i].is_functional);
        feeds[index](&other);
        assert_same_statistics(&guest, &other);
        rig_destroy(&other);
    }
    rig_destroy(&guest);
}
END_TEST

static size_t drop_ecalls(void)
{
    size_t count = run.count;
    run.count = 0;
    for (size_t index = 0; index < count; index++) {
        run.pcs[run.count] = run.pcs[index];
        run.encodings[run.count] = run.encodings[index];
        run.addresses[run.count] = run.addresses[index];
        run.count += run.encodings[index] != ECALL;
    }
    return count - run.count;
}

/* Spike itself logs no ecall, since one traps. */
START_TEST(a_log_without_ecalls_is_the_same_stream_without_them)
{
    struct rig guest = rig_create("gracemont", false);
    struct rig pushed = rig_create("gracemont", false);
    struct rig logged = rig_create("gracemont", false);
    run_guest(&guest);
    size_t ecalls = drop_ecalls();
    feed_batch(&pushed);
    feed_log(&logged);

    ck_assert_uint_gt(ecalls, 0);
    ck_assert(rig_statistic(&logged, HELIOS, "instructions") + ecalls ==
              rig_statistic(&guest, HELIOS, "instructions"));
    assert_same_statistics(&pushed, &logged);
    rig_destroy(&guest);
    rig_destroy(&pushed);
    rig_destroy(&logged);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, the_guest_the_push_api_and_a_log_agree, setups);
    tcase_add_test(tests, a_log_without_ecalls_is_the_same_stream_without_them);
}
