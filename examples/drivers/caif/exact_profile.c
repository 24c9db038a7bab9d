#include "caif/exact_profile.h"

#include "caif/run_file.h"
#include "common/message.h"
#include "common/solving.h"

#include <stdlib.h>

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
                    ? solving_check(exact, caif_exact_add_runs(exact, name, runs, count))
                    : message_error("%s: function %zu lacks its name or its stretches' counts",
                                    path, index + 1);
    free(runs);
    return done;
}

bool exact_read_profile(caif_exact *exact, const char *path)
{
    json_t *document = run_file_load(path, "functions",
                                     "give it to caif-cc -S -fcaif-profile-use, which leaves the "
                                     "counts in the assembly");
    json_t *rows = run_file_table(document, "functions");
    bool done = document != NULL;
    for (size_t index = 0; done && index < json_array_size(rows); index++) {
        done = pass_function(exact, path, json_array_get(rows, index), index);
    }
    json_decref(document);
    return done;
}
