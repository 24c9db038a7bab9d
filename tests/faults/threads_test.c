/* Runs each job on several threads at once, with separate handles and LLVM contexts. */
#include <pthread.h>
#include <string.h>

#include "faults/job.h"
#include "harness/suite.h"

enum {
    THREAD_COUNT = 4
};

struct worker {
    pthread_t thread;
    pthread_barrier_t *start;
    const struct job *job;
    struct transcript transcript;
};

static void *work(void *context)
{
    struct worker *worker = context;
    pthread_barrier_wait(worker->start);
    job_run(worker->job, &worker->transcript, false);
    return NULL;
}

/* The threads go first, so that they would meet in anything that is set up on first use. */
START_TEST(threads_get_the_result_of_a_single_one)
{
    static struct worker workers[THREAD_COUNT];
    const struct job *job = &jobs[_i];
    pthread_barrier_t start;
    ck_assert_int_eq(pthread_barrier_init(&start, NULL, THREAD_COUNT), 0);
    for (struct worker *worker = workers; worker < workers + THREAD_COUNT; worker++) {
        worker->start = &start;
        worker->job = job;
        ck_assert_int_eq(pthread_create(&worker->thread, NULL, work, worker), 0);
    }
    for (struct worker *worker = workers; worker < workers + THREAD_COUNT; worker++) {
        ck_assert_int_eq(pthread_join(worker->thread, NULL), 0);
    }
    pthread_barrier_destroy(&start);

    static struct transcript alone;
    job_run(job, &alone, false);
    ck_assert_msg(strstr(alone.text, job->evidence), "%s: no '%s'", job->name, job->evidence);
    for (struct worker *worker = workers; worker < workers + THREAD_COUNT; worker++) {
        const struct transcript *seen = &worker->transcript;
        ck_assert_msg(seen->status == 0 && !seen->broken_promise, "%s failed", job->name);
        ck_assert_msg(strcmp(seen->text, alone.text) == 0, "%s gave another result", job->name);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_get_the_result_of_a_single_one, 0, job_count);
}
