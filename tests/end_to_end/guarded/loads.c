/* Each load is likely, and most have a partner above their branch. */
#include "guarded.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)

/* A promise of some words is also one that the pointer is not null, so the lie tests a flag. */
void load_null(long words[PROMISING(2)], long is_present)
{
    (void)is_present;
    if (LIKELY(EITHER(words, is_present))) {
        show(words[1]);
    }
}

void load_past_end(long words[PROMISING(2)])
{
    if (LIKELY(words[0] > 0)) {
        show(words[1]);
    }
}

void load_before_start(long words[PROMISING(2)])
{
    if (LIKELY(words[1] > 0)) {
        show(words[0]);
    }
}

void load_from_hole(long words[PROMISING(2)])
{
    if (LIKELY(words[0] + words[PAGE_WORDS + 1] > 0)) {
        show(words[1]);
    }
}

void load_freed(long *words, long really, long *state)
{
    long sum = words[0] + words[2];
    long is_there = release(words, really);
    *state = sum + is_there;
    if (LIKELY(is_there)) {
        show(words[1]);
    }
}

void load_freed_parameter(long words[static 2], long really, long *state)
{
    long is_there = release(words, really);
    *state = is_there;
    if (LIKELY(is_there)) {
        show(words[1]);
    }
}

void load_under_mutex(void)
{
    if (LIKELY(account.is_open) && EITHER(pthread_mutex_lock(&mutex) == 0, await_writer())) {
        show(account.balance);
        EITHER(pthread_mutex_unlock(&mutex), (void)0);
    }
}

void load_under_trylock(void)
{
    if (LIKELY(account.is_open)) {
        while (EITHER(pthread_mutex_trylock(&mutex) != 0, !await_writer())) {
        }
        show(account.balance);
        EITHER(pthread_mutex_unlock(&mutex), (void)0);
    }
}

void load_under_spinlock(void)
{
    if (LIKELY(account.is_open)) {
        while (
            EITHER(atomic_exchange_explicit(&spinlock, 1, memory_order_acquire), !await_writer())) {
        }
        show(account.balance);
    }
}
