/*
 * What the random kernels of examples/study/random_kernels.py stand on. It is a translation unit
 * of its own, built without CAIF, so a compiler learns nothing about sizes, places or callbacks.
 */
#ifndef WORKLOADS_RANDOM_RUNTIME_H
#define WORKLOADS_RANDOM_RUNTIME_H

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RUNTIME_ARRAYS = 4,
    RUNTIME_SIZES = 4,
};

enum content {
    CONTENT_INTEGER,
    CONTENT_FLOAT,
    CONTENT_DOUBLE,
};

struct array {
    size_t element_bytes; /* Zero if the kernel has no such array. */
    enum content content;
    int family; /* Only arrays of one family may overlap. */
};

struct kernel {
    struct array arrays[RUNTIME_ARRAYS];
    int largest_sizes[RUNTIME_SIZES];

    /* Goes through the kernel's loops, and gives runtime_touch each element that it may access. */
    void (*rehearse)(const int *sizes);
    uint64_t (*run)(void *const *arrays, const int *sizes);
};

/*
 * Runs a kernel on many sizes, with arrays that overlap, touch or end at an unmapped page.
 * Prints a checksum of all that it did.
 */
void runtime_exercise(const struct kernel *kernel, uint64_t seed);

void runtime_touch(int array, long index);

/* Changes an element of an array that the running kernel accesses. */
void runtime_disturb(void);

/* Once in a while, abandons the running kernel or its rehearsal. */
void runtime_may_leave(void);

/* What a function of guarded loads is given. Every array lies against a page that it must not
 * touch. */
struct terrain {
    void *array; /* Null, perhaps, if it is empty. */
    long count;
    long index;  /* Small, but not always within the array. */
    void *maybe; /* Four elements, or null. */
    void *sure;  /* Four elements, and `spare` more. */
    long spare;
    void *doomed; /* Four elements, until runtime_may_unmap says otherwise. */
    void *any;    /* Four elements, which may lie in `array`, `maybe` or `sure`. */
    uint64_t x, y;
};

/* Runs a function on many terrains, and prints a checksum of all that it did. */
void runtime_survey(uint64_t (*run)(const struct terrain *), size_t element_bytes, uint64_t seed);

/* Unmaps `doomed` for some values of `chance`. Returns whether it is still there. */
int runtime_may_unmap(void *doomed, uint64_t chance);

/* Adds a value, or some memory, to the checksum. */
void runtime_observe(uint64_t value);
void runtime_observe_memory(const void *memory, size_t bytes);

/* A number's bits, which are the same for every NaN. */
uint64_t runtime_bits(double value);

/* Prints the checksum, and ends the program if `condition` is not zero. */
void runtime_report(int condition);

/* Each returns its argument. */
void *runtime_launder(void *pointer);
uint64_t runtime_opaque(uint64_t value);

/* Holds a pointer where no analysis of the caller can see it. */
void runtime_keep(uint64_t *pointer);
uint64_t *runtime_kept(void);
void runtime_write_kept(void);

/* Each calls `function`, the second in another thread that it waits for. */
void runtime_call_back(void (*function)(uint64_t *), uint64_t *pointer);
void runtime_call_in_thread(void (*function)(uint64_t *), uint64_t *pointer);

#endif
