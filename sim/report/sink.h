/*
 * Buffered text for a host's descriptor. Unlike a stream of the C library, it never lets a closed
 * pipe or a limit on file size raise a signal in the host.
 */
#ifndef REPORT_SINK_H
#define REPORT_SINK_H

#include "support/common.h"

enum {
    SINK_BYTES = 16 * 1024,
    SINK_PIECE_BYTES = 1024, /* Longer than the text of any one sink_put(). */
};

struct sink {
    int descriptor;
    int failure; /* The first error number. After it nothing is written. */
    size_t length;
    char text[SINK_BYTES];
};

void sink_put(struct sink *sink, const char *format, ...) PRINTF_FORMAT(2, 3);

/* Writes the rest, closes the descriptor, and returns the first error number or zero. */
int sink_close(struct sink *sink);

#endif
