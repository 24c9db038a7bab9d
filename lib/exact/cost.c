#include "exact/cost.h"

#include "machine/schedule/latency.h"
#include "machine/schedule/region.h"

enum {
    /*
     * An out-of-order core overlaps most of a block's latency, but pays for every slot. With a low
     * weight the solver splits pairs to hide their latency, and the simulator runs that slower.
     */
    SLOT_WEIGHT = 8,
};

#define HOLDS(resource) (1U << RESOURCE_##resource)

static const uint8_t capacities[RESOURCE_COUNT] = {
    [RESOURCE_ISSUE] = 5,         [RESOURCE_INTEGER] = 4,
    [RESOURCE_MULTIPLIER] = 2,    [RESOURCE_BRANCH] = 2,
    [RESOURCE_LOAD] = 2,          [RESOURCE_STORE] = 2,
    [RESOURCE_FLOAT] = 3,         [RESOURCE_FLOAT_ARITHMETIC] = 2,
    [RESOURCE_FLOAT_DIVIDER] = 1,
};

static const struct {
    uint16_t pipelined; /* The resources that it holds for a cycle... */
    uint16_t blocked;   /* ...and for its whole latency. */
} needs[RISCV_UNIT_COUNT] = {
    [RISCV_UNIT_LOAD] = {HOLDS(LOAD), 0},
    [RISCV_UNIT_STORE] = {HOLDS(STORE), 0},
    [RISCV_UNIT_ALU] = {HOLDS(INTEGER), 0},
    [RISCV_UNIT_MULTIPLY] = {HOLDS(INTEGER) | HOLDS(MULTIPLIER), 0},
    [RISCV_UNIT_DIVIDE] = {HOLDS(INTEGER), HOLDS(MULTIPLIER)},
    [RISCV_UNIT_BRANCH] = {HOLDS(BRANCH), 0},
    [RISCV_UNIT_JUMP] = {HOLDS(BRANCH), 0},
    [RISCV_UNIT_INDIRECT_JUMP] = {HOLDS(BRANCH), 0},
    [RISCV_UNIT_FLOAT_ADD] = {HOLDS(FLOAT) | HOLDS(FLOAT_ARITHMETIC), 0},
    [RISCV_UNIT_FLOAT_MULTIPLY] = {HOLDS(FLOAT) | HOLDS(FLOAT_ARITHMETIC), 0},
    [RISCV_UNIT_FLOAT_FMA] = {HOLDS(FLOAT) | HOLDS(FLOAT_ARITHMETIC), 0},
    [RISCV_UNIT_FLOAT_SIMPLE] = {HOLDS(FLOAT), 0},
    [RISCV_UNIT_FLOAT_CONVERT] = {HOLDS(FLOAT) | HOLDS(FLOAT_ARITHMETIC), 0},
    [RISCV_UNIT_FLOAT_DIVIDE] = {HOLDS(FLOAT), HOLDS(FLOAT_DIVIDER)},
    [RISCV_UNIT_FLOAT_SQRT] = {HOLDS(FLOAT), HOLDS(FLOAT_DIVIDER)},
    [RISCV_UNIT_PREFETCH] = {HOLDS(LOAD), 0},
};

struct cost_model default_cost_model(const struct rule_set *rules, enum objective objective)
{
    struct cost_model model = {.objective = objective, .slot_weight = SLOT_WEIGHT, .rules = rules};

    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++) {
        model.processor.capacity[resource] = capacities[resource];
        for (unsigned unit = 0; unit < RISCV_UNIT_COUNT; unit++) {
            bool is_blocked = needs[unit].blocked >> resource & 1;
            bool is_held = (needs[unit].pipelined | HOLDS(ISSUE)) >> resource & 1;
            model.processor.held_cycles[unit][resource] =
                is_blocked ? unit_latency_cycles[unit] : is_held;
        }
    }
    return model;
}

struct execution single_execution(const struct machine_instruction *instruction)
{
    uint8_t unit = instruction->decoded.unit;
    return (struct execution){unit, unit_latency_cycles[unit]};
}

struct execution pair_execution(const struct rule *rule, const struct riscv_instruction *first,
                                const struct riscv_instruction *second, bool is_fed)
{
    return (struct execution){(uint8_t)rule_unit(rule, first, second),
                              (uint8_t)pair_latency_cycles(rule, first, second, is_fed)};
}

/* The machine, part of the way through a block. */
struct pipeline {
    const struct processor *processor;
    uint32_t cycle; /* In which the last slot issued. */
    uint32_t register_ready[RISCV_DISCARD];
    uint32_t port_free[RESOURCE_COUNT][MOST_CAPACITY];

    struct spill {
        int32_t frame_offset;
        uint32_t ready;
    } *spills;
    unsigned spill_count;
};

static void wait_until(struct pipeline *pipeline, uint32_t cycle)
{
    pipeline->cycle = cycle > pipeline->cycle ? cycle : pipeline->cycle;
}

static struct spill *find_spill(const struct pipeline *pipeline, int32_t frame_offset)
{
    for (unsigned index = 0; index < pipeline->spill_count; index++) {
        if (pipeline->spills[index].frame_offset == frame_offset) {
            return &pipeline->spills[index];
        }
    }
    return NULL;
}

static void wait_for_sources(struct pipeline *pipeline,
                             const struct machine_instruction *instruction, register_mask forwarded)
{
    for (register_mask left = instruction_sources(instruction) & ~forwarded; left;
         left &= left - 1) {
        wait_until(pipeline, pipeline->register_ready[__builtin_ctzll(left)]);
    }
    if (instruction->flags & MACHINE_COPY && is_load(&instruction->decoded)) {
        const struct spill *spill = find_spill(pipeline, instruction->frame_offset);
        wait_until(pipeline, spill ? spill->ready : 0);
    }
}

static void deliver_results(struct pipeline *pipeline,
                            const struct machine_instruction *instruction, uint32_t ready)
{
    for (register_mask left = instruction_results(instruction); left; left &= left - 1) {
        pipeline->register_ready[__builtin_ctzll(left)] = ready;
    }
    if (instruction->flags & MACHINE_COPY && is_store(&instruction->decoded)) {
        struct spill *spill = find_spill(pipeline, instruction->frame_offset);
        if (!spill && pipeline->spill_count < MOST_SLOTS) {
            spill = &pipeline->spills[pipeline->spill_count++];
        }
        if (spill) {
            *spill = (struct spill){instruction->frame_offset, ready};
        }
    }
}

static uint32_t *earliest_port(struct pipeline *pipeline, unsigned resource)
{
    uint32_t *ports = pipeline->port_free[resource];
    uint32_t *earliest = ports;
    for (unsigned port = 1; port < pipeline->processor->capacity[resource]; port++) {
        earliest = ports[port] < *earliest ? &ports[port] : earliest;
    }
    return earliest;
}

static void take_resources(struct pipeline *pipeline, struct execution execution)
{
    uint32_t *ports[RESOURCE_COUNT] = {NULL};
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++) {
        if (held_cycles(pipeline->processor, execution, resource)) {
            ports[resource] = earliest_port(pipeline, resource);
            wait_until(pipeline, *ports[resource]);
        }
    }
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++) {
        if (ports[resource]) {
            *ports[resource] =
                pipeline->cycle + held_cycles(pipeline->processor, execution, resource);
        }
    }
}

/* One instruction, or a pair. */
struct slot {
    const struct machine_instruction *instructions;
    unsigned count;
    struct execution execution;
};

static struct slot decode_slot(const struct rule_set *rules,
                               const struct machine_instruction *first, size_t left)
{
    const struct machine_instruction *second = first + 1;
    int rule = left > 1
                   ? match_instructions(rules, first, &first->decoded, second, &second->decoded)
                   : RULE_NONE;
    if (rule == RULE_NONE) {
        return (struct slot){first, 1, single_execution(first)};
    }

    bool is_fed = instruction_sources(second) & instruction_results(first);
    return (struct slot){
        first, 2, pair_execution(&rules->rules[rule], &first->decoded, &second->decoded, is_fed)};
}

/* Returns the cycle in which it finishes. */
static uint32_t issue_slot(struct pipeline *pipeline, struct slot slot)
{
    for (unsigned half = 0; half < slot.count; half++) {
        wait_for_sources(pipeline, &slot.instructions[half],
                         half ? instruction_results(slot.instructions) : 0);
    }
    take_resources(pipeline, slot.execution);

    uint32_t ready = pipeline->cycle + slot.execution.latency_cycles;
    for (unsigned half = 0; half < slot.count; half++) {
        deliver_results(pipeline, &slot.instructions[half], ready);
    }
    return ready;
}

struct block_cost cost_of_block(const struct cost_model *model,
                                const struct machine_instruction *instructions, size_t count,
                                struct issue *issues)
{
    struct spill spills[MOST_SLOTS];
    struct pipeline pipeline = {.processor = &model->processor, .spills = spills};
    struct block_cost cost = {0};

    for (size_t index = 0; index < count; cost.slots++) {
        struct slot slot = decode_slot(model->rules, &instructions[index], count - index);
        cost.cycles = (uint32_t)max_u64(cost.cycles, issue_slot(&pipeline, slot));

        for (unsigned half = 0; half < slot.count; half++, index++) {
            cost.bytes += instructions[index].decoded.length_bytes;
            if (issues) {
                issues[index] = (struct issue){pipeline.cycle, half == 1};
            }
        }
    }

    cost.total = model->objective == OBJECTIVE_SIZE ? cost.bytes
                                                    : speed_cost(model, cost.slots, cost.cycles);
    return cost;
}

uint64_t block_factor(const struct cost_model *model, const struct routine_block *block)
{
    return model->objective == OBJECTIVE_SIZE ? 1 : block->weight;
}

uint64_t cost_of_routine(const struct cost_model *model, const struct routine *routine)
{
    uint64_t sum = 0;
    for (size_t index = 0; index < routine->block_count; index++) {
        const struct routine_block *block = &routine->blocks[index];
        uint64_t total = cost_of_block(model, block->instructions, block->count, NULL).total;
        sum = add_saturating(sum, multiply_saturating(total, block_factor(model, block)));
    }
    return sum;
}
