/* Builds text in a caller's buffer. Like snprintf, it cuts what does not fit and counts it all. */
#ifndef SUPPORT_WRITER_H
#define SUPPORT_WRITER_H

#include "support/common.h"

/* Zeroed, it only counts. */
struct writer {
    char *text;
    size_t text_bytes;
    size_t length;
};

void put(struct writer *writer, const char *format, ...) PRINTF_FORMAT(2, 3);

/* A name in quotes, as scanner_quoted() reads it. */
void put_quoted(struct writer *writer, const char *text);

/* A number that is not negative, to six places at most, with a point whatever the locale. */
void put_decimal(struct writer *writer, double number);

#endif
