#include "caif/suggest_profile.h"

#include "caif/run_file.h"
#include "common/message.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

struct columns {
    uint64_t *addresses;
    uint32_t *encodings;
    uint64_t *executions;
};

static bool read_row(json_t *row, const struct columns *columns, size_t index)
{
    const char *pc;
    json_int_t encoding;
    json_int_t executions;
    if (json_unpack(row, "{s:s, s:I, s:I}", "pc", &pc, "encoding", &encoding, "instructions",
                    &executions) != 0) {
        return false;
    }

    char *rest;
    errno = 0;
    columns->addresses[index] = strtoull(pc, &rest, 16);
    columns->encodings[index] = (uint32_t)encoding;
    columns->executions[index] = (uint64_t)executions;
    return isxdigit((unsigned char)*pc) && *rest == '\0' && errno == 0 && encoding >= 0 &&
           encoding <= UINT32_MAX && executions >= 0;
}

static void warn_if_cut_short(json_t *document, const char *path, double listed)
{
    json_t *coverage = json_object_get(document, "coverage");
    double measured = json_number_value(json_object_get(coverage, "measured_instructions"));
    if (listed < measured) {
        message_warning("%s lists only %.0f of %.0f executed instructions, so the shares are too "
                        "high; run without --profile-rows",
                        path, listed, measured);
    }
}

static bool pass_rows(caif_suggest *suggest, const char *path, json_t *document,
                      const struct columns *columns)
{
    json_t *rows = run_file_table(document, "instructions");
    double listed = 0;
    for (size_t index = 0; index < json_array_size(rows); index++) {
        if (!read_row(json_array_get(rows, index), columns, index)) {
            return message_error("%s: instruction %zu lacks a sound pc, encoding or count; "
                                 "this version's " RUN_FILE_ADVICE " that has them",
                                 path, index + 1);
        }
        listed += (double)columns->executions[index];
    }

    if (caif_suggest_add_program(suggest, columns->addresses, columns->encodings,
                                 columns->executions, json_array_size(rows)) != CAIF_OK) {
        return message_error("%s: %s", path, caif_suggest_error(suggest));
    }
    warn_if_cut_short(document, path, listed);
    return true;
}

bool suggest_read_profile(caif_suggest *suggest, const char *path)
{
    json_t *document = run_file_load(path, "instructions",
                                     "rules need a profile of instructions, and " RUN_FILE_ADVICE);
    if (!document) {
        return false;
    }

    size_t room = json_array_size(run_file_table(document, "instructions")) + 1;
    struct columns columns = {calloc(room, sizeof(uint64_t)), calloc(room, sizeof(uint32_t)),
                              calloc(room, sizeof(uint64_t))};
    bool done = columns.addresses && columns.encodings && columns.executions
                    ? pass_rows(suggest, path, document, &columns)
                    : message_error("out of memory");
    free(columns.addresses);
    free(columns.encodings);
    free(columns.executions);
    json_decref(document);
    return done;
}
