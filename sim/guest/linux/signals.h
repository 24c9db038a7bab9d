/*
 * A guest's signals. They come only from its own faults and calls, so they arrive at the same
 * instruction in every run. The host's signals play no part.
 */
#ifndef GUEST_LINUX_SIGNALS_H
#define GUEST_LINUX_SIGNALS_H

#include <signal.h>

#include "guest/memory.h"

_Static_assert(SIGBUS == 7 && SIGUSR1 == 10 && SIGCHLD == 17 && SIGSTOP == 19,
               "the host's names must stand for Linux's generic signal numbers");

struct guest;

enum {
    SIGNAL_COUNT = 64
};

/* RV64's struct sigaction. */
struct signal_action {
    uint64_t handler;
    uint64_t flags;
    uint64_t mask;
};

/* RV64's stack_t. */
struct signal_stack {
    uint64_t base;
    uint32_t flags;
    uint32_t padding;
    uint64_t bytes;
};

/* Zeroed, every signal has its default action. In a set, signal n is bit n - 1. */
struct signals {
    struct signal_action actions[SIGNAL_COUNT + 1];
    struct signal_stack alternate_stack;
    uint64_t blocked;
    uint64_t pending;
};

struct signal_cause {
    int number;
    int code;        /* si_code */
    uint64_t detail; /* A fault's address, or the sender's process and user. */
};

/* Maps the code that a handler returns to. False when memory runs out. */
bool signals_map_return_page(struct memory *memory);

/* Makes a signal pending. It is delivered when the current system call returns. */
void signal_send(struct signals *signals, int number);
void signals_deliver_pending(struct guest *guest);

/* Enters the program's handler. False if it has none, blocks the signal, or has no stack left. */
bool signal_catch(struct guest *guest, struct signal_cause cause);

#endif
