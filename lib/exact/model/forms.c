/*
 * V2, ins: the instructions that can implement an operation. A copy is a move, a spill or a reload,
 * as its two locations decide (C3). A commutative operation may swap its sources. Compression
 * follows from the registers, and is in lengths.c.
 */
#include "exact/model/formulation.h"
#include "rules/opcode_set.h"

static void add_form(const struct formulation *model, struct operation *operation, struct form form)
{
    (void)VECTOR_PUSH(model->arena, &operation->forms, form);
}

/* Each of the two locations is a slot, or a register that stands for any of its file. */
static void add_copy_form(const struct formulation *model, struct operation *copy, unsigned source,
                          unsigned destination, sat_literal is_chosen)
{
    if (is_chosen == SAT_FALSE) {
        return;
    }

    struct form form = {
        .instruction =
            make_copy(model->problem->routine, model->stretch->block, source, destination),
        .result = destination < FIRST_SLOT ? copy->results : NULL,
        .is_chosen = is_chosen,
    };
    for (enum field field = FIELD_SOURCE1; field < FIELD_COUNT; field++) {
        if (register_in_field(&form.instruction.decoded, field) == source) {
            form.sources[field] = copy->operands;
        }
    }
    add_form(model, copy, form);
}

static void add_file_forms(const struct formulation *model, struct operation *copy, unsigned sample)
{
    struct sat *sat = model->sat;
    const struct place *source = &copy->operands->reg;
    const struct place *result = &copy->results->reg;
    register_mask file = file_of_register(sample);
    sat_literal from_file = sat_and(sat, copy->active, place_within(sat, source, file));
    sat_literal into_file = sat_and(sat, copy->active, place_within(sat, result, file));
    add_copy_form(model, copy, sample, sample + 1, sat_and(sat, from_file, into_file));

    struct locations slots =
        slots_in_reach(model->problem->routine, model->stretch->block, file == FLOAT_FILE);
    FOR_EACH_LOCATION(slot, &slots)
    {
        add_copy_form(model, copy, sample, slot, sat_and(sat, from_file, place_at(result, slot)));
        add_copy_form(model, copy, slot, sample, sat_and(sat, place_at(source, slot), into_file));
    }
}

static void add_copy_forms(const struct formulation *model, struct operation *copy)
{
    add_file_forms(model, copy, RISCV_A0);
    add_file_forms(model, copy, RISCV_FIRST_FLOAT + RISCV_A0);

    sat_add(model->sat, -copy->active);
    for (size_t index = 0; index < copy->forms.count; index++) {
        sat_add(model->sat, copy->forms.items[index].is_chosen);
    }
    sat_end_clause(model->sat);
}

/* Where that compresses, the assembler swaps by itself, but not in `bne zero, a0`. */
static bool is_worth_swapping(const struct formulation *model, const struct operation *operation)
{
    const struct cost_model *cost_model = model->problem->cost_model;
    const struct riscv_instruction *decoded = &operation->input->decoded;
    if (operation->is_verbatim || !opcode_commutes(decoded->opcode)) {
        return false;
    }
    if (cost_model->objective == OBJECTIVE_SIZE) {
        return decoded->source1 == RISCV_ZERO || decoded->source2 == RISCV_ZERO;
    }
    return cost_model->rules->as_first[decoded->opcode] |
           cost_model->rules->as_second[decoded->opcode];
}

/* A verbatim operation has an operand for each register, and any other one for each field. */
static const struct operand *operand_in_field(const struct operation *operation, enum field field)
{
    const struct riscv_instruction *decoded = &operation->input->decoded;
    unsigned number = register_in_field(decoded, field);
    if (number == RISCV_ZERO || operation->input->flags & MACHINE_OPAQUE) {
        return NULL;
    }

    const struct operand *operand = operation->operands;
    if (operation->is_verbatim) {
        while (operand->input->input_location != number) {
            operand++;
        }
        return operand;
    }
    for (enum field earlier = FIELD_SOURCE1; earlier < field; earlier++) {
        operand += register_in_field(decoded, earlier) != RISCV_ZERO;
    }
    return operand;
}

static void add_computation_forms(const struct formulation *model, struct operation *operation)
{
    struct form form = {.instruction = *operation->input, .is_chosen = SAT_TRUE};
    form.instruction.origin = (uint32_t)(operation - model->operations);
    if (operation->result_count == 1 && !(operation->input->flags & MACHINE_OPAQUE)) {
        form.result = operation->results;
    }
    for (enum field field = FIELD_SOURCE1; field < FIELD_COUNT; field++) {
        form.sources[field] = operand_in_field(operation, field);
    }

    if (is_worth_swapping(model, operation)) {
        struct form swapped = form;
        swap_sources(&swapped.instruction.decoded);
        swapped.sources[FIELD_SOURCE1] = form.sources[FIELD_SOURCE2];
        swapped.sources[FIELD_SOURCE2] = form.sources[FIELD_SOURCE1];
        swapped.is_chosen = sat_variable(model->sat, false);
        form.is_chosen = -swapped.is_chosen;
        add_form(model, operation, swapped);
    }
    add_form(model, operation, form);
}

void formulate_forms(struct formulation *model)
{
    for (uint32_t index = 0; index < model->operation_count; index++) {
        struct operation *operation = &model->operations[index];
        (operation->is_copy ? add_copy_forms : add_computation_forms)(model, operation);
    }
}

struct place place_of_field(const struct form *form, enum field field)
{
    if (field == FIELD_RESULT && form->result) {
        return form->result->reg;
    }
    if (field != FIELD_RESULT && form->sources[field]) {
        return form->sources[field]->reg;
    }
    return place_fixed(register_in_field(&form->instruction.decoded, field));
}

static struct machine_instruction read_instruction(const struct formulation *model,
                                                   const struct operation *operation)
{
    const struct form *form = operation->forms.items;
    while (!sat_value(model->sat, form->is_chosen)) {
        form++;
    }

    struct machine_instruction instruction = form->instruction;
    for (enum field field = FIELD_RESULT; field < FIELD_COUNT; field++) {
        struct place place = place_of_field(form, field);
        set_register_in_field(&instruction.decoded, field, place_value(model->sat, &place));
    }
    instruction.decoded.length_bytes = (uint8_t)bytes_as_written(model, operation, &instruction);
    return instruction;
}

void read_solution(const struct formulation *model, struct rewritten *rewritten)
{
    rewritten->count = 0;
    for (uint32_t index = 0; index < model->operation_count; index++) {
        if (!sat_value(model->sat, is_active(model, index))) {
            continue;
        }

        size_t position = 0;
        for (uint32_t other = 0; other < model->operation_count; other++) {
            position += sat_value(model->sat, is_active(model, other)) &&
                        sat_value(model->sat, precedes(model, other, index));
        }
        rewritten->instructions[position] = read_instruction(model, &model->operations[index]);
        rewritten->count++;
    }
}
