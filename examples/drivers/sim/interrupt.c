#include "sim/interrupt.h"

#include <signal.h>
#include <stddef.h>
#include <time.h>

/* Tools such as timeout send one signal twice in quick succession. That is not yet insisting. */
enum {
    GRACE_SECONDS = 2
};

static const int signals[] = {SIGINT, SIGTERM};
static struct sigaction earlier_actions[sizeof signals / sizeof *signals];
static volatile sig_atomic_t first_signal;
static volatile time_t first_time;

static void on_signal(int number)
{
    if (first_signal == 0) {
        first_signal = number;
        first_time = time(NULL);
    } else if (time(NULL) - first_time >= GRACE_SECONDS) {
        sigaction(number, &earlier_actions[number == signals[0] ? 0 : 1], NULL);
        raise(number);
    }
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = on_signal};
    sigfillset(&action.sa_mask);

    /* A shell ignores Ctrl-C on behalf of its background jobs, and it stays so. */
    for (size_t index = 0; index < sizeof signals / sizeof *signals; index++) {
        if (sigaction(signals[index], NULL, &earlier_actions[index]) == 0 &&
            earlier_actions[index].sa_handler != SIG_IGN) {
            sigaction(signals[index], &action, NULL);
        }
    }
}

int interrupt_signal(void)
{
    return first_signal;
}
