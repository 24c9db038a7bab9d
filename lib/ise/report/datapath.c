/* Inputs are called a, b, c and so on, and steps t0, t1, t2. */
#include "ise/report/datapath.h"

#include <inttypes.h>
#include <string.h>

_Static_assert('a' + MOST_PORTS <= 't', "each input has a letter of its own");

/* Graphviz gives a meaning to '&' and the backslash, even within quotes. */
static void put_escaped(struct writer *writer, const char *text, size_t length,
                        bool is_for_graphviz)
{
    for (const char *end = text + length; text < end; text++) {
        unsigned char letter = (unsigned char)*text;
        if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
            put(writer, "%s%02X", is_for_graphviz ? "\\\\" : "\\", letter);
        } else {
            put(writer, "%c%s", letter, is_for_graphviz && letter == '&' ? "amp;" : "");
        }
    }
}

void put_ir_text(struct writer *writer, const char *text)
{
    put_escaped(writer, text, strlen(text), false);
}

static void put_label(struct writer *writer, const char *text)
{
    put_escaped(writer, text, strlen(text), true);
}

void put_instruction_name(struct writer *writer, const struct custom_instruction *instruction)
{
    put(writer, "caif.ise.%" PRIu32, instruction->number);
}

static void put_wire(struct writer *writer, const struct wire *wire)
{
    switch (wire->kind) {
    case WIRE_INPUT:
        put(writer, "%c", 'a' + (int)wire->index);
        break;
    case WIRE_STEP:
        put(writer, "t%" PRIu32, wire->index);
        break;
    case WIRE_CONSTANT:
        put_ir_text(writer, wire->constant->label->text);
        break;
    }
}

static void put_step(struct writer *writer, const struct datapath_step *step, uint32_t position)
{
    put(writer, "  ");
    put_ir_text(writer, step->model->label->type);
    put(writer, " t%" PRIu32 " = ", position);

    /* The operand of "shl by 3" goes in the middle. */
    const char *text = step->model->label->text;
    const char *amount = strstr(text, " by ");
    size_t length = amount ? (size_t)(amount - text) : strlen(text);
    put_escaped(writer, text, length, false);
    for (uint32_t index = 0; index < step->model->operands.count; index++) {
        put(writer, index ? ", " : " ");
        put_wire(writer, &step->operands[index]);
    }
    put_ir_text(writer, text + length);
    put(writer, "\n");
}

void put_definition(struct writer *writer, const struct custom_instruction *instruction)
{
    put(writer, "in");
    for (uint32_t index = 0; index < instruction->input_count; index++) {
        put(writer, index ? ", " : " ");
        put_ir_text(writer, instruction->inputs[index]->type);
        put(writer, " %c", 'a' + (int)index);
    }
    put(writer, "\n");

    for (uint32_t index = 0; index < instruction->step_count; index++) {
        put_step(writer, &instruction->steps[index], index);
    }

    put(writer, "out");
    for (uint32_t index = 0; index < instruction->output_count; index++) {
        put(writer, "%st%" PRIu32, index ? ", " : " ", instruction->outputs[index]);
    }
    put(writer, "\n");
}

/* The edge into one operand of a step. Its number is shown where the order matters. */
static void draw_operand(struct writer *writer, const struct datapath_step *step, uint32_t position,
                         uint32_t operand)
{
    const struct wire *wire = &step->operands[operand];
    if (wire->kind == WIRE_CONSTANT) {
        put(writer, "  k%" PRIu32 "_%" PRIu32 " [shape=plain, label=\"", position, operand);
        put_label(writer, wire->constant->label->text);
        put(writer, "\"];\n  k%" PRIu32 "_%" PRIu32, position, operand);
    } else {
        put(writer, "  ");
        put_wire(writer, wire);
    }

    uint32_t interchangeable = step->model->label->is_commutative ? 2 : 1;
    put(writer, " -> t%" PRIu32, position);
    if (step->model->operands.count > interchangeable) {
        put(writer, " [label=\" %" PRIu32 "\"]", operand + 1);
    }
    put(writer, ";\n");
}

static void draw_step(struct writer *writer, const struct datapath_step *step, uint32_t position)
{
    put(writer, "  t%" PRIu32 " [shape=box, style=rounded, label=\"", position);
    put_label(writer, step->model->label->text);
    put(writer, "\\n");
    put_label(writer, step->model->label->type);
    put(writer, "\"];\n");
    for (uint32_t index = 0; index < step->model->operands.count; index++) {
        draw_operand(writer, step, position, index);
    }
}

static void draw_ports(struct writer *writer, const struct custom_instruction *instruction)
{
    put(writer, "  {\n    rank=source; node [style=filled, fillcolor=lightblue];\n");
    for (uint32_t index = 0; index < instruction->input_count; index++) {
        put(writer, "    %c [label=\"", 'a' + (int)index);
        put_label(writer, instruction->inputs[index]->type);
        put(writer, " %c\"];\n", 'a' + (int)index);
    }

    put(writer, "  }\n  {\n    rank=sink; node [style=filled, fillcolor=palegreen];\n");
    for (uint32_t index = 0; index < instruction->output_count; index++) {
        put(writer, "    out%" PRIu32 " [label=\"t%" PRIu32 "\"];\n", index,
            instruction->outputs[index]);
    }
    put(writer, "  }\n");
}

void put_picture(struct writer *writer, const struct custom_instruction *instruction)
{
    put(writer, "digraph \"");
    put_instruction_name(writer, instruction);
    put(writer, "\" {\n  labelloc=t;\n  label=\"\\G\\nlatency %" PRIu32 ", area ",
        instruction->latency_cycles);
    put_decimal(writer, (double)instruction->area_milliadders / MILLI);
    put(writer, "\";\n");

    draw_ports(writer, instruction);
    for (uint32_t index = 0; index < instruction->step_count; index++) {
        draw_step(writer, &instruction->steps[index], index);
    }
    for (uint32_t index = 0; index < instruction->output_count; index++) {
        put(writer, "  t%" PRIu32 " -> out%" PRIu32 ";\n", instruction->outputs[index], index);
    }
    put(writer, "}\n");
}
