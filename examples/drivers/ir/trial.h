/* Tries work on untrusted bytes in a child process, within bounds on its time, memory and stack. */
#ifndef IR_TRIAL_H
#define IR_TRIAL_H

#include <stdbool.h>
#include <stddef.h>

struct trial_input {
    const char *name;
    const char *bytes;
    size_t size_bytes;
};

/* What it prints and changes is lost. It passes by returning. */
typedef void trial_work(const struct trial_input *input);

/* False, with a message, if the work crashes, exceeds a bound or calls trial_fail(). */
bool trial_run(trial_work *work, const struct trial_input *input);

/* Ends the work. The first line of `reason` goes into the message. */
_Noreturn void trial_fail(const char *reason);

#endif
