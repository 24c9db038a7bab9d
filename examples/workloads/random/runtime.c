/* The checksum, and the code outside a program through which its pointers may travel. */
#include "runtime.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t checksum;
static uint64_t *kept;

void runtime_observe(uint64_t value)
{
    checksum = (checksum ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    checksum ^= checksum >> 29;
}

void runtime_observe_memory(const void *memory, size_t bytes)
{
    for (size_t offset = 0; offset + sizeof(uint64_t) <= bytes; offset += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)memory + offset, sizeof word);
        runtime_observe(word);
    }
}

/* C leaves a NaN's sign and payload open. */
uint64_t runtime_bits(double value)
{
    union {
        double value;
        uint64_t bits;
    } both = {isnan(value) ? NAN : value};
    return both.bits;
}

void runtime_report(int condition)
{
    printf("%016" PRIx64 "\n", checksum);
    if (condition) {
        exit(EXIT_SUCCESS);
    }
}

void *runtime_launder(void *pointer)
{
    return pointer;
}

uint64_t runtime_opaque(uint64_t value)
{
    return value;
}

void runtime_keep(uint64_t *pointer)
{
    kept = pointer;
}

uint64_t *runtime_kept(void)
{
    return kept;
}

void runtime_write_kept(void)
{
    if (kept) {
        kept[1] += kept[0] + 1;
    }
}

void runtime_call_back(void (*function)(uint64_t *), uint64_t *pointer)
{
    function(pointer);
}

struct errand {
    void (*function)(uint64_t *);
    uint64_t *pointer;
};

static void *run_errand(void *argument)
{
    const struct errand *errand = argument;
    errand->function(errand->pointer);
    return NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the other thread may write through it. */
void runtime_call_in_thread(void (*function)(uint64_t *), uint64_t *pointer)
{
    struct errand errand = {function, pointer};
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_errand, &errand) || pthread_join(thread, NULL)) {
        abort();
    }
}
