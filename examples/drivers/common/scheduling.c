/* Calls the scheduler and passes its messages on. */
#include "common/scheduling.h"

#include "common/input.h"
#include "common/message.h"
#include "common/output.h"

#include <stdlib.h>

caif_assembly *scheduling_create(const caif_options *options)
{
    caif_assembly *assembly;
    caif_status status = caif_assembly_create(options, &assembly);
    if (status != CAIF_OK) {
        message_error("%s", caif_status_text(status));
    }
    return assembly;
}

static bool schedule_file(caif_assembly *assembly, const char *name, const char *path)
{
    char *text;
    size_t size_bytes;
    if (!input_read(path, &text, &size_bytes)) {
        return false;
    }

    caif_status status = caif_assembly_schedule(assembly, name, text, size_bytes);
    free(text);
    return status == CAIF_OK || message_error("%s", caif_assembly_error(assembly));
}

static void print_warnings(const caif_assembly *assembly)
{
    const char *warning;
    for (size_t index = 0; (warning = caif_assembly_warning(assembly, index)); index++) {
        message_warning("%s", warning);
    }
}

static bool write_result(const caif_assembly *assembly, const char *path)
{
    struct output output;
    if (!output_open(&output, path)) {
        return false;
    }

    size_t size_bytes;
    const char *text = caif_assembly_text(assembly, &size_bytes);
    fwrite(text, 1, size_bytes, output.stream);
    return output_commit(&output);
}

bool scheduling_run(caif_assembly *assembly, const char *name, const char *input_path,
                    const char *output_path)
{
    if (!schedule_file(assembly, name, input_path)) {
        return false;
    }
    print_warnings(assembly);
    return write_result(assembly, output_path);
}
