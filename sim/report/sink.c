#include "report/sink.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "support/write_signals.h"

static void flush(struct sink *sink)
{
    sigset_t old_mask = write_signals_hold();
    for (size_t done = 0; done < sink->length && sink->failure == 0;) {
        ssize_t written = write(sink->descriptor, sink->text + done, sink->length - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            sink->failure = errno;
        }
    }
    write_signals_release(&old_mask, sink->failure != 0);
    sink->length = 0;
}

void sink_put(struct sink *sink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(sink->text + sink->length, SINK_PIECE_BYTES, format, arguments);
    va_end(arguments);

    sink->length += min_u64((size_t)length, SINK_PIECE_BYTES - 1);
    if (sink->length > SINK_BYTES - SINK_PIECE_BYTES) {
        flush(sink);
    }
}

int sink_close(struct sink *sink)
{
    flush(sink);
    if (close(sink->descriptor) != 0 && sink->failure == 0) {
        sink->failure = errno;
    }
    return sink->failure;
}
