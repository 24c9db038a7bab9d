#include "support/diagnostic.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void diagnostic_set(struct diagnostic *diagnostic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(diagnostic->message, sizeof diagnostic->message, format, arguments);
    va_end(arguments);
}

void diagnostic_append(struct diagnostic *diagnostic, const char *format, ...)
{
    size_t used = strlen(diagnostic->message);

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(diagnostic->message + used, sizeof diagnostic->message - used, format, arguments);
    va_end(arguments);
}
