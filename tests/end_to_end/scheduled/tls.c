#include <pthread.h>

#include "work.h"

#define LOCAL(model) __thread __attribute__((tls_model(model))) long

LOCAL("global-dynamic") global_dynamic[4] = {1, 3, 5, 7};
LOCAL("local-dynamic") local_dynamic[4] = {2, 4, 6, 8};
LOCAL("initial-exec") initial_exec[4] = {9, 8, 7, 6};
LOCAL("local-exec") local_exec[4] = {5, 4, 3, 2};

OPAQUE void *subject(void *row)
{
    local_exec[2] += work(global_dynamic, local_dynamic);
    global_dynamic[1] += work(initial_exec, local_exec);
    initial_exec[3] += work(row, global_dynamic);
    printf("%ld\n", work(initial_exec, row));
    return NULL;
}

int main(void)
{
    pthread_t thread;
    subject(first);
    pthread_create(&thread, NULL, subject, second);
    pthread_join(thread, NULL);
    subject(first);
}
