#include "common/solutions.h"

enum {
    SCHEMA = 1
};

/* JSON's integers are signed here, and a cost saturates beyond them. */
static json_t *with_cost(json_t *object, const char *name, uint64_t cost)
{
    return json_with_count(object, name, cost < INT64_MAX ? cost : INT64_MAX);
}

static json_t *with_time(json_t *object, bool has_times, double seconds)
{
    return has_times ? json_with(object, "seconds", json_real(seconds)) : object;
}

static json_t *json_of_blocks(const caif_exact *exact, size_t function_index, bool has_times)
{
    json_t *blocks = json_array();
    caif_exact_block block = {.size = sizeof block};
    for (size_t index = 0; caif_exact_get_block(exact, function_index, index, &block) == CAIF_OK;
         index++) {
        json_t *object = json_with_count(json_object(), "weight", block.weight);
        object = json_with_count(object, "instructions", block.instructions);
        object = with_cost(object, "cost_heuristic", block.cost_heuristic);
        object = with_cost(object, "cost_after", block.cost_after);
        object = with_cost(object, "local_bound", block.local_bound);
        blocks = json_followed_by(blocks, with_time(object, has_times, block.seconds));
    }
    return blocks;
}

static json_t *json_of_function(const caif_exact_function *function)
{
    json_t *object = json_with(json_object(), "name", json_of_name(function->name));
    object = json_with(object, "status", json_string(caif_outcome_name(function->outcome)));
    if (function->reason) {
        object = json_with(object, "reason", json_of_name(function->reason));
    }
    object = with_cost(object, "cost_before", function->cost_before);
    object = with_cost(object, "cost_heuristic", function->cost_heuristic);
    object = with_cost(object, "cost_after", function->cost_after);
    object = with_cost(object, "lower_bound", function->lower_bound);
    object = json_with_count(object, "instructions", function->instructions);
    return json_with_count(object, "work", function->work);
}

json_t *solutions_append(json_t *functions, const caif_exact *exact, const char *source,
                         bool has_times)
{
    caif_exact_function function = {.size = sizeof function};
    for (size_t index = 0; caif_exact_get_function(exact, index, &function) == CAIF_OK; index++) {
        json_t *object = with_time(json_of_function(&function), has_times, function.seconds);
        if (source) {
            object = json_with(object, "source", json_of_name(source));
        }
        object = json_with(object, "blocks", json_of_blocks(exact, index, has_times));
        functions = json_followed_by(functions, object);
    }
    return functions;
}

json_t *solutions_document(json_t *functions)
{
    return json_with(json_with_count(json_object(), "schema", SCHEMA), "functions", functions);
}
