#include "sim/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/message.h"

/* JSON is Unicode, and a file's name need not be: in such a name, '?' stands for the odd bytes. */
static json_t *json_of_name(const char *name)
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

/* Sets "a.b" as the member b of the object a. Takes the value over. */
static bool set_nested(json_t *object, const char *name, json_t *value)
{
    const char *dot;
    while ((dot = strchr(name, '.')) != NULL) {
        size_t length = dot - name;
        if (!json_object_getn(object, name, length)) {
            json_object_setn_new(object, name, length, json_object());
        }
        object = json_object_getn(object, name, length);
        name = dot + 1;
    }
    return json_object_set_new(object, name, value) == 0;
}

static bool add_statistics(json_t *object, fusesim_core *core)
{
    fusesim_statistic_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_statistic_describe(index, &info) == FUSESIM_OK; index++) {
        double value = statistic(core, info.name);
        if (!isnan(value) &&
            !set_nested(object, info.name,
                        info.is_whole ? json_integer((json_int_t)value) : json_real(value))) {
            return false;
        }
    }
    return true;
}

static json_t *json_of_parameters(fusesim_config *config)
{
    json_t *object = json_object();
    fusesim_parameter_info info = {.size = sizeof info};
    for (size_t index = 0; fusesim_parameter_describe(index, &info) == FUSESIM_OK; index++) {
        uint64_t value = 0;
        fusesim_config_get(config, info.name, &value);
        json_t *member =
            info.choices ? json_string(info.choices[value]) : json_integer((json_int_t)value);
        if (json_object_set_new(object, info.name, member) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

json_t *json_of_run(const struct simulation *simulation, size_t core_index, fusesim_config *config)
{
    const char *mode = simulation->modes[core_index];
    json_t *run =
        json_pack("{s:i, s:o, s:s, s:i, s:i}", "schema", JSON_SCHEMA, "program",
                  json_of_name(simulation->program), "fusion", mode, "exit_code",
                  simulation->result.exit_code, "signal", simulation->result.signal_number);

    if (!add_statistics(run, simulation->cores[core_index]) ||
        fusesim_config_set(config, "fusion", mode) != FUSESIM_OK ||
        json_object_set_new(run, "parameters", json_of_parameters(config)) != 0) {
        json_decref(run);
        return NULL;
    }
    return run;
}

bool json_write(json_t *document, struct output *output)
{
    char *text = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(document);
    if (!text) {
        return message_error("out of memory");
    }

    fprintf(output->stream, "%s\n", text);
    free(text);
    return output_commit(output);
}
