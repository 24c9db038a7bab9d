/* What libfusesim writes may meet a closed pipe or a size limit, and its host lives on. */
#include <errno.h>
#include <fusesim/fusesim.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "harness/suite.h"

enum {
    LIMIT_BYTES = 1 << 20 /* Leaves room for the files of Check. */
};

static int closed_pipe(void)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    close(ends[0]);
    return ends[1];
}

static int file_at_its_limit(void)
{
    int file = memfd_create("limited", 0);
    ck_assert_int_eq(lseek(file, LIMIT_BYTES, SEEK_SET), LIMIT_BYTES);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){LIMIT_BYTES, LIMIT_BYTES}), 0);
    return file;
}

static const struct {
    int (*open)(void);
    int signal_number;
    int error_number;
} sinks[] = {
    {closed_pipe, SIGPIPE, EPIPE},
    {file_at_its_limit, SIGXFSZ, EFBIG},
};

static int open_sink(int index)
{
    ck_assert(signal(sinks[index].signal_number, SIG_DFL) != SIG_ERR);
    return sinks[index].open();
}

START_TEST(a_pipeline_log_reports_the_cause)
{
    fusesim_config *config;
    fusesim_core *core;
    ck_assert_int_eq(fusesim_config_create(&config), FUSESIM_OK);
    ck_assert_int_eq(fusesim_core_create(config, &core), FUSESIM_OK);
    ck_assert_int_eq(fusesim_core_open_pipeline_log(core, open_sink(_i), 0, 0), FUSESIM_OK);

    ck_assert_int_eq(fusesim_core_close_pipeline_log(core, NULL), FUSESIM_ERROR_IO);
    ck_assert_ptr_nonnull(strstr(fusesim_core_error(core), strerror(sinks[_i].error_number)));
    fusesim_core_destroy(core);
    fusesim_config_destroy(config);
}
END_TEST

START_TEST(a_guest_gets_the_signal_of_its_own_write)
{
    fusesim_config *config;
    fusesim_guest *guest;
    ck_assert_int_eq(fusesim_config_create(&config), FUSESIM_OK);
    ck_assert_int_eq(fusesim_guest_create(config, &guest), FUSESIM_OK);
    ck_assert_int_eq(fusesim_guest_set_stream(guest, STDOUT_FILENO, open_sink(_i)), FUSESIM_OK);
    ck_assert_int_eq(fusesim_guest_load(guest, BUILT "program", NULL, NULL), FUSESIM_OK);
    ck_assert_int_eq(fusesim_guest_run(guest, NULL, 0, UINT64_MAX), FUSESIM_OK);

    fusesim_guest_result result = {.size = sizeof result};
    ck_assert_int_eq(fusesim_guest_get_result(guest, &result), FUSESIM_OK);
    ck_assert_int_eq(result.signal_number, sinks[_i].signal_number);
    fusesim_guest_destroy(guest);
    fusesim_config_destroy(config);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_pipeline_log_reports_the_cause, sinks);
    add_table_test(tests, a_guest_gets_the_signal_of_its_own_write, sinks);
}
