/* On seeded blocks, groups are legal and their gains are true, by a slow and plain recount. */
#include "harness/suite.h"
#include "simd_setup.h"

enum {
    MOST_NODES = 1024,
    SEED_COUNT = 60,
    NO_GROUP = -1,
};

/* What each node of a block is part of. */
struct layout {
    const struct flow_block *block;
    uint32_t instance_leader[MOST_NODES]; /* One node of its instance, or itself. */
    uint32_t leader[MOST_NODES];          /* Likewise of its group, if it has one. */
    int group_of[MOST_NODES];
};

static void lay_out(struct layout *layout, const struct flow_block *block,
                    const struct block_instances *instances, const struct block_groups *groups)
{
    ck_assert_uint_le(block->node_count, MOST_NODES);
    layout->block = block;
    for (uint32_t node = 0; node < MOST_NODES; node++) {
        layout->leader[node] = layout->instance_leader[node] = node;
        layout->group_of[node] = NO_GROUP;
    }
    for (uint32_t index = 0; index < instances->count; index++) {
        const struct instance *instance = &instances->items[index];
        for (uint32_t step = 0; step < instance->instruction->step_count; step++) {
            uint32_t node = instance->nodes[step];
            layout->leader[node] = layout->instance_leader[node] = instance->nodes[0];
        }
    }

    bool is_sound = true;
    for (uint32_t index = 0; index < groups->count; index++) {
        const struct simd_group *group = &groups->items[index];
        for (uint32_t lane = 0; lane < group->lane_count; lane++) {
            const struct instance *instance = group->lanes[lane];
            is_sound &= instance->instruction == group->lanes[0]->instruction;
            for (uint32_t step = 0; step < instance->instruction->step_count; step++) {
                is_sound &= layout->group_of[instance->nodes[step]] == NO_GROUP;
                layout->group_of[instance->nodes[step]] = (int)index;
                layout->leader[instance->nodes[step]] = group->lanes[0]->nodes[0];
            }
        }
    }
    ck_assert(is_sound);
}

static bool delay_after(const struct layout *layout, uint32_t *times, uint32_t node,
                        struct node_set sources)
{
    bool has_changed = false;
    for (uint32_t index = 0; index < sources.count; index++) {
        uint32_t source = sources.items[index];
        if (layout->instance_leader[source] != layout->instance_leader[node] &&
            times[layout->leader[node]] <= times[layout->leader[source]]) {
            times[layout->leader[node]] = times[layout->leader[source]] + 1;
            has_changed = true;
        }
    }
    return has_changed;
}

/* Start times settle unless there is a cycle, or a lane waits for another of its group. */
static bool can_be_scheduled(const struct layout *layout)
{
    uint32_t times[MOST_NODES] = {0};
    for (uint32_t round = 0; round <= layout->block->node_count; round++) {
        bool has_changed = false;
        for (uint32_t node = 0; node < layout->block->node_count; node++) {
            has_changed |= delay_after(layout, times, node, layout->block->nodes[node].operands);
            has_changed |= delay_after(layout, times, node, layout->block->nodes[node].follows);
        }
        if (!has_changed) {
            return true;
        }
    }
    return false;
}

static bool is_scalar(const struct layout *layout, uint32_t node, int without)
{
    return layout->group_of[node] == NO_GROUP || layout->group_of[node] == without;
}

static bool needs_unpacking(const struct layout *layout, uint32_t position, int without)
{
    const struct flow_node *node = &layout->block->nodes[position];
    bool is_needed = node->is_live_out;
    for (uint32_t index = 0; index < node->users.count; index++) {
        is_needed |= is_scalar(layout, node->users.items[index], without);
    }
    return is_needed;
}

/* Equation 1, if the group `without` were given up. */
static int64_t recount_gain(const struct layout *layout, const struct simd_group *group,
                            const struct simd_machine *machine, int without)
{
    const struct custom_instruction *instruction = group->lanes[0]->instruction;
    int64_t operands = 0;
    int64_t results = 0;
    for (uint32_t lane = 0; lane < group->lane_count; lane++) {
        for (uint32_t input = 0; input < instruction->input_count; input++) {
            operands += is_scalar(layout, group->lanes[lane]->inputs[input], without);
        }
        for (uint32_t step = 0; step < instruction->step_count; step++) {
            results += needs_unpacking(layout, group->lanes[lane]->nodes[step], without);
        }
    }

    int64_t reads = (operands + machine->read_ports - 1) / machine->read_ports;
    int64_t writes = (results + machine->write_ports - 1) / machine->write_ports;
    int64_t transfers =
        reads * (1 + machine->shuffle_cycles) + writes * (1 + machine->extract_cycles);
    return (int64_t)(group->lane_count - 1) * instruction->latency_cycles -
           (machine->has_free_transfers ? 0 : transfers);
}

static int64_t recount_total(const struct layout *layout, const struct block_groups *groups,
                             const struct simd_machine *machine, int without)
{
    int64_t total = 0;
    for (int index = 0; index < (int)groups->count; index++) {
        total +=
            index == without ? 0 : recount_gain(layout, &groups->items[index], machine, without);
    }
    return total;
}

static void check_selection(const struct sketch *sketch, const struct scalar_selection *scalars,
                            const struct simd_selection *vectors,
                            const struct simd_machine *machine)
{
    const struct block_groups *groups = vectors->of_block;
    struct layout layout;
    lay_out(&layout, sketch->program.blocks.items, scalars->of_block, groups);
    ck_assert(can_be_scheduled(&layout));

    int64_t total = recount_total(&layout, groups, machine, NO_GROUP);
    ck_assert(vectors->saved_cycles == (double)total && (total > 0 || groups->count == 0));
    ck_assert_uint_eq(vectors->candidates,
                      groups->count + vectors->removed_for_cycles + vectors->removed_for_loss);

    uint32_t least_lanes = machine->allows_partial ? 2 : machine->width;
    for (int index = 0; index < (int)groups->count; index++) {
        const struct simd_group *group = &groups->items[index];
        ck_assert(group->lane_count >= least_lanes && group->lane_count <= machine->width);
        ck_assert_int_eq(group->gain_cycles, recount_gain(&layout, group, machine, NO_GROUP));
        ck_assert_int_lt(recount_total(&layout, groups, machine, index), total);
    }
}

/* Odd seeds use the real scalar search, whose instances have several nodes and results. */
static struct scalar_selection draw_block(struct sketch *sketch, uint64_t seed)
{
    uint64_t state = seed;
    struct sketch_shape shape = {.inputs = 6, .constant_percent = 10, .live_percent = 5};
    shape.statements = seed % 10 == 0 ? 500 : 20 + sketch_draw(&state, 80);
    shape.kinds = 2 + sketch_draw(&state, 2);
    shape.reach = 8 + sketch_draw(&state, 30);
    shape.fixed_percent = sketch_draw(&state, 20);
    shape.order_percent = sketch_draw(&state, 20);
    sketch_random_block(sketch, 1, seed, &shape);
    if (seed % 2 == 0) {
        return select_each_operation(sketch, 1 + sketch_draw(&state, 3));
    }

    struct scalar_limits limits = {4, 2, 3, .area_milliadders = UINT64_MAX, .budget = 1000000};
    struct scalar_selection scalars;
    ck_assert(scalar_discover(&scalars, &sketch->arena, &sketch->program, &limits));
    return scalars;
}

static const struct simd_machine machines[] = {
    {.read_ports = 4, .write_ports = 2, .circuit_penalty = 2, .circuit_budget = 2000},
    {.read_ports = 4, .write_ports = 2, .circuit_penalty = 2, .circuit_budget = 0},
    {.read_ports = 5, .write_ports = 3, .shuffle_cycles = 1, .extract_cycles = 1},
    {.read_ports = 4, .write_ports = 2, .has_free_transfers = true, .circuit_budget = 50},
};

START_TEST(groups_are_legal_and_worth_keeping_and_wider_is_never_worse)
{
    uint64_t removed_for_cycles = 0;
    uint32_t gains_by_width = 0;
    for (uint64_t seed = 0; seed < SEED_COUNT; seed++) {
        struct sketch sketch = {0};
        struct scalar_selection scalars = draw_block(&sketch, seed);
        struct simd_machine machine = machines[_i];
        double narrower_cycles = 0;
        for (machine.width = 2; machine.width <= 6; machine.width++) {
            machine.allows_partial = false;
            struct simd_selection full = select_groups(&sketch, &scalars, &machine);
            check_selection(&sketch, &scalars, &full, &machine);
            machine.allows_partial = true;
            struct simd_selection partial = select_groups(&sketch, &scalars, &machine);
            check_selection(&sketch, &scalars, &partial, &machine);

            ck_assert_double_ge(partial.saved_cycles, full.saved_cycles);
            ck_assert_double_ge(partial.saved_cycles, narrower_cycles);
            gains_by_width += machine.width > 2 && partial.saved_cycles > narrower_cycles;
            removed_for_cycles += full.removed_for_cycles;
            narrower_cycles = partial.saved_cycles;
        }
        sketch_release(&sketch);
    }
    ck_assert(removed_for_cycles > 0 && gains_by_width > 0);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, groups_are_legal_and_worth_keeping_and_wider_is_never_worse, machines);
}
