/* Builds text in a caller's buffer. Like snprintf, it cuts what does not fit and counts it all. */
#ifndef RULES_WRITER_H
#define RULES_WRITER_H

#include "support/common.h"

/* Zeroed, it only counts. */
struct writer {
    char *text;
    size_t text_bytes;
    size_t length;
};

void put(struct writer *writer, const char *format, ...) PRINTF_FORMAT(2, 3);

#endif
