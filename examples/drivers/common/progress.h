/*
 * A progress line on a terminal. It is drawn to the right of the cursor, which it does not move,
 * and erased before anything else is written, so even a guest's unfinished line stays whole.
 */
#ifndef COMMON_PROGRESS_H
#define COMMON_PROGRESS_H

#include <stdbool.h>

/* Zeroed, it shows nothing. */
struct progress {
    bool is_enabled;
    bool is_shown;
    double start_seconds;
    double due_seconds; /* When to draw next. */
};

/* Enables the line if stderr is a terminal that can erase it. */
void progress_start(struct progress *progress);

/* Since the start. */
double progress_seconds(const struct progress *progress);

/* Whether it is time to draw the line. It is cheap enough to ask often. */
bool progress_is_due(const struct progress *progress);

/* Draws the text, and the time so far. */
void progress_show(struct progress *progress, const char *text);

/* Erases the line, and keeps it away for a while. */
void progress_hide(struct progress *progress);

/* Hides it if a transfer through this descriptor may show on the terminal. */
void progress_make_way(struct progress *progress, int descriptor, bool is_write);

#endif
