/* What the parts of the parser share. Each reads from the lexer's token on; false is a mistake. */
#ifndef RULES_PARSER_H
#define RULES_PARSER_H

#include "rules/lexer.h"

enum {
    GROUP_LIMIT = 32
};

/* What an `opcodes` statement names. */
struct opcode_group {
    char name[RULE_NAME_BYTES];
    const char *place;
    struct opcode_set members;
};

struct opcode_groups {
    size_t count;
    struct opcode_group items[GROUP_LIMIT];
};

struct parser {
    struct lexer lexer;
    struct opcode_groups *groups;
    struct rule_set *set;
};

/* A rule that is being read. Its conditions are numbered from zero. */
struct draft {
    struct rule rule;
    struct condition conditions[RULE_CONDITIONS_PER_RULE];
};

/* `a | b | ...`, each a mnemonic, a class or a group. */
bool parse_opcodes(struct parser *parser, struct opcode_set *opcodes);

/* The rest of an `opcodes` statement. */
bool parse_group(struct parser *parser);

/* Appends one condition to the draft. */
bool parse_condition(struct parser *parser, struct draft *draft);

/* The rest of a `rule` statement, up to the start of the next one. Adds the rule to the set. */
bool parse_rule(struct parser *parser);

bool parser_sees_statement(const struct parser *parser);

/* Offers the words that can start a line, other than a condition's. */
void suggest_statements(struct suggestion *suggestion);

#endif
