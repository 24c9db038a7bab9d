/* Spike's commit logs: two real ones, text mixed in, and every kind of damage. */
#include <string.h>

#include "harness/files.h"
#include "trace/rig.h"

#define ADDI "core   0: 3 0x0000000080000004 (0x18010113) x2  0x0000000080001180"
#define LOAD "core   0: 3 0x0000000080000050 (0x6910) x12 0x0000000000000003 mem 0x0000000080001058"
#define STORE "core   0: 3 0x000000008000005c (0xf118) mem 0x0000000080001068 0x000000000000000f"
#define ATOMIC                                                                                   \
    "core   0: 3 0x0000000080000084 (0x00a5a02f) mem 0x0000000080001184 mem 0x0000000080001184 " \
    "0x00000001"

static fusesim_status feed(struct rig *rig, const char *text, size_t bytes, size_t piece_bytes)
{
    for (size_t done = 0; done < bytes; done += piece_bytes) {
        size_t left = bytes - done;
        fusesim_trace_push_spike(rig->trace, text + done, left < piece_bytes ? left : piece_bytes);
    }
    return fusesim_trace_finish(rig->trace);
}

static struct rig read_fixture(const char *path, size_t piece_bytes)
{
    char text[8192];
    size_t bytes = read_whole_file(path, text, sizeof text);

    struct rig rig = rig_create("gracemont", false);
    assert_accepted(&rig, feed(&rig, text, bytes, piece_bytes));
    return rig;
}

static const size_t piece_sizes[] = {1, 7, 100, 8192};

/* The plain log has 55 lines. Of those with "mem", 7 are loads, 8 are stores and 1 is an atomic. */
START_TEST(both_real_logs_read_alike_in_pieces_of_any_size)
{
    struct rig plain = read_fixture("fixtures/spike-commits.log", 8192);
    struct rig verbose = read_fixture("fixtures/spike-commits-verbose.log", piece_sizes[_i]);
    ck_assert(rig_statistic(&plain, 0, "instructions") == 55);
    ck_assert(rig_statistic(&plain, 0, "loads") == 7);
    ck_assert(rig_statistic(&plain, 0, "stores") == 8);
    assert_same_statistics(&plain, &verbose);
    rig_destroy(&plain);
    rig_destroy(&verbose);
}
END_TEST

/* Prefetches of 64(a0), which nothing has written, and of 0x80001180 - 288, and a load near that.
 */
START_TEST(a_prefetch_takes_its_address_from_the_logged_base)
{
    static const char text[] = ADDI "\ncore   0: 3 0x0000000080000008 (0x04156013)\n"
                                    "core   0: 3 0x000000008000000c (0xee116013)\n" LOAD "\n";
    struct rig rig = rig_create("gracemont", false);
    assert_accepted(&rig, feed(&rig, text, strlen(text), 50));
    ck_assert(rig_statistic(&rig, 0, "prefetches.issued") == 2);
    ck_assert(rig_statistic(&rig, 0, "prefetches.dropped") == 1);
    ck_assert(rig_statistic(&rig, 0, "prefetches.fills") == 1);
    ck_assert(rig_statistic(&rig, 0, "l1d.misses") == 0);
    ck_assert(rig_statistic(&rig, 0, "mem_ops") == 1);
    ck_assert(rig_statistic(&rig, 0, "energy.l1d_fills") > 0);
    rig_destroy(&rig);
}
END_TEST

static const char *const logs_of_two[] = {
    ADDI "\r\n\r\n" LOAD "\r\n",
    "\xef\xbb\xbf" ADDI "\n  " STORE " ",
    "bbl loader\nscore 0: 3 points\ncore dumped\n" ADDI "\nno newline" ATOMIC "\nbye",
    ADDI "\ncore   0: 3 0x0000000080000008 (0x6289) x 5 0x0000000000002000\n",
    /* A reservation, and a store-conditional that fails. */
    "core   1: 0 0x0000000000001000 (0x1005a7af) x15 0x0000000000000000 mem 0x0000000000002000\n"
    "core   1: 0 0x0000000000001004 (0x18e5a6af) x13 0x0000000000000001\n",
};

START_TEST(harmless_differences_lose_no_commit)
{
    struct rig rig = rig_create("gracemont", true);
    assert_accepted(&rig, feed(&rig, logs_of_two[_i], strlen(logs_of_two[_i]), 8192));
    ck_assert_uint_eq(fusesim_trace_instructions(rig.trace), 2);
    rig_destroy(&rig);
}
END_TEST

START_TEST(a_commit_is_found_after_any_length_of_other_text)
{
    struct rig rig = rig_create("gracemont", true);
    static const char zeros[20000];
    uint64_t commits = 0;
    for (size_t length = 0; length < sizeof zeros; length += 61) {
        fusesim_trace_push_spike(rig.trace, zeros, length);
        fusesim_trace_push_spike(rig.trace, LOAD "\n", strlen(LOAD "\n"));
        commits++;
    }
    assert_accepted(&rig, fusesim_trace_finish(rig.trace));
    ck_assert_uint_eq(fusesim_trace_instructions(rig.trace), commits);
    rig_destroy(&rig);
}
END_TEST

static const char *const whole_logs[] = {ADDI "\n" ADDI, ADDI "\n" LOAD, ADDI "\n" STORE,
                                         ADDI "\n" ATOMIC};

START_TEST(a_line_that_is_cut_anywhere_is_an_error)
{
    struct rig rig = rig_create("gracemont", true);
    for (size_t bytes = strlen(ADDI "\n") + 1; bytes < strlen(whole_logs[_i]); bytes++) {
        ck_assert_msg(feed(&rig, whole_logs[_i], bytes, bytes) == FUSESIM_ERROR_FORMAT, "%.*s",
                      (int)bytes, whole_logs[_i]);
        ck_assert_str_eq(fusesim_trace_error(rig.trace),
                         "line 2: the commit is damaged or cut short");
    }
    rig_destroy(&rig);
}
END_TEST

static const struct {
    const char *text;
    fusesim_status status;
    const char *message;
} bad_logs[] = {
    {"hello\nworld", FUSESIM_ERROR_FORMAT, "no commit in 2 lines"},
    {"core   0: 0x0000000000001000 (0x00000297) auipc   t0, 0x0\n", FUSESIM_ERROR_FORMAT,
     "no commit"},
    {ADDI "\n\ncore   1: 3 0x0000000000001010 (0x00028067)\n" ADDI "\n", FUSESIM_ERROR_UNSUPPORTED,
     "line 3: a second hart"},
    {"core   0: 3 0x00001000 (0x00000297) x5  0x00001000\n", FUSESIM_ERROR_UNSUPPORTED,
     "line 1: this is an RV32 log"},
    {"core   0: 3 0x0000000000001000 (0x02208057) e32 m1 l4 v0  0x00\n", FUSESIM_ERROR_UNSUPPORTED,
     "line 1: 0x02208057 is a vector instruction"},
    {"core   0: 3 0x0000000000001000 (0x0000000b)\n", FUSESIM_ERROR_UNSUPPORTED,
     "line 1: 0x0000000b is not an instruction"},
    {"e   0: 3 0x0000000000001010 (0x00028067)\n" ADDI, FUSESIM_ERROR_FORMAT, "line 1: the commit"},
    {"core   0: 3 0x00000000000010g0 (0x00028067)\n", FUSESIM_ERROR_FORMAT, "line 1: the commit"},
    {"core   0: 3 0x0000000000001010 (0x8067)\n", FUSESIM_ERROR_FORMAT, "line 1: the commit"},
    {ADDI LOAD "\n", FUSESIM_ERROR_FORMAT, "line 1: the commit"},
    {ADDI " mem 0x0000000080001058\n", FUSESIM_ERROR_FORMAT, "line 1: the commit"},
};

START_TEST(a_bad_log_is_refused_with_its_line)
{
    struct rig rig = rig_create("gracemont", true);
    ck_assert_int_eq(feed(&rig, bad_logs[_i].text, strlen(bad_logs[_i].text), 50),
                     bad_logs[_i].status);
    const char *message = fusesim_trace_error(rig.trace);
    ck_assert_msg(strstr(message, bad_logs[_i].message) == message, "%s", message);
    rig_destroy(&rig);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, both_real_logs_read_alike_in_pieces_of_any_size, piece_sizes);
    tcase_add_test(tests, a_prefetch_takes_its_address_from_the_logged_base);
    add_table_test(tests, harmless_differences_lose_no_commit, logs_of_two);
    tcase_add_test(tests, a_commit_is_found_after_any_length_of_other_text);
    add_table_test(tests, a_line_that_is_cut_anywhere_is_an_error, whole_logs);
    add_table_test(tests, a_bad_log_is_refused_with_its_line, bad_logs);
}
