/* Formats diagnostics. Each is one write, so that the lines of parallel jobs do not mix. */
#include "common/message.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    MESSAGE_BYTES = 8192,
};

__attribute__((format(printf, 2, 0))) static void print(const char *severity, const char *format,
                                                        va_list arguments)
{
    char text[MESSAGE_BYTES];
    vsnprintf(text, sizeof text, format, arguments);
    fprintf(stderr, "%s: %s: %s\n", program_invocation_short_name, severity, text);
}

bool message_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print("error", format, arguments);
    va_end(arguments);
    return false;
}

void message_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print("warning", format, arguments);
    va_end(arguments);
}
