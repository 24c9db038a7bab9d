#include "caif/exact_profile.h"

#include "common/input.h"
#include "common/json.h"
#include "common/message.h"
#include "common/solving.h"

#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define ADVICE "'fusesim run --profile --json FILE' writes one"

enum {
    SCHEMA = 1
};

static bool read_runs(json_t *stretches, uint64_t *runs)
{
    for (size_t index = 0; index < json_array_size(stretches); index++) {
        json_int_t first;
        json_int_t last;
        if (json_unpack(json_array_get(stretches, index), "[II!]", &first, &last) != 0 ||
            first < 0 || last < 0) {
            return false;
        }
        runs[2 * index] = (uint64_t)first;
        runs[2 * index + 1] = (uint64_t)last;
    }
    return json_is_array(stretches);
}

static bool pass_function(caif_exact *exact, const char *path, json_t *row, size_t index)
{
    const char *name = json_string_value(json_object_get(row, "function"));
    json_t *stretches = json_object_get(row, "stretches");
    size_t count = json_array_size(stretches);
    uint64_t *runs = calloc(2 * count + 1, sizeof *runs);
    if (!runs) {
        return message_error("out of memory");
    }

    bool done = name && read_runs(stretches, runs)
                    ? solving_check(exact, caif_exact_count(exact, name, runs, count))
                    : message_error("%s: function %zu lacks its name or its stretches' counts",
                                    path, index + 1);
    free(runs);
    return done;
}

static bool pass_functions(caif_exact *exact, const char *path, json_t *document)
{
    json_t *rows = json_object_get(json_object_get(document, "profile"), "functions");
    if (!json_is_array(rows)) {
        return message_error("%s has no profile; " ADVICE, path);
    }
    if (json_integer_value(json_object_get(document, "schema")) != SCHEMA) {
        return message_error("%s does not have schema %d, which this version reads", path, SCHEMA);
    }

    bool done = true;
    for (size_t index = 0; done && index < json_array_size(rows); index++) {
        done = pass_function(exact, path, json_array_get(rows, index), index);
    }
    return done;
}

bool exact_read_profile(caif_exact *exact, const char *path)
{
    char *text;
    size_t size_bytes;
    if (!input_read(path, &text, &size_bytes)) {
        return false;
    }

    size_t skipped =
        strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    json_error_t error;
    json_t *document = json_loadb(text + skipped, size_bytes - skipped, 0, &error);
    bool done =
        document ? pass_functions(exact, path, document)
        : strstr(text, "caif-profile")
            ? message_error("%s counts IR blocks: give it to caif-cc -S -fcaif-profile-use, "
                            "which leaves the counts in the assembly",
                            path)
            : message_error("%s:%d: not a profile: %s; " ADVICE, path, error.line, error.text);
    json_decref(document);
    free(text);
    return done;
}
