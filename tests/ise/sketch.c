#include "ise/sketch.h"

#include "support/writer.h"

#include <check.h>
#include <ctype.h>
#include <string.h>

/* Check's assertions are slow even when they hold. */
#define REQUIRE(condition) ((condition) ? (void)0 : ck_abort_msg("sketch: not " #condition))

enum {
    RANDOM_KINDS = 7,
    STATEMENT_BYTES = 96,
};

static const struct kind {
    const char *text;
    enum role role;
    uint32_t operand_count; /* In random blocks. */
    bool is_commutative;
    struct component cost;
} kinds[] = {
    {"add", ROLE_OPERATION, 2, true, {1, 500, 1000}},
    {"mul", ROLE_OPERATION, 2, true, {2, 1400, 8000}},
    {"sub", ROLE_OPERATION, 2, false, {1, 500, 1000}},
    {"xor", ROLE_OPERATION, 2, true, {1, 100, 200}},
    {"not", ROLE_OPERATION, 1, false, {1, 100, 200}},
    {"select", ROLE_OPERATION, 3, false, {1, 300, 500}},
    {"shl", ROLE_OPERATION, 2, false, {1, 300, 500}},
    {"load", ROLE_FIXED, 1, false, {1, 0, 0}},
    {"store", ROLE_FIXED, 2, false, {1, 0, 0}},
    {"call", ROLE_FIXED, 2, false, {1, 0, 0}},
    {"and", ROLE_OPERATION, 2, true, {1, 100, 200}},
    {"or", ROLE_OPERATION, 2, true, {1, 100, 200}},
};

static const char *const types[] = {"i32", "i64"};

struct builder {
    struct sketch *sketch;
    VECTOR(struct flow_node) nodes;
};

static const struct label *label_of(struct sketch *sketch, const struct kind *kind,
                                    const char *name)
{
    const char *text = kind->role == ROLE_FIXED ? "fixed" : kind->text;
    uint32_t type_number = name && name[0] == '_';
    for (size_t index = 0; index < sketch->labels.count; index++) {
        const struct label *label = sketch->labels.items[index];
        if (label->type_number == type_number && strcmp(label->text, text) == 0) {
            return label;
        }
    }

    struct label *label = ARENA_NEW(&sketch->arena, struct label, 1);
    REQUIRE(label && VECTOR_PUSH(&sketch->arena, &sketch->labels, label));
    *label = (struct label){.number = sketch->labels.count - 1,
                            .text = text,
                            .type = types[type_number],
                            .type_number = type_number,
                            .is_commutative = kind->is_commutative,
                            .delay_millicycles = kind->cost.delay_millicycles,
                            .area_milliadders = kind->cost.area_milliadders};
    return label;
}

static struct flow_node *add_node(struct builder *builder, const struct kind *kind, char *name)
{
    struct flow_node node = {.role = kind->role,
                             .label = label_of(builder->sketch, kind, name),
                             .software_cycles = kind->cost.software_cycles,
                             .value = name};
    REQUIRE(VECTOR_PUSH(&builder->sketch->arena, &builder->nodes, node));
    return &builder->nodes.items[builder->nodes.count - 1];
}

/* The latest node of that name, or `count`. */
static uint32_t search(const struct flow_node *nodes, uint32_t count, const char *name)
{
    for (uint32_t position = count; position-- > 0;) {
        if (nodes[position].value && strcmp(nodes[position].value, name) == 0) {
            return position;
        }
    }
    return count;
}

static uint32_t node_called(struct builder *builder, char *name)
{
    uint32_t position = search(builder->nodes.items, builder->nodes.count, name);
    if (position == builder->nodes.count) {
        struct kind constant = {.text = name, .role = ROLE_CONSTANT};
        struct kind input = {.text = "input", .role = ROLE_INPUT};
        add_node(builder, isdigit((unsigned char)name[0]) ? &constant : &input, name);
    }
    return position;
}

static char *next_word(char **rest)
{
    return strtok_r(NULL, " ,=\n", rest);
}

/* Reads names up to the word "after" or the end of the statement. */
static struct node_set read_nodes(struct builder *builder, char **rest)
{
    VECTOR(uint32_t) nodes = {0};
    for (char *word; (word = next_word(rest)) && strcmp(word, "after") != 0;) {
        REQUIRE(VECTOR_PUSH(&builder->sketch->arena, &nodes, node_called(builder, word)));
    }
    return (struct node_set){nodes.items, nodes.count};
}

static void read_statement(struct builder *builder, char *rest)
{
    char *name = strchr(rest, '=') ? next_word(&rest) : NULL;
    const char *verb = next_word(&rest);
    if (!verb) {
        return;
    }

    struct node_set operands = read_nodes(builder, &rest);
    if (strcmp(verb, "keep") == 0) {
        for (uint32_t index = 0; index < operands.count; index++) {
            builder->nodes.items[operands.items[index]].is_live_out = true;
        }
        return;
    }

    struct node_set follows = read_nodes(builder, &rest);
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        if (strcmp(kinds[index].text, verb) == 0) {
            struct flow_node *node = add_node(builder, &kinds[index], name);
            node->operands = operands;
            node->follows = follows;
            return;
        }
    }
    ck_abort_msg("sketch: unknown operation '%s'", verb);
}

struct flow_block *sketch_block(struct sketch *sketch, double weight, const char *text)
{
    struct builder builder = {.sketch = sketch};
    char *rest = arena_copy_text(&sketch->arena, text, strlen(text));
    REQUIRE(rest);
    for (char *statement; (statement = strtok_r(NULL, ";", &rest));) {
        read_statement(&builder, statement);
    }

    struct flow_block block = {.nodes = builder.nodes.items,
                               .node_count = builder.nodes.count,
                               .weight = weight,
                               .function_name = "sketch",
                               .name = "block"};
    REQUIRE(graph_link(&block, &sketch->arena));
    REQUIRE(VECTOR_PUSH(&sketch->arena, &sketch->program.blocks, block));
    return &sketch->program.blocks.items[sketch->program.blocks.count - 1];
}

uint32_t sketch_draw(uint64_t *state, uint32_t bound)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(((*state ^ *state << 21) >> 32) % bound);
}

struct generator {
    const struct sketch_shape *shape;
    uint64_t state;
    struct writer writer;
};

static bool happens(struct generator *generator, uint32_t percent)
{
    return sketch_draw(&generator->state, 100) < percent;
}

/* The inputs have the first numbers. A value's type depends only on its number. */
static void put_value(struct generator *generator, uint32_t number)
{
    uint64_t state = number;
    bool is_wide = sketch_draw(&state, 100) < generator->shape->wide_percent;
    put(&generator->writer, " %sv%u", is_wide ? "_" : "", number);
}

static void put_statement(struct generator *generator, uint32_t number)
{
    const struct sketch_shape *shape = generator->shape;
    uint64_t *state = &generator->state;
    const struct kind *kind = happens(generator, shape->fixed_percent)
                                  ? &kinds[RANDOM_KINDS + sketch_draw(state, 3)]
                                  : &kinds[sketch_draw(state, shape->kinds)];
    put_value(generator, number);
    put(&generator->writer, " = %s", kind->text);

    uint32_t reach = shape->reach > 0 ? min_u64(shape->reach, number) : number;
    for (uint32_t index = 0; index < kind->operand_count; index++) {
        if (index > 0 && happens(generator, shape->constant_percent)) {
            put(&generator->writer, " %u", 1 + sketch_draw(state, 3));
        } else {
            put_value(generator, number - 1 - sketch_draw(state, reach));
        }
    }

    if (number > shape->inputs && happens(generator, shape->order_percent)) {
        put(&generator->writer, " after");
        reach = min_u64(reach, number - shape->inputs);
        put_value(generator, number - 1 - sketch_draw(state, reach));
    }
    put(&generator->writer, ";");
}

struct flow_block *sketch_random_block(struct sketch *sketch, double weight, uint64_t seed,
                                       const struct sketch_shape *shape)
{
    REQUIRE(shape->inputs > 0 && shape->kinds > 0 && shape->kinds <= RANDOM_KINDS);
    size_t text_bytes = ((size_t)shape->statements + 1) * STATEMENT_BYTES;
    struct generator generator = {
        shape, seed, {ARENA_NEW(&sketch->arena, char, text_bytes), text_bytes, 0}};
    REQUIRE(generator.writer.text);
    for (uint32_t index = 0; index < shape->statements; index++) {
        put_statement(&generator, shape->inputs + index);
    }

    struct flow_block *block = sketch_block(sketch, weight, generator.writer.text);
    for (uint32_t position = 0; position < block->node_count; position++) {
        struct flow_node *node = &block->nodes[position];
        node->is_live_out = node->role == ROLE_OPERATION &&
                            (node->users.count == 0 || happens(&generator, shape->live_percent));
    }
    return block;
}

uint32_t sketch_find(const struct flow_block *block, const char *name)
{
    uint32_t position = search(block->nodes, block->node_count, name);
    REQUIRE(position < block->node_count);
    return position;
}

void sketch_release(struct sketch *sketch)
{
    arena_release(&sketch->arena);
    *sketch = (struct sketch){0};
}
