/* Cuts a function into the blocks of a routine, and says what may change in them. */
#include "machine/text/convention.h"
#include "machine/text/lifter.h"

enum {
    MACRO_BYTES = 8,   /* Before the linker relaxes it. */
    BARRIER_BYTES = 4, /* It counts as one full instruction. */
};

struct span function_name(const struct function *function)
{
    FOR_EACH_NODE_OF (node, function) {
        if (node->begin->kind == STATEMENT_LABEL) {
            return node->begin->symbol->name;
        }
        if (has_code(node)) {
            break;
        }
    }
    return span_of("");
}

size_t count_instructions(const struct function *function)
{
    size_t count = 0;
    FOR_EACH_NODE_OF (node, function) {
        FOR_EACH_STATEMENT (at, node) {
            count += at->kind == STATEMENT_INSTRUCTION;
        }
    }
    return count;
}

void pass_function(const struct function *function)
{
    FOR_EACH_NODE_OF (node, function) {
        FOR_EACH_STATEMENT (at, node) {
            node->section->location = at->kind == STATEMENT_LOCATION ? at : node->section->location;
        }
    }
}

/* Each array has room for the whole function, and the next block takes what the last one left. */
static struct text_block make_room(struct lifter *lifter)
{
    size_t count = 0;
    FOR_EACH_NODE_OF (node, lifter->function) {
        count += (size_t)(node->end - node->begin);
    }

    struct arena *arena = lifter->arena;
    lifter->routine = ARENA_NEW(arena, struct routine, 1);
    lifter->blocks = ARENA_NEW(arena, struct routine_block, count);
    lifter->texts = ARENA_NEW(arena, struct text_block, count);
    lifter->notes = ARENA_NEW(arena, struct block_notes, count);
    return (struct text_block){.members = ARENA_NEW(arena, struct member, count),
                               .instructions = ARENA_NEW(arena, struct machine_instruction, count),
                               .rider_pool = ARENA_NEW(arena, struct rider, count)};
}

static int32_t stack_offset_after(const struct statement *statement, int32_t before)
{
    if (statement->kind == STATEMENT_UNKNOWN) {
        return statement->mentions & register_bit(RISCV_SP) ? UNKNOWN_OFFSET : before;
    }
    if (statement->flow == FLOW_CALL) {
        return statement->decoded.destination == RISCV_RA ? before : UNKNOWN_OFFSET;
    }
    if (instruction_writes(statement) & register_bit(RISCV_SP)) {
        bool is_followed = !is_access(statement) && statement->decoded.destination == RISCV_SP;
        return is_followed ? statement->frame_offset : UNKNOWN_OFFSET;
    }
    return before;
}

static void cut_node(struct lifter *lifter, const struct node *node, struct text_block *text)
{
    const struct block_policy policy = {.is_for_routine = true};
    const uint64_t *weights = lifter->request->node_weights;
    int32_t stack_offset = node->stack_offset;

    for (const struct statement *from = node->begin; next_block(node, from, &policy, text);
         from = text->end) {
        bool is_known = stack_offset != UNKNOWN_OFFSET;
        lifter->blocks[lifter->count] = (struct routine_block){
            .instructions = text->instructions,
            .count = text->machine.count,
            .stack_offset = is_known ? stack_offset : 0,
            .reaches_slots = is_known,
            .weight = weights ? weights[node - lifter->listing->nodes] : 0,
        };
        lifter->notes[lifter->count].node = node;
        lifter->texts[lifter->count++] = *text;

        stack_offset = stack_offset_after(last_statement(text), stack_offset);
        text->members += text->machine.count;
        text->instructions += text->machine.count;
        text->rider_pool += text->rider_count;
    }
}

static register_mask frame_registers(const struct function *function)
{
    return function->cfa_registers | (function->has_frame_pointer ? register_bit(RISCV_FP) : 0);
}

/* The registers whose saves carry their .cfi_offset. */
static register_mask described_at_once(const struct lifter *lifter)
{
    register_mask described = 0;
    for (struct text_block *text = lifter->texts; text < lifter->texts + lifter->count; text++) {
        for (const struct rider *rider = text->rider_pool;
             rider < text->rider_pool + text->rider_count; rider++) {
            const struct statement *directive = rider->statement;
            described |=
                directive->unwind == UNWIND_SAVE ? register_bit(directive->decoded.source1) : 0;
        }
    }
    return described;
}

/* An unwinder that learns of a save only in a later block counts on the register until then. */
static register_mask saved_registers(const struct lifter *lifter)
{
    register_mask saved = 0;
    register_mask described = 0;
    FOR_EACH_NODE_OF (node, lifter->function) {
        FOR_EACH_STATEMENT (at, node) {
            saved |= at->flags & IN_SAVE_SLOT ? instruction_writes(at) : 0;
            described |= at->unwind == UNWIND_SAVE ? register_bit(at->decoded.source1) : 0;
        }
    }
    return saved & ~(described & ~described_at_once(lifter));
}

/* A compiler's function may keep them by a convention such as preserve_most, and show no sign. */
static bool lends_arguments(const struct lifter *lifter)
{
    return !lifter->listing->is_compiled && !has_caller_in_file(lifter->function);
}

/* A temporary that the function does not write may be fixed, and nothing would show it. */
static register_mask find_allocatable(const struct lifter *lifter)
{
    const struct function *function = lifter->function;
    register_mask borrowed = is_standard(function)     ? CLOBBERED_REGISTERS
                             : lends_arguments(lifter) ? ARGUMENT_REGISTERS
                                                       : 0;
    register_mask usable = (lifter->listing->has_few_registers ? 0 : borrowed) |
                           (function->written & CLOBBERED_REGISTERS) | saved_registers(lifter);
    return usable & ~lifter->request->reserved & ~frame_registers(function) &
           ~(lifter->listing->lacks_double ? FLOAT_FILE : 0);
}

/* Packing kept the back end from parting a pair. Here the cost does that. */
static void unpack_pairs(struct text_block *text)
{
    for (size_t index = 0; index + 1 < text->machine.count; index++) {
        struct machine_instruction *head = &text->instructions[index];
        if (head->flags & MACHINE_GLUED &&
            head[1].decoded.length_bytes != SHORTEST_INSTRUCTION_BYTES) {
            head[0].flags &= ~(uint32_t)MACHINE_GLUED;
            head[1].flags &= ~(uint32_t)MACHINE_VERBATIM;
        }
    }
}

/* Unwinding directives name the registers of saves and restores, whether or not there are any. */
static void describe_member(const struct lifter *lifter, const struct member *member,
                            struct machine_instruction *instruction)
{
    const struct statement *statement = member->statement;
    register_mask writes = instruction_writes(statement);
    instruction->flags |= (writes & register_bit(RISCV_SP) ? MACHINE_PINNED : 0) |
                          (writes & frame_registers(lifter->function) ? MACHINE_ORDERED : 0);

    bool is_held = instruction->flags & (MACHINE_PINNED | MACHINE_ORDERED | MACHINE_GLUED) &&
                   statement->flow != FLOW_BRANCH;
    if (is_held || member->riders.first || statement->flags & (IN_SAVE_SLOT | STORES_ENTRY_VALUE)) {
        instruction->flags |= MACHINE_VERBATIM;
    }

    if (statement->kind == STATEMENT_UNKNOWN) {
        instruction->decoded = (struct riscv_instruction){.opcode = RISCV_OP_FENCE,
                                                          .unit = RISCV_UNIT_SYSTEM,
                                                          .length_bytes = BARRIER_BYTES,
                                                          .destination = RISCV_DISCARD};
    } else if (statement->flags & IS_MACRO) {
        instruction->decoded.length_bytes = MACRO_BYTES;
    } else if (instruction->decoded.length_bytes != SHORTEST_INSTRUCTION_BYTES) {
        instruction->decoded.length_bytes = assembled_length(lifter->routine, instruction);
    }
}

static void describe_routine(struct lifter *lifter)
{
    *lifter->routine = (struct routine){
        .blocks = lifter->blocks,
        .block_count = lifter->count,
        .allocatable = find_allocatable(lifter),
        .no_volatile = lifter->function->facts & CAIF_FACT_NO_VOLATILE,
        .has_compressed = count_long_instructions(lifter->function) == 0,
    };
    for (struct text_block *text = lifter->texts; text < lifter->texts + lifter->count; text++) {
        unpack_pairs(text);
        for (size_t index = 0; index < text->machine.count; index++) {
            describe_member(lifter, &text->members[index], &text->instructions[index]);
            text->instructions[index].origin = (uint32_t)index;
        }
    }
}

const char *lift_function(const struct lift_request *request, const struct function *function,
                          struct arena *arena, struct text_routine *lifted)
{
    struct lifter lifter = {request, request->listing, function, .arena = arena};
    const char *doubt = find_doubt(request->listing, function);
    struct text_block room = make_room(&lifter);
    if (doubt || arena->exhausted) {
        pass_function(function);
        return doubt ? doubt : "out of memory";
    }

    FOR_EACH_NODE_OF (node, function) {
        cut_node(&lifter, node, &room);
    }
    doubt = link_blocks(&lifter);
    if (doubt) {
        return doubt;
    }

    if (lifter.blocks[0].weight == 0) {
        weigh_loops(&lifter);
    }
    describe_routine(&lifter);
    describe_boundaries(&lifter);
    find_copies(&lifter);

    *lifted = (struct text_routine){lifter.routine, lifter.texts};
    return arena->exhausted ? "out of memory" : NULL;
}
