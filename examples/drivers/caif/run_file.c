#include "caif/run_file.h"

#include "common/input.h"
#include "common/message.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

enum {
    SCHEMA = 1,
    LIMIT_MIB = 256, /* Parsed JSON takes many times the room of its text. */
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* What people give by mistake, or NULL. */
static const char *recognize(const char *text)
{
    if (starts_with(text, ELFMAG)) {
        return "an executable or an object file";
    }
    bool is_ir = starts_with(text, BITCODE_MAGIC) || starts_with(text, "; ModuleID") ||
                 starts_with(text, "define ") || strstr(text, "\ndefine ");
    return is_ir ? "LLVM IR" : NULL;
}

static void explain(const char *path, const char *text, const json_error_t *error,
                    const char *block_advice)
{
    const char *kind = recognize(text);
    if (kind) {
        message_error("%s is %s, not a profile; " RUN_FILE_ADVICE, path, kind);
    } else if (strstr(text, "caif-profile")) {
        message_error("%s counts IR blocks: %s", path, block_advice);
    } else {
        message_error("%s:%d: not a profile: %s; " RUN_FILE_ADVICE, path, error->line, error->text);
    }
}

static bool is_usable(json_t *document, const char *path, const char *table)
{
    if (!json_is_array(run_file_table(document, table))) {
        return message_error("%s has no profile; " RUN_FILE_ADVICE, path);
    }
    return json_integer_value(json_object_get(document, "schema")) == SCHEMA ||
           message_error("%s does not have schema %d, which this version reads", path, SCHEMA);
}

json_t *run_file_table(json_t *document, const char *table)
{
    return json_object_get(json_object_get(document, "profile"), table);
}

json_t *run_file_load(const char *path, const char *table, const char *block_advice)
{
    char *text;
    size_t size_bytes;
    if (!input_read_within(LIMIT_MIB, path, &text, &size_bytes)) {
        return NULL;
    }

    size_t skipped = starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    json_error_t error;
    json_t *document = json_loadb(text + skipped, size_bytes - skipped, 0, &error);
    if (!document) {
        explain(path, text + skipped, &error, block_advice);
    } else if (!is_usable(document, path, table)) {
        json_decref(document);
        document = NULL;
    }
    free(text);
    return document;
}
