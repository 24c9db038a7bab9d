#include "ise/scalar/publish.h"

#include <stdlib.h>

/* The placements of one pattern. */
struct run {
    const struct placement *placements;
    size_t count;
    double saved_cycles;
};

struct publisher {
    struct arena *arena;
    const struct flow_program *program;
    VECTOR(struct run) runs;
    struct block_instances *of_block;
    struct instance **next_of_block;
};

static int compare_runs(const void *left_run, const void *right_run)
{
    const struct run *left = left_run;
    const struct run *right = right_run;
    if (left->saved_cycles != right->saved_cycles) {
        return left->saved_cycles > right->saved_cycles ? -1 : 1;
    }
    return (left->placements > right->placements) - (left->placements < right->placements);
}

static bool find_runs(struct publisher *publisher, const struct cover *cover)
{
    for (size_t index = 0; index < cover->placement_count; index++) {
        const struct placement *next = &cover->placements[index];
        bool is_new = index == 0 || next[-1].pattern != next->pattern;
        bool has_run = !is_new || VECTOR_PUSH(publisher->arena, &publisher->runs,
                                              (struct run){.placements = next});
        if (!has_run) {
            return false;
        }

        const struct occurrence *occurrence = next->occurrence;
        struct run *run = &publisher->runs.items[publisher->runs.count - 1];
        run->count++;
        run->saved_cycles +=
            publisher->program->blocks.items[occurrence->block].weight * occurrence->saved_cycles;
        publisher->of_block[occurrence->block].count++;
    }
    if (publisher->runs.count > 0) {
        qsort(publisher->runs.items, publisher->runs.count, sizeof(struct run), compare_runs);
    }
    return true;
}

static bool make_room(struct publisher *publisher)
{
    for (size_t block = 0; block < publisher->program->blocks.count; block++) {
        struct block_instances *instances = &publisher->of_block[block];
        if (instances->count > 0) {
            publisher->next_of_block[block] =
                ARENA_NEW(publisher->arena, struct instance, instances->count);
            instances->items = publisher->next_of_block[block];
        }
    }
    return !publisher->arena->exhausted;
}

static bool define(struct custom_instruction *instruction, struct arena *arena,
                   const struct flow_block *block, const struct shape *model)
{
    struct datapath_step *steps = ARENA_NEW(arena, struct datapath_step, model->step_count);
    const struct label **inputs = ARENA_NEW(arena, const struct label *, model->input_count);
    uint32_t *outputs = ARENA_NEW(arena, uint32_t, model->step_count);
    if (!steps || !inputs || !outputs) {
        return false;
    }
    *instruction = (struct custom_instruction){.steps = steps,
                                               .step_count = model->step_count,
                                               .inputs = inputs,
                                               .outputs = outputs,
                                               .delay_millicycles = model->delay_millicycles,
                                               .latency_cycles = model->latency_cycles,
                                               .area_milliadders = model->area_milliadders};

    struct wire wires[MOST_VERTICES];
    for (uint32_t index = 0; index < model->vertex_count; index++) {
        const struct vertex *vertex = &model->vertices[index];
        wires[index] = (struct wire){.kind = vertex->kind};
        if (vertex->kind == WIRE_STEP) {
            wires[index].index = index;
        } else if (vertex->kind == WIRE_CONSTANT) {
            wires[index].constant = &block->nodes[vertex->node];
        } else {
            wires[index].index = instruction->input_count;
            inputs[instruction->input_count++] = block->nodes[vertex->node].label;
        }
    }

    for (uint32_t step = 0; step < model->step_count; step++) {
        const struct vertex *vertex = &model->vertices[step];
        steps[step].model = &block->nodes[vertex->node];
        for (uint32_t index = 0; index < vertex->operand_count; index++) {
            steps[step].operands[index] = wires[vertex->operands[index]];
        }
        if (vertex->is_output) {
            outputs[instruction->output_count++] = step;
        }
    }
    return true;
}

static bool add_instance(struct publisher *publisher, const struct custom_instruction *instruction,
                         const struct shape *model, const struct occurrence *occurrence)
{
    /* The steps' nodes, and then those of the inputs. */
    uint32_t *nodes = ARENA_NEW(publisher->arena, uint32_t, model->step_count + model->input_count);
    if (!nodes) {
        return false;
    }

    /* This repeats the match that filed the occurrence, so it succeeds. */
    struct shape shape;
    uint8_t images[MOST_VERTICES];
    occurrence_describe(&shape, publisher->program, occurrence);
    shape_match(model, &shape, images);
    for (uint32_t index = 0, count = 0; index < model->vertex_count; index++) {
        if (model->vertices[index].kind != WIRE_CONSTANT) {
            nodes[count++] = shape.vertices[images[index]].node;
        }
    }

    *publisher->next_of_block[occurrence->block]++ =
        (struct instance){.instruction = instruction,
                          .block = &publisher->program->blocks.items[occurrence->block],
                          .nodes = nodes,
                          .inputs = nodes + model->step_count,
                          .saved_cycles = occurrence->saved_cycles};
    return true;
}

static bool publish_run(struct publisher *publisher, struct custom_instruction *instruction,
                        uint32_t number)
{
    const struct run *run = &publisher->runs.items[number];
    const struct occurrence *first = run->placements->pattern->model;
    struct shape model;
    occurrence_describe(&model, publisher->program, first);
    if (!define(instruction, publisher->arena, &publisher->program->blocks.items[first->block],
                &model)) {
        return false;
    }
    instruction->number = number;
    instruction->instance_count = run->count;
    instruction->saved_cycles = run->saved_cycles;

    for (size_t index = 0; index < run->count; index++) {
        if (!add_instance(publisher, instruction, &model, run->placements[index].occurrence)) {
            return false;
        }
    }
    return true;
}

bool publish_cover(struct scalar_selection *selection, struct arena *arena,
                   const struct cover *cover)
{
    size_t block_count = cover->program->blocks.count;
    struct publisher publisher = {.arena = arena,
                                  .program = cover->program,
                                  .of_block = ARENA_NEW(arena, struct block_instances, block_count),
                                  .next_of_block =
                                      ARENA_NEW(arena, struct instance *, block_count)};
    if (!publisher.of_block || !publisher.next_of_block || !find_runs(&publisher, cover) ||
        !make_room(&publisher)) {
        return false;
    }

    uint32_t count = publisher.runs.count;
    struct custom_instruction *instructions = ARENA_NEW(arena, struct custom_instruction, count);
    for (uint32_t number = 0; instructions && number < count; number++) {
        if (!publish_run(&publisher, &instructions[number], number)) {
            return false;
        }
        selection->saved_cycles += instructions[number].saved_cycles;
    }
    selection->instructions = instructions;
    selection->instruction_count = count;
    selection->of_block = publisher.of_block;
    return instructions;
}
