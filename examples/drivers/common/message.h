/* One-line diagnostics on stderr, under the name by which the program was started. */
#ifndef COMMON_MESSAGE_H
#define COMMON_MESSAGE_H

#include <stdbool.h>
#include <stdio.h>

/* Prints "program: error: ...". Returns false, so that a failing function can return the call. */
bool message_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints "program: warning: ...". */
void message_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints "program: note: ...". */
void message_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Puts '?' for each control character but newlines and tabs. */
void message_disarm(char *text);

/* Writes a user's text, such as a path or a symbol, with '?' for each control character. */
void message_quote(FILE *stream, const char *text);

#endif
