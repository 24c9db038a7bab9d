#include "rules/show.h"

#include "rules/opcode_set.h"
#include "rules/vocabulary.h"

static void show_opcodes(struct writer *out, const struct opcode_set *opcodes)
{
    struct opcode_set rest = *opcodes;
    const char *separator = "";
    for (size_t index = 0; index < OPCODE_CLASS_COUNT; index++) {
        struct opcode_set members = opcode_class_members(index);
        if (opcode_set_contains(&rest, &members)) {
            put(out, "%s%s", separator, opcode_class_name(index));
            opcode_set_remove(&rest, &members);
            separator = " | ";
        }
    }
    FOR_EACH_OPCODE (opcode, &rest) {
        put(out, "%s%s", separator, riscv_opcodes[opcode].mnemonic);
        separator = " | ";
    }
}

void show_halves(struct writer *out, const struct rule *rule)
{
    struct opcode_set wildcard = opcode_set_before(&rule->second);
    if (opcode_set_contains(&rule->first, &wildcard)) {
        put(out, "any");
    } else {
        show_opcodes(out, &rule->first);
    }
    put(out, " + ");
    show_opcodes(out, &rule->second);
}

static void show_term(struct writer *out, const struct rule_term *term)
{
    if (term->kind == TERM_NUMBER) {
        put(out, "%d", term->value);
    } else if (term->kind == TERM_REGISTER) {
        put(out, "%s", riscv_register_name(term->value));
    } else {
        put(out, "%s", term->kind == TERM_SPAN ? "span" : field_names[term->half][term->kind]);
    }
}

static void show_comparison(struct writer *out, const struct condition *comparison)
{
    show_term(out, &comparison->left);
    put(out, " %s ", condition_names[comparison->kind]);
    show_term(out, &comparison->right);
    if (comparison->kind == CONDITION_IN) {
        put(out, "..%d", comparison->number);
    }
}

void show_condition(struct writer *out, const struct condition *condition)
{
    const char *name = condition_names[condition->kind];
    if (condition_has_children(condition)) {
        put(out, "%s(", name);
        FOR_EACH_CHILD (child, condition) {
            put(out, "%s", child == condition + 1 ? "" : ", ");
            show_condition(out, child);
        }
        put(out, ")");
    } else if (condition_is_comparison(condition)) {
        show_comparison(out, condition);
    } else if (condition->kind == CONDITION_IS) {
        put(out, "%s %s ", half_names[condition->left.half], name);
        show_opcodes(out, &condition->opcodes);
    } else if (condition->number != 0) {
        put(out, "%s %d", name, condition->number);
    } else {
        put(out, "%s%s", name, condition->commutative ? " commutative" : "");
    }
}

static void show_rule(struct writer *out, const struct rule_set *set, const struct rule *rule)
{
    put(out, "\nrule %s: ", rule->name);
    show_halves(out, rule);
    put(out, "\n");

    FOR_EACH_CLAUSE (clause, set, rule) {
        put(out, "    ");
        show_condition(out, clause);
        put(out, "\n");
    }
    if (rule->unit != RULE_DEFAULT_UNIT) {
        put(out, "    unit %s\n", unit_names[rule->unit]);
    }
    if (rule->latency_cycles != 0) {
        put(out, "    latency %d\n", rule->latency_cycles);
    }
    if (rule->llvm_feature[0] != '\0') {
        put(out, "    llvm %s\n", rule->llvm_feature);
    }
}

size_t rule_set_show(const struct rule_set *set, char *text, size_t text_bytes)
{
    struct writer out = {.text = text, .text_bytes = text_bytes};
    put(&out, "version %d\nset %s", RULE_LANGUAGE_VERSION, set->name[0] ? set->name : "none");
    if (set->description[0] != '\0') {
        put(&out, " \"%s\"", set->description);
    }
    put(&out, "\n");

    for (int index = 0; index < (int)set->count; index++) {
        show_rule(&out, set, &set->rules[index]);
        if (!rule_is_enabled(set, index)) {
            put(&out, "disable %s\n", set->rules[index].name);
        }
    }
    return out.length;
}
