#include "simd_setup.h"

#include <check.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const uint32_t only_step = 0;

static struct block_instances list_operations(struct sketch *sketch, const struct flow_block *block,
                                              struct custom_instruction *instructions)
{
    struct instance *items = ARENA_NEW(&sketch->arena, struct instance, block->node_count);
    uint32_t *positions = ARENA_NEW(&sketch->arena, uint32_t, block->node_count);
    ck_assert(items && positions);

    uint32_t count = 0;
    for (uint32_t position = 0; position < block->node_count; position++) {
        const struct flow_node *node = &block->nodes[position];
        if (node->role == ROLE_OPERATION) {
            struct custom_instruction *instruction = &instructions[node->label->number];
            instruction->input_count = node->operands.count;
            positions[count] = position;
            items[count] = (struct instance){
                .instruction = instruction,
                .block = block,
                .nodes = &positions[count],
                .inputs = node->operands.items,
            };
            count++;
        }
    }
    return (struct block_instances){items, count};
}

struct scalar_selection select_each_operation(struct sketch *sketch, uint32_t latency_cycles)
{
    uint32_t count = (uint32_t)sketch->labels.count;
    size_t block_count = sketch->program.blocks.count;
    struct custom_instruction *kinds = ARENA_NEW(&sketch->arena, struct custom_instruction, count);
    struct block_instances *blocks = ARENA_NEW(&sketch->arena, struct block_instances, block_count);
    ck_assert(kinds && blocks);

    for (uint32_t number = 0; number < count; number++) {
        kinds[number] = (struct custom_instruction){
            .number = number,
            .step_count = 1,
            .outputs = &only_step,
            .output_count = 1,
            .latency_cycles = latency_cycles,
        };
    }
    for (size_t index = 0; index < block_count; index++) {
        blocks[index] = list_operations(sketch, &sketch->program.blocks.items[index], kinds);
    }
    return (struct scalar_selection){kinds, count, .of_block = blocks};
}

struct simd_selection select_groups(struct sketch *sketch, const struct scalar_selection *scalars,
                                    const struct simd_machine *machine)
{
    struct simd_selection selection;
    ck_assert(simd_discover(&selection, &sketch->arena, &sketch->program, scalars, machine));
    return selection;
}

void expect_groups(const struct simd_selection *selection, const char *expected)
{
    char text[256] = "";
    for (uint32_t index = 0; index < selection->of_block->count; index++) {
        const struct simd_group *group = &selection->of_block->items[index];
        for (uint32_t lane = 0; lane < group->lane_count; lane++) {
            const struct instance *instance = group->lanes[lane];
            uint32_t last = instance->nodes[instance->instruction->step_count - 1];
            const char *separator = lane > 0 ? " " : index > 0 ? "; " : "";
            snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s", separator,
                     (const char *)instance->block->nodes[last].value);
        }
        snprintf(text + strlen(text), sizeof text - strlen(text), ": %" PRId64, group->gain_cycles);
    }
    ck_assert_str_eq(text, expected);
}
