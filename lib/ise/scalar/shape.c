#include "ise/scalar/shape.h"

enum {
    COLOURING_ROUNDS = 2 /* The second tells each step who else reads its inputs. */
};

static uint64_t key_of(enum wire_kind kind, const struct label *label)
{
    return (uint64_t)(kind == WIRE_INPUT ? label->type_number : label->number) << 3 | kind << 1;
}

/* Wired constants of one value are one vertex. */
static uint32_t leaf_for(struct shape *shape, const struct flow_block *block, uint32_t node,
                         enum wire_kind kind)
{
    uint64_t key = key_of(kind, block->nodes[node].label);
    for (uint32_t index = shape->step_count; index < shape->vertex_count; index++) {
        const struct vertex *leaf = &shape->vertices[index];
        if (leaf->key == key && (kind == WIRE_CONSTANT || leaf->node == node)) {
            return index;
        }
    }

    shape->input_count += kind == WIRE_INPUT;
    shape->vertices[shape->vertex_count] = (struct vertex){.key = key, .node = node, .kind = kind};
    return shape->vertex_count++;
}

static uint32_t operand_vertex(struct shape *shape, const struct flow_block *block, uint32_t step,
                               uint32_t operand, bool reads_constants)
{
    if (block->nodes[operand].role == ROLE_CONSTANT) {
        shape->has_constants = true;
        return leaf_for(shape, block, operand, reads_constants ? WIRE_INPUT : WIRE_CONSTANT);
    }

    for (uint32_t earlier = 0; earlier < step && shape->vertices[earlier].node <= operand;
         earlier++) {
        if (shape->vertices[earlier].node == operand) {
            return earlier;
        }
    }
    return leaf_for(shape, block, operand, WIRE_INPUT);
}

static void find_outputs(struct shape *shape, const struct flow_block *block)
{
    uint32_t users[MOST_STEPS] = {0}; /* For each step, a bit for each step. */
    for (uint32_t step = shape->step_count; step-- > 0;) {
        struct vertex *vertex = &shape->vertices[step];
        const struct flow_node *node = &block->nodes[vertex->node];
        vertex->is_output = node->is_live_out || users[step] == 0 ||
                            (uint32_t)__builtin_popcount(users[step]) < node->users.count;
        vertex->key |= vertex->is_output;

        for (uint32_t index = 0; index < vertex->operand_count; index++) {
            if (vertex->operands[index] < shape->step_count) {
                users[vertex->operands[index]] |= UINT32_C(1) << step;
            }
        }
    }
}

static void find_costs(struct shape *shape, const struct flow_block *block)
{
    uint32_t ready_millicycles[MOST_STEPS];
    shape->software_cycles = 0;
    shape->delay_millicycles = 0;
    shape->area_milliadders = 0;

    for (uint32_t step = 0; step < shape->step_count; step++) {
        const struct vertex *vertex = &shape->vertices[step];
        const struct flow_node *node = &block->nodes[vertex->node];
        uint64_t start = 0;
        for (uint32_t index = 0; index < vertex->operand_count; index++) {
            if (vertex->operands[index] < step) {
                start = max_u64(start, ready_millicycles[vertex->operands[index]]);
            }
        }
        ready_millicycles[step] = min_u64(start + node->label->delay_millicycles, UINT32_MAX);
        shape->delay_millicycles = max_u64(shape->delay_millicycles, ready_millicycles[step]);
        shape->software_cycles += node->software_cycles;
        shape->area_milliadders += node->label->area_milliadders;
    }
    shape->latency_cycles = max_u64(((uint64_t)shape->delay_millicycles + MILLI - 1) / MILLI, 1);
}

void shape_describe(struct shape *shape, const struct flow_block *block, const uint32_t *members,
                    uint32_t member_count, bool reads_constants)
{
    shape->step_count = member_count;
    shape->vertex_count = member_count;
    shape->input_count = 0;
    shape->has_constants = false;

    for (uint32_t step = 0; step < member_count; step++) {
        const struct flow_node *node = &block->nodes[members[step]];
        shape->vertices[step] = (struct vertex){.key = key_of(WIRE_STEP, node->label),
                                                .node = members[step],
                                                .kind = WIRE_STEP,
                                                .is_commutative = node->label->is_commutative &&
                                                                  node->operands.count >= 2,
                                                .operand_count = node->operands.count};
        for (uint32_t index = 0; index < node->operands.count; index++) {
            shape->vertices[step].operands[index] =
                operand_vertex(shape, block, step, node->operands.items[index], reads_constants);
        }
    }
    find_outputs(shape, block);
    find_costs(shape, block);
}

static uint64_t mix(uint64_t value)
{
    value = (value ^ value >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return value ^ value >> 29;
}

/* Commutative operands share a slot, and sums hide their order. */
static uint64_t slot_of(const struct vertex *vertex, uint32_t index)
{
    return vertex->is_commutative && index == 1 ? 1 : index + 1;
}

/* Colours flow from operands to users, and back. */
static void refine(struct shape *shape)
{
    for (uint32_t step = 0; step < shape->step_count; step++) {
        struct vertex *vertex = &shape->vertices[step];
        uint64_t sum = vertex->colour;
        for (uint32_t index = 0; index < vertex->operand_count; index++) {
            sum += mix(shape->vertices[vertex->operands[index]].colour + slot_of(vertex, index));
        }
        vertex->colour = mix(sum);
    }

    for (uint32_t step = shape->step_count; step-- > 0;) {
        const struct vertex *vertex = &shape->vertices[step];
        for (uint32_t index = 0; index < vertex->operand_count; index++) {
            shape->vertices[vertex->operands[index]].colour +=
                mix(vertex->colour - slot_of(vertex, index));
        }
    }
}

uint64_t shape_hash(struct shape *shape)
{
    for (uint32_t index = 0; index < shape->vertex_count; index++) {
        shape->vertices[index].colour = mix(mix(~shape->vertices[index].key));
    }
    for (uint32_t round = 0; round < COLOURING_ROUNDS; round++) {
        refine(shape);
    }

    uint64_t hash = 0;
    for (uint32_t step = 0; step < shape->step_count; step++) {
        hash += mix(shape->vertices[step].colour);
    }
    return hash;
}
