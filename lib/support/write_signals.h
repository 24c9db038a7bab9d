/*
 * A write to a closed pipe, or past the limit on file size, raises a signal in the calling thread,
 * even if part of it went through. That would end the host, so a library holds the signal back.
 */
#ifndef SUPPORT_WRITE_SIGNALS_H
#define SUPPORT_WRITE_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

static inline sigset_t write_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    return signals;
}

/* Returns the thread's old mask. */
static inline sigset_t write_signals_hold(void)
{
    sigset_t signals = write_signals();
    sigset_t old_mask;
    pthread_sigmask(SIG_BLOCK, &signals, &old_mask);
    return old_mask;
}

/* Takes the signal that a write raised, if it fell short, and returns its number or zero. */
static inline int write_signals_release(const sigset_t *old_mask, bool fell_short)
{
    sigset_t signals = write_signals();
    int number = fell_short ? sigtimedwait(&signals, NULL, &(struct timespec){0}) : 0;
    pthread_sigmask(SIG_SETMASK, old_mask, NULL);
    return number > 0 ? number : 0;
}

#endif
