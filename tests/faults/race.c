/* A job that wrongly shares a handle, which ThreadSanitizer must notice inside the library. */
#include <fusesim/fusesim.h>
#include <pthread.h>

#include "faults/job.h"

const struct job jobs[] = {{.name = "shared handle", .evidence = ""}};
const int job_count = 1;
const int memory_status = FUSESIM_ERROR_MEMORY;

static fusesim_config *shared;

static void create_shared(void)
{
    (void)fusesim_config_create(&shared);
}

void bench_run(struct transcript *transcript, const struct job *job)
{
    (void)job;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_shared);
    (void)ONCE(fusesim_config_set(shared, "fusion", "helios"));
}
