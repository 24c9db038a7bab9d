/* Runs the case that its argument names, or all: each where its load is valid and where it is not.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "guarded.h"

enum {
    PAGE_BYTES = PAGE_WORDS * sizeof(long),
    MAPPED_BLOCK_BYTES = 64 << 20, /* So large that `free` always unmaps it. */
    HEAD_START_MICROSECONDS = 20000
};

struct account account = {.is_open = 1};
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
atomic_int spinlock;

static atomic_int is_locked;
static atomic_int is_awaited;
static atomic_int is_written;

void show(long value)
{
    printf(" %ld", value);
}

/* The first word of an unmapped page, between two that hold zeros. */
static long *make_hole(void)
{
    long *words = mmap(NULL, 3 * (size_t)PAGE_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (words == MAP_FAILED || munmap(words + PAGE_WORDS, PAGE_BYTES) != 0) {
        abort();
    }
    return words + PAGE_WORDS;
}

static long valid[PAGE_WORDS + 2] = {3, 7};

static void run_null(void)
{
    load_null(valid, 1);
    load_null(NULL, 0);
}

static void run_past_end(void)
{
    load_past_end(valid);
    load_past_end(make_hole() - 1);
}

static void run_before_start(void)
{
    load_before_start(valid);
    load_before_start(make_hole() + PAGE_WORDS - 1);
}

static void run_from_hole(void)
{
    load_from_hole(valid);
    load_from_hole(make_hole() - 1);
}

long release(long *block, long really)
{
    if (really) {
        free(block);
    }
    return !really;
}

static void run_with_block(void (*load)(long *, long, long *))
{
    long state;
    long *block = calloc(1, MAPPED_BLOCK_BYTES);
    block[1] = 7;
    load(block, 0, &state);
    load(block, 1, &state);
}

static void run_freed(void)
{
    run_with_block(load_freed);
}

static void run_freed_parameter(void)
{
    run_with_block(load_freed_parameter);
}

long await_writer(void)
{
    is_awaited = 1;
    while (!is_written) {
        usleep(1);
    }
    return 1;
}

/* Holds both locks while the reader sets out, and changes the balance only then. */
static void *write_balance(void *unused)
{
    pthread_mutex_lock(&mutex);
    spinlock = 1;
    is_locked = 1;
    do {
        usleep(HEAD_START_MICROSECONDS);
    } while (EITHER(0, !is_awaited));

    account.balance = 7;
    is_written = 1;
    spinlock = 0;
    pthread_mutex_unlock(&mutex);
    return unused;
}

static void run_with_writer(void (*load)(void))
{
    account.balance = 0;
    is_locked = is_awaited = is_written = 0;
    pthread_t writer;
    if (pthread_create(&writer, NULL, write_balance, NULL) != 0) {
        abort();
    }
    while (!is_locked) {
        usleep(1);
    }
    load();
    pthread_join(writer, NULL);
}

static const struct {
    const char *name;
    void (*run)(void);
    void (*read)(void);
} cases[] = {
    {"null", run_null, NULL},
    {"past_end", run_past_end, NULL},
    {"before_start", run_before_start, NULL},
    {"from_hole", run_from_hole, NULL},
    {"freed", run_freed, NULL},
    {"freed_parameter", run_freed_parameter, NULL},
    {"under_mutex", NULL, load_under_mutex},
    {"under_trylock", NULL, load_under_trylock},
    {"under_spinlock", NULL, load_under_spinlock},
};

int main(int count, char **arguments)
{
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        if (count == 1 || strcmp(arguments[1], cases[index].name) == 0) {
            printf("%s", cases[index].name);
            cases[index].run ? cases[index].run() : run_with_writer(cases[index].read);
            printf("\n");
        }
    }
}
