/*
 * The message of a handle's last failure. Its storage is fixed, so running out of memory can be
 * reported too; a longer message is cut short.
 */
#ifndef SUPPORT_DIAGNOSTIC_H
#define SUPPORT_DIAGNOSTIC_H

#include "support/common.h"

struct diagnostic {
    char message[2048];
};

void diagnostic_set(struct diagnostic *diagnostic, const char *format, ...) PRINTF_FORMAT(2, 3);
void diagnostic_append(struct diagnostic *diagnostic, const char *format, ...) PRINTF_FORMAT(2, 3);

/* Sets the message and yields `status`: `return FAIL(&handle->error, status, "why");`. */
#define FAIL(diagnostic, status, ...) (diagnostic_set(diagnostic, __VA_ARGS__), (status))

#endif
