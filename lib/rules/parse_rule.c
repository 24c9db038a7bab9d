/* Reads a rule: its name, its opcodes, then clauses set apart by commas or line ends. */
#include <string.h>

#include "rules/legality.h"
#include "rules/opcode_set.h"
#include "rules/parser.h"
#include "rules/summary.h"
#include "rules/vocabulary.h"

static bool parse_halves(struct parser *parser, struct rule *rule)
{
    struct lexer *lexer = &parser->lexer;
    const char *place = lexer->token.start;
    bool is_wildcard = lexer_accept(lexer, "any") || lexer_accept(lexer, "*");
    if ((!is_wildcard && !parse_opcodes(parser, &rule->first)) || !lexer_expect(lexer, "+") ||
        !parse_opcodes(parser, &rule->second)) {
        return false;
    }
    if (lexer_sees(lexer, "+")) {
        return lexer_fail(lexer, lexer->token.start, "a rule fuses two instructions, not more");
    }

    if (is_wildcard) {
        rule->first = opcode_set_before(&rule->second);
    }
    rule->is_memory_pair = (opcode_set_units(&rule->first) & UNITS_ACCESS) &&
                           (opcode_set_units(&rule->second) & UNITS_ACCESS);
    struct diagnostic why;
    return opcodes_may_fuse(rule, &why) || lexer_fail(lexer, place, "%s", why.message);
}

static bool parse_unit(struct lexer *lexer, struct rule *rule)
{
    const char *place = lexer->token.start;
    struct suggestion suggestion = {.typed = lexer->token.text};
    if (lexer->token.kind != TOKEN_WORD) {
        return lexer_fail_expecting(lexer, "a unit, such as 'alu'");
    }

    for (unsigned unit = 0; unit < RISCV_UNIT_COUNT && unit_names[unit]; unit++) {
        if (lexer_accept(lexer, unit_names[unit])) {
            struct diagnostic why;
            rule->unit = unit;
            return unit_fits(rule, unit, &why) || lexer_fail(lexer, place, "%s", why.message);
        }
        suggestion_consider(&suggestion, unit_names[unit]);
    }
    return lexer_fail_unknown(lexer, "unit", &suggestion);
}

static bool parse_latency(struct lexer *lexer, struct rule *rule)
{
    const char *place = lexer->token.start;
    int32_t cycles;
    if (!lexer_take_number(lexer, &cycles)) {
        return false;
    }
    if (cycles < 1 || cycles > RULE_LATENCY_LIMIT) {
        return lexer_fail(lexer, place, "a latency is from 1 to %d cycles", RULE_LATENCY_LIMIT);
    }
    rule->latency_cycles = cycles;
    return true;
}

/* Steps over a word that a rule may have once. */
static bool accept_once(struct lexer *lexer, const char *word, bool is_given)
{
    if (is_given && lexer_sees(lexer, word)) {
        return lexer_fail(lexer, lexer->token.start, "the rule already has its '%s'", word);
    }
    return lexer_accept(lexer, word);
}

static bool parse_clause(struct parser *parser, struct draft *draft)
{
    struct lexer *lexer = &parser->lexer;
    struct rule *rule = &draft->rule;
    if (accept_once(lexer, "unit", rule->unit != RULE_DEFAULT_UNIT)) {
        return parse_unit(lexer, rule);
    }
    if (accept_once(lexer, "latency", rule->latency_cycles != 0)) {
        return parse_latency(lexer, rule);
    }
    if (accept_once(lexer, "llvm", rule->llvm_feature[0] != '\0')) {
        return lexer_take_name(lexer, "the name of an LLVM feature", rule->llvm_feature);
    }
    return parse_condition(parser, draft);
}

static bool parse_clauses(struct parser *parser, struct draft *draft)
{
    struct lexer *lexer = &parser->lexer;
    while (lexer->token.kind != TOKEN_END) {
        bool has_comma = lexer_accept(lexer, ",");
        if (lexer->token.kind == TOKEN_LINE_END) {
            lexer_advance(lexer);
            if (parser_sees_statement(parser)) {
                break;
            }
        } else if (!has_comma) {
            return lexer_fail_expecting(lexer, "',' or the end of the line");
        }

        if (lexer->token.kind != TOKEN_END && !parse_clause(parser, draft)) {
            return false;
        }
    }
    return !lexer->mistake->place;
}

static bool is_same_rule(const struct rule_set *set, const struct rule *known,
                         const struct draft *draft)
{
    const struct rule *rule = &draft->rule;
    return memcmp(&known->first, &rule->first, sizeof rule->first) == 0 &&
           memcmp(&known->second, &rule->second, sizeof rule->second) == 0 &&
           known->unit == rule->unit && known->latency_cycles == rule->latency_cycles &&
           strcmp(known->llvm_feature, rule->llvm_feature) == 0 &&
           known->condition_count == rule->condition_count &&
           memcmp(&set->conditions[known->first_condition], draft->conditions,
                  rule->condition_count * sizeof *draft->conditions) == 0;
}

/* Two included sets may well have a rule in common. */
static bool add_rule(struct parser *parser, const struct draft *draft, const char *place)
{
    struct rule_set *set = parser->set;
    int known = rule_set_find(set, draft->rule.name, NULL);
    if (known != RULE_NONE) {
        return is_same_rule(set, &set->rules[known], draft) ||
               lexer_fail(&parser->lexer, place, "the set already has a different rule '%s'",
                          draft->rule.name);
    }

    size_t condition_count = draft->rule.condition_count;
    if (set->count == RULE_LIMIT || set->condition_count + condition_count > RULE_CONDITION_LIMIT) {
        return lexer_fail(&parser->lexer, place,
                          "a set may have at most %d rules and %d conditions", RULE_LIMIT,
                          RULE_CONDITION_LIMIT);
    }

    int index = (int)set->count++;
    set->rules[index] = draft->rule;
    set->rules[index].first_condition = set->condition_count;
    memcpy(&set->conditions[set->condition_count], draft->conditions,
           condition_count * sizeof *draft->conditions);
    set->condition_count += condition_count;
    rule_set_enable(set, index, true);
    return true;
}

bool parse_rule(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    const char *place = lexer->token.start;
    struct draft draft = {.rule.unit = RULE_DEFAULT_UNIT};
    if (!lexer_take_name(lexer, "the rule's name", draft.rule.name) || !lexer_expect(lexer, ":") ||
        !parse_halves(parser, &draft.rule) || !parse_clauses(parser, &draft)) {
        return false;
    }

    struct diagnostic why;
    rule_summarize(&draft.rule, draft.conditions);
    return clauses_agree(&draft.rule, draft.conditions, &why)
               ? add_rule(parser, &draft, place)
               : lexer_fail(lexer, place, "%s", why.message);
}
