#include "ise/suggest/shapes.h"

#include <string.h>

#include "rules/vocabulary.h"
#include "support/writer.h"

enum {
    NO_LOGIC = COMPONENT_COUNT /* The decoder has the value already. */
};

/* Opcodes that share a datapath, so that fusing one costs about as much as fusing all. */
static const struct family {
    const char *name;
    const char *opcodes;
    const char *condition; /* On a field of its half, or NULL. */
    unsigned component;
    bool is_simple; /* It takes one cycle of an ALU or of the branch unit. */
} families[] = {
    {"li", "addi", "rs1 == zero", NO_LOGIC, true},
    {"lui", "lui", NULL, NO_LOGIC, true},
    {"auipc", "auipc", NULL, COMPONENT_ADD, true},

    /* An amount in the encoding still needs a shifter. Only a choice among a few is wiring. */
    {"scale", "slli", "imm in 1..3", COMPONENT_SHIFT_CONSTANT, true},
    {"raise", "slli", "imm == 32", COMPONENT_SHIFT_CONSTANT, true},
    {"lower", "srli", "imm in 29..32", COMPONENT_SHIFT_CONSTANT, true},
    {"shifti", "slli | srli | srai | slliw | srliw | sraiw", NULL, COMPONENT_SHIFT, true},
    {"shift", "sll | srl | sra | sllw | srlw | sraw", NULL, COMPONENT_SHIFT, true},

    {"sext", "addiw", "imm == 0", COMPONENT_EXTEND, true},
    {"addi", "addi | addiw", NULL, COMPONENT_ADD, true},
    {"add", "add | addw | sub | subw", NULL, COMPONENT_ADD, true},
    {"index", "add.uw | sh1add | sh2add | sh3add | sh1add.uw | sh2add.uw | sh3add.uw", NULL,
     COMPONENT_ADD, true},
    {"logici", "andi | ori | xori", NULL, COMPONENT_LOGIC, true},
    {"logic", "and | or | xor", NULL, COMPONENT_LOGIC, true},
    {"compare", "slt | sltu | slti | sltiu", NULL, COMPONENT_COMPARE, true},
    {"branch", "branch", NULL, COMPONENT_COMPARE, true},
    {"jump", "jalr", NULL, COMPONENT_ADD, true},

    {"multiply", "mul | mulw", NULL, COMPONENT_MULTIPLY, false},
    {"fmul", "fmul.s | fmul.d", NULL, COMPONENT_FLOAT_MULTIPLY, false},
    {"fadd", "fadd.s | fadd.d | fsub.s | fsub.d", NULL, COMPONENT_FLOAT_ADD, false},
    {"load", "load", NULL, COMPONENT_LOAD, false},
    {"store", "store", NULL, COMPONENT_STORE, false},
};

/*
 * Every link ties the halves by a register. Two unrelated operations in one slot would only be a
 * wider core under another name.
 */
static const struct link {
    const char *suffix;
    const char *clauses;
    const char *fallback; /* For opcodes that cannot have those clauses, or NULL. */
    bool needs_load;      /* As its first half. */
} links[] = {
    {"-chain", "chain commutative", "chain", false},
    {"", "feeds commutative", "feeds", false},
    {"-rs2", "second.rs2 == first.rd", NULL, false},
    {"-update", "second.rs1 == first.rs1, second.rd == first.rs1, first.rd != first.rs1", NULL,
     true},
    {"-contiguous", "same-base, contiguous", NULL, false},
    {"-near", "same-base, span <= 64", NULL, false},
};

size_t shape_count(void)
{
    return COUNT_OF(families) * COUNT_OF(families) * COUNT_OF(links);
}

static uint64_t delay_millicycles(const struct family *family, const struct component_table *table)
{
    return family->component == NO_LOGIC ? 0 : table->of[family->component].delay_millicycles;
}

static bool fits_one_cycle(const struct family *const halves[2],
                           const struct component_table *table)
{
    return halves[0]->is_simple && halves[1]->is_simple &&
           delay_millicycles(halves[0], table) + delay_millicycles(halves[1], table) <= MILLI;
}

static bool define(struct shape *shape, const struct family *const halves[2], const char *clauses,
                   bool is_one_cycle, struct rule_set *set)
{
    struct writer out = {.text = shape->definition, .text_bytes = sizeof shape->definition};
    put(&out, "%s + %s, %s", halves[0]->opcodes, halves[1]->opcodes, clauses);
    for (size_t half = 0; half < 2; half++) {
        if (halves[half]->condition) {
            put(&out, ", %s.%s", half_names[half], halves[half]->condition);
        }
    }
    put(&out, "%s", is_one_cycle ? ", latency 1" : "");

    char text[2 * SHAPE_DEFINITION_BYTES];
    struct writer file = {.text = text, .text_bytes = sizeof text};
    put(&file, "version %d\nrule %s: %s\n", RULE_LANGUAGE_VERSION, shape->name, shape->definition);
    struct diagnostic unused;
    return rule_set_parse(set, text, strlen(text), "shape", NULL, &unused);
}

bool shape_make(size_t index, const struct component_table *components, struct shape *shape,
                struct rule_set *set)
{
    const struct link *link = &links[index % COUNT_OF(links)];
    size_t pair = index / COUNT_OF(links);
    const struct family *const halves[2] = {&families[pair / COUNT_OF(families)],
                                            &families[pair % COUNT_OF(families)]};
    if (link->needs_load &&
        (halves[0]->component != COMPONENT_LOAD || halves[1]->component != COMPONENT_ADD)) {
        return false;
    }

    put(&(struct writer){.text = shape->name, .text_bytes = sizeof shape->name}, "%s-%s%s",
        halves[0]->name, halves[1]->name, link->suffix);
    for (size_t half = 0; half < 2; half++) {
        shape->half_cycles[half] =
            halves[half]->is_simple ? 1 : components->of[halves[half]->component].software_cycles;
    }

    bool is_one_cycle = fits_one_cycle(halves, components);
    return define(shape, halves, link->clauses, is_one_cycle, set) ||
           (link->fallback && define(shape, halves, link->fallback, is_one_cycle, set));
}
