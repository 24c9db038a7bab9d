#include "core/program.h"

#include <check.h>
#include <stdio.h>

#include "config/rule_choice.h"
#include "core/pipeline.h"
#include "riscv/encode.h"

enum {
    INSTRUCTION_BYTES = 4
};

static void append(struct program *program, enum riscv_opcode opcode, struct record record)
{
    struct riscv_instruction plain = riscv_blank_instruction(opcode);
    plain.destination =
        record.instruction.destination == X0 ? RISCV_DISCARD : record.instruction.destination;
    plain.source1 = record.instruction.source1;
    plain.source2 = record.instruction.source2;
    plain.immediate = record.instruction.immediate;

    program->pc = program->pc == 0 ? CODE : program->pc;
    record.pc = program->pc;
    record.instruction = plain;
    program->pc += INSTRUCTION_BYTES;
    bool pushed = VECTOR_PUSH(&program->arena, &program->records, record);
    if (!pushed) {
        ck_abort_msg("out of memory");
    }
}

/* A functional core tells instructions apart by their encodings. */
static void encode_last(struct program *program)
{
    struct riscv_instruction *last =
        &program->records.items[program->records.count - 1].instruction;
    uint32_t encoding;
    if (riscv_encode(last, &encoding)) {
        last->encoding = encoding;
    }
}

void emit(struct program *program, enum riscv_opcode opcode, unsigned destination, unsigned source1,
          unsigned source2)
{
    struct riscv_instruction operands = {
        .destination = destination, .source1 = source1, .source2 = source2};
    append(program, opcode, (struct record){.instruction = operands});
    encode_last(program);
}

void emit_access(struct program *program, enum riscv_opcode opcode, unsigned data, int offset,
                 unsigned base, uint64_t base_value)
{
    emit(program, opcode, data, base, X0);
    struct record *record = &program->records.items[program->records.count - 1];
    record->address = base_value + offset;
    record->instruction.immediate = offset;
    if (record->instruction.unit == RISCV_UNIT_STORE) {
        record->instruction.destination = RISCV_DISCARD;
        record->instruction.source2 = data;
    }
    encode_last(program);
}

void emit_transfer(struct program *program, enum riscv_opcode opcode, unsigned destination,
                   unsigned source, uint64_t next_pc)
{
    emit(program, opcode, destination, source, X0);
    program->pc = next_pc;
}

struct settings parse_settings(const char *text)
{
    struct settings settings = {0};
    struct diagnostic error;
    parameters_reset(&settings_table, &settings);

    char name[64];
    char value[64];
    int length;
    for (; *text != '\n' && sscanf(text, " %63[^=\n]=%63s%n", name, value, &length) == 2;
         text += length) {
        ck_assert_msg(parameters_set(&settings_table, &settings, name, value, &error), "%s",
                      error.message);
    }
    ck_assert_msg(settings_check(&settings, &error), "%s", error.message);
    return settings;
}

void parse_rules(const char *text, struct rule_set *rules)
{
    struct settings settings = parse_settings(text);
    const char *rule_text = strchr(text, '\n');
    struct rule_choice choice;
    struct diagnostic error;
    fusesim_status status =
        rule_text ? rule_choice_parse(&choice, "test", rule_text, strlen(rule_text), NULL, &error)
                  : rule_choice_load(&choice, NULL, &error);
    ck_assert_msg(status == FUSESIM_OK &&
                      rule_choice_resolve(&choice, &settings, rules, &error) == FUSESIM_OK,
                  "%s", error.message);
}

struct tally run_program(struct program *program, const char *settings_text)
{
    struct settings settings = parse_settings(settings_text);
    struct rule_set rules;
    parse_rules(settings_text, &rules);
    struct pipeline *pipeline = pipeline_create(&settings, &rules);
    ck_assert_ptr_nonnull(pipeline);

    struct diagnostic error;
    bool finished =
        pipeline_consume(pipeline, program->records.items, program->records.count, &error) &&
        pipeline_drain(pipeline, &error);
    ck_assert_msg(finished, "%s", error.message);

    struct tally tally;
    memcpy(tally.of, pipeline_counters(pipeline), sizeof tally.of);
    ck_assert_uint_eq(tally.of[COUNTER_INSTRUCTIONS], program->records.count);
    pipeline_destroy(pipeline);
    arena_release(&program->arena);
    return tally;
}

static struct tally run_trips(loop_body *body, unsigned trips, const char *settings)
{
    struct program program = {0};
    for (unsigned trip = 0; trip < trips; trip++) {
        body(&program, trip);
        emit_transfer(&program, RISCV_OP_JAL, X0, X0, CODE);
    }
    return run_program(&program, settings);
}

struct tally run_loop(loop_body *body, const char *settings)
{
    struct tally shorter = run_trips(body, WARM_TRIPS, settings);
    struct tally longer = run_trips(body, WARM_TRIPS + TRIPS, settings);
    for (unsigned counter = 0; counter < COUNTER_ARRAY_SIZE; counter++) {
        longer.of[counter] -= shorter.of[counter];
    }
    return longer;
}
