/* The bounds that take no search. */
#include "exact/bounds/relaxation.h"

#include "machine/schedule/region.h"
#include "rules/opcode_set.h"

#include <stdlib.h>

enum {
    COMPRESSED_BYTES = 2,
    FULL_BYTES = 4,
};

/* Speed. */

/* What a task asks of one resource. */
struct demand {
    uint32_t cycles_before; /* It holds it neither in the block's first so many cycles... */
    uint32_t cycles_after;  /* ...nor in its last so many. */
    uint32_t half_cycles;   /* The halves of a pair each answer for half of its time. */
};

static struct demand find_demand(const struct relaxation *relaxation, const struct task *task,
                                 unsigned resource)
{
    const struct processor *processor = &relaxation->model->processor;
    uint64_t longest = held_cycles(processor, task->alone, resource);
    uint64_t half_cycles = 2 * longest;

    for (uint32_t way = 0; way < task->link_count; way++) {
        unsigned held =
            held_cycles(processor, relaxation->links[task->links[way]].execution, resource);
        longest = max_u64(longest, held);
        half_cycles = min_u64(half_cycles, held);
    }
    return (struct demand){
        .cycles_before = task->earliest_issue,
        .cycles_after = task->tail_cycles - (uint32_t)min_u64(longest, task->tail_cycles),
        .half_cycles = (uint32_t)half_cycles,
    };
}

static int most_cycles_after_first(const void *left, const void *right)
{
    uint32_t one = ((const struct demand *)left)->cycles_after;
    uint32_t other = ((const struct demand *)right)->cycles_after;
    return (one < other) - (one > other);
}

/* The tasks that keep out of both ends of the block must fit between them. */
static uint64_t bound_by_resource(const struct relaxation *relaxation, unsigned resource,
                                  struct demand *demands)
{
    size_t count = 0;
    for (uint32_t rank = 0; rank < relaxation->operation_count; rank++) {
        const struct task *task = &relaxation->tasks[relaxation->operations[rank]];
        demands[count] = find_demand(relaxation, task, resource);
        count += demands[count].half_cycles > 0;
    }
    qsort(demands, count, sizeof *demands, most_cycles_after_first);

    uint64_t halves_per_cycle = UINT64_C(2) * relaxation->model->processor.capacity[resource];
    uint64_t cycles = 0;
    for (size_t opener = 0; opener < count; opener++) {
        uint32_t before = demands[opener].cycles_before;
        uint64_t half_cycles = 0;
        for (size_t index = 0; index < count; index++) {
            if (demands[index].cycles_before >= before) {
                half_cycles += demands[index].half_cycles;
                cycles = max_u64(cycles, before + divide_up(half_cycles, halves_per_cycle) +
                                             demands[index].cycles_after);
            }
        }
    }
    return cycles;
}

static bool bound_speed(const struct relaxation *relaxation, struct block_bound *bound)
{
    struct demand *demands =
        ARENA_NEW(relaxation->arena, struct demand, relaxation->operation_count);
    if (!demands) {
        return false;
    }

    uint32_t slots = slots_with(relaxation, relaxation->most_pairs);
    uint64_t cycles = divide_up(slots, relaxation->model->processor.capacity[RESOURCE_ISSUE]);
    for (uint32_t rank = 0; rank < relaxation->operation_count; rank++) {
        const struct task *task = &relaxation->tasks[relaxation->operations[rank]];
        cycles = max_u64(cycles, task->earliest_result);
        cycles = max_u64(cycles, task->earliest_issue + task->tail_cycles);
    }
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++) {
        cycles = max_u64(cycles, bound_by_resource(relaxation, resource, demands));
    }

    *bound = (struct block_bound){
        .total = speed_cost(relaxation->model, slots, cycles),
        .slots = slots,
        .cycles = (uint32_t)cycles,
    };
    return true;
}

/* Size. */

/* Every compressed form takes a0 or fa0 in all its fields, save those that must be sp or x0. */
static void use_compact_register(uint8_t *number)
{
    if (register_bit(*number) & ~register_bit(RISCV_SP)) {
        *number = (uint8_t)((*number & RISCV_FIRST_FLOAT) + RISCV_A0);
    }
}

static unsigned shortest_length(const struct routine *routine, const struct routine_block *block,
                                uint32_t index)
{
    struct machine_instruction compact = block->instructions[index];
    unsigned written = compact.decoded.length_bytes;
    if (keeps_registers(block, index)) {
        return written;
    }

    use_compact_register(&compact.decoded.destination);
    use_compact_register(&compact.decoded.source1);
    use_compact_register(&compact.decoded.source2);
    uint64_t shortest = min_u64(written, assembled_length(routine, &compact));

    if (opcode_commutes(compact.decoded.opcode)) {
        swap_sources(&compact.decoded);
        shortest = min_u64(shortest, assembled_length(routine, &compact));
    }
    return (unsigned)shortest;
}

uint64_t sum_shortest_lengths(const struct routine *routine, const struct routine_block *block)
{
    uint64_t bytes = 0;
    for (uint32_t index = 0; index < block->count; index++) {
        if (!(block->instructions[index].flags & MACHINE_COPY)) {
            bytes += shortest_length(routine, block, index);
        }
    }
    return bytes;
}

static uint64_t bound_size(const struct precedence *precedence)
{
    uint64_t copy_bytes = precedence->routine->has_compressed ? COMPRESSED_BYTES : FULL_BYTES;
    return count_forced_copies(precedence) * copy_bytes +
           sum_shortest_lengths(precedence->routine, precedence->block);
}

bool bound_block(const struct cost_model *model, const struct precedence *precedence,
                 const struct candidates *candidates, struct block_bound *bound)
{
    if (model->objective == OBJECTIVE_SIZE) {
        *bound = (struct block_bound){.total = bound_size(precedence)};
        return true;
    }

    struct arena arena = {0};
    struct relaxation relaxation;
    bool is_done = relax_block(&arena, model, precedence, candidates, &relaxation) &&
                   bound_speed(&relaxation, bound);
    arena_release(&arena);
    return is_done;
}
