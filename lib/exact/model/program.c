/* Unison's program parameters, found by following the input's values through a stretch. */
#include "exact/model/formulation.h"
#include "machine/text/convention.h"

struct tracer {
    struct formulation *model;
    struct temporary *holders[LOCATION_LIMIT]; /* What each location holds now. */
};

unsigned register_in_field(const struct riscv_instruction *instruction, enum field field)
{
    const uint8_t numbers[FIELD_COUNT] = {instruction->destination, instruction->source1,
                                          instruction->source2, instruction->source3};
    return numbers[field];
}

void set_register_in_field(struct riscv_instruction *instruction, enum field field, unsigned number)
{
    uint8_t *numbers[FIELD_COUNT] = {&instruction->destination, &instruction->source1,
                                     &instruction->source2, &instruction->source3};
    *numbers[field] = (uint8_t)number;
}

struct locations slots_in_reach(const struct routine *routine, const struct routine_block *block,
                                bool is_single)
{
    struct locations slots = {0};
    for (unsigned index = 0; index < routine->slot_count; index++) {
        const struct routine_slot *slot = &routine->slots[index];
        if (block_covers_slot(block, slot) && (is_single || slot->size_bytes != SINGLE_BYTES)) {
            locations_add(&slots, FIRST_SLOT + index);
        }
    }
    return slots;
}

static struct locations as_locations(register_mask registers)
{
    return locations_of_registers(registers & ~UINT64_C(1));
}

static struct value *new_value(struct formulation *model)
{
    return &model->values[model->value_count++];
}

static struct temporary *define(struct tracer *tracer, uint32_t definer, unsigned location,
                                struct value *value)
{
    struct formulation *model = tracer->model;
    struct temporary *temporary = &model->temporaries[model->temporary_count++];
    *temporary = (struct temporary){
        .value = value,
        .definer = definer,
        .input_location = location,
        .congruence = FIXED_PORT,
    };

    if (value) {
        (void)VECTOR_PUSH(model->arena, &value->temporaries, temporary);
        tracer->holders[location] = temporary;
    }
    return temporary;
}

static struct operand *new_operand(struct formulation *model, uint32_t user)
{
    struct operand *operand = &model->operands[model->operand_count++];
    *operand = (struct operand){.user = user, .congruence = FIXED_PORT};
    return operand;
}

static struct operand *use(struct tracer *tracer, uint32_t user, unsigned location)
{
    struct operand *operand = new_operand(tracer->model, user);
    operand->input = tracer->holders[location];
    operand->input->is_used = true;
    return operand;
}

/* What the stretch reads or hands on without a port to bring it in stays where it is. */
static void enter_unannounced(struct tracer *tracer)
{
    struct formulation *model = tracer->model;
    const struct stretch *stretch = model->stretch;
    const struct routine *routine = model->problem->routine;

    struct locations needed = {0};
    for (size_t index = 0; index < stretch->exit_count; index++) {
        locations_add(&needed, stretch->exits[index].location);
    }
    for (size_t index = stretch->block->count; index-- > 0;) {
        const struct machine_instruction *input = &stretch->block->instructions[index];
        if (input->flags & MACHINE_COPY) {
            locations_remove(&needed, copy_destination(routine, input));
            locations_add(&needed, copy_source(routine, input));
        } else {
            needed.words[0] =
                (needed.words[0] & ~instruction_results(input)) | instruction_sources(input);
        }
    }

    FOR_EACH_LOCATION(location, &needed)
    {
        if (!tracer->holders[location]) {
            define(tracer, ENTRY, location, new_value(model))->is_preassigned = true;
        }
    }
}

static void enter(struct tracer *tracer)
{
    const struct stretch *stretch = tracer->model->stretch;
    for (size_t index = 0; index < stretch->entry_count; index++) {
        const struct port *port = &stretch->entries[index];
        const struct port *twin = stretch->entries;
        while (twin->value != port->value) {
            twin++;
        }

        struct value *value =
            twin == port ? new_value(tracer->model) : tracer->holders[twin->location]->value;
        struct temporary *temporary = define(tracer, ENTRY, port->location, value);
        value->is_kept |= port->is_kept;
        temporary->congruence = port->congruence;
        temporary->is_preassigned = port->congruence == FIXED_PORT;
    }
    enter_unannounced(tracer);
}

static void trace_copy(struct tracer *tracer, uint32_t index)
{
    const struct routine *routine = tracer->model->problem->routine;
    const struct operation *operation = &tracer->model->operations[index];
    const struct machine_instruction *input = operation->input;

    struct operand *source = use(tracer, index, copy_source(routine, input));
    struct value *value = source->input->value;
    define(tracer, index, copy_destination(routine, input), value);
    value->is_touched = true;
    value->is_single |= input->decoded.opcode == RISCV_OP_FSGNJ_S;
}

static void trace_computation(struct tracer *tracer, uint32_t index)
{
    const struct operation *operation = &tracer->model->operations[index];
    const struct machine_instruction *input = operation->input;
    struct locations reads = as_locations(instruction_sources(input));
    struct locations writes = as_locations(instruction_results(input));

    if (operation->is_verbatim) {
        FOR_EACH_LOCATION(location, &reads)
        {
            use(tracer, index, location)->is_preassigned = true;
            tracer->holders[location]->value->is_named = true;
        }
    }
    for (enum field field = FIELD_SOURCE1; !operation->is_verbatim && field < FIELD_COUNT;
         field++) {
        unsigned location = register_in_field(&input->decoded, field);
        if (location != RISCV_ZERO) {
            struct operand *operand = use(tracer, index, location);
            operand->is_preassigned = location == RISCV_SP;
            operand->input->value->is_touched = true;
        }
    }

    FOR_EACH_LOCATION(location, &writes)
    {
        struct temporary *result = define(tracer, index, location, new_value(tracer->model));
        result->is_preassigned = operation->is_verbatim || location == RISCV_SP;
        result->value->is_named = operation->is_verbatim;
        result->value->is_touched = !operation->is_verbatim;
    }
}

static void trace_operation(struct tracer *tracer, uint32_t index)
{
    struct formulation *model = tracer->model;
    const struct routine_block *block = model->stretch->block;
    struct operation *operation = &model->operations[index];
    operation->operands = &model->operands[model->operand_count];
    operation->results = &model->temporaries[model->temporary_count];

    if (index >= block->count) {
        operation->is_copy = true;
        new_operand(model, index);
        define(tracer, index, NO_LOCATION, NULL);
    } else {
        operation->input = &block->instructions[index];
        operation->is_copy = operation->input->flags & MACHINE_COPY;
        operation->is_verbatim = keeps_registers(block, index);
        (operation->is_copy ? trace_copy : trace_computation)(tracer, index);
    }

    operation->operand_count =
        (size_t)(&model->operands[model->operand_count] - operation->operands);
    operation->result_count =
        (size_t)(&model->temporaries[model->temporary_count] - operation->results);
}

/* A register that is not allocatable is live at the end, with a port or without. */
static void leave(struct tracer *tracer)
{
    const struct stretch *stretch = tracer->model->stretch;
    struct locations reserved =
        locations_of_registers(~tracer->model->problem->routine->allocatable);

    for (size_t index = 0; index < stretch->exit_count; index++) {
        const struct port *port = &stretch->exits[index];
        struct operand *operand = use(tracer, EXIT, port->location);
        operand->input->value->is_kept |= port->is_kept;
        operand->input->value->has_free_exit |= port->congruence != FIXED_PORT;
        operand->congruence = port->congruence;
        operand->is_preassigned = port->congruence == FIXED_PORT;
        locations_remove(&reserved, port->location);
    }
    FOR_EACH_LOCATION(location, &reserved)
    {
        if (tracer->holders[location]) {
            use(tracer, EXIT, location)->is_preassigned = true;
        }
    }
}

/*
 * The unwind information says where sp is, and what a save or a restore names. A port that may move
 * has no such value, though a call names its register; only a frugal problem lets that one be.
 */
static bool is_described(const struct formulation *model, const struct temporary *temporary)
{
    if (temporary->congruence != FIXED_PORT && !model->problem->is_frugal) {
        return false;
    }
    return temporary->input_location == RISCV_SP ||
           (register_bit(temporary->input_location) & UNWOUND_REGISTERS &&
            temporary->value->is_named && !temporary->value->is_touched);
}

static void describe_value(const struct formulation *model, struct value *value)
{
    const struct routine *routine = model->problem->routine;
    struct locations visited = {0};
    register_mask files = 0;

    for (size_t index = 0; index < value->temporaries.count; index++) {
        const struct temporary *temporary = value->temporaries.items[index];
        unsigned location = temporary->input_location;
        locations_add(&visited, location);
        value->is_kept |= is_described(model, temporary);
        if (location < FIRST_SLOT) {
            files |= file_of_register(location);
        } else if (routine->slots[location - FIRST_SLOT].size_bytes == SINGLE_BYTES) {
            value->is_single = true;
            files |= FLOAT_FILE;
        }

        if (temporary->definer != ENTRY && model->operations[temporary->definer].is_copy) {
            const struct operand *source = model->operations[temporary->definer].operands;
            locations_add(&value->homes, location);
            value->has_useless_copy |=
                !temporary->is_used || source->input->input_location == location;
        }
    }

    struct locations slots = slots_in_reach(routine, model->stretch->block, value->is_single);
    if (model->problem->is_frugal) {
        slots = locations_common(slots, visited);
    }
    value->homes = locations_union(value->homes, slots);
    value->homes.words[0] |= model->offered & (files ? files : EVERY_REGISTER);
}

/* Nothing needs a value that stays in one slot, and a frugal problem lets any idle value be. */
static bool is_not_worth_copying(const struct formulation *model, const struct value *value)
{
    const struct temporary *first = value->temporaries.items[0];
    if (first->definer != ENTRY || value->temporaries.count > 1) {
        return false;
    }
    if (first->input_location >= FIRST_SLOT && first->is_preassigned && !value->has_free_exit) {
        return true;
    }
    return model->problem->is_frugal && !value->is_touched && !value->is_named;
}

static bool make_room(struct formulation *model)
{
    const struct stretch *stretch = model->stretch;
    size_t operands = stretch->exit_count + RISCV_DISCARD + stretch->spare_copies;
    size_t results = stretch->entry_count + stretch->spare_copies;
    for (size_t index = 0; index < stretch->block->count; index++) {
        const struct machine_instruction *input = &stretch->block->instructions[index];
        operands += (size_t)__builtin_popcountll(instruction_sources(input)) + 2;
        results += (size_t)__builtin_popcountll(instruction_results(input)) + 1;
    }
    results += min_u64(operands, LOCATION_LIMIT);

    model->operation_count = (uint32_t)(stretch->block->count + stretch->spare_copies);
    model->operations = ARENA_NEW(model->arena, struct operation, model->operation_count);
    model->values = ARENA_NEW(model->arena, struct value, results);
    model->temporaries = ARENA_NEW(model->arena, struct temporary, results);
    model->operands = ARENA_NEW(model->arena, struct operand, operands);
    return !model->arena->exhausted;
}

bool formulate_program(struct formulation *model)
{
    if (!make_room(model)) {
        return false;
    }

    struct tracer tracer = {.model = model};
    enter(&tracer);
    for (uint32_t index = 0; index < model->operation_count; index++) {
        trace_operation(&tracer, index);
    }
    leave(&tracer);

    for (size_t index = 0; index < model->value_count && !model->arena->exhausted; index++) {
        struct value *value = &model->values[index];
        describe_value(model, value);
        value->is_kept |= is_not_worth_copying(model, value);
    }
    return !model->arena->exhausted;
}
