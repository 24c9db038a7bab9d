/* The public face of rule suggestions. */
#include <inttypes.h>
#include <stdlib.h>

#include "api/rules.h"
#include "ise/suggest/ranking.h"
#include "riscv/encoding.h"
#include "support/sized.h"

/* Those of the simulator's default core. */
enum {
    DEFAULT_READ_PORTS = 3,
    DEFAULT_WRITE_PORTS = 2
};

struct caif_suggest {
    struct suggestion_request request;
    struct arena program_arena;
    VECTOR(struct executed_program) programs;

    struct arena ranking_arena;
    struct ranking ranking;
    const char *text; /* NULL without a ranking. */
    struct diagnostic error;
};

static caif_status refuse_arguments(caif_suggest *suggest, const char *missing)
{
    return suggest ? FAIL(&suggest->error, CAIF_ERROR_ARGUMENT, "no %s was given", missing)
                   : CAIF_ERROR_ARGUMENT;
}

caif_status caif_suggest_create(caif_suggest **suggest)
{
    if (!suggest) {
        return CAIF_ERROR_ARGUMENT;
    }
    *suggest = calloc(1, sizeof **suggest);
    if (!*suggest) {
        return CAIF_ERROR_MEMORY;
    }

    struct suggestion_request *request = &(*suggest)->request;
    rule_set_load_shipped(&request->base, SHIPPED_SET_DEFAULT);
    request->components = components_default();
    return caif_suggest_set_ports(*suggest, DEFAULT_READ_PORTS, DEFAULT_WRITE_PORTS);
}

void caif_suggest_destroy(caif_suggest *suggest)
{
    if (suggest) {
        arena_release(&suggest->program_arena);
        arena_release(&suggest->ranking_arena);
    }
    free(suggest);
}

const char *caif_suggest_error(const caif_suggest *suggest)
{
    return suggest ? suggest->error.message : "";
}

caif_status caif_suggest_set_base(caif_suggest *suggest, const caif_rules *rules)
{
    if (!suggest || !rules) {
        return refuse_arguments(suggest, "rule set");
    }
    suggest->request.base = rules->set;
    return CAIF_OK;
}

caif_status caif_suggest_set_ports(caif_suggest *suggest, uint32_t read_ports, uint32_t write_ports)
{
    if (!suggest) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (read_ports == 0 || write_ports == 0) {
        return FAIL(&suggest->error, CAIF_ERROR_OPTION,
                    "a core needs at least one read port and one write port");
    }
    suggest->request.read_ports = read_ports;
    suggest->request.write_ports = write_ports;
    return CAIF_OK;
}

caif_status caif_suggest_set_components(caif_suggest *suggest, const char *name, const char *text,
                                        size_t text_bytes)
{
    if (!suggest || !name || !text) {
        return refuse_arguments(suggest, name ? "text" : "name");
    }

    struct component_table table = components_default();
    if (!components_parse(&table, name, text, text_bytes, &suggest->error)) {
        return CAIF_ERROR_INVALID_COMPONENTS;
    }
    suggest->request.components = table;
    return CAIF_OK;
}

static struct riscv_instruction decode_or_barrier(uint32_t encoding)
{
    struct riscv_instruction instruction;
    if (riscv_decode(encoding, &instruction)) {
        return instruction;
    }
    return (struct riscv_instruction){.unit = RISCV_UNIT_SYSTEM,
                                      .length_bytes = riscv_is_compressed(encoding) ? 2 : 4,
                                      .destination = RISCV_DISCARD};
}

static caif_status refuse_for_memory(caif_suggest *suggest)
{
    suggest->program_arena.exhausted = false;
    return FAIL(&suggest->error, CAIF_ERROR_MEMORY, "out of memory");
}

static caif_status keep_program(caif_suggest *suggest, struct executed *instructions, size_t count)
{
    if (count == 0) {
        return FAIL(&suggest->error, CAIF_ERROR_INVALID_PROFILE, "no instruction was executed");
    }

    qsort(instructions, count, sizeof *instructions, executed_by_address);
    for (size_t index = 1; index < count; index++) {
        if (instructions[index].address == instructions[index - 1].address) {
            return FAIL(&suggest->error, CAIF_ERROR_INVALID_PROFILE,
                        "two instructions have the address 0x%" PRIx64,
                        instructions[index].address);
        }
    }

    struct executed_program program = {instructions, count};
    return VECTOR_PUSH(&suggest->program_arena, &suggest->programs, program)
               ? CAIF_OK
               : refuse_for_memory(suggest);
}

caif_status caif_suggest_add_program(caif_suggest *suggest, const uint64_t *addresses,
                                     const uint32_t *encodings, const uint64_t *executions,
                                     size_t count)
{
    if (!suggest || (count > 0 && (!addresses || !encodings || !executions))) {
        return refuse_arguments(suggest, "array");
    }
    struct executed *instructions =
        ARENA_NEW(&suggest->program_arena, struct executed, max_u64(count, 1));
    if (!instructions) {
        return refuse_for_memory(suggest);
    }

    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        if (executions[index] > 0) {
            instructions[kept++] = (struct executed){addresses[index], executions[index],
                                                     decode_or_barrier(encodings[index])};
        }
    }
    return keep_program(suggest, instructions, kept);
}

caif_status caif_suggest_rank(caif_suggest *suggest, size_t most_rules)
{
    if (!suggest) {
        return CAIF_ERROR_ARGUMENT;
    }
    if (suggest->programs.count == 0) {
        return FAIL(&suggest->error, CAIF_ERROR_STATE, "no program has been added");
    }

    struct arena *arena = &suggest->ranking_arena;
    arena_release(arena);
    struct executed_code code = {0};
    for (size_t index = 0; index < suggest->programs.count; index++) {
        executed_code_add(&code, arena, suggest->programs.items[index]);
    }

    suggest->request.most_rules = most_rules;
    rank_rules(&suggest->ranking, arena, &code, &suggest->request);
    suggest->text = rule_file_text(arena, &suggest->ranking, &suggest->request.base);
    return suggest->text ? CAIF_OK : refuse_for_memory(suggest);
}

size_t caif_suggest_count(const caif_suggest *suggest)
{
    return suggest && suggest->text ? suggest->ranking.count : 0;
}

caif_status caif_suggest_get_suggestion(const caif_suggest *suggest, size_t index,
                                        caif_suggestion *suggestion)
{
    if (index >= caif_suggest_count(suggest) || !sized_is_usable(suggestion)) {
        return CAIF_ERROR_ARGUMENT;
    }

    sized_write(suggestion, &suggest->ranking.rules[index], sizeof *suggestion);
    return CAIF_OK;
}

const char *caif_suggest_text(const caif_suggest *suggest)
{
    return suggest && suggest->text ? suggest->text : "";
}
