/* Runs a function of guarded loads on arrays that start or end at a page that is not mapped. */
#include "runtime.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    RUNS = 150,
    PAGE_BYTES = 4096,
    SURE_ELEMENTS = 4,
    MOST_ELEMENTS = 8,
    USED_BYTES = MOST_ELEMENTS * sizeof(uint64_t), /* At each end of a page. */
};

enum page {
    PAGE_ARRAY,
    PAGE_MAYBE,
    PAGE_SURE,
    PAGE_DOOMED,
    PAGE_COUNT
};

static char *pages;
static bool is_doomed_mapped;
static uint64_t state;

static uint64_t random_word(void)
{
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return state ^ state >> 32;
}

static long below(long limit)
{
    return (long)(random_word() >> 33) % limit;
}

/* Every other page is a guard. */
static char *start_of(enum page page)
{
    return pages + (2 * (size_t)page + 1) * PAGE_BYTES;
}

/* A page that is taken away stays reserved, so that nothing else comes to lie there. */
static char *map_pages(char *start, size_t count, int protection)
{
    char *mapped = mmap(start, count * PAGE_BYTES, protection,
                        MAP_PRIVATE | MAP_ANONYMOUS | (start ? MAP_FIXED : 0), -1, 0);
    if (mapped == MAP_FAILED) {
        abort();
    }
    return mapped;
}

int runtime_may_unmap(void *doomed, uint64_t chance)
{
    runtime_launder(doomed);
    if (is_doomed_mapped && chance % 2 == 0) {
        map_pages(start_of(PAGE_DOOMED), 1, PROT_NONE);
        is_doomed_mapped = false;
    }
    return is_doomed_mapped;
}

static void map_what_is_missing(void)
{
    if (!pages) {
        pages = map_pages(NULL, 2 * PAGE_COUNT + 1, PROT_NONE);
        for (enum page page = 0; page < PAGE_DOOMED; page++) {
            map_pages(start_of(page), 1, PROT_READ | PROT_WRITE);
        }
    }
    if (!is_doomed_mapped) {
        map_pages(start_of(PAGE_DOOMED), 1, PROT_READ | PROT_WRITE);
        is_doomed_mapped = true;
    }
}

/* Random bytes, flush with one end of a page. */
static void *lay_out(enum page page, size_t bytes)
{
    unsigned char *start = (unsigned char *)start_of(page) + (below(3) ? PAGE_BYTES - bytes : 0);
    for (size_t offset = 0; offset < bytes; offset++) {
        start[offset] = (unsigned char)random_word();
    }
    return start;
}

/* As an index, a number must sometimes be within a table, and sometimes far outside. */
static uint64_t small_or_wild(void)
{
    return below(2) ? (uint64_t)below(20) : random_word();
}

static struct terrain make_terrain(size_t element_bytes)
{
    struct terrain terrain = {.count = below(MOST_ELEMENTS + 1)};
    terrain.index = below(terrain.count + 2);
    terrain.spare = below(MOST_ELEMENTS - SURE_ELEMENTS + 1);
    terrain.x = small_or_wild();
    terrain.y = small_or_wild();

    terrain.array =
        terrain.count || below(2) ? lay_out(PAGE_ARRAY, terrain.count * element_bytes) : NULL;
    terrain.maybe = below(3) ? lay_out(PAGE_MAYBE, SURE_ELEMENTS * element_bytes) : NULL;
    terrain.sure = lay_out(PAGE_SURE, (SURE_ELEMENTS + terrain.spare) * element_bytes);
    terrain.doomed = lay_out(PAGE_DOOMED, SURE_ELEMENTS * element_bytes);

    void *others[] = {terrain.sure, terrain.maybe,
                      terrain.count >= SURE_ELEMENTS ? terrain.array : NULL};
    terrain.any = others[below(sizeof others / sizeof *others)];
    if (!terrain.any) {
        terrain.any = (char *)terrain.sure + terrain.spare * element_bytes;
    }
    return terrain;
}

void runtime_survey(uint64_t (*run)(const struct terrain *), size_t element_bytes, uint64_t seed)
{
    state = seed;
    for (int count = 0; count < RUNS; count++) {
        map_what_is_missing();
        struct terrain terrain = make_terrain(element_bytes);
        runtime_observe(run(&terrain));
        for (enum page page = 0; page < PAGE_DOOMED; page++) {
            runtime_observe_memory(start_of(page), USED_BYTES);
            runtime_observe_memory(start_of(page) + PAGE_BYTES - USED_BYTES, USED_BYTES);
        }
    }
    runtime_report(0);
}
