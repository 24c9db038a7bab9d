/*
 * Public structures start with their size, so that a caller may have been compiled against an older
 * or a newer header. Only the bytes that both sides know are ever copied.
 */
#ifndef SUPPORT_SIZED_H
#define SUPPORT_SIZED_H

#include "support/common.h"

/* Whether a caller's structure is there, and has a size that some release could have given it. */
bool sized_is_usable(const void *theirs);

/* Fills in a usable structure, but for its size and any fields that this release lacks. */
void sized_write(void *theirs, const void *ours, size_t our_bytes);

/*
 * Copies a caller's structure, with zeros for the fields that it lacks. Fails if it is not usable,
 * or sets a field that this release lacks and so could not obey.
 */
bool sized_read(void *ours, size_t our_bytes, const void *theirs);

/* Ends the message of a sized_read() that failed. */
#define SIZED_READ_FAULT "is NULL, lacks its size, or sets a field of a later release"

#endif
