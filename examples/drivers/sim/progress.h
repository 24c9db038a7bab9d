/*
 * A progress line on a terminal. It is drawn to the right of the cursor, which it does not move,
 * and erased before anything else is written, so even a guest's unfinished line stays whole.
 */
#ifndef SIM_PROGRESS_H
#define SIM_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Zeroed, it shows nothing. */
struct progress {
    bool is_enabled;
    bool is_shown;
    double start_seconds;
    double due_seconds; /* When to draw next. */
};

/* Enables the line if stderr is a terminal that can erase it. */
void progress_start(struct progress *progress);

/* Call it often: it draws only when a line is due. `ipc` is NAN without timing. */
void progress_update(struct progress *progress, uint64_t instructions, double ipc);

/* Erases the line, and keeps it away for a while. */
void progress_hide(struct progress *progress);

/* Hides it if a transfer through this descriptor may show on the terminal. */
void progress_make_way(struct progress *progress, int descriptor, bool is_write);

#endif
