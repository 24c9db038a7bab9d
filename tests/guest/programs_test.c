/* Whole programs, which check themselves against Linux's manual, on the guest and on qemu. */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

#include "guest/run.h"

static const struct {
    const char *program;
    int status;
} programs[] = {
    {"hello", 42},  {"files", 0},    {"mappings", 0},       {"signals", 128 + SIGABRT},
    {"library", 3}, {"dynamic", 42}, {"dynamic_fixed", 42}, {"dynamic_library", 3},
    {"linking", 0}, {"movable", 7},
};

static int status_of(const struct guest_outcome *outcome)
{
    ck_assert_msg(outcome->state != GUEST_REFUSED, "%s", outcome->cause.message);
    return outcome->state == GUEST_EXITED ? outcome->exit_code : 128 + outcome->signal_number;
}

START_TEST(a_program_behaves_as_on_qemu)
{
    struct run oracle = {.program = programs[_i].program, .argument = "world"};
    struct run run = oracle;
    ck_assert_int_eq(run_on_qemu(&oracle, ""), programs[_i].status);
    ck_assert_int_eq(status_of(run_to_end(&run)), programs[_i].status);
    ck_assert_str_eq(run.warnings.message, "");

    struct diagnostic expected;
    diagnostic_set(&expected, "%s", run_output(&oracle));
    ck_assert_str_ne(expected.message, "");
    ck_assert_str_eq(run_output(&run), expected.message);
    run_release(&oracle);
    run_release(&run);
}
END_TEST

START_TEST(start_up_takes_as_many_instructions_as_on_qemu)
{
    FILE *log = temporary_file();
    char options[128];
    snprintf(options, sizeof options, "-singlestep -d exec,nochain -D /dev/fd/%d", fileno(log));
    struct run oracle = {.program = "hello"};
    struct run run = oracle;
    ck_assert_int_eq(run_on_qemu(&oracle, options), 42);
    run_to_end(&run);

    uint64_t expected = 0;
    for (char line[512]; fgets(line, sizeof line, log);) {
        expected += strncmp(line, "Trace", strlen("Trace")) == 0;
    }
    ck_assert_double_eq_tol((double)run.instructions / (double)expected, 1, 0.001);
    run_release(&oracle);
    run_release(&run);
    fclose(log);
}
END_TEST

START_TEST(mappings_follow_linux_where_qemu_does_not)
{
    struct run run = {.program = "mappings", .argument = "corners"};
    ck_assert_int_eq(status_of(run_to_end(&run)), 0);
    run_release(&run);
}
END_TEST

START_TEST(start_up_calls_follow_the_kernel)
{
    struct run run = {.program = "startup"};
    ck_assert_int_eq(status_of(run_to_end(&run)), 0);
    ck_assert_str_eq(run.warnings.message, "");
    run_release(&run);
}
END_TEST

START_TEST(time_and_randomness_repeat)
{
    struct diagnostic outputs[2];
    for (size_t index = 0; index < COUNT_OF(outputs); index++) {
        struct run run = {.program = "machine", .argument = "describe"};
        ck_assert_int_eq(status_of(run_to_end(&run)), 0);
        diagnostic_set(&outputs[index], "%s", run_output(&run));
        run_release(&run);
    }
    ck_assert_str_ne(outputs[0].message, "");
    ck_assert_str_eq(outputs[0].message, outputs[1].message);
}
END_TEST

static int count_open_descriptors(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++) {
        count += fcntl(descriptor, F_GETFD) >= 0;
    }
    return count;
}

START_TEST(the_host_keeps_its_directory_and_descriptors)
{
    char before[PATH_MAX];
    char after[PATH_MAX];
    int open_descriptors = count_open_descriptors();
    ck_assert_ptr_nonnull(getcwd(before, sizeof before));

    struct run run = {.program = "files"};
    ck_assert_int_eq(status_of(run_to_end(&run)), 0);
    run_release(&run);

    ck_assert_ptr_nonnull(getcwd(after, sizeof after));
    ck_assert_str_eq(after, before);
    ck_assert_int_eq(count_open_descriptors(), open_descriptors);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_program_behaves_as_on_qemu, programs);
    tcase_add_test(tests, start_up_takes_as_many_instructions_as_on_qemu);
    tcase_add_test(tests, mappings_follow_linux_where_qemu_does_not);
    tcase_add_test(tests, start_up_calls_follow_the_kernel);
    tcase_add_test(tests, time_and_randomness_repeat);
    tcase_add_test(tests, the_host_keeps_its_directory_and_descriptors);
}
