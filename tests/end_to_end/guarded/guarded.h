/*
 * Loads that are valid only under their tests. With LIE defined, each comes with a false promise
 * that lets it move, which shows that its test can fail.
 */
#ifndef GUARDED_GUARDED_H
#define GUARDED_GUARDED_H

#include <pthread.h>
#include <stdatomic.h>

#ifdef LIE
#define EITHER(truth, lie) (lie)
#define PROMISING(count) static count
#define HARMLESS __attribute__((pure))
#else
#define EITHER(truth, lie) (truth)
#define PROMISING(count)
#define HARMLESS
#endif

enum {
    PAGE_WORDS = 512
};

struct account {
    long is_open;
    long balance; /* Under a lock. */
};

extern struct account account;
extern pthread_mutex_t mutex;
extern atomic_int spinlock;

void show(long value);

/* Frees a block if told to. Returns whether it is still there. */
HARMLESS long release(long *block, long really);

/* Returns 1 once another thread has changed the balance. */
__attribute__((pure)) long await_writer(void);

void load_null(long *words, long is_present);
void load_past_end(long *words);
void load_before_start(long *words);
void load_from_hole(long *words);
void load_freed(long *words, long really, long *state);
void load_freed_parameter(long *words, long really, long *state);
void load_under_mutex(void);
void load_under_trylock(void);
void load_under_spinlock(void);

#endif
