/* Reads the text of a profile. */
#ifndef PROFILE_READER_H
#define PROFILE_READER_H

#include "caif/status.h"
#include "profile/records.h"
#include "support/diagnostic.h"

/* Adds the counts in a text, which messages call `name`. A damaged text adds nothing. */
caif_status profile_read(struct records *records, const char *name, const char *text, size_t size,
                         struct diagnostic *error);

#endif
