/* Reads lists of opcodes, and the statement that names one. */
#include "rules/opcode_set.h"
#include "rules/parser.h"
#include "rules/vocabulary.h"

static bool find_built_in(const char *name, struct opcode_set *members)
{
    *members = (struct opcode_set){0};
    for (size_t index = 0; index < OPCODE_CLASS_COUNT; index++) {
        if (names_match(name, opcode_class_name(index))) {
            *members = opcode_class_members(index);
            return true;
        }
    }
    for (unsigned opcode = 0; opcode < RISCV_OPCODE_COUNT; opcode++) {
        if (names_match(name, riscv_opcodes[opcode].mnemonic)) {
            opcode_set_add(members, opcode);
            return true;
        }
    }
    return false;
}

static const struct opcode_group *find_group(const struct opcode_groups *groups, const char *name)
{
    for (size_t index = 0; index < groups->count; index++) {
        if (names_match(name, groups->items[index].name)) {
            return &groups->items[index];
        }
    }
    return NULL;
}

static bool refuse_name(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    const struct token *token = &lexer->token;
    const char *advice = alias_advice(token->text);
    if (advice) {
        return lexer_fail(lexer, token->start, "'%s' is an assembler's alias; write %s",
                          token->text, advice);
    }

    struct suggestion suggestion = {.typed = token->text};
    for (size_t index = 0; index < parser->groups->count; index++) {
        suggestion_consider(&suggestion, parser->groups->items[index].name);
    }
    for (size_t index = 0; index < OPCODE_CLASS_COUNT; index++) {
        suggestion_consider(&suggestion, opcode_class_name(index));
    }
    for (unsigned opcode = 0; opcode < RISCV_OPCODE_COUNT; opcode++) {
        suggestion_consider(&suggestion, riscv_opcodes[opcode].mnemonic);
    }
    return lexer_fail_unknown(lexer, "opcode", &suggestion);
}

static bool parse_member(struct parser *parser, struct opcode_set *opcodes)
{
    struct lexer *lexer = &parser->lexer;
    const struct token *token = &lexer->token;
    if (lexer_sees(lexer, "any") || lexer_sees(lexer, "*")) {
        return lexer_fail(lexer, token->start, "'%s' can stand only alone, as a rule's first",
                          token->text);
    }
    if (token->kind != TOKEN_WORD) {
        return lexer_fail_expecting(lexer, "an opcode");
    }

    struct opcode_set members;
    const struct opcode_group *group = find_group(parser->groups, token->text);
    if (group) {
        members = group->members;
    } else if (!find_built_in(token->text, &members)) {
        return refuse_name(parser);
    }
    if (opcode_set_units(&members) & UNITS_BARRIER) {
        return lexer_fail(lexer, token->start, "'%s' is a barrier, and cannot fuse", token->text);
    }
    if (opcode_set_units(&members) & UNITS_PREFETCH) {
        return lexer_fail(lexer, token->start, "'%s' is a hint, and cannot fuse", token->text);
    }

    opcode_set_unite(opcodes, &members);
    lexer_advance(lexer);
    return true;
}

bool parse_opcodes(struct parser *parser, struct opcode_set *opcodes)
{
    do {
        if (!parse_member(parser, opcodes)) {
            return false;
        }
    } while (lexer_accept(&parser->lexer, "|"));
    return true;
}

bool parse_group(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    struct opcode_groups *groups = parser->groups;
    struct opcode_group group = {.place = lexer->token.start};
    if (!lexer_take_name(lexer, "a name for the opcodes", group.name) ||
        !lexer_expect(lexer, "=") || !parse_opcodes(parser, &group.members)) {
        return false;
    }

    /* An include reads its set's statements again. */
    const struct opcode_group *known = find_group(groups, group.name);
    if (known && known->place == group.place) {
        return true;
    }

    struct opcode_set built_in;
    if (known || find_built_in(group.name, &built_in) || names_match(group.name, "any")) {
        return lexer_fail(lexer, group.place, "'%s' already names opcodes", group.name);
    }
    if (groups->count == GROUP_LIMIT) {
        return lexer_fail(lexer, group.place, "a file may name at most %d groups of opcodes",
                          GROUP_LIMIT);
    }
    groups->items[groups->count++] = group;
    return true;
}
