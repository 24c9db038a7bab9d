/*
 * Runs a loop kernel on the sizes and places where a loop transformation can go wrong.
 *
 * A rehearsal tells which elements a run will access. The arrays then go into regions between
 * unmapped pages: flush with either end, next to one another, or overlapping.
 */
#include "runtime.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    RUNS = 60,
    PAGE_BYTES = 4096,
    REGION_BYTES = 4 * PAGE_BYTES,
    MARGIN_BYTES = 64,  /* Around each array, which a kernel must leave as it is. */
    MOST_CHANCES = 400, /* A kernel is abandoned at one of its first so many chances. */
};

/* The indices that a run accesses, and the bytes that those take. */
struct extent {
    long first;
    long last;
    char *start;
    size_t bytes;
};

static const struct kernel *current;
static struct extent extents[RUNTIME_ARRAYS];
static char *regions[RUNTIME_ARRAYS]; /* One for each family. */
static uint64_t state;
static jmp_buf abandoned;
static long chances_left;

static long below(long limit)
{
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (long)(state >> 33) % limit;
}

static char *region_of(int array)
{
    char **region = &regions[current->arrays[array].family];
    if (!*region) {
        char *pages = mmap(NULL, REGION_BYTES + 2 * PAGE_BYTES, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED ||
            mprotect(pages + PAGE_BYTES, REGION_BYTES, PROT_READ | PROT_WRITE) != 0) {
            abort();
        }
        *region = pages + PAGE_BYTES;
    }
    return *region;
}

void runtime_touch(int array, long index)
{
    struct extent *extent = &extents[array];
    extent->first = index < extent->first ? index : extent->first;
    extent->last = index > extent->last ? index : extent->last;
}

void runtime_may_leave(void)
{
    if (--chances_left == 0) {
        longjmp(abandoned, 1);
    }
}

static void set_at_random(void *element, enum content content)
{
    switch (content) {
    case CONTENT_INTEGER:
        *(unsigned char *)element = (unsigned char)below(UCHAR_MAX + 1);
        break;
    case CONTENT_FLOAT:
        *(float *)element = (float)(below(2001) - 1000) / 999;
        break;
    case CONTENT_DOUBLE:
        *(double *)element = (double)(below(2001) - 1000) / 999;
        break;
    }
}

void runtime_disturb(void)
{
    long array = below(RUNTIME_ARRAYS);
    long element_bytes = (long)current->arrays[array].element_bytes;
    if (extents[array].bytes > 0) {
        long index = below((long)extents[array].bytes / element_bytes);
        set_at_random(extents[array].start + index * element_bytes, current->arrays[array].content);
    }
}

/* False if some array would be too large. */
static bool rehearse(const int *sizes, long chances)
{
    for (int array = 0; array < RUNTIME_ARRAYS; array++) {
        extents[array] = (struct extent){.first = LONG_MAX, .last = LONG_MIN};
    }
    chances_left = chances;
    if (setjmp(abandoned) == 0) {
        current->rehearse(sizes);
    }

    bool fits = true;
    for (int array = 0; array < RUNTIME_ARRAYS; array++) {
        struct extent *extent = &extents[array];
        if (extent->first > extent->last) {
            *extent = (struct extent){0};
            continue;
        }

        /* The pointer that the kernel is given lies within the array too. */
        runtime_touch(array, 0);
        extent->bytes =
            (size_t)(extent->last - extent->first + 1) * current->arrays[array].element_bytes;
        fits = fits && extent->bytes <= REGION_BYTES / RUNTIME_ARRAYS;
    }
    return fits;
}

/* Where in its region an array might start, given an earlier one of its family or else itself. */
static long propose_offset(int array, int other, bool stays_apart)
{
    long element_bytes = (long)current->arrays[array].element_bytes;
    long bytes = (long)extents[array].bytes;
    long other_bytes = (long)extents[other].bytes;
    long other_offset = other == array ? 0 : extents[other].start - region_of(other);
    long same_pointer = other_offset + extents[array].first * element_bytes -
                        extents[other].first * (long)current->arrays[other].element_bytes;
    long nudge = (below(9) - 4) * element_bytes;

    long offsets[] = {
        0,
        REGION_BYTES - bytes,
        other_offset + other_bytes,
        other_offset - bytes,
        below(REGION_BYTES),
        /* Those that follow are meant to overlap. */
        same_pointer,
        same_pointer + nudge,
        other_offset + other_bytes - element_bytes,
        other_offset - bytes + element_bytes,
        other_offset + below(other_bytes + 1),
    };
    long count = sizeof offsets / sizeof *offsets;
    return offsets[below(stays_apart ? count / 2 : count)];
}

static int earlier_relative(int array)
{
    int found = array;
    for (int earlier = 0; earlier < array; earlier++) {
        bool is_relative = current->arrays[earlier].family == current->arrays[array].family;
        found = is_relative && (found == array || below(2)) ? earlier : found;
    }
    return found;
}

static void place(int array, bool stays_apart)
{
    long offset = propose_offset(array, earlier_relative(array), stays_apart);
    long highest = REGION_BYTES - (long)extents[array].bytes;
    offset = offset < 0 ? 0 : offset;
    offset = offset > highest ? highest : offset;
    offset -= offset % (long)current->arrays[array].element_bytes;
    extents[array].start = region_of(array) + offset;
}

/* Visits each value in an array and its margins. */
static void visit(int array, void (*visitor)(void *, enum content))
{
    const struct array *shape = &current->arrays[array];
    long start = extents[array].start - region_of(array);
    long end = start + (long)extents[array].bytes + MARGIN_BYTES;
    long step = shape->content == CONTENT_INTEGER ? 1 : (long)shape->element_bytes;
    for (long offset = start - MARGIN_BYTES; offset < end; offset += step) {
        if (offset >= 0 && offset < REGION_BYTES) {
            visitor(region_of(array) + offset, shape->content);
        }
    }
}

static void observe(void *element, enum content content)
{
    double value = *(unsigned char *)element;
    value = content == CONTENT_FLOAT ? *(float *)element : value;
    value = content == CONTENT_DOUBLE ? *(double *)element : value;
    runtime_observe(runtime_bits(value));
}

static int array_count(void)
{
    int count = 0;
    while (count < RUNTIME_ARRAYS && current->arrays[count].element_bytes > 0) {
        count++;
    }
    return count;
}

static void run_placed(const int *sizes, long chances)
{
    void *pointers[RUNTIME_ARRAYS] = {0};
    bool stays_apart = below(2);
    for (int array = 0; array < array_count(); array++) {
        place(array, stays_apart);
        visit(array, set_at_random);
        pointers[array] = extents[array].start -
                          extents[array].first * (long)current->arrays[array].element_bytes;
    }

    chances_left = chances;
    if (setjmp(abandoned) == 0) {
        runtime_observe(current->run(pointers, sizes));
    }
    for (int array = 0; array < array_count(); array++) {
        visit(array, observe);
    }
}

void runtime_exercise(const struct kernel *kernel, uint64_t seed)
{
    current = kernel;
    state = seed;
    for (int run = 0; run < RUNS; run++) {
        int sizes[RUNTIME_SIZES];
        for (int index = 0; index < RUNTIME_SIZES; index++) {
            /* From -1, so that some loops are skipped; and small more often than large. */
            int largest = kernel->largest_sizes[index];
            sizes[index] = (int)below(below(3) ? largest + 2 : largest / 3 + 3) - 1;
        }

        long chances = 1 + below(below(2) ? MOST_CHANCES : MOST_CHANCES / 20);
        if (rehearse(sizes, chances)) {
            run_placed(sizes, chances);
        }
    }
    runtime_report(0);
}
