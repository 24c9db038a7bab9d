/* Formats diagnostics. Each is one write, so that the lines of parallel jobs do not mix. */
#include "common/message.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

enum {
    MESSAGE_BYTES = 8192,
};

/* The length of the control character that starts the text, in ASCII or UTF-8; 0 if none does. */
static size_t control_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] < 0xa0) {
        return 2;
    }
    return bytes[0] < ' ' || bytes[0] == 0x7f;
}

void message_quote(FILE *stream, const char *text)
{
    while (*text != '\0') {
        size_t length = control_length(text);
        fputc(length > 0 ? '?' : *text, stream);
        text += length > 0 ? length : 1;
    }
}

/* A message may hold the user's text, which must not steer the terminal. */
void message_disarm(char *text)
{
    for (; *text != '\0'; text++) {
        if (*text != '\n' && *text != '\t') {
            memset(text, '?', control_length(text));
        }
    }
}

__attribute__((format(printf, 2, 0))) static void print(const char *severity, const char *format,
                                                        va_list arguments)
{
    char text[MESSAGE_BYTES];
    vsnprintf(text, sizeof text, format, arguments);
    message_disarm(text);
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

void message_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print("note", format, arguments);
    va_end(arguments);
}
