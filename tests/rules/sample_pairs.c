/*
 * Prints "RULE;MATCHES;FIRST;SECOND" for random neighbours of each enabled rule of a set. Registers
 * and immediates come from small pools, so that both verdicts are common. "?" marks a relocation.
 */
#include <stdio.h>

#include "riscv/encode.h"
#include "rules/opcode_set.h"
#include "rules/rules.h"

enum {
    SAMPLES_PER_VERDICT = 200,
    TRIES_PER_RULE = 20000,
};

static unsigned choose(uint64_t *state, unsigned count)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state >> 32) * count >> 32;
}

static uint8_t choose_register(uint64_t *state, unsigned opcode, enum term_kind field)
{
    static const uint8_t pool[] = {RISCV_A0,     RISCV_A0, RISCV_A0,
                                   RISCV_A0 + 1, RISCV_SP, RISCV_ZERO};
    enum field_type type = opcode_field_type(opcode, field);
    unsigned bank = type == FIELD_FLOAT_REGISTER ? RISCV_FIRST_FLOAT : 0;
    return type == FIELD_ABSENT ? RISCV_ZERO : bank + pool[choose(state, COUNT_OF(pool))];
}

/* Half are near a number that the rule mentions. */
static int32_t choose_immediate(uint64_t *state, const struct rule_set *set,
                                const struct rule *rule)
{
    if (rule->condition_count == 0 || choose(state, 2)) {
        return 4 * ((int32_t)choose(state, 7) - 2);
    }
    const struct condition *condition =
        &set->conditions[rule->first_condition + choose(state, rule->condition_count)];
    bool takes_end = condition->kind == CONDITION_IN && choose(state, 2);
    return (takes_end ? condition->number : condition->right.value) + (int32_t)choose(state, 3) - 1;
}

/* One in eight has an opcode from outside the rule. */
static unsigned choose_opcode(uint64_t *state, const struct opcode_set *opcodes)
{
    struct opcode_set from = choose(state, 8) ? *opcodes : opcode_set_before(opcodes);
    unsigned members[RISCV_OPCODE_COUNT] = {0};
    unsigned count = 0;
    FOR_EACH_OPCODE (opcode, &from) {
        members[count++] = opcode;
    }
    return members[choose(state, count)];
}

static bool sample(uint64_t *state, const struct rule_set *set, const struct rule *rule,
                   enum rule_half half, struct riscv_instruction *instruction)
{
    unsigned opcode = choose_opcode(state, rule_opcodes(rule, half));
    *instruction = riscv_blank_instruction(opcode);
    unsigned destination = choose_register(state, opcode, TERM_RD);
    instruction->destination = destination == RISCV_ZERO ? RISCV_DISCARD : destination;
    instruction->source1 = choose_register(state, opcode, TERM_RS1);
    instruction->source2 = choose_register(state, opcode, TERM_RS2);
    instruction->source3 = choose_register(state, opcode, TERM_RS3);
    if (opcode_field_type(opcode, TERM_IMMEDIATE)) {
        unsigned shift = riscv_opcodes[opcode].format == RISCV_FORMAT_UPPER ? 12 : 0;
        instruction->immediate = (int32_t)((uint32_t)choose_immediate(state, set, rule) << shift);
    }

    uint32_t encoding;
    return riscv_encode(instruction, &encoding) && riscv_decode(encoding, instruction);
}

static void print_instruction(const struct riscv_instruction *instruction, bool is_relocated)
{
    char text[64];
    riscv_disassemble(instruction, 0, text, sizeof text);
    printf(";%s%s", text, is_relocated ? " ?" : "");
}

static void print_samples(const struct rule_set *set, int index)
{
    const struct rule *rule = &set->rules[index];
    uint64_t state = index;
    unsigned counts[2] = {0};
    for (int tries = 0; tries < TRIES_PER_RULE && counts[0] + counts[1] < 2 * SAMPLES_PER_VERDICT;
         tries++) {
        struct riscv_instruction first;
        struct riscv_instruction second;
        if (!sample(&state, set, rule, HALF_FIRST, &first) ||
            !sample(&state, set, rule, HALF_SECOND, &second)) {
            continue;
        }

        unsigned unknown = choose(&state, 4) ? 0 : choose(&state, 4);
        uint64_t alone = rules_candidates(set, first.opcode, second.opcode) & UINT64_C(1) << index;
        bool matches = rules_match_among(set, alone, &first, &second, unknown) == index;
        if (counts[matches] < SAMPLES_PER_VERDICT) {
            counts[matches]++;
            printf("%s;%d", rule->name, matches);
            print_instruction(&first, unknown & UNKNOWN_FIRST_IMMEDIATE);
            print_instruction(&second, unknown & UNKNOWN_SECOND_IMMEDIATE);
            printf("\n");
        }
    }
}

int main(int count, char **arguments)
{
    struct rule_set set;
    struct diagnostic error = {"usage: sample_pairs SET"};
    if (count != 2 || rule_set_load(&set, arguments[1], &error) != RULES_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (uint64_t rest = set.enabled; rest; rest &= rest - 1) {
        print_samples(&set, __builtin_ctzll(rest));
    }
    return 0;
}
