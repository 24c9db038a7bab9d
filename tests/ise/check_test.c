/* Plants one fault at a time in a legal selection. */
#include <string.h>

#include "harness/suite.h"
#include "ise/rewrite.h"
#include "ise/sketch.h"

enum {
    STEPS = 3,
    INPUTS = 3,
    INSTANCES = 2
};

#define FIRST "a = mul p, q; b = sub a, r; c = shl b, 3; "
#define SECOND "d = mul s, t; e = sub d, u; f = shl e, 3; "
#define END "keep c, f"

/* The instruction is `(x * y - z) << 3`. Its instances are a, b, c and d, e, f, in one group. */
struct fixture {
    struct sketch sketch;
    const struct flow_block *block;
    struct datapath_step steps[STEPS];
    const struct label *input_labels[INPUTS];
    uint32_t outputs[2];
    struct custom_instruction instructions[2];

    uint32_t nodes[INSTANCES][STEPS];
    uint32_t inputs[INSTANCES][INPUTS];
    struct instance instances[INSTANCES];
    struct block_instances of_block;
    const struct instance *lanes[INSTANCES];
    struct simd_group groups[2];
    struct block_groups groups_of_block;
    struct scalar_limits limits;
};

static uint32_t operand_of(const struct fixture *fixture, uint32_t node, uint32_t operand)
{
    return fixture->block->nodes[node].operands.items[operand];
}

static void add_instance(struct fixture *fixture, uint32_t index, const char *names)
{
    uint32_t *nodes = fixture->nodes[index];
    for (uint32_t step = 0; step < STEPS; step++) {
        nodes[step] = sketch_find(fixture->block, (char[]){names[step], '\0'});
    }
    fixture->inputs[index][0] = operand_of(fixture, nodes[0], 0);
    fixture->inputs[index][1] = operand_of(fixture, nodes[0], 1);
    fixture->inputs[index][2] = operand_of(fixture, nodes[1], 1);
    fixture->instances[index] =
        (struct instance){fixture->instructions, fixture->block, nodes, fixture->inputs[index], 1};
    fixture->lanes[index] = &fixture->instances[index];
}

static void add_instructions(struct fixture *fixture)
{
    const struct flow_node *nodes = fixture->block->nodes;
    const uint32_t *models = fixture->nodes[0];
    const struct flow_node *three = &nodes[operand_of(fixture, models[2], 1)];
    const struct datapath_step steps[STEPS] = {
        {&nodes[models[0]], {{WIRE_INPUT, 0, NULL}, {WIRE_INPUT, 1, NULL}}},
        {&nodes[models[1]], {{WIRE_STEP, 0, NULL}, {WIRE_INPUT, 2, NULL}}},
        {&nodes[models[2]], {{WIRE_STEP, 1, NULL}, {WIRE_CONSTANT, 0, three}}},
    };
    memcpy(fixture->steps, steps, sizeof steps);
    for (uint32_t input = 0; input < INPUTS; input++) {
        fixture->input_labels[input] = nodes[fixture->inputs[0][input]].label;
    }

    fixture->outputs[0] = 2;
    for (uint32_t number = 0; number < COUNT_OF(fixture->instructions); number++) {
        fixture->instructions[number] = (struct custom_instruction){
            .number = number,
            .steps = fixture->steps,
            .step_count = STEPS,
            .inputs = fixture->input_labels,
            .input_count = INPUTS,
            .outputs = fixture->outputs,
            .output_count = 1,
            .area_milliadders = 100,
        };
    }
}

static void set_up(struct fixture *fixture, const char *text)
{
    *fixture = (struct fixture){
        .of_block = {fixture->instances, INSTANCES},
        .groups = {{.lanes = fixture->lanes, .lane_count = 2},
                   {.lanes = fixture->lanes, .lane_count = 2}},
        .groups_of_block = {fixture->groups, 1},
        .limits = {.read_ports = 3,
                   .write_ports = 1,
                   .instruction_count = 2,
                   .area_milliadders = 200},
    };
    fixture->block = sketch_block(&fixture->sketch, 1, text);
    add_instance(fixture, 0, "abc");
    add_instance(fixture, 1, "def");
    add_instructions(fixture);
}

/* With no `fault`, the selection must pass. */
static void expect(struct fixture *fixture, const char *fault)
{
    struct scalar_selection scalars = {.instructions = fixture->instructions,
                                       .instruction_count = COUNT_OF(fixture->instructions),
                                       .of_block = &fixture->of_block};
    struct simd_selection vectors = {.of_block = &fixture->groups_of_block};
    struct diagnostic error = {0};
    bool passes = selection_check(&fixture->sketch.arena, &fixture->sketch.program, &scalars,
                                  &vectors, &fixture->limits, &error);

    ck_assert_msg(fault ? !passes && strstr(error.message, fault) : passes, "'%s', not '%s'",
                  error.message, fault ? fault : "");
    sketch_release(&fixture->sketch);
}

static const struct {
    const char *text;
    const char *fault;
} blocks[] = {
    {FIRST SECOND END, NULL},
    {FIRST "store c, p; " SECOND END, NULL},
    {FIRST "d = add s, t; e = sub d, u; f = shl e, 3; " END, "something other"},
    {FIRST "d = mul s, t; e = sub u, d; f = shl e, 3; " END, "something other"},
    {FIRST "d = mul s, t; e = sub d, u; f = shl e, 4; " END, "something other"},
    {FIRST "d = mul s, t; e = sub d, u; f = shl e, v; " END, "something other"},
    {FIRST "d = mul s, _t; e = sub d, u; f = shl e, 3; " END, "wrong type"},
    {FIRST "d = mul s, t; e = sub d, d; f = shl e, 3; " END, "its own input"},
    {FIRST SECOND "store e, p; " END, "used outside"},
    {FIRST SECOND END ", d", "used outside"},
    {FIRST "d = mul s, c; e = sub d, u; f = shl e, 3; " END, "lane depends"},
    {FIRST "d = mul s, t after a; e = sub d, u; f = shl e, 3; " END, "lane depends"},
    {FIRST "s = load c; " SECOND END, "cycle"},
    {FIRST "s = load p after b; " SECOND END, "cycle"},
};

START_TEST(a_block_passes_only_if_the_selection_fits_it)
{
    struct fixture fixture;
    set_up(&fixture, blocks[_i].text);
    expect(&fixture, blocks[_i].fault);
}
END_TEST

static const struct {
    const char *text;
    const char *fault;
} ungrouped_blocks[] = {
    {FIRST "s = load c; " SECOND END, NULL},
    {"a = mul p, q; r = load p after a; b = sub a, r; c = shl b, 3; " SECOND END, "cycle"},
    /* Each instance is convex, but waits for the other. */
    {"a = mul p, q; d = mul s, t; b = sub a, r after d; e = sub d, u after a; c = shl b, 3;"
     "f = shl e, 3; " END,
     "cycle"},
};

START_TEST(scalar_instances_must_form_no_cycle)
{
    struct fixture fixture;
    set_up(&fixture, ungrouped_blocks[_i].text);
    fixture.groups_of_block.count = 0;
    expect(&fixture, ungrouped_blocks[_i].fault);
}
END_TEST

START_TEST(operands_may_commute)
{
    struct fixture fixture;
    set_up(&fixture, FIRST SECOND END);
    fixture.inputs[1][0] = sketch_find(fixture.block, "t");
    fixture.inputs[1][1] = sketch_find(fixture.block, "s");
    expect(&fixture, NULL);
}
END_TEST

#define PLANT(name, change, fault)          \
    START_TEST(name)                        \
    {                                       \
        struct fixture fixture;             \
        set_up(&fixture, FIRST SECOND END); \
        change;                             \
        expect(&fixture, fault);            \
    }                                       \
    END_TEST

PLANT(reads_are_limited, fixture.limits.read_ports--, "ports")
PLANT(writes_are_limited, fixture.limits.write_ports--, "ports")
PLANT(the_count_is_limited, fixture.limits.instruction_count--, "too many instructions")
PLANT(the_area_is_limited, fixture.limits.area_milliadders--, "area")
PLANT(numbers_are_positions, fixture.instructions[1].number = 0, "misnumbered")
PLANT(an_instruction_has_steps, fixture.instructions[1].step_count = 0, "no steps")
PLANT(an_output_is_a_step, fixture.outputs[0] = STEPS, "no step of its own")
PLANT(a_step_is_an_operation, fixture.steps[0].model = fixture.block->nodes, "no operation")
PLANT(wires_lead_forward, fixture.steps[1].operands[0].index = 1, "earlier step")
PLANT(each_input_is_read, fixture.steps[1].operands[1].index = 0, "never read")
PLANT(inputs_are_the_operands, fixture.inputs[1][2] = fixture.inputs[0][2], "something other")
PLANT(instances_never_overlap, fixture.nodes[1][0] = fixture.nodes[0][0], "taken twice")
PLANT(nodes_exist, fixture.nodes[1][0] = fixture.block->node_count, "missing")
PLANT(instances_are_of_their_block, fixture.instances[1].block = NULL, "another block")
PLANT(a_group_has_two_lanes, fixture.groups[0].lane_count = 1, "too few lanes")
PLANT(lanes_differ, fixture.lanes[1] = fixture.lanes[0], "two lanes")
PLANT(groups_never_overlap, fixture.groups_of_block.count = 2, "two lanes")
PLANT(lanes_are_selected, fixture.of_block.count = 1, "no instance")
PLANT(lanes_do_the_same, fixture.instances[1].instruction++, "mixes")

void add_tests(TCase *tests)
{
    add_table_test(tests, a_block_passes_only_if_the_selection_fits_it, blocks);
    add_table_test(tests, scalar_instances_must_form_no_cycle, ungrouped_blocks);
    tcase_add_test(tests, operands_may_commute);
    tcase_add_test(tests, reads_are_limited);
    tcase_add_test(tests, writes_are_limited);
    tcase_add_test(tests, the_count_is_limited);
    tcase_add_test(tests, the_area_is_limited);
    tcase_add_test(tests, numbers_are_positions);
    tcase_add_test(tests, an_instruction_has_steps);
    tcase_add_test(tests, an_output_is_a_step);
    tcase_add_test(tests, a_step_is_an_operation);
    tcase_add_test(tests, wires_lead_forward);
    tcase_add_test(tests, each_input_is_read);
    tcase_add_test(tests, inputs_are_the_operands);
    tcase_add_test(tests, instances_never_overlap);
    tcase_add_test(tests, nodes_exist);
    tcase_add_test(tests, instances_are_of_their_block);
    tcase_add_test(tests, a_group_has_two_lanes);
    tcase_add_test(tests, lanes_differ);
    tcase_add_test(tests, groups_never_overlap);
    tcase_add_test(tests, lanes_are_selected);
    tcase_add_test(tests, lanes_do_the_same);
}
