#include "support/writer.h"

#include <inttypes.h>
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

void put_quoted(struct writer *writer, const char *text)
{
    put(writer, "\"");
    for (; *text; text++) {
        unsigned char letter = (unsigned char)*text;
        bool is_plain = letter >= ' ' && letter != 0x7f && letter != '"' && letter != '\\';
        put(writer, is_plain ? "%c" : "\\%02X", letter);
    }
    put(writer, "\"");
}

void put_decimal(struct writer *writer, double number)
{
    enum {
        PLACES = 6,
        MILLION = 1000000,
    };
    uint64_t millionths = (uint64_t)(number * 2 * MILLION + 1) / 2;
    put(writer, "%" PRIu64, millionths / MILLION);

    int places = PLACES;
    uint64_t fraction = millionths % MILLION;
    for (; fraction != 0 && fraction % 10 == 0; fraction /= 10) {
        places--;
    }
    if (fraction != 0) {
        put(writer, ".%0*" PRIu64, places, fraction);
    }
}
