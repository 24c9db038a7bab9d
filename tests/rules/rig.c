#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void set_from(struct rule_set *set, const char *statements)
{
    char *text;
    struct diagnostic error;
    int length = asprintf(&text, "version 1\n%s", statements);
    ck_assert_int_gt(length, 0);
    ck_assert_msg(rule_set_parse(set, text, length, "test.rules", NULL, &error), "%s",
                  error.message);
    free(text);
}

void set_named(struct rule_set *set, const char *source)
{
    struct diagnostic error;
    ck_assert_msg(rule_set_load(set, source, &error) == RULES_OK, "%s", error.message);
}

static const char *next_word(char **rest)
{
    const char *word = strtok_r(NULL, " ,()", rest);
    ck_assert_ptr_nonnull(word);
    return word;
}

static uint8_t next_register(char **rest)
{
    const char *word = next_word(rest);
    unsigned number = 0;
    while (strcmp(word, riscv_register_name(number)) != 0) {
        ck_assert_uint_lt(++number, RISCV_DISCARD);
    }
    return number;
}

static int32_t next_number(char **rest)
{
    return (int32_t)strtol(next_word(rest), NULL, 0);
}

static void read_operand(enum riscv_operand operand, char **rest, struct riscv_instruction *result)
{
    switch (operand) {
    case RISCV_OPERAND_RD:
    case RISCV_OPERAND_FD:
        result->destination = next_register(rest);
        result->destination = result->destination ? result->destination : RISCV_DISCARD;
        break;
    case RISCV_OPERAND_LOAD_ADDRESS:
    case RISCV_OPERAND_STORE_ADDRESS:
        result->immediate = next_number(rest);
        result->source1 = next_register(rest);
        break;
    case RISCV_OPERAND_RS1:
    case RISCV_OPERAND_FS1:
        result->source1 = next_register(rest);
        break;
    case RISCV_OPERAND_RS2:
    case RISCV_OPERAND_FS2:
        result->source2 = next_register(rest);
        break;
    case RISCV_OPERAND_FS3:
        result->source3 = next_register(rest);
        break;
    case RISCV_OPERAND_UPPER_IMMEDIATE:
        result->immediate = (int32_t)((uint32_t)next_number(rest) << 12);
        break;
    case RISCV_OPERAND_ROUNDING:
        break;
    default:
        result->immediate = next_number(rest);
    }
}

struct riscv_instruction assemble(const char *text)
{
    char words[64];
    char *rest;
    snprintf(words, sizeof words, "%.*s", (int)strcspn(text, ";"), text);
    const char *mnemonic = strtok_r(words, " ", &rest);

    unsigned opcode = 0;
    while (strcmp(mnemonic, riscv_opcodes[opcode].mnemonic) != 0) {
        ck_assert_uint_lt(++opcode, RISCV_OPCODE_COUNT);
    }

    struct riscv_instruction result = riscv_blank_instruction(opcode);
    for (const enum riscv_operand *operand = riscv_operands(opcode); *operand; operand++) {
        read_operand(*operand, &rest, &result);
    }
    return result;
}

const char *fusing_rule(const struct rule_set *set, const char *pair)
{
    size_t split = strcspn(pair, ";");
    struct riscv_instruction first = assemble(pair);
    struct riscv_instruction second = assemble(pair + split + 1);
    unsigned unknown = (memchr(pair, '?', split) ? UNKNOWN_FIRST_IMMEDIATE : 0) |
                       (strchr(pair + split, '?') ? UNKNOWN_SECOND_IMMEDIATE : 0);

    int index = rules_match_symbolic(set, &first, &second, unknown);
    if (!unknown && first.access_bytes && first.unit == second.unit &&
        first.source1 == second.source1) {
        ck_assert_int_eq(rules_match_same_base(set, &first, &second), index);
    }
    return index == RULE_NONE ? "-" : set->rules[index].name;
}

char *shown(const struct rule_set *set)
{
    size_t text_bytes = rule_set_show(set, NULL, 0) + 1;
    char *text = malloc(text_bytes);
    ck_assert_ptr_nonnull(text);
    rule_set_show(set, text, text_bytes);
    return text;
}
