/* Turns Ctrl-C and SIGTERM into a wish to stop, so that the results so far can be written. */
#ifndef SIM_INTERRUPT_H
#define SIM_INTERRUPT_H

enum {
    EXIT_SIGNAL_BASE = 128
};

/*
 * From here on, either signal breaks off a blocking call. Open the output files first: if the user
 * insists, the signal goes to the handler that removes their drafts.
 */
void interrupt_catch(void);

/* The first signal that came, or 0. */
int interrupt_signal(void);

#endif
