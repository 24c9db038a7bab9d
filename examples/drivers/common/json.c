#include "common/json.h"

#include <stdlib.h>
#include <string.h>

#include "common/message.h"

json_t *json_with(json_t *object, const char *name, json_t *value)
{
    if (json_object_set_new(object, name, value) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

json_t *json_followed_by(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

json_t *json_with_count(json_t *object, const char *name, uint64_t count)
{
    return json_with(object, name, json_integer((json_int_t)count));
}

json_t *json_of_name(const char *name)
{
    json_t *text = json_string(name);
    char *plain = text ? NULL : strdup(name);
    if (!plain) {
        return text;
    }

    for (char *letter = plain; *letter != '\0'; letter++) {
        if ((unsigned char)*letter > 0x7f) {
            *letter = '?';
        }
    }
    text = json_string(plain);
    free(plain);
    return text;
}

bool json_print(json_t *document, struct output *output)
{
    char *text = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(document);
    if (!text) {
        return message_error("out of memory");
    }

    fprintf(output->stream, "%s\n", text);
    free(text);
    return output_flush(output);
}

bool json_write(json_t *document, struct output *output)
{
    return json_print(document, output) && output_commit(output);
}
