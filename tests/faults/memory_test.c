/* Fails each allocation of each job in turn: that one alone, and all from that one on. */
#include <dirent.h>
#include <string.h>

#include "faults/job.h"
#include "harness/allocation.h"
#include "harness/suite.h"

static struct transcript usual;
static struct transcript actual;

static int count_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    ck_assert_ptr_nonnull(folder);
    int count = 0;
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}

static void run_usually(const struct job *job)
{
    job_run(job, &usual, false);
    ck_assert_msg(usual.status == 0, "%s: %s gave %d", job->name, usual.failed_call, usual.status);
    ck_assert_msg(!usual.broken_promise, "%s: not so: %s", job->name, usual.broken_promise);
    ck_assert_msg(strstr(usual.text, job->evidence), "%s: no '%s' in\n%.600s", job->name,
                  job->evidence, usual.text);
}

static const char *find_fault(long leaked_blocks)
{
    if (actual.broken_promise) {
        return actual.broken_promise;
    }
    if (actual.status != 0 && actual.status != memory_status) {
        return "the status is the one for memory";
    }
    if (!actual.has_given_up && strcmp(actual.text, usual.text) != 0) {
        return "success gives the usual result";
    }
    return leaked_blocks != 0 ? "nothing leaks" : NULL;
}

/* False if the job has fewer allocations. */
static bool run_failing(const struct job *job, size_t number, bool keeps_failing)
{
    long balance = allocation_balance();
    (keeps_failing ? allocation_fail_from : allocation_fail_at)(number);
    job_run(job, &actual, !keeps_failing);
    bool has_failed = allocation_stop_failing();

    const char *fault = find_fault(allocation_balance() - balance);
    ck_assert_msg(!fault, "%s, allocation %zu (status %d from %s): not so: %s", job->name, number,
                  actual.status, actual.failed_call ? actual.failed_call : "all", fault);
    return has_failed;
}

static void fail_each_allocation(const struct job *job, bool keeps_failing)
{
    run_usually(job);
    int descriptors = count_descriptors();

    size_t reports = 0;
    for (size_t number = 1; run_failing(job, number, keeps_failing); number++) {
        reports += actual.status == memory_status;
    }
    ck_assert_uint_gt(reports, 0);
    ck_assert_int_eq(count_descriptors(), descriptors);
}

START_TEST(one_failed_allocation_is_reported_and_does_no_harm)
{
    fail_each_allocation(&jobs[_i], false);
}
END_TEST

START_TEST(memory_that_stays_exhausted_is_reported_and_does_no_harm)
{
    fail_each_allocation(&jobs[_i], true);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, one_failed_allocation_is_reported_and_does_no_harm, 0, job_count);
    tcase_add_loop_test(tests, memory_that_stays_exhausted_is_reported_and_does_no_harm, 0,
                        job_count);
}
