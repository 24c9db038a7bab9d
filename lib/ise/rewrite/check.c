/*
 * Checks a selection against the data flow, trusting nothing that the search has said of it.
 * Each `_fault` function returns what is wrong, or NULL.
 */
#include "ise/rewrite.h"
#include "ise/rewrite/order.h"

struct checker {
    const struct scalar_selection *scalars;
    const struct flow_block *block;
    const struct instance **instance_of; /* For each node. */
    const struct simd_group **group_of;  /* For each node. */
};

static const char *wiring_fault(const struct custom_instruction *instruction)
{
    bool is_read[MOST_PORTS] = {0};
    for (uint32_t index = 0; index < instruction->step_count; index++) {
        const struct datapath_step *step = &instruction->steps[index];
        if (step->model->role != ROLE_OPERATION || step->model->operands.count > MOST_OPERANDS) {
            return "a step is no operation";
        }
        for (uint32_t operand = 0; operand < step->model->operands.count; operand++) {
            const struct wire *wire = &step->operands[operand];
            if (wire->kind == WIRE_INPUT && wire->index < instruction->input_count) {
                is_read[wire->index] = true;
            } else if (!(wire->kind == WIRE_STEP && wire->index < index) &&
                       !(wire->kind == WIRE_CONSTANT && wire->constant->role == ROLE_CONSTANT)) {
                return "a wire comes from no input, constant or earlier step";
            }
        }
    }

    for (uint32_t input = 0; input < instruction->input_count; input++) {
        if (!is_read[input]) {
            return "an input is never read";
        }
    }
    return NULL;
}

static uint32_t count_as_output(const struct custom_instruction *instruction, uint32_t step)
{
    uint32_t count = 0;
    for (uint32_t output = 0; output < instruction->output_count; output++) {
        count += instruction->outputs[output] == step;
    }
    return count;
}

static const char *instruction_fault(const struct custom_instruction *instruction,
                                     const struct scalar_limits *limits)
{
    if (instruction->step_count == 0 || instruction->step_count > MOST_STEPS) {
        return "an instruction has no steps, or too many";
    }
    if (instruction->input_count > min_u64(limits->read_ports, MOST_PORTS) ||
        instruction->output_count > min_u64(limits->write_ports, MOST_PORTS)) {
        return "an instruction needs too many ports";
    }
    for (uint32_t output = 0; output < instruction->output_count; output++) {
        uint32_t step = instruction->outputs[output];
        if (step >= instruction->step_count || count_as_output(instruction, step) > 1) {
            return "an output has no step of its own";
        }
    }
    return wiring_fault(instruction);
}

static const char *instruction_set_fault(const struct scalar_selection *scalars,
                                         const struct scalar_limits *limits)
{
    if (scalars->instruction_count > limits->instruction_count) {
        return "there are too many instructions";
    }

    uint64_t area_milliadders = 0;
    for (uint32_t number = 0; number < scalars->instruction_count; number++) {
        const struct custom_instruction *instruction = &scalars->instructions[number];
        const char *fault = instruction->number == number ? instruction_fault(instruction, limits)
                                                          : "an instruction is misnumbered";
        if (fault) {
            return fault;
        }
        area_milliadders = add_saturating(area_milliadders, instruction->area_milliadders);
    }
    return area_milliadders > limits->area_milliadders ? "the area is too large" : NULL;
}

static bool wire_carries(const struct instance *instance, const struct wire *wire, uint32_t node)
{
    if (wire->kind == WIRE_CONSTANT) {
        const struct flow_node *source = &instance->block->nodes[node];
        return source->role == ROLE_CONSTANT && source->label == wire->constant->label;
    }
    return node == (wire->kind == WIRE_INPUT ? instance->inputs : instance->nodes)[wire->index];
}

static bool operands_match(const struct instance *instance, const struct datapath_step *step,
                           const struct node_set *operands, bool is_swapped)
{
    for (uint32_t index = 0; index < operands->count; index++) {
        uint32_t source = operands->items[is_swapped && index < 2 ? 1 - index : index];
        if (!wire_carries(instance, &step->operands[index], source)) {
            return false;
        }
    }
    return true;
}

static bool step_matches(const struct instance *instance, const struct datapath_step *step,
                         const struct flow_node *node)
{
    if (node->role != ROLE_OPERATION || node->label != step->model->label ||
        node->operands.count != step->model->operands.count) {
        return false;
    }
    bool may_swap = node->label->is_commutative && node->operands.count >= 2;
    return operands_match(instance, step, &node->operands, false) ||
           (may_swap && operands_match(instance, step, &node->operands, true));
}

static bool escapes(const struct checker *checker, const struct instance *instance,
                    const struct flow_node *node)
{
    for (uint32_t index = 0; index < node->users.count; index++) {
        if (checker->instance_of[node->users.items[index]] != instance) {
            return true;
        }
    }
    return node->is_live_out;
}

static const char *claim_fault(struct checker *checker, const struct instance *instance)
{
    const struct custom_instruction *instruction = instance->instruction;
    if (instance->block != checker->block ||
        instruction->number >= checker->scalars->instruction_count ||
        instruction != &checker->scalars->instructions[instruction->number]) {
        return "an instance is of another block or selection";
    }
    for (uint32_t step = 0; step < instruction->step_count; step++) {
        uint32_t node = instance->nodes[step];
        if (node >= checker->block->node_count || checker->instance_of[node]) {
            return "a node is missing, or taken twice";
        }
        checker->instance_of[node] = instance;
    }
    return NULL;
}

static const char *instance_fault(const struct checker *checker, const struct instance *instance)
{
    const struct custom_instruction *instruction = instance->instruction;
    const struct flow_node *nodes = checker->block->nodes;
    for (uint32_t step = 0; step < instruction->step_count; step++) {
        const struct flow_node *node = &nodes[instance->nodes[step]];
        if (!step_matches(instance, &instruction->steps[step], node)) {
            return "an instance computes something other than its instruction";
        }
        if (count_as_output(instruction, step) == 0 && escapes(checker, instance, node)) {
            return "a value that is no output is used outside its instance";
        }
    }

    for (uint32_t input = 0; input < instruction->input_count; input++) {
        uint32_t node = instance->inputs[input];
        if (nodes[node].label->type != instruction->inputs[input]->type) {
            return "an input has the wrong type";
        }
        if (checker->instance_of[node] == instance) {
            return "an instance is its own input";
        }
    }
    return NULL;
}

static bool reaches_other_lane(const struct checker *checker, uint32_t source,
                               const struct node_set *targets)
{
    for (uint32_t index = 0; index < targets->count; index++) {
        uint32_t target = targets->items[index];
        if (checker->group_of[target] == checker->group_of[source] &&
            checker->instance_of[target] != checker->instance_of[source]) {
            return true;
        }
    }
    return false;
}

static const char *group_fault(struct checker *checker, const struct simd_group *group)
{
    if (group->lane_count < 2 || group->lane_count > MOST_LANES) {
        return "a group has too few lanes, or too many";
    }
    for (uint32_t index = 0; index < group->lane_count; index++) {
        const struct instance *lane = group->lanes[index];
        if (lane->block != checker->block || lane->nodes[0] >= checker->block->node_count ||
            checker->instance_of[lane->nodes[0]] != lane) {
            return "a lane is no instance of the block";
        }
        if (lane->instruction != group->lanes[0]->instruction) {
            return "a group mixes instructions";
        }
        if (checker->group_of[lane->nodes[0]]) {
            return "an instance fills two lanes";
        }
        for (uint32_t step = 0; step < lane->instruction->step_count; step++) {
            checker->group_of[lane->nodes[step]] = group;
        }
    }
    return NULL;
}

/* A longer path between two lanes leaves their group and comes back, which makes a cycle. */
static const char *lane_edge_fault(const struct checker *checker)
{
    for (uint32_t position = 0; position < checker->block->node_count; position++) {
        const struct flow_node *node = &checker->block->nodes[position];
        if (checker->group_of[position] &&
            (reaches_other_lane(checker, position, &node->users) ||
             reaches_other_lane(checker, position, &node->precedes))) {
            return "one lane depends on another";
        }
    }
    return NULL;
}

/* NULL as well if the arena is exhausted. */
static const char *block_fault(struct checker *checker, struct arena *arena,
                               const struct block_instances *instances,
                               const struct block_groups *groups)
{
    checker->instance_of = ARENA_NEW(arena, const struct instance *, checker->block->node_count);
    checker->group_of = ARENA_NEW(arena, const struct simd_group *, checker->block->node_count);
    if (arena->exhausted) {
        return NULL;
    }

    const char *fault = NULL;
    for (uint32_t index = 0; !fault && index < instances->count; index++) {
        fault = claim_fault(checker, &instances->items[index]);
        fault = fault ? fault : instance_fault(checker, &instances->items[index]);
    }
    for (uint32_t index = 0; !fault && index < groups->count; index++) {
        fault = group_fault(checker, &groups->items[index]);
    }
    fault = fault ? fault : lane_edge_fault(checker);

    struct block_order order;
    if (!fault && order_block(&order, arena, checker->block, instances, groups) &&
        order.has_cycle) {
        return "the new instructions form a cycle";
    }
    return fault;
}

bool selection_check(struct arena *arena, const struct flow_program *program,
                     const struct scalar_selection *scalars, const struct simd_selection *vectors,
                     const struct scalar_limits *limits, struct diagnostic *error)
{
    const char *fault = instruction_set_fault(scalars, limits);
    if (fault) {
        return FAIL(error, false, "the selection is illegal: %s", fault);
    }

    for (size_t index = 0; index < program->blocks.count && !arena->exhausted; index++) {
        const struct block_instances *instances = &scalars->of_block[index];
        const struct block_groups *groups = &vectors->of_block[index];
        if (instances->count == 0 && groups->count == 0) {
            continue;
        }

        struct checker checker = {.scalars = scalars, .block = &program->blocks.items[index]};
        fault = block_fault(&checker, arena, instances, groups);
        if (fault) {
            return FAIL(error, false, "the selection is illegal in block '%s' of '%s': %s",
                        checker.block->name, checker.block->function_name, fault);
        }
    }
    return !arena->exhausted;
}
