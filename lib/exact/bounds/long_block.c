/*
 * A bound in linear time, for a block that is too long to try each two of its operations. A
 * producer and its user are tried against the rules, and all others are judged by their opcodes.
 */
#include "exact/bounds/relaxation.h"

#include "machine/schedule/region.h"

/* An operation at its most favourable. */
struct estimate {
    struct execution execution;
    bool may_pair;
    uint32_t issue_cycle;
    uint32_t awaited[SOURCE_COUNT];  /* Producers whose results it waits for, or NO_ORIGIN... */
    uint32_t partners[SOURCE_COUNT]; /* ...and those with which it may share a slot instead. */
};

struct survey {
    const struct cost_model *model;
    const struct routine_block *block;
    struct estimate *estimates; /* By instruction. */

    const struct riscv_instruction *kinds[RISCV_OPCODE_COUNT]; /* One of each opcode present. */
    size_t kind_count;
};

static bool is_operation(const struct survey *survey, size_t index)
{
    return !(survey->block->instructions[index].flags & MACHINE_COPY);
}

static void list_kinds(struct survey *survey)
{
    bool is_listed[RISCV_OPCODE_COUNT] = {0};
    for (size_t index = 0; index < survey->block->count; index++) {
        const struct riscv_instruction *decoded = &survey->block->instructions[index].decoded;
        if (is_operation(survey, index) && !is_listed[decoded->opcode]) {
            is_listed[decoded->opcode] = true;
            survey->kinds[survey->kind_count++] = decoded;
        }
    }
}

static void allow_pair(struct estimate *estimate, struct execution fused)
{
    estimate->may_pair = true;
    estimate->execution = better_of_executions(estimate->execution, fused);
}

static void allow_unrelated_pair(const struct rule_set *rules,
                                 const struct riscv_instruction *first,
                                 const struct riscv_instruction *second, struct estimate *estimate)
{
    for (uint64_t left = rules_candidates(rules, first->opcode, second->opcode); left;
         left &= left - 1) {
        const struct rule *rule = &rules->rules[__builtin_ctzll(left)];
        if (!rule->is_dependent) {
            allow_pair(estimate, pair_execution(rule, first, second, false));
        }
    }
}

static void start_estimate(struct survey *survey, uint32_t index)
{
    const struct rule_set *rules = survey->model->rules;
    const struct machine_instruction *operation = &survey->block->instructions[index];
    struct estimate *estimate = &survey->estimates[index];

    estimate->execution = execution_beside_copies(rules, operation);
    for (size_t kind = 0; kind < survey->kind_count; kind++) {
        allow_unrelated_pair(rules, &operation->decoded, survey->kinds[kind], estimate);
        allow_unrelated_pair(rules, survey->kinds[kind], &operation->decoded, estimate);
    }
}

/* Tells whether the two may fuse. */
static bool allow_fed_pair(struct survey *survey, uint32_t user,
                           const uint32_t producers[SOURCE_COUNT], uint32_t producer)
{
    unsigned fed_sources = 0;
    for (unsigned source = 0; source < SOURCE_COUNT; source++) {
        fed_sources |= (unsigned)(producers[source] == producer) << source;
    }

    const struct machine_instruction *instructions = survey->block->instructions;
    struct pairing pairings[PAIRING_LIMIT];
    unsigned count = list_pairings(survey->model->rules, &instructions[producer],
                                   &instructions[user], fed_sources, pairings);
    for (unsigned way = 0; way < count; way++) {
        allow_pair(&survey->estimates[producer], pairings[way].execution);
        allow_pair(&survey->estimates[user], pairings[way].execution);
    }
    return count > 0;
}

/* `writers` has the operation whose result each location holds, or NO_ORIGIN. */
static void link_to_producers(struct survey *survey, uint32_t index, const uint32_t *writers)
{
    const struct machine_instruction *operation = &survey->block->instructions[index];
    uint32_t producers[SOURCE_COUNT];
    for (unsigned source = 0; source < SOURCE_COUNT; source++) {
        producers[source] = operation->flags & MACHINE_OPAQUE
                                ? NO_ORIGIN
                                : writers[source_register(&operation->decoded, source)];
    }

    struct estimate *estimate = &survey->estimates[index];
    for (unsigned source = 0; source < SOURCE_COUNT; source++) {
        uint32_t producer = producers[source];
        bool may_fuse = producer != NO_ORIGIN && allow_fed_pair(survey, index, producers, producer);
        estimate->awaited[source] = may_fuse ? NO_ORIGIN : producer;
        estimate->partners[source] = may_fuse ? producer : NO_ORIGIN;
    }
}

static void estimate_operations(struct survey *survey, const struct routine *routine)
{
    uint32_t writers[LOCATION_LIMIT];
    for (size_t location = 0; location < LOCATION_LIMIT; location++) {
        writers[location] = NO_ORIGIN;
    }

    for (uint32_t index = 0; index < survey->block->count; index++) {
        const struct machine_instruction *instruction = &survey->block->instructions[index];
        if (!is_operation(survey, index)) {
            writers[copy_destination(routine, instruction)] =
                writers[copy_source(routine, instruction)];
            continue;
        }

        start_estimate(survey, index);
        link_to_producers(survey, index, writers);
        for (register_mask left = instruction_results(instruction); left; left &= left - 1) {
            writers[__builtin_ctzll(left)] = index;
        }
    }
}

static uint32_t result_cycle(const struct estimate *estimate)
{
    return estimate->issue_cycle + estimate->execution.latency_cycles;
}

/* A copy's estimate is zero, and so changes nothing. */
static uint64_t find_critical_path(const struct survey *survey)
{
    uint64_t cycles = 0;
    for (size_t index = 0; index < survey->block->count; index++) {
        struct estimate *estimate = &survey->estimates[index];
        uint64_t issue = 0;
        for (unsigned source = 0; is_operation(survey, index) && source < SOURCE_COUNT; source++) {
            if (estimate->awaited[source] != NO_ORIGIN) {
                issue = max_u64(issue, result_cycle(&survey->estimates[estimate->awaited[source]]));
            } else if (estimate->partners[source] != NO_ORIGIN) {
                issue = max_u64(issue, survey->estimates[estimate->partners[source]].issue_cycle);
            }
        }
        estimate->issue_cycle = (uint32_t)issue;
        cycles = max_u64(cycles, result_cycle(estimate));
    }
    return cycles;
}

/* The halves of a pair each answer for half of its time. */
static uint64_t count_held_cycles(const struct survey *survey, unsigned resource)
{
    uint64_t halves = 0;
    for (size_t index = 0; index < survey->block->count; index++) {
        const struct estimate *estimate = &survey->estimates[index];
        uint64_t held = held_cycles(&survey->model->processor, estimate->execution, resource);
        halves += estimate->may_pair ? held : 2 * held;
    }
    return divide_up(halves, 2);
}

static struct block_bound bound_survey(const struct survey *survey)
{
    uint64_t cycles = find_critical_path(survey);
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++) {
        cycles = max_u64(cycles, divide_up(count_held_cycles(survey, resource),
                                           survey->model->processor.capacity[resource]));
    }

    uint64_t slots = count_held_cycles(survey, RESOURCE_ISSUE);
    return (struct block_bound){speed_cost(survey->model, slots, cycles), (uint32_t)slots,
                                (uint32_t)cycles};
}

bool bound_long_block(const struct cost_model *model, const struct routine *routine,
                      const struct routine_block *block, struct block_bound *bound)
{
    if (model->objective == OBJECTIVE_SIZE) {
        *bound = (struct block_bound){.total = sum_shortest_lengths(routine, block)};
        return true;
    }

    struct arena arena = {0};
    struct survey survey = {model, block,
                            .estimates = ARENA_NEW(&arena, struct estimate, block->count)};
    bool has_memory = !arena.exhausted;
    if (has_memory) {
        list_kinds(&survey);
        estimate_operations(&survey, routine);
        *bound = bound_survey(&survey);
    }
    arena_release(&arena);
    return has_memory;
}
