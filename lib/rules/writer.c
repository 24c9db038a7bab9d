#include "rules/writer.h"

#include <stdarg.h>
#include <stdio.h>

void put(struct writer *writer, const char *format, ...)
{
    size_t room_bytes = writer->text_bytes - min_u64(writer->length, writer->text_bytes);
    va_list arguments;
    va_start(arguments, format);
    int length =
        vsnprintf(room_bytes ? writer->text + writer->length : NULL, room_bytes, format, arguments);
    va_end(arguments);
    writer->length += (size_t)length;
}
