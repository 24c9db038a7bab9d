/* The assembly scheduler's handle, which the exact solver borrows. */
#ifndef API_ASSEMBLY_H
#define API_ASSEMBLY_H

#include "machine/text/run.h"
#include "options/settings.h"

struct caif_assembly {
    struct settings settings;
    struct promises promises;
    struct arena arena; /* Of the promises. */
    struct text_report report;
    struct diagnostic error;
};

/* Like names_intern(), but it copies a caller's symbol. */
void *assembly_intern(struct arena *arena, struct names *names, const char *symbol,
                      size_t record_bytes);

/* A caller's file, not yet checked. */
struct assembly_input {
    const char *name;
    const char *text;
    size_t text_bytes;
    bool is_own_text; /* It is the last run's output, which has been freed by now. */
};

/* Describes a run on the input, under the handle's options and promises. */
caif_status assembly_make_request(const caif_assembly *assembly, struct assembly_input input,
                                  struct text_request *request, struct diagnostic *error);

#endif
